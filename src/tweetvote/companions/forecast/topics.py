"""What each district talks about, over a few days."""

import numpy as np
import pandas as pd

from tweetvote.companions.forecast.mentions import ROLE_MARK
from tweetvote.tokens import Tokenizer
from tweetvote.topics import TopicModel
from tweetvote.topics.display import describe

N_DAYS = N_TERMS = 5


def district_topics(
    posts: pd.DataFrame, day: pd.Timestamp, tokenizer: Tokenizer, n_topics: int, seed: int = 0
) -> pd.DataFrame:
    """Each district's topic, as its top terms, in the five days that end on `day`.

    A district's posts are one document. Its topic is the one whose share there most exceeds its
    share in the mean district.
    """
    recent = posts[(day - posts["day"]).dt.days.between(0, N_DAYS - 1)]
    texts = recent["text"].str.replace(rf"\S+{ROLE_MARK}", "", regex=True)
    districts = texts.groupby(recent["district"]).agg(posts="size", text=" ".join)
    tokens = tokenizer.tokenize(districts["text"])
    vocabulary = tokens.terms[(tokens.counts() > 0).sum(axis=0) > 1]
    if len(vocabulary) < N_TERMS:
        return pd.DataFrame(columns=["district", "posts", "topic", "terms"])
    counts = tokens.counts(vocabulary)
    model, has_words = TopicModel(n_topics, random_state=seed).fit(counts), counts.sum(axis=1) > 0
    shares = model.transform(counts)[has_words]
    topic = (shares - shares.mean(axis=0)).argmax(axis=1)
    terms = np.array(describe(model.components_, tokens.spellings[vocabulary], N_TERMS))
    table = districts.loc[has_words, ["posts"]].reset_index()
    return table.assign(topic=topic + 1, terms=terms[topic])
