import datetime

import pytest

from tweetvote import shipped
from tweetvote.errors import InputError
from tweetvote.study import Study, load_study


def test_minimal_file_and_paths_relative_to_it(small_study, tmp_path):
    study = load_study(small_study("start = 2025-01-12\ntimezone = 'europe/berlin'"))
    assert (study.name, study.title, study.timezone) == ("vote", "vote", "Europe/Berlin")
    assert study.start == datetime.date(2025, 1, 12)
    assert study.posts.named() == {"posts.csv": tmp_path / "posts.csv"}
    assert study.tokenizer.seeds == ("ja", "nein")
    assert not study.simulated


@pytest.mark.parametrize("path", sorted(shipped.STUDIES.glob("*.toml")), ids=lambda path: path.stem)
def test_shipped_studies_load_and_only_demo_is_simulated(path):
    assert load_study(path.stem).simulated == (path.stem == "demo")


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ("keywrods = ['x']", "did you mean 'keywords'"),
        ("[topics]\ninferance = 'vb'", "under topics, .*did you mean 'inference'"),
        ("[topics]\ninference = 'em'", "topics.inference cannot be 'em'.*'gibbs' or 'vb'"),
        ("timezone = 'Europe/Londn'", "did you mean 'Europe/London'"),
        ("language = 'klingon'", "is unknown"),
        ("start = '1/2/2025'", "write a date as"),
        ("start = 2025-02-01\nend = 2025-01-01", "is after end"),
        ("min_posts = 0", "min_posts cannot be 0"),
        ("[topic_names.yess]\n1 = 'x'", "did you mean 'yes'"),
        ("[bios.keywords]\nyess = 'x'", "in .bios.keywords. is no camp; did you mean 'yes'"),
        ("[truth.register]\nposts = 'posts.csv'", "labels is missing"),
        ("title = “quoted”", "not valid TOML.*line 2"),
    ],
)
def test_a_wrong_setting_gets_one_sentence(small_study, extra, message):
    with pytest.raises(InputError, match=message) as error:
        load_study(small_study(extra))
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    ("camps", "message"),
    [
        ("yes = ['ja', 'X']\nno = ['#x']", "#x is a seed of both 'yes' and 'no'"),
        ("yes = ['ja']", "two or more camps"),
        ("yes = []\nno = []", "'yes' needs a list"),
        ("yes = ['ja']\nNeither = ['x']", "give that camp another"),
        ("yes = ['ja']\nno = ['nein']\nkeywords = ['wahl']", "move it above the first"),
    ],
)
def test_wrong_camps(small_study, camps, message):
    with pytest.raises(InputError, match=message):
        load_study(small_study(camps=camps))


def test_changes_are_typed_and_nested(small_study):
    changes = ["topics.k=[5, 10]", "language=de", "keywords=[wahl, stadt]", "title=2025"]
    study = load_study(small_study(), changes)
    assert (study.topics.k, study.language, study.title) == ([5, 10], "german", "2025")
    assert study.keywords == ["wahl", "stadt"]


@pytest.mark.parametrize(
    ("written", "extra", "utc"),
    [
        ("2025-01-20 03:00", "", "2025-01-20 03:00"),
        ("2025-01-20 03:00", "file_timezone = 'Europe/Berlin'", "2025-01-20 02:00"),
        ("2025-01-20", "", "2025-01-20 05:00"),
    ],
)
def test_the_studys_zone_moves_no_time_and_no_date(small_study, tmp_path, written, extra, utc):
    (tmp_path / "posts.csv").write_text(f"author,time,text\nann,{written},hi\n")
    study = load_study(small_study(f"timezone = 'America/New_York'\n{extra}"))
    assert f"{study.read(study.posts).posts['time'][0]:%F %H:%M}" == utc


def test_columns_apply_to_every_file_of_posts_that_has_them(small_study, tmp_path):
    (tmp_path / "other.csv").write_text("author,time,wortlaut\nann,2025-01-01,hi\n")
    truth = "[truth.x]\nlabels = 'posts.csv'\nposts = ['other.csv']"
    study = load_study(small_study(f"[columns]\ntext = 'wortlaut'\nbio = 'über'\n{truth}"))
    assert study.read(study.truth["x"].posts).posts["text"].tolist() == ["hi"]
    with pytest.raises(InputError, match="no column 'wortlaut'"):
        study.read(study.posts)


def test_a_camp_can_be_seeded_by_accounts(small_study, tmp_path):
    (tmp_path / "no.txt").write_text("@Nutzer001\nhttps://x.com/nutzer003\n")
    path = small_study("[seed_accounts]\nno = ['no.txt', '@Ann']", "yes = ['ja']\nno = []")
    assert load_study(path).seeds == {"yes": ["ja"], "no": ["@ann", "@nutzer001", "@nutzer003"]}


def test_only_the_keys_that_were_read_are_noted(small_study):
    first, second = load_study(small_study()), load_study(small_study())
    assert first.tokenizer.language == "english"
    assert first._consulted == {"camps", "seed_accounts", "language", "words"}
    assert second._consulted == set()


def test_every_key_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in (shipped.ROOT / "docs").glob("*.md"))
    schema = Study.model_json_schema()
    tables = [schema, *schema["$defs"].values()]
    keys = {key for table in tables for key in table.get("properties", ())}
    assert {"posts", "max_posts"} < keys
    assert [key for key in keys if not any(f"{m}{key}" in manual for m in "`.[\n")] == []
