"""Files as users of release 0.1.0 stored them. They must open in every later release."""

from tweetvote import rating
from tweetvote.study import load_study

STUDY = """
title = "Scottish referendum"
posts = ["tweets/*.csv"]
start = 2014-08-01
end = 2014-09-18
timezone = "Europe/London"
file_timezone = "UTC"
encoding = "cp1252"
date_order = "day-first"
exclude = ["@spam"]
bots = "bots.txt"
keywords = ["indyref*"]
min_posts = 3
language = "english"
seed = 7
classify_with = "TBNB"
raters = "ratings/*.csv"
public_accounts = ["@bbc"]
paper = true
camps = { yes = ["voteyes", "@yesscotland"], no = ["voteno", "r/unionists"] }
seed_accounts = { yes = "politicians.txt" }
columns = { text = "t_text" }
filters = { country = ["Scotland"] }
words = { stop = ["scotland"], keep = ["we"] }
classifier = { folds = 4, n_words = 2000, n_topics = 6, selection = "WOR", n_selected = 500 }
truth.register = { labels = "register.csv", posts = "registered.csv" }
shares = { by = "region", where = { country = "Scotland" }, min_users = 50, results = "votes.csv" }
topic_names.yes = { 1 = "Currency" }
shown_topics = { yes = [1, 4] }
events = { "First debate" = 2014-08-05 }

[topics]
k = [10, 20]
max_posts = 50000
inference = "vb"
time_weight = 0.5
alpha = 0.3
eta = 0.02
"""
JUDGMENTS = (
    '\ufeff"rater","item","camp","reason"\r\n"Mo","user-7596f32d53d99355","yes","inferred"\r\n'
)


def test_a_study_file(tmp_path):
    (tmp_path / "scotland.toml").write_text(STUDY)
    (tmp_path / "politicians.txt").write_text("@ann\n")
    study = load_study(tmp_path / "scotland.toml")
    assert list(study.camps) == ["yes", "no"]
    assert (study.seed, study.min_posts, study.classify_with) == (7, 3, "TBNB")
    assert (study.classifier.selection, study.topics.k) == ("WOR", [10, 20])
    assert study.topic_names == {"yes": {1: "Currency"}}


def test_judgments_still_find_their_users(tmp_path):
    (tmp_path / "ratings.csv").write_bytes(JUDGMENTS.encode())
    read = rating.read_judgments([tmp_path / "ratings.csv"], ["yes", "no"])
    assert read.to_numpy().tolist() == [["Mo", *rating.item_codes(["ann"]), "yes", "inferred"]]
