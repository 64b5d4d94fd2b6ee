"""Narrowing an export to a study's posts, and counting what is left."""

import datetime
from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from tweetvote.days import local_days
from tweetvote.errors import InputError
from tweetvote.labels import Camps, seed_table, seed_uses
from tweetvote.posts.source import suggest

MIN_CAMP_USERS = 10
# What the later steps use of a post. Other columns stay behind, so that they change no result.
PASSED_ON = ["id", "author", "time", "text", "is_repost", "bio", "reposted_author"]
PASSED_ON += ["dataset", "seed_camp", "has_seed"]
Filters = Mapping[str, Sequence[str]]


def narrow(
    posts: pd.DataFrame,
    *,
    start: datetime.date | None = None,
    end: datetime.date | None = None,
    timezone: str = "UTC",
    filters: Filters | None = None,
    exclude: Iterable[str] = (),
) -> tuple[pd.DataFrame, dict[str, int]]:
    """The posts that a study asks for, and how many were left out for each reason."""
    for column in ("author", "time"):
        if posts[column].isna().all():
            raise InputError(f"No post has a usable {column}; name its column under [columns].")
    posts = posts.dropna(subset=["author", "time"])
    days = local_days(posts["time"], timezone)
    in_range = days.between(pd.Timestamp(start or days.min()), pd.Timestamp(end or days.max()))
    if not in_range.any():
        raise InputError(
            f"No post falls between start and end: the posts run from {days.min():%Y-%m-%d} "
            f"to {days.max():%Y-%m-%d}."
        )
    rules = {
        "outside the dates": in_range,
        "filtered out": matches(posts, filters or {}),
        "by an excluded account": ~posts["author"].isin(list(exclude)),
    }
    kept, left_out = pd.Series(True, posts.index), {}
    for reason, passes in rules.items():
        left_out[reason] = int((kept & ~passes).sum())
        kept &= passes
    if (n_authors := posts.loc[kept, "author"].nunique()) < 2:
        raise InputError(
            f"The study's posts have {'a single author' if n_authors else 'no author left'}, but "
            "it takes many users to tell camps apart; check the author column and any filters."
        )
    return posts[kept], {reason: n for reason, n in left_out.items() if n}


def matches(posts: pd.DataFrame, filters: Filters) -> pd.Series:
    """Whether each post has one of the given values in every given column, in any letter case."""
    kept = pd.Series(True, posts.index)
    for column, values in filters.items():
        cells = posts[column].astype("str").str.strip()
        passes = cells.str.lower().isin([value.strip().lower() for value in values])
        if not passes.any():
            hint = suggest(values[0] if values else "", cells.value_counts().index[:1000])
            raise InputError(f"No post has {' or '.join(values)} in the column {column}; {hint}")
        kept &= passes
    return kept


def user_groups(posts: pd.DataFrame, columns: Sequence[str], where: Filters) -> pd.DataFrame:
    """Each user's commonest value of each column, among the posts that pass `where`."""
    posts, groups = posts[matches(posts, where)], {}
    for column in columns:
        values = posts[column].astype("str").str.strip().rename("value")
        uses = posts.groupby(["author", values]).size().sort_values(ascending=False, kind="stable")
        groups[column] = uses.reset_index("value")["value"].groupby("author").first()
    return pd.DataFrame(groups)


def pooled_seeds(posts: pd.DataFrame, camps: Camps) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The seeds as results show them, and their uses in original posts, each with its seed's `row`.

    A camp's accounts share one row, such as "12 accounts", which names none of them.
    """
    seeds, uses = seed_table(camps), seed_uses(posts, camps).query("~is_repost")
    is_account = seeds["seed"].str.startswith("@")
    n_accounts = is_account.groupby(seeds["camp"]).transform("sum")
    pooled = n_accounts.map(lambda n: f"{n:,} account{'s' * (n != 1)}")
    shown = seeds.assign(seed=seeds["seed"].mask(is_account, pooled))
    row = shown.groupby(["camp", "seed"], sort=False).ngroup().set_axis(seeds["seed"])
    return shown.drop_duplicates(ignore_index=True), uses.assign(row=row[uses["seed"]].to_numpy())


def seed_counts(posts: pd.DataFrame, camps: Camps) -> pd.DataFrame:
    """Table 1: the users and original posts of each of the `pooled_seeds`."""
    seeds, uses = pooled_seeds(posts, camps)
    counts = uses.groupby("row")["author"].agg(users="nunique", posts="size")
    return seeds.join(counts.reindex(seeds.index, fill_value=0))


def dataset_sizes(posts: pd.DataFrame, camps: Sequence[str]) -> pd.DataFrame:
    """Table 2: the users and posts of each data set. Refuses a camp that is too small to learn."""
    training = posts[posts["dataset"] == "training"]
    parts = {("training", camp): training[training["seed_camp"] == camp] for camp in camps}
    for (_, camp), part in parts.items():
        if (n_users := part["author"].nunique()) < MIN_CAMP_USERS:
            raise InputError(
                f"The seeds label too few users as '{camp}' ({n_users}, where {MIN_CAMP_USERS} are "
                "needed); add seeds or posts, and see `tweetvote inspect` for the common hashtags."
            )
    parts |= {("training", "all"): training, ("unseen", "all"): posts[posts["dataset"] == "unseen"]}
    rows = [(*key, part["author"].nunique(), len(part)) for key, part in parts.items()]
    return pd.DataFrame(rows, columns=["dataset", "camp", "users", "posts"])
