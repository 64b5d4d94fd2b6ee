"""More hashtags that could serve as seeds."""

import numpy as np
import pandas as pd
import polars as pl
from scipy.stats import hypergeom

from tweetvote.audit.sides import TOLERATED, other_side
from tweetvote.labels import Camps, seed_table, seed_uses
from tweetvote.text import as_series, hashtags

MAX_P = 1e-5  # the level at which Bovet, Morone and Makse spread their labels
MIN_USERS = 10
MIN_MAJORITY = 0.75  # a small camp's favourite tag may still have many users from a large camp


def propose_seeds(posts: pd.DataFrame, camps: Camps, n: int = 10) -> pd.DataFrame:
    """Up to `n` hashtags a camp that go with its seeds, and that the other side leaves alone.

    `posts` comes from `split_posts`. Users count once, however much they post. Columns besides
    camp and hashtag: users; in_camp, those labelled with the camp; new_users, those who use no seed
    yet; other_side, as in the audit; and p_value, of the co-occurrence.
    """
    posts = posts[~posts["is_repost"]]
    written = pl.DataFrame(
        {"author": as_series(posts["author"]), "hashtag": hashtags(as_series(posts["text"]))}
    )
    uses = written.explode("hashtag", empty_as_null=False).unique().to_pandas()
    # Whoever uses any hashtag is likelier to use both a seed and another tag, so compare to them.
    labels = posts.groupby("author")["seed_camp"].first().reindex(uses["author"].unique())
    sizes = labels.value_counts().reindex(list(camps), fill_value=0).to_numpy()

    uses["hashtag"] = "#" + uses["hashtag"]
    uses = uses[~uses["hashtag"].isin(seed_table(camps)["seed"])]
    label = uses["author"].map(labels)
    is_new = pd.Index(seed_uses(posts, camps)["author"].unique()).get_indexer(uses["author"]) < 0
    marks = pd.DataFrame(np.column_stack([*(label.isin([camp]) for camp in camps), is_new]))
    by_tag = marks.groupby(uses["hashtag"].to_numpy())
    tallies = by_tag.sum().assign(users=by_tag.size())
    tallies = tallies[tallies.iloc[:, : len(camps)].max(axis=1) >= MIN_USERS]
    by_camp, (new_users, users) = tallies.to_numpy()[:, :-2], tallies.to_numpy()[:, -2:].T

    camp = (by_camp / sizes.clip(1)).argmax(axis=1)
    in_camp = by_camp[np.arange(len(camp)), camp]
    p_value = hypergeom.sf(in_camp - 1, len(labels), sizes[camp], users)
    table = pd.DataFrame(
        {
            "camp": np.array(list(camps))[camp],
            "hashtag": tallies.index.astype("str"),
            "users": users,
            "in_camp": in_camp,
            "new_users": new_users,
            "other_side": other_side(by_camp, camp, sizes)["other_side"],
            "p_value": p_value,
            "position": camp,
        }
    )
    good = (p_value <= MAX_P) & (in_camp >= MIN_USERS) & (table["other_side"] <= TOLERATED)
    good &= in_camp >= MIN_MAJORITY * by_camp.sum(axis=1)
    ranked = table[good].sort_values(
        ["position", "p_value", "in_camp", "hashtag"], ascending=[True, True, False, True]
    )
    return ranked.groupby("position").head(n).drop(columns="position").reset_index(drop=True)
