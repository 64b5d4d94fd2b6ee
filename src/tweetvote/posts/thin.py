"""Readers for clean tables."""

import glob
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from tweetvote.errors import InputError

NAMES = {
    "id": ["id", "tweet_id"],
    "author": ["author", "user_screen_name", "screen_name", "username"],
    "time": ["time", "created_at"],
    "text": ["text", "tweet"],
    "is_repost": ["is_repost"],
    "bio": ["bio", "user_description"],
    "reposted_author": ["reposted_author"],
    "subreddit": ["subreddit"],
    "language": ["language", "lang"],
    "likes": ["likes"],
    "reposts": ["reposts", "retweet_count"],
    "followers": ["followers", "user_followers_count"],
}


def find_files(source: Any) -> list[Path]:
    found: set[Path] = set()
    for each in [source] if isinstance(source, str | Path) else source:
        matches = [each] if Path(each).exists() else glob.glob(str(each))  # noqa: PTH207
        if not matches:
            raise InputError(f"No file matches {each}; check the path.")
        for path in map(Path, matches):
            found.update(path.glob("[!._]*") if path.is_dir() else [path])
    return sorted(found)


def _load(path: Path) -> pd.DataFrame:
    if path.suffix == ".parquet":
        return pd.read_parquet(path)
    if ".json" in path.name:
        return pd.read_json(path, lines=True, dtype=False, convert_dates=False)
    return pd.read_csv(path, dtype=str, keep_default_na=False, na_values=[""])


def read_table(path: str | Path, required: Sequence[str] = ()) -> pd.DataFrame:
    return _load(Path(path)).rename(columns=str.lower).astype("str")


def account_name(name: str) -> str:
    return name.strip().rstrip("/").rpartition("/")[2].lstrip("@").lower()


def read_accounts(path: str | Path) -> set[str]:
    return {account_name(line) for line in Path(path).read_text().split()}


def read_posts(
    source: Any,
    *,
    columns: Mapping[str, str] | None = None,
    keep: Sequence[str] = (),
    timezone: str = "UTC",
    encoding: str = "utf-8",
    date_order: str | None = None,
) -> pd.DataFrame:
    is_frame = isinstance(source, pd.DataFrame)
    raw = source if is_frame else pd.concat(map(_load, find_files(source)), ignore_index=True)
    names = NAMES | {ours: [theirs] for ours, theirs in (columns or {}).items()}
    found = {ours: [name for name in theirs if name in raw] for ours, theirs in names.items()}
    posts = pd.DataFrame({ours: raw[theirs[0]] for ours, theirs in found.items() if theirs})
    posts[list(keep)] = raw[list(keep)].astype("str")
    posts["author"] = posts["author"].astype("str").str.lower()
    times = pd.to_datetime(posts["time"], dayfirst=date_order == "day-first")
    posts["time"] = (times if times.dt.tz else times.dt.tz_localize(timezone)).dt.tz_convert("UTC")
    posts["is_repost"] = posts["text"].str.startswith("RT @") | posts.get("is_repost", False)
    for count in {"likes", "reposts", "followers"} & set(posts):
        posts[count] = pd.to_numeric(posts[count], errors="coerce")
    key = ["time", "author", "text"]
    posts = posts.drop_duplicates(key).sort_values(key, ignore_index=True)
    if "id" not in posts or not posts["id"].is_unique:
        posts["id"] = posts.index
    return posts.astype({"id": "str"})
