"""Taking out of a post what would tell a rater who wrote it, or to whom."""

import re
from collections.abc import Iterable
from xml.sax.saxutils import unescape

import pandas as pd
import polars as pl

from tweetvote.posts import account_name
from tweetvote.text import MENTION, URL

BARE_LINK = r"(?-u:\b)[a-zA-Z0-9][a-zA-Z0-9.-]*\.[a-z]{2,}/\S+"
EMAIL = r"[a-zA-Z0-9][a-zA-Z0-9_.+-]*@[\w-]+(?:\.[\w-]+)+"


def masked_texts(posts: pd.DataFrame, public_accounts: Iterable[str]) -> list[str]:
    """Each post's text without links, addresses, its author's name and private accounts' names."""
    public = set(map(account_name, public_accounts))
    pieces = (
        pl.Series([unescape(text, {"&quot;": '"'}) for text in posts["text"]], dtype=pl.String)
        .str.replace_all("\0", "")
        .str.replace_all(f"{URL}|{BARE_LINK}", "[link]")
        .str.replace_all(f"{MENTION}|{EMAIL}", "\0${0}\0")
        .str.split("\0")
        .to_list()
    )
    texts = []
    for author, parts in zip(posts["author"], pieces, strict=True):
        own = account_name(str(author))
        signature = re.compile(rf"(?<!\w){re.escape(own)}(?!\w)", re.IGNORECASE)
        parts[::2] = [signature.sub("[user]", part) for part in parts[::2]]
        parts[1::2] = [
            name if account_name(name) in public and account_name(name) != own else "@user"
            for name in parts[1::2]
        ]
        texts.append("".join(parts))
    return texts
