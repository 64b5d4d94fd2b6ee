"""Real exports, against counts that were made without this package."""

import json
import os
from pathlib import Path

import pytest

from tweetvote.datasets.downloads import fetch
from tweetvote.errors import InputError
from tweetvote.posts import read_export, read_posts, summarise

pytestmark = pytest.mark.real_data

SAMPLES = os.environ.get("TWEETVOTE_SAMPLES")
EXPECTED = json.loads(Path(SAMPLES, "expected.json").read_bytes()) if SAMPLES else {}


@pytest.mark.skipif(not SAMPLES, reason="TWEETVOTE_SAMPLES names no folder with an expected.json")
@pytest.mark.parametrize("name", EXPECTED or [None])
def test_sample_gives_its_counts(name):
    path, expected = Path(SAMPLES, name), EXPECTED[name]
    if not expected["posts"]:
        with pytest.raises(InputError, match="holds no posts"):
            read_export(path)
        return
    export = read_export(path)
    found = summarise(export)
    found |= {"distinct_ids": found["posts"], "retweets": found["reposts"]}
    found["posts"] += export.skipped.get("duplicate", 0)
    counts = ("posts", "distinct_ids", "authors", "retweets", "first", "last")
    assert [found[count] for count in counts] == [expected[count] for count in counts]

    tagged = export.posts.text.str.contains(r"#[^\s#]").sum()
    extra = {
        "with_hashtag": tagged,
        "with_tags": tagged,
        "deleted_author": export.skipped.get("no author"),
        "unusable_time": export.skipped.get("no usable time"),
        "unparsable_lines": export.skipped.get("malformed or cut-off line"),
        "notices": export.skipped.get("not a post"),
    }
    for count in extra.keys() & expected["extra"].keys():
        assert extra[count] == expected["extra"][count], count


@pytest.mark.parametrize("columns", [None, {"id": "tweet_id", "author": "user_id"}])
def test_raw_2020_parts_with_their_rounded_ids_and_month_first_dates(columns):
    posts = read_posts(fetch("liewyihseng/*"), columns=columns)
    campaign = posts[(posts.time >= "2020-10-15") & (posts.time < "2020-11-04")]
    assert len(campaign) == 421_530
    # 126,771 handles, less one that became a number and 37 that share an exact id with another.
    assert campaign.author.nunique() == 126_733
