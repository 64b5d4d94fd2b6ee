"""Fitted topics as readers see them: words, word clouds and trends."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from tweetvote.errors import InputError
from tweetvote.topics.coherence import top_words
from tweetvote.topics.selection import N_SHOWN

MIN_USERS = 10


def describe(components: np.ndarray, words: Sequence[str], n_words: int = 10) -> list[str]:
    """Each topic's top words in one line."""
    return [", ".join(row) for row in np.asarray(words)[top_words(components, n_words)]]


def leans(post_count: pd.DataFrame) -> pd.DataFrame:
    """Each camp's share of each topic, were the camps equally loud, and the camp it leans to.

    `post_count` is topics by camps. To lean takes 1.2 times an even share: 60% of two camps.
    """
    attention = post_count / post_count.sum().clip(lower=1)
    share = attention.div(attention.sum(axis=1), axis=0)
    lean = share.idxmax(axis=1).where(share.max(axis=1) >= 1.2 / share.shape[1], "neither")
    return share.add_prefix("share_").assign(posts=post_count.sum(axis=1).astype(int), lean=lean)


def by_coherence(
    components: np.ndarray, scores: np.ndarray, words: Sequence[str]
) -> tuple[pd.DataFrame, np.ndarray]:
    """Topics by words, numbered from 1 for the most coherent; and the order that this took."""
    order = np.argsort(-scores, kind="stable")
    numbers = pd.RangeIndex(1, len(order) + 1, name="topic")
    return pd.DataFrame(components[order], numbers, pd.Index(words, name="word")), order


def cloud_words(
    components: pd.DataFrame, n_words: int = 20
) -> tuple[dict[int, dict[str, float]], dict[int, list[str]]]:
    """Each topic's top words with their weights, and the words it gives up to an earlier topic.

    `components` is topics by words, the most coherent topic first.
    """
    clouds, removed, seen = {}, {}, set[str]()
    for topic, weights in components.iterrows():
        top = weights[weights >= 0.5].nlargest(n_words)  # under half a use is only the prior
        clouds[topic] = {word: weight for word, weight in top.items() if word not in seen}
        removed[topic] = [word for word in top.index if word in seen]
        seen.update(top.index)
    return clouds, removed


def chosen_topics(summary: pd.DataFrame, numbers: Sequence[int] | None = None) -> list[int]:
    """The topics to draw, most coherent first: those asked for, or else the first twelve.

    A topic with few `users` is drawn only if no other is left.
    """
    if strangers := set(numbers or ()) - set(summary.index):
        raise InputError(
            f"shown_topics asks for topic {min(strangers)} of a community that has "
            f"{len(summary)}; take the numbers from topics.csv."
        )
    ranked = (summary["users"] < MIN_USERS).sort_values(kind="stable")
    return sorted(set(numbers or ranked.index[:N_SHOWN]))


def pages(numbers: Sequence[int]) -> list[Sequence[int]]:
    """Topics shared out over two figures, or all in one if they are few."""
    half = max(-(-len(numbers) // 2), 3)
    return [page for page in (numbers[:half], numbers[half:]) if page]


def summarise(
    components: Mapping[str, pd.DataFrame],
    posts: pd.DataFrame,
    names: Mapping[str, Mapping[int, str]],
) -> pd.DataFrame:
    """For each camp and topic: its name if it has one, its posts and users, and its top words."""
    words = {
        camp: pd.Series(describe(table.to_numpy(), table.columns), table.index)
        for camp, table in components.items()
    }
    lines = pd.concat(words, names=["camp"])
    sizes = posts.groupby(["camp", "topic"])["author"].agg(posts="size", users="nunique")
    named = pd.array([names.get(camp, {}).get(number) for camp, number in lines.index], "str")
    return sizes.reindex(lines.index, fill_value=0).assign(name=named, words=lines)


def main_themes(summary: pd.DataFrame) -> str:
    """A camp's three topics with the most users, by name or else by their first words."""
    widest = summary.nlargest(3, "users")
    themes = widest["name"].fillna(widest["words"].str.split(", ").str[:5].str.join(", "))
    return "; ".join(f"“{theme}”" for theme in themes)


def titles(summary: pd.DataFrame) -> dict[int, str]:
    """Headings such as "Topic 3: Housing (120 users)" for a camp's topics."""
    names = (": " + summary["name"]).fillna("")
    return {
        number: f"Topic {number}{names[number]} ({users:,} user{'' if users == 1 else 's'})"
        for number, users in summary["users"].items()
    }


def strongest(shares: np.ndarray, n_words: np.ndarray) -> pd.DataFrame:
    """Each post's largest topic, counted from 1, and how many of its words are in that topic."""
    topic = pd.Series(shares.argmax(axis=1) + 1, dtype="Int64").where(shares.any(axis=1))
    return pd.DataFrame({"topic": topic, "words_in_topic": shares.max(axis=1) * n_words})


def examples(posts: pd.DataFrame, n_posts: int = 5) -> pd.DataFrame:
    """For each camp and topic, the posts with most words in it; no author or text twice."""
    order = ["camp", "topic", "words_in_topic"]
    ranked = posts.dropna(subset="topic").sort_values(order, ascending=[True, True, False])
    varied = ranked.drop_duplicates(["camp", "topic", "author"]).drop_duplicates(["camp", "text"])
    return varied.groupby(["camp", "topic"]).head(n_posts)


def sharing(matches: pd.DataFrame) -> pd.DataFrame:
    """For each pair of communities: how many topics are shared, and their part of the posts."""
    pairs = matches.assign(in_shared=matches["posts"] * matches["shared"])
    pairs = pairs.groupby(["camp", "other_camp"], sort=False)
    table = pairs.agg(topics=("topic", "size"), shared=("shared", "sum"))
    return table.assign(share_of_posts=pairs["in_shared"].sum() / pairs["posts"].sum())
