"""Which rows a study can use, decided without holding the others in memory."""

import re
from dataclasses import dataclass

import polars as pl

from tweetvote.errors import InputError
from tweetvote.posts.batches import polished
from tweetvote.posts.values import is_coarse
from tweetvote.text import fold, has_keyword, hashtags

# Folding turns none of these into another letter: ASCII, accents, common punctuation and emoji.
PLAIN = "\x01-\x7f\xe0-\xff\u200d-\u2026"
PLAIN += "\u2600-\u27bf\ufe0f\U0001f1e6-\U0001f1ff\U0001f300-\U0001faff"
# Any other character may hide a word, and so may an entity other than &amp;, &gt; or &lt;.
_MAY_HIDE_A_WORD = f"[^{PLAIN}]|&(?:[#0-9A-Za-z]{{4,}}|[^agl ]..?|.[^mt].?|am[^p]|.t.);"
MARKS = "on_topic", "may_label"
_ACCOUNT = ["author", "author_id", "sound_author_id"]


@dataclass(frozen=True)
class Sieve:
    """Asks for the posts with a keyword or a seed, and for all posts of those who use a seed."""

    keywords: tuple[str, ...]
    seeds: tuple[str, ...]
    """As `labels.seed_table` spells them."""

    def mark(self, batch: pl.DataFrame) -> pl.DataFrame:
        """The batch, with whether each row is `on_topic` and whether it `may_label` its author."""
        tags, accounts, subreddits = (
            [seed.removeprefix(prefix) for seed in self.seeds if seed.startswith(prefix)]
            for prefix in ("#", "@", "r/")
        )
        # A quick look at the raw text spares most rows the cleaning and folding.
        unclear = batch["text"].str.contains(_MAY_HIDE_A_WORD) | (batch["hashtags"] != "")
        near_tag, near_keyword = (
            (_may_hold(batch["text"], words) | unclear).fill_null(False)
            for words in (tags, list(self.keywords))
        )
        rows = (near_tag | near_keyword).arg_true()
        posts = polished(batch[rows].with_columns(bio=pl.lit(None, pl.String)))
        tagged = hashtags(posts["text"].zip_with(near_tag[rows], pl.Series([""])))
        has_tag = tagged.list.eval(pl.element().is_in(tags)).list.any()
        # A repost's seed labels nobody, unless it is merged with its original at one address.
        is_own = ~posts["is_repost"] | posts["id"].str.contains("://").fill_null(False)
        is_listed = pl.any_horizontal(
            pl.col("author", "author_id").str.to_lowercase().is_in(accounts) if accounts else False,
            pl.col("subreddit").str.to_lowercase().str.replace("^/?r/", "").is_in(subreddits),
        )

        def spread(flags: pl.Series) -> pl.Series:
            return pl.repeat(False, len(batch), eager=True).scatter(rows, flags)

        return batch.with_columns(
            on_topic=spread(has_tag | has_keyword(posts["text"], self.keywords)),
            may_label=is_listed.fill_null(False) | spread(has_tag & is_own),
        )


def _may_hold(texts: pl.Series, words: list[str]) -> pl.Series:
    """Whether each PLAIN text holds the longest unbroken piece of any of the words."""
    pieces = [max(re.split(r"\W", fold(word)), key=len) for word in words]
    return texts.str.contains("(?i)" + "|".join(pieces))


def needed_rows(rows: pl.LazyFrame) -> pl.Series:
    """The positions of the marked rows, and of those that `merge` needs to join and name them."""
    if rows.filter(pl.any_horizontal(MARKS)).select(pl.len()).collect().item() == 0:
        raise InputError(
            "No post holds a keyword or a seed; see `tweetvote inspect` for the common hashtags."
        )
    # Rows that share an id stay together, as they may be copies.
    post = pl.when(pl.col("id").is_not_null() & ~is_coarse(pl.col("id"))).then(pl.col("id").hash())
    keyed = rows.with_row_index("row").with_columns(
        post=pl.coalesce(post, "row"), account=pl.struct(_ACCOUNT).hash()
    )
    disputed = _disputed(keyed)
    agreed = keyed.join(disputed.lazy(), on="post", how="anti")
    latest = agreed.group_by("account", *_ACCOUNT).agg(pl.max("time"), pl.col("may_label").any())
    accounts = pl.concat([latest.collect(engine="streaming"), disputed], how="diagonal")

    # An account's name depends on when each of its handles, and each owner of those, last posted.
    handle, number = pl.col("author"), pl.col("author_id").str.to_lowercase()
    is_shared = pl.any_horizontal(n.is_not_null() & n.is_duplicated() for n in (handle, number))
    roles = accounts.select("account", last="time", shared=is_shared, whole=_linked(accounts))
    roles = roles.filter(accounts["post"].is_null(), pl.col("shared") | pl.col("whole"))
    is_last = pl.col("shared") & pl.col("time").eq_missing(pl.col("last"))
    marked = keyed.join(roles.lazy(), on="account", how="left")
    marked = marked.filter(pl.col("on_topic") | pl.col("whole") | is_last).select("post")
    posts = pl.concat([marked.collect(engine="streaming"), disputed.select("post")])
    kept = keyed.join(posts.lazy(), on="post", how="semi").select("row")
    return kept.collect(engine="streaming").to_series().sort()


def _disputed(keyed: pl.LazyFrame) -> pl.DataFrame:
    """The rows whose copies differ on the author, and so may link a handle to an author id."""
    posts = keyed.select("post").collect(engine="streaming").to_series().sort()
    repeated = posts[1:].filter(posts[1:] == posts[:-1]).unique().to_frame().lazy()
    copies = keyed.join(repeated, on="post", how="semi").filter("sound_id")
    differ = copies.group_by("post").agg(differ=pl.min("account") != pl.max("account"))
    found = differ.filter("differ").collect(engine="streaming")
    rows = keyed.select("post", "account", *_ACCOUNT, "may_label")
    return rows.join(found.lazy(), on="post", how="semi").collect(engine="streaming")


def _linked(accounts: pl.DataFrame) -> pl.Series:
    """Whether a chain of handles, author ids and posts leads to an account that may be labelled."""
    names = accounts.select(
        pl.col("author", "author_id", "post").cast(pl.String).str.to_lowercase()
    )
    linked = accounts["may_label"]
    while True:
        known = pl.concat(names.filter(linked).get_columns()).drop_nulls().implode()
        more = linked | names.select(pl.any_horizontal(pl.all().is_in(known))).to_series()
        if (more := more.fill_null(False)).equals(linked):
            return linked
        linked = more
