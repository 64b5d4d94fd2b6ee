"""One small, invented export in each format."""

import json

import pandas as pd
import pytest

from tweetvote.posts import read_export, read_posts, summarise

ID = "1344800117571260417"
ISO = "2020-10-15T14:05:00.000Z"
V1 = "Thu Oct 15 14:05:00 +0000 2020"
TIME = pd.Timestamp(ISO)
FULL = "Fish & chips\nfor all #yes"
ESCAPED = "Fish &amp; chips\nfor all #yes"
CUT = "RT @Bob: Fish &amp; ch…"
REPOST = {"id": ID, "author": "ann", "is_repost": True, "reposted_author": "bob"}
OWN = {"id": ID, "author": "ann", "is_repost": False}

V1_TWEET = {
    "id": int(ID),
    "created_at": V1,
    "text": CUT,
    "user": {"id": 7000001, "screen_name": "Ann", "description": "Baker", "location": "Leith"},
    "retweeted_status": {
        "id": 5,
        "text": "Fish &amp; ch… https://t.co/a",
        "extended_tweet": {"full_text": ESCAPED},
        "user": {"screen_name": "Bob"},
    },
}
V2_TWEET = {"id": ID, "author_id": "7000001", "created_at": ISO, "text": CUT}
V2_ORIGINAL = {"id": "5", "author_id": "8", "text": "Fish", "note_tweet": {"text": ESCAPED}}
V2_REFERENCE = {"type": "retweeted", "id": "5"}
V2_USERS = [{"id": "7000001", "username": "Ann"}, {"id": "8", "username": "Bob"}]
V2_INCLUDES = {"users": V2_USERS, "tweets": [V2_ORIGINAL]}
V2_RETWEET = V2_TWEET | {"referenced_tweets": [V2_REFERENCE]}
X_ORIGINAL = {
    "rest_id": "5",
    "core": {"user_results": {"result": {"legacy": {"screen_name": "Bob"}}}},
    "legacy": {"full_text": "Fish"},
    "note_tweet": {"note_tweet_results": {"result": {"text": FULL}}},
}
X_TWEET = {
    "id": 1344800117571260400,
    "rest_id": ID,
    "core": {"user_results": {"result": {"core": {"screen_name": "Ann"}}}},
    "legacy": {
        "user_id_str": "7000001",
        "created_at": V1,
        "full_text": CUT,
        "retweeted_status_result": {"result": {"tweet": X_ORIGINAL}},
    },
}
SKY_ID = "at://did:plc:ann/app.bsky.feed.post/3k"
SKY_RECORD = {"text": FULL, "createdAt": ISO, "langs": ["en", "gd"]}
SKY_VIEW = {
    "uri": SKY_ID,
    "author": {"did": "did:plc:ann", "handle": "Ann.bsky.social"},
    "record": SKY_RECORD,
    "likeCount": 3,
}
SKY = {"id": SKY_ID, "author": "ann.bsky.social", "language": "en", "likes": 3}
TOOT = {
    "id": "1",
    "uri": "https://a.example/users/ann/statuses/1",
    "created_at": ISO,
    "spoiler_text": "",
    "content": '<p>Fish &amp; chips</p><p>for all <a href="/t">#<span>yes</span></a></p>',
    "tags": [{"name": "yes"}],
    "account": {"acct": "Ann", "url": "https://a.example/@Ann", "note": "<p>Baker</p>"},
    "reblog": None,
}
REDDIT = {"id": "1e5", "author": "Ann", "subreddit": "Scotland", "score": 4, "likes": None}


def jetstream(collection, record):
    commit = {"operation": "create", "collection": collection, "rkey": "3k", "record": record}
    return {"did": "did:plc:ann", "time_us": 1, "kind": "commit", "commit": commit}


JSON = {
    "v1": ("Twitter API v1.1", V1_TWEET, REPOST | {"bio": "Baker", "author_id": "7000001"}),
    "v1 search": ("Twitter API v1.1", {"statuses": [V1_TWEET]}, REPOST),
    "v2 page": ("Twitter API v2", {"data": [V2_RETWEET], "includes": V2_INCLUDES}, REPOST),
    "v2 stream": ("Twitter API v2", {"data": V2_RETWEET, "includes": V2_INCLUDES}, REPOST),
    "v2 flat": (
        "Twitter API v2",
        V2_TWEET
        | {"author": V2_USERS[0]}
        | {"referenced_tweets": [V2_REFERENCE | V2_ORIGINAL | {"author": V2_USERS[1]}]},
        REPOST,
    ),
    "x": ("X web (Zeeschuimer)", X_TWEET, REPOST),
    "zeeschuimer": ("X web (Zeeschuimer)", {"timestamp_collected": 1, "data": X_TWEET}, REPOST),
    "x limited": ("X web (Zeeschuimer)", {"data": {"tweet": X_TWEET}}, REPOST),
    "snscrape": (
        "snscrape",
        {"_type": "Tweet", "id": int(ID), "date": "2020-10-15T16:05:00+02:00"}
        | {"rawContent": ESCAPED, "user": {"username": "Ann"}, "retweetedTweet": None},
        OWN,
    ),
    "jetstream": (
        "Bluesky Jetstream",
        jetstream("app.bsky.feed.post", SKY_RECORD),
        {"id": SKY_ID, "author": "did:plc:ann"},
    ),
    "post view": ("Bluesky post views", SKY_VIEW, SKY),
    "feed": ("Bluesky post views", {"feed": [{"post": SKY_VIEW}]}, SKY),
    "4cat bluesky": (
        "Bluesky post views",
        SKY_VIEW | {"record": {"text": FULL, "created_at": ISO}},
        {"id": SKY_ID},
    ),
    "toot": ("Mastodon", TOOT, {"id": TOOT["uri"], "author": "ann@a.example", "bio": "Baker"}),
    "boost": (
        "Mastodon",
        TOOT | {"content": "", "reblog": TOOT | {"account": {"acct": "Bob@b.example"}}},
        {"author": "ann@a.example", "is_repost": True, "reposted_author": "bob@b.example"},
    ),
    "comment": (
        "Reddit",
        REDDIT | {"created_utc": "1602770700", "body": ESCAPED},
        {"id": "1e5", "author": "ann", "subreddit": "Scotland", "likes": 4},
    ),
    "submission": (
        "Reddit",
        REDDIT | {"created_utc": 1602770700.0, "title": "Fish & chips", "selftext": "for all #yes"},
        {"author": "ann"},
    ),
    "flat": ("JSON", {"ID": int(ID), "User": "@Ann", "Date": ISO, "Text": ESCAPED}, OWN),
}
ONE_LINE = FULL.replace("\n", "\\n")
TABLES = {
    "twarc-csv": (
        {"id": ID, "author_id": "7", "author.username": "Ann", "created_at": ISO}
        | {"text": ONE_LINE, "referenced_tweets.retweeted.id": "5", "retweeted_username": "Bob"},
        REPOST,
    ),
    "twarc-csv, 2021 layout": (
        {"id": ID, "author.username": "Ann", "created_at": ISO, "text": json.dumps(FULL)}
        | {"type": "", "referenced_tweets": '[{"type": "quoted"}]'},
        OWN,
    ),
    "Hydrator": (
        {"created_at": V1, "id": ID, "retweet_id": "5", "retweet_screen_name": "Bob"}
        | {"text": ESCAPED, "user_name": "Ann B", "user_screen_name": "Ann"},
        REPOST,
    ),
    "rtweet": (
        {"user_id": "x7", "status_id": "x" + ID, "created_at": "2020-10-15 14:05:00"}
        | {"screen_name": "Ann", "text": ESCAPED, "is_retweet": "FALSE", "retweet_text": "NA"}
        | {"retweet_screen_name": "NA", "description": "Baker"},
        OWN | {"author_id": "7", "bio": "Baker"},
    ),
    "twint": (
        {"id": ID, "created_at": "2020-10-15 19:35:00 IST", "date": "2020-10-15"}
        | {"time": "19:35:00", "timezone": "+0530", "username": "ann", "tweet": FULL}
        | {"retweet": "False", "likes_count": "2"},
        OWN | {"likes": 2},
    ),
    "4CAT": (
        {"id": ID, "thread_id": "9", "timestamp": "2020-10-15 16:05:00", "body": FULL}
        | {"unix_timestamp": "1602770700", "author": "Ann", "is_retweet": "no", "hashtags": "Yes"},
        OWN,
    ),
}


def write(folder, *records):
    path = folder / "posts.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def check(export, name, expected):
    (post,) = export.posts.to_dict("records")
    expected = {"text": FULL, "time": TIME} | expected
    assert {column: post[column] for column in expected} == expected
    assert export.formats == [name]


@pytest.mark.parametrize("case", JSON)
def test_json_formats(tmp_path, case):
    name, record, expected = JSON[case]
    check(read_export(write(tmp_path, record)), name, expected)


@pytest.mark.parametrize("name", TABLES)
def test_table_formats(tmp_path, name):
    row, expected = TABLES[name]
    pd.DataFrame([row]).to_csv(tmp_path / "posts.csv", index=False)
    check(read_export(tmp_path / "posts.csv"), name, expected)


def test_rtweet_times_are_utc_in_any_study():
    frame = pd.DataFrame([TABLES["rtweet"][0]])
    assert read_posts(frame, timezone="Asia/Tokyo").time[0] == TIME


def test_nested_frames_and_parquet_are_read_like_json(tmp_path):
    frame = pd.DataFrame([V1_TWEET])
    frame.to_parquet(tmp_path / "posts.parquet")
    for source in (frame, pd.json_normalize([V1_TWEET]), tmp_path / "posts.parquet"):
        check(read_export(source), "Twitter API v1.1", REPOST)


def test_notices_and_other_events_are_counted(tmp_path):
    notice = {"delete": {"status": {"id": 1}}}
    assert read_export(write(tmp_path, notice, V1_TWEET, {"limit": {"track": 2}})).skipped == {
        "not a post": 2
    }
    events = [jetstream(kind, SKY_RECORD) for kind in ("org.example.note", "app.bsky.feed.post")]
    assert read_export(write(tmp_path, *events)).skipped == {"not a post": 1}


def test_tags_outside_the_text_join_it_once(tmp_path):
    facets = [{"features": [{"tag": "Sí"}]}]
    record = SKY_RECORD | {"tags": ["YES", "indy ref", "vote-no", "भारत"], "facets": facets}
    text = read_posts(write(tmp_path, SKY_VIEW | {"record": record})).text[0]
    assert text == FULL + " #indyref #sí #vote #भारत"


def test_x_post_without_its_user_is_named_by_id(tmp_path):
    assert read_posts(write(tmp_path, X_TWEET | {"core": {}})).author[0] == "7000001"


def test_x_post_without_its_legacy_fields_is_counted(tmp_path):
    export = read_export(write(tmp_path, X_TWEET, {"rest_id": "2", "core": X_TWEET["core"]}))
    assert (len(export.posts), export.skipped) == (1, {"not a post": 1})


def test_year_zero_is_no_time(tmp_path):
    record = SKY_RECORD | {"createdAt": "0000-01-01T00:00:00.000Z"}
    summary = summarise(read_export(write(tmp_path, SKY_VIEW | {"record": record})))
    assert (summary["posts"], summary["first"]) == (1, None)
    assert summary["skipped"] == {"no usable time": 1}


def test_nested_fields_can_be_kept(tmp_path):
    posts = read_posts(write(tmp_path, V1_TWEET), keep=["User.Location"])
    assert posts["User.Location"].tolist() == ["Leith"]


def test_rare_keys_are_found_far_down(tmp_path):
    rows = [{"author": "ann", "time": ISO, "text": f"post {n:03}"} for n in range(600)]
    rows[-1] |= {"is_retweet": True, "state": "Ohio"}
    posts = read_posts(write(tmp_path, *rows), keep=["state"])
    assert posts[posts.is_repost].state.tolist() == ["Ohio"]
