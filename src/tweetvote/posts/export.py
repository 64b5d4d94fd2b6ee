"""The posts in a set of files, and a summary of them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import polars as pl

from tweetvote.errors import InputError
from tweetvote.posts.batches import ALWAYS, COLUMNS, KEPT, Reader
from tweetvote.posts.files import Paths, find_files
from tweetvote.posts.gather import gather
from tweetvote.posts.merge import merge
from tweetvote.posts.sieve import Sieve
from tweetvote.posts.source import key, suggest
from tweetvote.posts.times import Clock
from tweetvote.text import hashtags

TOP_HASHTAGS = 30


@dataclass(frozen=True)
class Export:
    """What a set of files holds.

    `skipped` counts, by reason, the rows that no study can use. Posts with "no author" or "no
    usable time" are among them, but stay in `posts` with that value missing.
    """

    posts: pd.DataFrame
    formats: list[str]
    skipped: dict[str, int]


def read_export(
    source: Paths | pd.DataFrame,
    *,
    columns: Mapping[str, str] | None = None,
    keep: Sequence[str] = (),
    timezone: str = "UTC",
    encoding: str = "utf-8",
    date_order: str | None = None,
    day_zone: str | None = None,
    columns_must_exist: bool = True,
    sieve: Sieve | None = None,
) -> Export:
    """Read posts as `read_posts` does, with the formats found and the rows skipped.

    A date without a time of day begins at midnight in `day_zone`, by default `timezone`. With
    a `sieve`, the posts that it has no use for stream past and are only counted.
    """
    keep = [keep] if isinstance(keep, str) else list(dict.fromkeys(keep))
    source = source if isinstance(source, pd.DataFrame) else find_files(source)
    reader = Reader(columns or {}, keep, encoding, Clock(timezone, date_order, day_zone))
    # No name holds the rows here, so `merge` can free each version of them as it makes the next.
    posts, reader.skipped["duplicate"] = merge(_some(gather(reader, source, sieve), source, reader))
    present = [n for n in COLUMNS if n in ALWAYS or posts[n].null_count() < len(posts)]
    known = [*present, *sorted(reader.seen)]
    for name in [*(reader.columns.values() if columns_must_exist else ()), *keep]:
        if key(name) not in map(key, reader.seen) and not (name in keep and name in present):
            raise InputError(f"The posts have no column {name!r}; {suggest(name, known)}")

    reader.skipped["no author"] = posts["author"].null_count()
    reader.skipped["no usable time"] = posts["time"].null_count()
    shown = {name: name for name in COLUMNS if name in present or name in keep}
    shown |= {KEPT + name: name for name in keep if name not in COLUMNS}
    posts = posts[list(shown)].rename(shown)
    # Sorted and converted a column at a time, the posts are never in memory twice.
    order = posts.select(pl.arg_sort_by("time", "author", "id", nulls_last=True)).to_series()
    parts = {name: _in_order(posts.drop_in_place(name), order) for name in posts.columns}
    frame = pd.DataFrame(parts, copy=False)
    return Export(frame, sorted(reader.formats), dict(sorted((+reader.skipped).items())))


def read_posts(
    source: Paths | pd.DataFrame,
    *,
    columns: Mapping[str, str] | None = None,
    keep: Sequence[str] = (),
    timezone: str = "UTC",
    encoding: str = "utf-8",
    date_order: str | None = None,
) -> pd.DataFrame:
    """Each post in a path, glob, folder, list of these or frame, once and in order of time.

    The columns are id, author, time (UTC), text and is_repost; and, where the source has them,
    author_id, bio, reposted_author, subreddit, language, likes, reposts and followers. An author
    or time that is unknown is missing.

    Args:
        columns: The source's name for any of ours that is not recognised.
        keep: Further columns to carry along as text; dotted paths for JSON.
        timezone: The zone of times that state none.
        encoding: The encoding of text files.
        date_order: "day-first" or "month-first", for files whose dates do not show it.
    """
    return read_export(
        source,
        columns=columns,
        keep=keep,
        timezone=timezone,
        encoding=encoding,
        date_order=date_order,
    ).posts


def summarise(export: Export) -> dict[str, Any]:
    """Counts, first and last times, and the hashtags in the most posts, ready for JSON."""
    posts = export.posts
    tags = hashtags(pl.Series(posts["text"])).list.unique().explode().drop_nulls()
    top = tags.rename("tag").value_counts().sort("count", "tag", descending=[True, False])
    first, last = (
        None if pd.isna(time) else time.strftime("%Y-%m-%dT%H:%M:%SZ")
        for time in (posts["time"].min(), posts["time"].max())
    )
    return {
        "format": ", ".join(export.formats),
        "posts": len(posts),
        "authors": posts["author"].nunique(),
        "reposts": int(posts["is_repost"].sum()),
        "first": first,
        "last": last,
        "skipped": export.skipped,
        "hashtags": dict(top.head(TOP_HASHTAGS).iter_rows()),
    }


def _in_order(column: pl.Series, order: pl.Series) -> pd.Series:
    """Converted in small pieces, which fit into the memory that reading has freed."""
    starts = range(0, len(order), 2**14)
    pieces = [column.gather(order.slice(start, starts.step)).to_pandas() for start in starts]
    return pd.concat(pieces, ignore_index=True)


def _some(rows: pl.DataFrame, source: Any, reader: Reader) -> pl.DataFrame:
    """`rows`, provided that one of them has a text."""
    if len(rows) and (rows["text"] != "").any():
        return rows
    if isinstance(source, pd.DataFrame):
        where = "The data frame"
    else:
        where = source[0] if len(source) == 1 else "The set of files"
    skipped = reader.skipped + Counter({"empty text": len(rows)})
    reasons = ", ".join(f"{reason}: {count:,}" for reason, count in skipped.items())
    raise InputError(f"{where} holds no posts ({reasons or 'no rows'}); check the export.")
