"""Account names, spelt one way wherever they come from."""

import re
import unicodedata
from collections import Counter
from pathlib import Path

import polars as pl

from tweetvote.errors import InputError
from tweetvote.posts.formats import NAMES
from tweetvote.posts.source import listed
from tweetvote.posts.tables import open_file
from tweetvote.posts.values import is_coarse

_PROFILE = re.compile(
    r"(?:https?://)?(?:\w+\.)?(?:twitter\.com|x\.com|bsky\.app|reddit\.com)/(?:#!/)?"
    r"(?:profile/|user/|u/|i/user/|intent/user\?\w+=)?@?([^/?#]+)|/?u/([^/]+)"
)
_FEDIVERSE = re.compile(r"(?:https?://)?([^/]+)/(?:@|users/)([^/?#@]+)(?:@([^/?#]+))?")
_HEADERS = (*NAMES["author"], *NAMES["author_id"], "accounts", "handles", "users", "usernames")
_HEADERS += ("authors", "screen_names", "profile", "profile_url", "url", "name", "id")


def account_name(name: str) -> str:
    """The lower-case handle in a name, an @mention or a profile's address."""
    name = unicodedata.normalize("NFC", name).strip().lower()
    if profile := _PROFILE.match(name):
        return profile[1] or profile[2]
    if profile := _FEDIVERSE.match(name):
        return f"{profile[2]}@{profile[3] or profile[1]}"
    return re.sub(r"^[@\s]+|(?<=\d)\.0$", "", name)


def account_names(names: pl.Series) -> pl.Series:
    """`account_name` of each; most need no more than lower case."""
    names = names.str.to_lowercase()
    others = names.filter(names.str.contains("[^a-z0-9_]")).unique()
    return names.replace({name: account_name(name) for name in others}).replace("", None)


def read_accounts(path: str | Path, *, encoding: str = "utf-8") -> set[str]:
    """The accounts in a list, one a line, or in a table's account column."""
    skipped: Counter[str] = Counter()
    source = open_file(Path(path), (), encoding, skipped)
    column = next(filter(None, map(source.find, _HEADERS)), None)
    filled = [name for name in source.header if name]
    if column is None and len(filled) != 1:
        raise InputError(
            f"{path} is not a list of accounts (it starts with {listed(filled) or 'nothing'}); "
            "put one account on each line, or head their column `author`."
        )
    cells = [cell for batch in source.read([column or filled[0]]) for cell in batch.to_series()]
    if column is None and source.kind in ("CSV", "TSV", "xlsx"):
        cells += filled  # A list without a header starts with an account.
    names = {account_name(cell) for cell in cells if cell and not cell.startswith("#")} - {""}
    if skipped:
        raise InputError(f"{path} has a {next(iter(skipped))}; put one account on each line.")
    if pl.select(is_coarse(pl.lit(pl.Series(list(names), dtype=pl.String))).any()).item():
        raise InputError(f"{path} has ids that a spreadsheet rounded; list the handles instead.")
    return names
