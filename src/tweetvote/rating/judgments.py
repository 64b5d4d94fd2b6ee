"""Reading the files that raters save.

A file is a CSV with the columns rater, item, camp and reason. A cell that does not begin with a
letter gets an apostrophe in front, so that no spreadsheet takes it for a formula or a number.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from tweetvote.errors import InputError
from tweetvote.posts import read_table
from tweetvote.rating.questions import COLUMNS, REASONS, camp_answers


def read_judgments(paths: Iterable[str | Path], camps: Sequence[str]) -> pd.DataFrame:
    """One row for each rater and item: rater, item, camp (or "neither") and reason.

    A judgment that is in several files counts once. Rows without a camp are not judgments.
    """
    files = [_read_file(path, camp_answers(camps)) for path in paths]
    if not files:
        return pd.DataFrame(columns=COLUMNS, dtype="str")
    rows = pd.concat(files).sort_values(["rater", "item"], ignore_index=True)
    rows["rater"] = rows.groupby(rows["rater"].map(_plain))["rater"].transform("first")
    judgments = rows.groupby(["rater", "item"])
    changed = judgments[["camp", "reason"]].nunique().gt(1).any(axis="columns")
    if changed.any():
        rater, item = changed.idxmax()
        where = " and ".join(sorted(set(judgments.get_group((rater, item))["file"])))
        raise InputError(
            f'The rater "{rater}" answers differently for {item} in {where}: keep only their '
            "latest answers, or give each rater a name of their own."
        )
    return judgments[["camp", "reason"]].first().reset_index().astype("str")


def _read_file(path: str | Path, answers: Sequence[str]) -> pd.DataFrame:
    table = read_table(path, required=COLUMNS)[COLUMNS].fillna("")
    rows = table.map(lambda cell: cell.strip().removeprefix("'")).astype("str")
    rows = rows[rows["camp"] != ""]
    for column in ("rater", "item"):
        if (rows[column] == "").any():
            raise InputError(f"{path} has a judgment with no {column}: fill it in or delete it.")
    return rows.assign(
        item=rows["item"].str.lower(),
        camp=[_match(cell, answers, "camp", path) for cell in rows["camp"]],
        reason=[_match(c, list(REASONS), "reason", path) if c else None for c in rows["reason"]],
        file=str(path),
    ).astype("str")


def _match(cell: str, allowed: Sequence[str], column: str, path: str | Path) -> str:
    """The allowed answer that a cell holds, even if a spreadsheet changed its case."""
    if cell in allowed:
        return cell
    similar = [answer for answer in allowed if _plain(answer) == _plain(cell)]
    if len(similar) != 1:
        raise InputError(
            f'{path} has the unknown {column} "{cell}": change it to one of {", ".join(allowed)}.'
        )
    return similar[0]


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).lstrip("'").casefold().split())
