"""Who wins: penalised logistic regressions, tested on races that they have not seen."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import polars as pl
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from tweetvote.errors import InputError
from tweetvote.evaluation import N_RESAMPLES
from tweetvote.progress import progress
from tweetvote.text import HASHTAG, MENTION, URL, as_series

N_FOLDS = 10
GUESS, BACKGROUND = "the commoner outcome", "background"
FULL = "background + content + structure"


def background(candidates: pd.DataFrame, parties: Sequence[str]) -> pd.DataFrame:
    """What is known without any post. The first party is the one that the others differ from."""
    known = candidates[["incumbent", "same_party"]].rename(columns={"same_party": "same party"})
    return known.assign(**{f"party: {p}": candidates["party"].eq(p) * 1.0 for p in parties[1:]})


def activity(posts: pd.DataFrame, candidates: pd.DataFrame) -> pd.DataFrame:
    """log(1 + n) of each candidate's posts, reposts and followers, and of what they write."""
    texts = as_series(posts["text"].mask(posts["is_repost"]))
    plain = texts.str.replace_all(URL, " ")
    counts = pl.DataFrame(
        {
            "posts": np.ones(len(posts)),
            "reposts": posts["is_repost"].to_numpy(),
            "replies": texts.str.starts_with("@"),
            "hashtags": plain.str.count_matches(HASHTAG),
            "mentions": plain.str.count_matches(MENTION),
            "links": texts.str.count_matches(URL),
        }
    )
    totals = counts.to_pandas().astype(float).groupby(posts["author"].array).sum()
    return np.log1p(totals.reindex(candidates.index, fill_value=0).join(candidates["followers"]))


def content(from_corpus: pd.Series, from_parties: pd.DataFrame, party: pd.Series) -> pd.DataFrame:
    """Each candidate's divergence from the corpus and from their own party."""
    is_own = party[from_parties.index].to_numpy()[:, None] == from_parties.columns.to_numpy()
    from_own = from_parties.where(is_own).max(axis=1)
    return pd.DataFrame({"KL from corpus": from_corpus, "KL from party": from_own})


def contenders(candidates: pd.DataFrame, parties: Sequence[str]) -> pd.DataFrame:
    """The major parties' candidates whose outcome is known. Others lose too predictably."""
    return candidates[candidates["party"].isin(parties) & candidates["won"].notna()].sort_index()


def why_not(contenders: pd.DataFrame) -> str:
    """The reason why no regression can be tested on these candidates, or else nothing."""
    races = contenders.groupby("won")["race"].nunique().reindex([1, 0], fill_value=0)
    if races.min() >= N_FOLDS:
        return ""
    return (
        f"it takes winners from {N_FOLDS} races and losers from {N_FOLDS}, and the candidates "
        f"table has winners from {races[1]} and losers from {races[0]}."
    )


def compare(
    families: Mapping[str, pd.DataFrame], contenders: pd.DataFrame, seed: int = 0
) -> pd.DataFrame:
    """Held-out scores of each variable alone, and of the background with and without the rest.

    `families` maps background, and any of content, structure and activity, to their variables.
    `gain` is the accuracy above the background's; `weight` is a lone variable's coefficient.
    """
    variables = pd.concat(families, axis=1).reindex(contenders.index)
    variables = variables.loc[:, variables.nunique() > 1]
    if variables.empty:
        raise InputError("No variable differs between the candidates; add their posts or ties.")
    family, names = (variables.columns.get_level_values(level) for level in (0, 1))
    values, won = variables.to_numpy(float), contenders["won"].to_numpy(int)
    race = pd.factorize(contenders["race"], sort=True)[0]

    models = {(name, kind): names == name for kind, name in variables}
    for added in ([], ["content"], ["structure"], ["content", "structure"], ["activity"]):
        if set(added) <= set(family):
            models[" + ".join([BACKGROUND, *added]), "combined"] = family.isin([BACKGROUND, *added])
    models["all variables", "combined"] = np.ones(len(names), bool)

    chances = {(GUESS, "baseline"): np.full(len(won), won.mean())}
    chances |= held_out(values, models, won, race, seed)
    table = score(chances, chances[BACKGROUND, "combined"], won, race)
    for (kind, name), column in zip(variables, _scaler().fit_transform(values).T, strict=True):
        table.loc[(name, kind), "weight"] = _fitted(column[:, None], won).coef_[0, 0]
    return table.rename_axis(["model", "kind"]).reset_index("kind")


def held_out(
    values: np.ndarray, models: Mapping, won: np.ndarray, race: np.ndarray, seed: int = 0
) -> dict:
    """Each candidate's chance of winning by each of `models`, fitted to other races.

    A model is a mask of the columns of `values`.
    """
    chances = {name: np.empty(len(won)) for name in models}
    folds = GroupKFold(N_FOLDS, shuffle=True, random_state=seed).split(won, won, race)
    for train, test in progress(folds, "Who wins", N_FOLDS):
        scaled = _scaler().fit(values[train]).transform(values)
        for name, chosen in models.items():
            if chosen.any() and np.ptp(won[train]):
                regression = _fitted(scaled[train][:, chosen], won[train])
                chances[name][test] = regression.predict_proba(scaled[test][:, chosen])[:, 1]
            else:
                chances[name][test] = won[train].mean()
    return chances


def score(
    chances: Mapping, reference: np.ndarray, won: np.ndarray, race: np.ndarray
) -> pd.DataFrame:
    """Accuracy, gain over `reference` and Brier score, with 95% intervals from resampling races."""
    # One extra race, half right, keeps a perfect score from claiming certainty.
    sizes = np.r_[np.bincount(race), 2]
    equal = np.full(len(sizes), 1 / len(sizes))
    draws = np.random.default_rng(0).multinomial(len(sizes) - 1, equal, N_RESAMPLES)
    rows: dict = {model: {} for model in chances}
    for model, chance in chances.items():
        right = ((chance > 0.5) == won).astype(float)
        measures = {
            "accuracy": (right, 1),
            "gain": (right - ((reference > 0.5) == won), 0),
            "brier": ((chance - won) ** 2, 0.5),
        }
        for name, (each, extra) in measures.items():
            resampled = draws @ np.r_[np.bincount(race, each), extra] / (draws @ sizes)
            low, high = np.quantile(resampled, [0.025, 0.975])
            rows[model] |= {name: each.mean(), f"{name}_low": low, f"{name}_high": high}
    return pd.DataFrame.from_dict(rows, "index")


def summary(table: pd.DataFrame, contenders: pd.DataFrame) -> str:
    """One sentence on what language and ties add. The model is fixed beforehand, not the best."""
    wanted = [FULL, f"{BACKGROUND} + content", f"{BACKGROUND} + structure", "all variables"]
    name = next(name for name in wanted if name in table.index)
    gain, low, high = 100 * table.loc[name, ["gain", "gain_low", "gain_high"]]
    return (
        f"Of {len(contenders):,} major-party candidates in {contenders['race'].nunique():,} races, "
        f"the background alone calls {table.loc[BACKGROUND, 'accuracy']:.0%} rightly, and {name} "
        f"{table.loc[name, 'accuracy']:.0%}: a change of {gain:+z.1f} points "
        f"(95% interval {low:+z.1f} to {high:+z.1f})."
    )


def _scaler() -> Pipeline:
    fill = SimpleImputer(strategy="median", keep_empty_features=True)
    return make_pipeline(fill, StandardScaler())


def _fitted(scaled: np.ndarray, won: np.ndarray) -> LogisticRegression:
    return LogisticRegression(C=1, max_iter=1000).fit(scaled, won)
