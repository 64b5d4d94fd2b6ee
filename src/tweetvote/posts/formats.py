"""Every format, as a mapping from its fields to the columns of the posts table.

A file's columns are first matched against the usual NAMES. A Format then states only what differs.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import polars as pl

from tweetvote.posts.source import Source
from tweetvote.posts.values import is_coarse, present

# The first name that a file has is taken. Case, spaces, hyphens and underscores do not matter.
NAMES = {
    ours: theirs.split()
    for ours, theirs in {
        "id": "id_str tweet_id status_id post_id comment_id id uri",
        "author": """user_screen_name screen_name user.screen_name author.username author.handle
            user.username author_username author_handle user_handle twitter_handle handle author
            username user account author_name""",
        "author_id": """user_id_str user.id_str author_id user_id user.id author.id author.did
            account_id""",
        "time": """created_at tweet_created_at created_utc unix_timestamp timestamp datetime
            posted_at published_at date_created created time date""",
        "text": """extended_tweet.full_text full_text raw_content text tweet_text post_text tweet
            content body message post comment""",
        "is_repost": "is_repost is_retweet retweet repost tweet_type",
        "bio": """bio user_description author_description user.description author.description
            user_bio author_bio""",
        "reposted_author": """reposted_author retweet_screen_name retweeted_username
            retweeted_screen_name retweeted_user""",
        "subreddit": "subreddit",
        "language": "language lang language_guess",
        "likes": """likes like_count likes_count favorite_count favourite_count favourites_count
            favorites public_metrics.like_count""",
        "reposts": """reposts repost_count retweets retweet_count retweets_count reblogs_count
            public_metrics.retweet_count""",
        "followers": """followers followers_count follower_count user_followers user_followers_count
            author_followers user.followers_count author.public_metrics.followers_count""",
        "hashtags": "",  # Tags that are kept outside the text. No name is safe to assume.
    }.items()
}


@dataclass(frozen=True)
class Format:
    name: str
    marks: list[str]
    """Any one entry identifies the format: a file must have all the columns in it."""
    fields: dict[str, pl.Expr] = field(default_factory=dict)
    flat_only: bool = False


def first(*names: str, under: Iterable[str] = ("",)) -> pl.Expr:
    """In each row, the first of these fields that has a value, trying each prefix in turn."""
    paths = [prefix + name for prefix in under for name in names]
    return pl.coalesce(*(pl.col(path).replace("", None) for path in paths), *paths)


def has(*names: str, under: Iterable[str] = ("",)) -> pl.Expr:
    return present(first(*names, under=under)).is_not_null()


def paragraphs(*parts: pl.Expr) -> pl.Expr:
    joined = pl.concat_str(parts, separator="\n", ignore_nulls=True)
    return pl.when(pl.coalesce(parts).is_not_null()).then(joined)


def without_html(text: pl.Expr) -> pl.Expr:
    # Inline tags leave no space, since a span parts each # from its word.
    text = text.str.replace_all(r"<br\s*/?>|</(p|li|blockquote|pre|h\d)>", "\n")
    return text.str.replace_all(r"<[^>]*>", "")


def values_of(name: str, objects: pl.Expr) -> pl.Expr:
    """The `name` fields in the JSON text of a list of objects."""
    found = objects.str.extract_all(rf"""["']{name}["']: ?["'][^"']*""")
    return found.list.eval(pl.element().str.extract(r"""([^"']*)$""")).list.join(" ")


def bluesky(*records: str) -> dict[str, pl.Expr]:
    listed = first("tags", under=records).str.replace_all(" ", "")
    return {
        "time": first("createdAt", under=records),
        "text": first("text", under=records),
        "language": first("langs", under=records).str.extract(r"([\w-]+)"),
        "hashtags": paragraphs(listed, values_of("tag", first("facets", under=records))),
    }


def mastodon_handle(account: str) -> pl.Expr:
    """With its server, which `acct` omits for local users."""
    acct = pl.col(account + "acct")
    server = pl.col(account + "url").str.extract("//([^/]+)")
    return pl.coalesce(pl.when(~acct.str.contains("@")).then(acct + "@" + server), acct)


def without_x(name: str) -> pl.Expr:
    return pl.col(name).str.strip_prefix("x")


_V2_ORIGINAL = "referenced_tweets.retweeted."
_X = ("", "tweet.", "data.", "data.tweet.")
_X_ORIGINAL = [f"{x}legacy.retweeted_status_result.result.{y}" for x in _X for y in ("", "tweet.")]
_X_USER = [f"{x}core.user_results.result." for x in _X]
_X_TEXT = ("note_tweet.note_tweet_results.result.text", "legacy.full_text")
_X_HANDLE = ("core.screen_name", "legacy.screen_name")
_NOTHING = pl.lit(None, pl.String)
_VIEW = ("", "post.")
_TOOT = ("reblog.", "")
_COLLECTION = pl.col("commit.collection")

FORMATS = [
    Format(
        "Twitter API v1.1",
        ["user.screen_name", "user.id_str", "delete.status.id", "limit.track"],
        {
            "id": first("id_str", "id"),
            "author": first("user.screen_name"),
            "author_id": first("user.id_str", "user.id"),
            "time": first("created_at"),
            "text": first(
                "extended_tweet.full_text", "full_text", "text", under=("retweeted_status.", "")
            ),
            "is_repost": has("id", "text", "full_text", under=["retweeted_status."]),
            "reposted_author": first("retweeted_status.user.screen_name"),
        },
    ),
    Format(
        "twarc-csv, 2021 layout",
        ["author.username referenced_tweets type"],
        {
            "text": pl.coalesce(
                pl.format("[{}]", "text").str.json_path_match("$[0]"),
                pl.col("text").str.replace_all(r"\n", "\n", literal=True),
            ),
            "is_repost": pl.col("referenced_tweets").str.contains('"retweeted"'),
        },
    ),
    Format(
        "twarc-csv",
        ["author.username text"],
        {
            "text": pl.col("text").str.replace_all(r"\n", "\n", literal=True),
            "is_repost": has(_V2_ORIGINAL + "id"),
        },
        flat_only=True,
    ),
    Format(
        "Twitter API v2",
        ["author_id author.username", "edit_history_tweet_ids", _V2_ORIGINAL + "id"],
        {
            "text": first("note_tweet.text", "text", under=(_V2_ORIGINAL, "")),
            "is_repost": has(_V2_ORIGINAL + "id"),
            "reposted_author": first("author.username", under=[_V2_ORIGINAL]),
        },
    ),
    Format(
        "Twitter API v2 counts",
        ["start end tweet_count"],
        {"author": _NOTHING, "time": first("start"), "text": _NOTHING},
    ),
    Format(
        "X web (Zeeschuimer)",
        [x + "legacy.full_text" for x in _X],
        {
            "id": first("rest_id", "legacy.id_str", under=_X),
            "author": first(*_X_HANDLE, under=_X_USER),
            "author_id": first("legacy.user_id_str", "core.user_results.result.rest_id", under=_X),
            "time": first("legacy.created_at", under=_X),
            "text": first(*_X_TEXT, under=[*_X_ORIGINAL, *_X]),
            "is_repost": has("rest_id", under=_X_ORIGINAL),
            "reposted_author": first(
                *_X_HANDLE, under=[x + "core.user_results.result." for x in _X_ORIGINAL]
            ),
            "bio": first("profile_bio.description", "legacy.description", under=_X_USER),
            "language": first("legacy.lang", under=_X),
            "likes": first("legacy.favorite_count", under=_X),
            "reposts": first("legacy.retweet_count", under=_X),
            "followers": first(
                "relationship_counts.followers", "legacy.followers_count", under=_X_USER
            ),
        },
    ),
    Format(
        "snscrape",
        ["_type user.username"],
        {
            "text": first("rawContent", "content", under=("retweetedTweet.", "")),
            "is_repost": has("retweetedTweet.id"),
            "reposted_author": first("retweetedTweet.user.username"),
            "bio": first("user.rawDescription", "user.description"),
        },
    ),
    Format(
        "Bluesky Jetstream",
        ["did time_us"],
        bluesky("commit.record.")
        | {
            "id": pl.format("at://{}/{}/{}", "did", _COLLECTION, "commit.rkey"),
            "author_id": first("did"),
            "text": pl.when(_COLLECTION == "app.bsky.feed.post").then("commit.record.text"),
        },
    ),
    Format(
        "Bluesky post views",
        [view + "author.did" for view in _VIEW],
        bluesky("record.", "post.record.")
        | {
            "id": first("uri", under=_VIEW),
            "author": first("author.handle", under=_VIEW),
            "author_id": first("author.did", under=_VIEW),
            "is_repost": has("reason.by.did"),
            "bio": first("author.description", under=_VIEW),
            "likes": first("likeCount", under=_VIEW),
            "reposts": first("repostCount", under=_VIEW),
        },
    ),
    Format(
        "Mastodon",
        ["account.acct"],
        {
            "id": first("uri", "id"),  # `id` is unique only within a server.
            "author": mastodon_handle("account."),
            "author_id": first("account.url"),
            "text": paragraphs(
                first("spoiler_text", under=_TOOT), without_html(first("content", under=_TOOT))
            ),
            "hashtags": values_of("name", first("tags", under=_TOOT)),
            "is_repost": has("reblog.uri", "reblog.id"),
            "reposted_author": mastodon_handle("reblog.account."),
            "bio": without_html(first("account.note")),
            "language": first("language", under=_TOOT),
            "followers": first("account.followers_count"),
        },
    ),
    Format(
        "Reddit",
        ["subreddit created_utc body", "subreddit created_utc title"],
        {
            "text": paragraphs(
                *(
                    pl.col(name).replace(["[deleted]", "[removed]"], "")
                    for name in ("title", "selftext", "body")
                )
            ),
            "likes": first("score"),
        },
    ),
    Format("Hydrator", ["user_screen_name retweet_id"], {"is_repost": has("retweet_id")}),
    Format(
        "rtweet",
        ["status_id screen_name is_retweet text"],
        {
            "id": without_x("status_id"),
            "author_id": without_x("user_id"),
            "time": pl.col("created_at").str.replace(r":\d\d$", "$0 UTC"),  # R omits the zone.
            "text": pl.coalesce(present(pl.col("retweet_text")), "text"),
            "bio": first("description"),
            "likes": first("favorite_count"),
        },
    ),
    Format(
        "twint",
        ["tweet username date time timezone"],
        {
            "time": pl.coalesce(
                pl.col("created_at").str.extract(r"^(\d+)$"),
                pl.concat_str(
                    "date",
                    "time",
                    # A spreadsheet turns the offset +0200 into 200.
                    pl.col("timezone").str.replace(r"^(\d)", "+$1").str.replace(r"^\+0$", "UTC"),
                    separator=" ",
                ),
            )
        },
    ),
    Format(
        "4CAT",
        ["thread_id body author"],
        {
            "time": pl.coalesce(present(pl.col("unix_timestamp")), "timestamp", "created_at"),
            "hashtags": present(first("hashtags", "tags")),
        },
    ),
]


def recognise(source: Source, columns: Mapping[str, str]) -> tuple[str, dict[str, pl.Expr]]:
    """The file's format, and how to fill each column that it can. `columns` has the last word."""

    def fits(each: Format) -> bool:
        is_marked = any(all(map(source.find, mark.split())) for mark in each.marks)
        return is_marked and not (each.flat_only and source.kind == "JSON")

    chosen = next(filter(fits, FORMATS), Format(source.kind, []))
    usual = {ours: next(filter(source.find, theirs), None) for ours, theirs in NAMES.items()}
    fields = {ours: pl.col(name) for ours, name in usual.items() if name} | chosen.fields
    if chosen.name == "JSON":  # A key that is left out when empty may first appear far down.
        rare = ("is_repost", "bio", "reposted_author", "language")
        fields = {ours: first(*(n for n in NAMES[ours] if "." not in n)) for ours in rare} | fields
    given = {ours: pl.col(name) for ours, name in columns.items() if source.find(name)}
    if "author" in given and "author" in fields:
        is_lost = is_coarse(given["author"])
        given["author"] = pl.when(is_lost).then(fields["author"]).otherwise(given["author"])
    fields |= given
    if "time" in fields and source.find("date"):
        is_clock_only = fields["time"].str.contains(r"^\s*\d\d?:\d\d[\d:.]*\s*\w*\s*$")
        dated = pl.col("date").str.replace(r"[ T]00:00:00.*", "") + " " + fields["time"]
        fields["time"] = pl.when(is_clock_only).then(dated).otherwise(fields["time"])
    return chosen.name, fields
