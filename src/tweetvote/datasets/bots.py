"""The accounts that the US House Intelligence Committee listed as Russian-run in 2017."""

from pathlib import Path

from tweetvote.datasets.downloads import fetch
from tweetvote.posts import read_accounts


def build(folder: Path) -> None:
    [profile_urls] = fetch("johnymontana/russian-twitter-trolls/*")
    handles = sorted(read_accounts(profile_urls))
    (folder / "accounts.txt").write_text("\n".join(handles) + "\n", "utf-8")
