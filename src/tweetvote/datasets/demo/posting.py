"""What the simulated users post."""

import numpy as np
import polars as pl

from tweetvote.datasets.demo.grammar import write
from tweetvote.datasets.demo.people import People, draw_contacts
from tweetvote.datasets.demo.script import (
    CAMPS,
    CLINTON,
    NEITHER,
    TOPICS,
    TRUMP,
    topic_rules,
    voice_rules,
)
from tweetvote.datasets.demo.timeline import END_SECOND, draw_seconds

TOPIC_WEIGHTS = np.array([topic["weight"] for topic in TOPICS.values()]).T  # camps by topics
IS_OFF_TOPIC = np.array([topic.get("off_topic", False) for topic in TOPICS.values()])
SIDES = [voice_rules(CLINTON), voice_rules(TRUMP)]

PET_TOPIC_SHARE = 0.25  # of a user's posts
QUOTING_SHARE = 0.10  # of partisan posts: they repeat the other camp's words
SEED_SHARE = 0.25  # of a seed user's posts on the campaign, after the first


def draw_originals(people: People, n: int, rng: np.random.Generator) -> pl.DataFrame:
    """`n` posts, at least one a user, with the columns user, second, text, topic and wording."""
    n_users = len(people.camp)
    counts = 1 + rng.multinomial(n - n_users, people.activity / people.activity.sum())
    user = np.repeat(np.arange(n_users), counts)
    camp = people.camp[user]

    pet_topic = _draw_topics(people.camp, rng)
    topic = np.where(rng.random(n) < PET_TOPIC_SHARE, pet_topic[user], _draw_topics(camp, rng))
    on_campaign = ~IS_OFF_TOPIC[topic]
    second = np.empty(n, int)
    for index, settings in enumerate(TOPICS.values()):
        rows = np.flatnonzero(topic == index)
        second[rows] = draw_seconds(settings, len(rows), rng)

    is_pasted = on_campaign & people.is_paster[user] & (rng.random(n) < 0.5)
    is_partisan = on_campaign & (rng.random(n) < people.zeal[user])
    voice = np.where(is_partisan, _swap(camp, rng.random(n) < QUOTING_SHARE), NEITHER)
    voice[is_pasted] = camp[is_pasted]

    dialects = [topic_rules(name, each) for name in TOPICS for each in range(len(CAMPS))]
    text = write("post", dialects, topic * len(CAMPS) + voice, rng)
    text = _reply_prefixes(people, camp, rng) + text
    text += _seed_tags(people, user, on_campaign & ~is_pasted, rng) + _links(n, rng)
    text = text.str.to_lowercase().zip_with(pl.Series(rng.random(n_users)[user] < 0.08), text)
    text = text.scatter(np.flatnonzero(is_pasted), write("pasted", SIDES, camp[is_pasted], rng))
    return pl.DataFrame(
        {
            "user": user,
            "second": second,
            "text": text,
            "topic": pl.Series([*TOPICS, "pasted"])[np.where(is_pasted, len(TOPICS), topic)],
            "wording": pl.Series(CAMPS)[voice],
        }
    )


def draw_reposts(
    people: People, originals: pl.DataFrame, n: int, rng: np.random.Generator
) -> pl.DataFrame:
    """`n` retweets, most within hours of their original, with the column reposted_author."""
    user = rng.choice(len(people.camp), n, p=people.activity / people.activity.sum())
    poster = originals["user"].to_numpy()
    source = draw_contacts(people.camp[user], people.camp[poster], people.fame[poster], rng)
    return (
        originals[source]
        .with_columns(
            user=user,
            second=pl.col("second") + 1 + rng.lognormal(7.5, 1.5, n).astype(int),
            reposted_author=people.handle[poster[source]],
        )
        .with_columns(text=pl.format("RT @{}: {}", "reposted_author", "text"))
        .filter(pl.col("second") < END_SECOND, user != poster[source])
    )


def _draw_topics(camp: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    topic = np.empty(len(camp), int)
    for index, weights in enumerate(TOPIC_WEIGHTS):
        rows = camp == index
        topic[rows] = rng.choice(len(weights), rows.sum(), p=weights / weights.sum())
    return topic


def _swap(camp: np.ndarray, where: np.ndarray) -> np.ndarray:
    return np.where(where, CLINTON + TRUMP - camp, camp)


def _seed_tags(
    people: People, user: np.ndarray, may_tag: np.ndarray, rng: np.random.Generator
) -> pl.Series:
    """A seed hashtag for some posts, often with another of that camp's tags; "" for the rest."""
    candidates = np.flatnonzero(may_tag & people.uses_seeds[user])
    is_first = np.diff(user[candidates], prepend=-1) > 0
    rows = candidates[is_first | (rng.random(len(candidates)) < SEED_SHARE)]
    borrows = people.is_troll[user[rows]] & (rng.random(len(rows)) < 0.5)
    tags = " " + write("seed_tags", SIDES, _swap(people.camp[user[rows]], borrows), rng)
    case = rng.random(len(rows))
    tags = tags.str.to_lowercase().zip_with(pl.Series(case < 0.2), tags)
    tags = tags.str.to_uppercase().zip_with(pl.Series(case > 0.95), tags)
    return _spread(tags, rows, len(user))


def _reply_prefixes(people: People, camp: np.ndarray, rng: np.random.Generator) -> pl.Series:
    rows = np.flatnonzero(rng.random(len(camp)) < 0.08)
    contact = draw_contacts(camp[rows], people.camp, people.fame, rng)
    return _spread("@" + people.handle[contact] + " ", rows, len(camp))


def _links(n: int, rng: np.random.Generator) -> pl.Series:
    rows = np.flatnonzero(rng.random(n) < 0.25)
    pages = pl.Series(rng.integers(10_000, 100_000, len(rows))).cast(pl.String)
    return _spread(" https://example.org/" + pages, rows, n)


def _spread(texts: pl.Series, rows: np.ndarray, n: int) -> pl.Series:
    """`n` strings: `texts` at `rows`, and empty elsewhere."""
    return pl.repeat("", n, eager=True).scatter(rows, texts)
