import hashlib
import json
import re
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from tweetvote import rating
from tweetvote.errors import InputError

CAMPS = ["yes", "no"]
COLUMNS = ["rater", "item", "camp", "reason"]


def posts_by(n_authors, each):
    rows = [(f"{a}.{p}", f"author{a}", f"post {p}") for a in range(n_authors) for p in range(each)]
    return pd.DataFrame(rows, columns=["id", "author", "text"])


def test_the_sample_has_its_size_whatever_the_order_of_rows():
    posts = posts_by(50, 12)
    sample = rating.sample_users(posts, 10)
    assert list(sample.columns) == ["item", "author", "text"]
    assert sample.groupby("item")["text"].nunique().tolist() == [8] * 10
    assert sample.equals(rating.sample_users(posts.sample(frac=1, random_state=0), 10))
    assert len(rating.sample_users(posts_by(3, 2))) == 6
    assert rating.sample_users(posts.head(0)).empty


def test_the_sample_is_uniform_over_users_and_over_their_posts():
    posts = posts_by(6, 20).query("author == 'author0' or text < 'post 1'")
    draws = pd.concat(rating.sample_users(posts, 3, 4, seed) for seed in range(150))
    assert chisquare(draws.loc[0, "author"].value_counts()).pvalue > 0.01
    texts = draws.query("author == 'author0'")["text"].value_counts()
    assert len(texts) == 20
    assert chisquare(texts).pvalue > 0.01


def test_losing_one_author_replaces_only_that_author():
    posts = posts_by(200, 10)
    before = rating.sample_users(posts, 20)
    after = rating.sample_users(posts[posts["author"] != before["author"][0]], 20)
    assert after.head(19 * 8).values.tolist() == before.tail(19 * 8).values.tolist()


def test_item_codes_never_change():
    code = "user-" + hashlib.sha256(b"item\0author0").hexdigest()[:16]
    assert list(rating.item_codes(["author0"])) == [code]
    assert set(rating.sample_users(posts_by(1, 3), seed=5)["item"]) == {code}


def page_of(text, author="jo_bloggs", **options):
    posts = pd.DataFrame({"id": ["1"], "author": [author], "text": [text]})
    return rating.rating_page(rating.sample_users(posts), CAMPS, "A vote", **options)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("@pal ask @BBCNews, #yes", "@user ask @BBCNews, #yes"),
        ("@bbcnews_fan u/pal @pal.bsky.social", "@user @user @user"),
        ("see https://x.com/@BBCNews and x.com/pal", "see [link] and [link]"),
        ("write to my.name@mail.example", "write to @user"),
        ("I am @Jo_Bloggs, or JO_BLOGGS", "I am @user, or [user]"),
        ("you &amp; me, either/or, 9.30/10", "you & me, either/or, 9.30/10"),
        ("a\0@pal", "a@user"),
        ("</script><!-- <script>", "</script><!-- <script>"),
    ],
)
def test_what_a_rater_sees_of_a_post(text, shown):
    page = page_of(text, public_accounts=["@bbcnews", "jo_bloggs"])
    study = json.loads(re.search(r'id="study">(.*?)</script>', page)[1])
    assert study["users"][0]["posts"] == [shown]
    assert "bloggs" not in page.lower()


def test_only_a_simulated_page_says_so():
    assert "Simulated data" in page_of("hello", simulated=True)
    assert "simulated" not in page_of("hello").lower()


def test_a_page_needs_users_and_camps_that_differ_from_neither():
    sample = rating.sample_users(posts_by(1, 1))
    with pytest.raises(InputError, match="no users"):
        rating.rating_page(sample.head(0), CAMPS, "A vote")
    with pytest.raises(InputError, match="another name"):
        rating.rating_page(sample, ["yes", "Neither"], "A vote")


# Raters' files outlive releases: add samples of new formats, and never edit this one.
FIRST_FORMAT = (
    "\ufeffrater,item,camp,reason\r\n"
    "Zoë,user-00000000000000e1,yes,clear\r\n"
    "Zoë,user-00000000000000e2,neither,guess\r\n"
    'Zoë,user-00000000000000e3,"\'=no, ""never""",inferred\r\n'
    "'007,user-00000000000000e1,None,clear\r\n"
)
ODD_CAMPS = ["yes", '=no, "never"', "None"]
FIRST_JUDGMENTS = [
    ["007", "user-00000000000000e1", "None", "clear"],
    ["Zoë", "user-00000000000000e1", "yes", "clear"],
    ["Zoë", "user-00000000000000e2", "neither", "guess"],
    ["Zoë", "user-00000000000000e3", '=no, "never"', "inferred"],
]


@pytest.fixture
def read(tmp_path):
    def read(*texts, camps=CAMPS):
        paths = [tmp_path / f"save{number}.csv" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode())
        return rating.read_judgments(paths, camps)

    return read


def csv(*rows):
    return "\n".join(["rater,item,camp,reason", *rows, ""])


def test_the_first_saved_format_is_still_read(read):
    judgments = read(FIRST_FORMAT, camps=ODD_CAMPS)
    assert list(judgments.columns) == COLUMNS
    assert judgments.values.tolist() == FIRST_JUDGMENTS


def test_a_file_saved_again_by_a_spreadsheet_reads_the_same(read):
    text = (
        "Item;Rater;Camp;Reason;Notes\n"
        "user-00000000000000e1;Zoë;YES ;Clear;hm\n"
        ";;;;\n"
        "user-00000000000000e2;Zoë;Neither;guess;\n"
        'user-00000000000000e3;Zoë;"=no, ""never""";inferred;\n'
        "user-00000000000000e4;Zoë;;;skipped\n"
        "User-00000000000000e1;007;None;clear;\n"
    )
    assert read(text, camps=ODD_CAMPS).values.tolist() == FIRST_JUDGMENTS


def test_accents_match_however_they_are_stored(read):
    judgments = read(csv("Zoë,a,sí,clear"), csv("Zoe\u0308,a,si\u0301,clear"), camps=["sí", "no"])
    assert judgments["camp"].tolist() == ["sí"]


def test_repeated_saves_count_once(read):
    early, late = csv("ann,a,yes,"), csv("Ann,a,yes,clear", "Ann,b,no,guess")
    expected = [["Ann", "a", "yes", "clear"], ["Ann", "b", "no", "guess"]]
    assert read(early, late, late).values.tolist() == expected
    assert read(late, early).values.tolist() == expected


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("bo,a,maybe,clear", r'save1.csv has the unknown camp "maybe".*yes, no, neither'),
        ("bo,a,yes,hunch", r'save1.csv has the unknown reason "hunch"'),
        (",a,yes,clear", "save1.csv has a judgment with no rater"),
        ("ANN,a,no,clear", r"answers differently for a in .*save0.csv and .*save1.csv"),
        ("ann,a,yes,guess", "answers differently"),
    ],
)
def test_a_bad_file_is_named(read, row, message):
    with pytest.raises(InputError, match=message):
        read(csv("ann,a,yes,clear"), csv(row))


def test_no_judgments_make_an_empty_summary(read):
    for judgments in (read(), read(csv("ann,a,,"))):
        assert rating.agreement_summary(rating.majority(judgments))["users"].tolist() == [0] * 7


def judged(**items):
    rows = [
        (f"rater {rater}", item, *[*answer.split(), None][:2])
        for item, answers in items.items()
        for rater, answer in enumerate(answers)
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def test_majority_and_summary_by_hand():
    verdicts = rating.majority(
        judged(
            a=["yes clear", "yes clear", "yes guess"],
            b=["no clear", "no inferred", "yes clear"],
            c=["yes clear", "no clear", "neither guess"],
            d=["neither guess", "neither guess"],
            e=["yes clear", "yes clear", "no clear", "neither clear"],
            f=["no"],
        )
    )
    assert verdicts.fillna({"reason": "-"}).reset_index().values.tolist() == [
        ["a", "yes", "clear", 3, True],
        ["b", "no", "inferred", 3, False],
        ["c", "neither", "-", 3, False],
        ["d", "neither", "guess", 2, True],
        ["e", "neither", "-", 4, False],
        ["f", "no", "-", 1, False],
    ]
    assert rating.agreement_summary(verdicts)["users"].tolist() == [6, 3, 3, 1, 1, 1, 0]


ANSWERS = [f"{camp} {reason}" for camp in ("a", "b", "c", "neither") for reason in rating.REASONS]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.sampled_from(ANSWERS), min_size=1, max_size=6))
def test_majority_agrees_with_counting_in_any_order(answers):
    verdicts = rating.majority(judged(user=answers))
    camp, votes = Counter(answer.split()[0] for answer in answers).most_common(1)[0]
    assert verdicts.loc["user", "camp"] == (camp if votes > len(answers) / 2 else "neither")
    assert verdicts.equals(rating.majority(judged(user=answers[::-1])))


def test_simulated_raters_are_imperfect_repeatable_and_named_as_such(read):
    camps = ["a", "b", "c"]
    truth = pd.Series([*camps, "neither"] * 100, rating.item_codes(map(str, range(400))))
    judgments = rating.simulate_judgments(truth.index, truth, camps)
    assert set(judgments["rater"]) == {f"simulated rater {number}" for number in (1, 2, 3)}
    right = (judgments["camp"] == judgments["item"].map(truth)).mean()
    assert right == pytest.approx(0.4 * 0.97 + 0.45 * 0.82 + 0.15 * 0.5, abs=0.04)
    assert right < (rating.majority(judgments)["camp"] == truth.sort_index()).mean() < 1
    assert judgments.equals(rating.simulate_judgments(truth.index[::-1], truth[::-1], camps))
    assert not judgments.equals(rating.simulate_judgments(truth.index, truth, camps, seed=1))
    pd.testing.assert_frame_equal(read(judgments.to_csv(index=False), camps=camps), judgments)
