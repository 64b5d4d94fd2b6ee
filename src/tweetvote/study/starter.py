"""The study file that `tweetvote new` writes."""

import json
import textwrap
from collections.abc import Mapping
from typing import Any

TEMPLATE = """\
# Fill in the camps at the end, then run:  tweetvote run {file}
title = {title}
posts = {posts}  # relative to this file
{reading}
# start = {first}  # both days count
# end = {last}
# timezone = "Europe/London"  # for days, start, end and events; UTC by default
# language = "english"  # chooses the stop words and the stemmer
# keywords = ["vote*", "referendum"]  # without keywords, every post counts
{columns}
# Marks on the time axis:
# [events]
# "First debate" = {first}

# Two or more camps, each with hashtags that only its supporters use.
{hashtags}
[camps]
yes = []
no = []
"""


def starter_file(
    file: str, patterns: list[str], summary: Mapping[str, Any], reading: Mapping[str, Any]
) -> str:
    """A commented study file for posts that `summary` describes and `reading` says how to read."""
    columns = [f"{ours} = {_toml(theirs)}\n" for ours, theirs in reading["columns"].items()]
    options = {key: reading[key] for key in ("encoding", "date_order")}
    tags = ", ".join(list(summary["hashtags"])[:20]) or "none"
    return TEMPLATE.format(
        file=_toml(file) if " " in file else file,
        title=_toml(file.removesuffix(".toml")),
        posts=_toml(patterns),
        reading="".join(
            f"{k} = {_toml(v)}\n" for k, v in options.items() if v not in (None, "utf-8")
        ),
        first=(summary["first"] or "2014-08-01")[:10],
        last=(summary["last"] or "2014-09-18")[:10],
        columns="".join(["\n[columns]\n", *columns]) if columns else "",
        hashtags=textwrap.indent(textwrap.fill(f"The commonest in your posts: {tags}.", 90), "# "),
    )


def _toml(value: str | list[str]) -> str:
    return json.dumps(value, ensure_ascii=False)
