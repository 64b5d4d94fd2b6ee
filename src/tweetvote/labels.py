"""Seed labelling: who belongs to the training data, and who to the unseen data."""

import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
import polars as pl

from tweetvote.errors import InputError
from tweetvote.posts import Sieve
from tweetvote.text import HASHTAG, as_series, fold, has_keyword, hashtags

Camps = Mapping[str, Sequence[str]]


def seed_table(camps: Camps) -> pd.DataFrame:
    """One row a seed, spelt '#hashtag', '@account' or 'r/subreddit', with its camp."""
    if len(camps) < 2:
        raise InputError("A vote needs two or more camps, each with its seeds.")
    camp_of: dict[str, str] = {}
    for camp, seeds in camps.items():
        if isinstance(seeds, str) or not len(seeds):
            raise InputError(f"The camp '{camp}' needs a list of one or more seeds.")
        for seed in map(_spell, seeds):
            if camp_of.setdefault(seed, camp) != camp:
                raise InputError(
                    f"{seed} is a seed of both '{camp_of[seed]}' and '{camp}': keep it in one."
                )
    return pd.DataFrame({"camp": camp_of.values(), "seed": camp_of.keys()})


def seed_words(camps: Camps) -> tuple[str, ...]:
    """The hashtags and subreddit names that give a label away, and so must not be features."""
    seeds = seed_table(camps)["seed"]
    return tuple(re.sub("^(#|r/)", "", seed) for seed in seeds if not seed.startswith("@"))


def seed_uses(posts: pd.DataFrame, camps: Camps) -> pd.DataFrame:
    """One row for each seed of each post: `post` (its position), author, is_repost, seed, camp."""
    seeds = seed_table(camps)
    tags = pl.DataFrame({"seed": hashtags(as_series(posts["text"]))}).with_row_index("post")
    found = [tags.explode("seed").with_columns(seed="#" + pl.col("seed"))]
    for column, prefix in (("author", "@"), ("subreddit", "r/")):
        if column in posts and seeds["seed"].str.startswith(prefix).any():
            names = prefix + as_series(posts[column].astype("str")).str.to_lowercase()
            found.append(pl.DataFrame({"seed": names}).with_row_index("post"))
    uses = pl.concat(found).join(pl.from_pandas(seeds), on="seed").unique().sort("post", "seed")
    table = uses.to_pandas().astype({"post": "int64"})
    rows = table["post"].to_numpy()
    return table.assign(author=posts["author"].array.take(rows), is_repost=_is_repost(posts)[rows])


def label_users(posts: pd.DataFrame, camps: Camps) -> pd.Series:
    """The camp of every author whose original posts hold seeds of exactly one camp.

    >>> posts = pd.DataFrame({"author": ["ann", "bo", "bo"], "text": ["#Yes!", "#yes", "#no"]})
    >>> label_users(posts, {"yes": ["yes"], "no": ["no"]}).to_dict()
    {'ann': 'yes'}
    """
    return _unmixed(seed_uses(posts, camps))


def split_posts(
    posts: pd.DataFrame, camps: Camps, keywords: Sequence[str] = (), min_posts: int = 4
) -> pd.DataFrame:
    """The posts that bear on the vote, each with its `dataset`, `seed_camp` and `has_seed`.

    A post bears on the vote if it holds a keyword or a seed, or its author is labelled; with no
    keywords every post does. The original posts of labelled users are the "training" data, and
    those of other users who wrote at least `min_posts` are the "unseen" data. The rest is "other".
    """
    posts = posts.reset_index(drop=True).assign(is_repost=_is_repost(posts))
    uses = seed_uses(posts, camps)
    seed_camp = posts["author"].map(_unmixed(uses)).astype("str")
    # An account is a seed as a whole: none of its posts gives the label away.
    has_seed = posts.index.isin(uses.loc[~uses["seed"].str.startswith("@"), "post"])
    on_topic = has_keyword(as_series(posts["text"]), keywords).to_numpy() if keywords else True
    relevant = seed_camp.notna() | has_seed | on_topic
    counted = relevant & ~posts["is_repost"]
    enough = counted.groupby(posts["author"]).transform("sum") >= min_posts
    dataset = np.select([~counted, seed_camp.notna(), enough], [2, 0, 1], 2)
    names = pd.array(["training", "unseen", "other"], dtype="str").take(dataset)
    marked = posts.assign(dataset=names, seed_camp=seed_camp, has_seed=has_seed)
    return marked[relevant].reset_index(drop=True)


def sieve(camps: Camps, keywords: Sequence[str]) -> Sieve | None:
    """What to keep while reading, so that `split_posts` misses nothing. None is everything."""
    return Sieve(tuple(keywords), tuple(seed_table(camps)["seed"])) if keywords else None


def listed_activity(posts: pd.DataFrame, accounts: Iterable[str]) -> pd.DataFrame:
    """How many listed accounts, and posts by them, each data set holds."""
    listed = posts[posts["author"].isin(list(accounts))].groupby("dataset")["author"]
    found = listed.agg(accounts="nunique", posts="size")
    return found.reindex(["training", "unseen"], fill_value=0)


def _spell(seed: str) -> str:
    seed = seed.strip()
    if seed.lower().startswith(("@", "r/", "/r/")):
        return seed.lower().lstrip("/")
    tag = "#" + fold(seed).lstrip("#")
    if not pl.Series([tag]).str.contains(f"^{HASHTAG}$").item():
        raise InputError(
            f"The seed '{seed}' is not one hashtag, @account or r/subreddit: "
            "a hashtag holds only letters, digits and underscores."
        )
    return tag


def _is_repost(posts: pd.DataFrame) -> np.ndarray:
    marked = posts["is_repost"] if "is_repost" in posts else posts["text"].str.startswith("RT @")
    return marked.to_numpy(dtype=bool, na_value=False)


def _unmixed(uses: pd.DataFrame) -> pd.Series:
    sides = uses.loc[~uses["is_repost"], ["author", "camp"]].dropna().drop_duplicates()
    unmixed = sides.drop_duplicates("author", keep=False)
    return unmixed.set_index("author")["camp"].sort_index().rename("seed_camp")
