"""What each district talks about, over a few days."""

import numpy as np
import pandas as pd

from tweetvote.companions.forecast.mentions import ROLE_MARK
from tweetvote.tokens import Tokenizer
from tweetvote.topics import TopicModel
from tweetvote.topics.display import describe

N_DAYS = N_TERMS = 5
COLUMNS = ["district", "posts", "topic", "terms"]


def district_topics(
    posts: pd.DataFrame, day: pd.Timestamp, tokenizer: Tokenizer, n_topics: int, seed: int = 0
) -> pd.DataFrame:
    """Each district's topic, as its top terms, in the five days that end on `day`.

    That is the topic whose share in the district most exceeds its share in the mean district.
    """
    recent = posts[(day - posts["day"]).dt.days.between(0, N_DAYS - 1)]
    tokens = tokenizer.tokenize(recent["text"].str.replace(rf"\S+{ROLE_MARK}", "", regex=True))
    vocabulary = tokens.terms[(tokens.counts() > 0).sum(axis=0) > 1]
    if len(vocabulary) < N_TERMS:
        return pd.DataFrame(columns=COLUMNS)
    counts = tokens.counts(vocabulary)
    model = TopicModel(n_topics, random_state=seed).fit(counts)
    has_words = counts.sum(axis=1) > 0
    by_district = pd.DataFrame(model.transform(counts), recent["district"])[has_words]
    shares = by_district.groupby("district").mean()
    topic = (shares - shares.mean() * (len(shares) > 1)).idxmax(axis=1)
    terms = np.array(describe(model.components_, tokens.spellings[vocabulary], N_TERMS))
    table = {"posts": by_district.groupby("district").size(), "topic": topic + 1}
    return pd.DataFrame(table).assign(terms=terms[topic]).reset_index()
