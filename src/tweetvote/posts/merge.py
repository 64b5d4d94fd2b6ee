"""Each post once and each person under one name, whatever the order of files and rows."""

from hashlib import blake2b

import polars as pl

from tweetvote.posts.values import is_coarse

_IS_ADDRESS = pl.col("id").str.contains("://").fill_null(False)
_SHORTEST_PLATFORM_ID = 6  # Shorter ids may be a collector's own, and restart in each file.


def merge(posts: pl.DataFrame) -> tuple[pl.DataFrame, int]:
    """Each post once, and the number of copies that this removed.

    Ids get rounded and reused, so an id alone proves nothing: copies also agree in two of author,
    time and text. Without a sound id they agree in all three. Only an address is trusted further,
    as a post can be edited under it.
    """
    n_rows, is_sound, content = len(posts), pl.col("sound_id"), ["author", "time", "text"]
    # This comes first, as copies can link one file's handles to another's author ids.
    posts = _name_authors(_collapse(posts, ["id", "time", "text"], is_sound))
    for key in (["id", "author", "time"], ["id", "author", "text"]):
        posts = _collapse(posts, key, is_sound)
    posts = _collapse(posts, ["id", "author"], is_sound & _IS_ADDRESS)
    if len(unsound := posts.filter(~is_sound)):
        posts = posts.filter(is_sound)
        unsound = unsound.join(posts, on=content, how="anti", nulls_equal=True)
        posts = pl.concat([posts, _collapse(unsound, content, ~is_sound)])
    return _with_unique_ids(posts), n_rows - len(posts)


def _collapse(posts: pl.DataFrame, key: list[str], among: pl.Expr) -> pl.DataFrame:
    """One row for those that share `key`: the fullest text, with gaps filled from the others."""
    if "id" in key and posts["id"].n_unique() == len(posts):  # spares hashing the texts
        return posts
    may_repeat = posts.select(among & pl.struct(key).hash().is_duplicated()).to_series()
    if not may_repeat.any():
        return posts
    text = pl.col("text")
    is_whole = ~text.str.contains(r"(…|\.\.\.)( https?://\S+)?$")
    best = is_whole, text.str.len_chars(), pl.all()
    copies = posts.filter(may_repeat).sort(best, descending=True, nulls_last=True)
    # Some exports leave reposts unmarked, but Bluesky shows a repost at its original's address.
    is_repost = pl.col("is_repost").all() | (pl.col("is_repost") & ~_IS_ADDRESS).any()
    merged = copies.group_by(key).agg(pl.exclude("is_repost").first(ignore_nulls=True), is_repost)
    return pl.concat([posts.filter(~may_repeat), merged], how="diagonal")


def _name_authors(posts: pl.DataFrame) -> pl.DataFrame:
    """Call each account by its latest handle, or by its id if a later account took that handle."""
    author, author_id, name = pl.col("author"), pl.col("author_id"), pl.col("name")
    is_platform_id = author_id.str.len_bytes() >= _SHORTEST_PLATFORM_ID
    own_id = author_id.str.to_lowercase()
    pairs = (
        posts.filter("sound_author_id", author.is_not_null(), author != own_id)
        .group_by("author_id", "author")
        .agg(pl.col("time").max())
        .filter(is_platform_id | author_id.is_unique())
        .sort("time", "author", "author_id")
        .with_columns(name=author.last().over(author_id))
    )
    keeps_handle = ~is_platform_id | (
        author_id == author_id.filter(is_platform_id).last().over(name)
    )
    pairs = pairs.with_columns(name=pl.when(keeps_handle).then(name).otherwise(own_id))
    by_id = pairs.select(own_id, name).unique("author_id", keep="last")
    by_handle = pairs.sort(author == name, maintain_order=True).unique("author", keep="last")
    by_handle = by_handle.filter(author != name)

    def looked_up(keys: pl.Expr, names: pl.DataFrame) -> pl.Series:
        """By a join: `replace` would build its table anew for each of the posts' many chunks."""
        wanted = posts.select(keys.alias(names.columns[0]))
        return wanted.join(names, on=names.columns[0], how="left", maintain_order="left")["name"]

    reposted, renames = pl.col("reposted_author"), by_handle.select(author, name)
    return posts.with_columns(
        author=pl.coalesce(looked_up(own_id, by_id), looked_up(author, renames), author, own_id),
        reposted_author=pl.coalesce(looked_up(reposted, renames), reposted),
    )


def _with_unique_ids(posts: pl.DataFrame) -> pl.DataFrame:
    """Where an id is missing, shared or coarse, put a digest of the post, the same in every run."""
    ids = pl.col("id")
    lacking = posts.select(ids.is_null() | ids.is_duplicated() | is_coarse(ids)).to_series()
    if not lacking.any():
        return posts
    parts = pl.when("sound_id").then(ids), "author", pl.col("time").dt.epoch(), "text"
    contents = posts.filter(lacking).select(pl.concat_str(parts, separator="\0", ignore_nulls=True))
    digests = [
        "h" + blake2b(content, digest_size=10).hexdigest()
        for content in contents.to_series().cast(pl.Binary)
    ]
    return posts.with_columns(
        posts["id"].scatter(lacking.arg_true(), pl.Series(digests, dtype=pl.String))
    )
