"""The paper's claims, each with the rule that turns results into a verdict."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from tweetvote import paper

HOLDS, FAILS, UNTESTED = "holds", "fails", "cannot be tested here"


class Verdict(NamedTuple):
    claim: str
    verdict: str
    evidence: str


def lead(table4: pd.DataFrame) -> Verdict:
    """Fails if a baseline is significantly more accurate; holds if all are significantly less."""
    rows = table4.set_index("classifier").loc[paper.printed("table4")["classifier"]]
    tbnb, rivals = rows.loc["TBNB"], rows.drop("TBNB")
    differs, ahead = rivals["mid_p"] < 0.05, rivals["accuracy"] > tbnb["accuracy"]
    best = rivals.loc[rivals["accuracy"].idxmax()]
    return _judge(
        "TBNB is more accurate than the five other classifiers",
        f"TBNB {tbnb['accuracy']:.3f}, {best.name} {best['accuracy']:.3f} (mid-p "
        f"{best['mid_p']:.2g}); balanced, {tbnb['balanced_accuracy']:.3f} and "
        f"{best['balanced_accuracy']:.3f}",
        holds=(differs & ~ahead).all(),
        fails=(differs & ahead).any(),
    )


def accuracy_level(table4: pd.DataFrame) -> Verdict:
    """Balanced accuracy is compared, since plain accuracy depends on the camps' sizes."""
    theirs = paper.printed("table4").set_index("classifier").loc["TBNB", "balanced_accuracy"]
    ours = table4.set_index("classifier").loc["TBNB"]
    claim = f"TBNB reaches a balanced accuracy of about {theirs:.2f}"
    return _reaches(claim, ours, "balanced_accuracy", theirs, margin=0.05)


def agreement(table7: pd.DataFrame) -> list[Verdict]:
    """One verdict for each source of outside truth."""
    theirs = paper.printed("table7").set_index("classifier").loc["TBNB", "kappa"]
    claim = f"TBNB agrees with outside judgment at a kappa of about {theirs:.2f}"
    rows = table7[table7["classifier"] == "TBNB"].iterrows()
    verdicts = [_reaches(f"{claim} ({row['truth']})", row, "kappa", theirs, 0.1) for _, row in rows]
    return verdicts or [Verdict(claim, UNTESTED, "The study has no raters and no outside truth")]


def community_sizes(table6: pd.DataFrame) -> list[Verdict]:
    """The first camp stands for the paper's proClinton community, the second for proTrump."""
    first, second = (row for _, row in table6[table6["classifier"] == "TBNB"].head(2).iterrows())
    low, high = first["corrected_low"], first["corrected_high"]
    corrected = "no corrected share" if pd.isna(low) else f"corrected, {low:.1%} to {high:.1%}"
    gap = second["posts_per_user"] - first["posts_per_user"]
    margin = np.hypot(
        *(row["posts_per_user_high"] - row["posts_per_user"] for row in (first, second))
    )
    return [
        _judge(
            f"Most unseen users are in the {first['camp']} community",
            f"TBNB counts {first['counted']:.1%}; {corrected}",
            holds=low > 0.5,
            fails=high < 0.5,
        ),
        _judge(
            f"Users in the {second['camp']} community post more",
            f"{second['posts_per_user']:.1f} posts a user against {first['posts_per_user']:.1f} "
            f"(gap {gap:.1f} ± {margin:.1f})",
            holds=gap > margin,
            fails=gap < -margin,
        ),
    ]


def bots(listed: pd.DataFrame, table2: pd.DataFrame) -> Verdict:
    """Holds if the listed accounts wrote under one post in a hundred."""
    claim = "Listed bot accounts hardly affect the data"
    if listed.empty:
        return Verdict(claim, UNTESTED, "The study has no list of bot accounts")
    theirs, total = listed["posts"].sum(), table2.loc[table2["camp"] == "all", "posts"].sum()
    verdict = HOLDS if theirs < total / 100 else FAILS
    return Verdict(claim, verdict, f"They wrote {theirs:,} of {total:,} posts")


def coherence_curves(curves: pd.DataFrame) -> list[Verdict]:
    """A trend counts when its rank correlation with K passes one half in every community."""
    verdicts = []
    for claim, column, sign in (
        ("Average coherence falls as K grows", "average", -1),
        ("The best topics (c@10) grow more coherent with K", "c@10", 1),
    ):
        trends = curves.groupby("camp", sort=False)[["k", column]].corr("spearman")
        trends = trends.xs("k", level=1)[column]
        evidence = ", ".join(f"{camp} {trend:.2f}" for camp, trend in trends.items())
        verdict = HOLDS if (sign * trends > 0.5).all() else FAILS
        verdicts.append(Verdict(claim, verdict, f"Rank correlation with K: {evidence}"))
    return verdicts


def time_sensitivity(methods: pd.DataFrame) -> list[Verdict]:
    """TVB's average coherence against each plain LDA's, pooled over the communities."""
    rows = methods.assign(margin=methods["average_high"] - methods["average"]).groupby("method")
    pooled = rows[["average", "npmi", "mixing"]].mean()
    margins = rows["margin"].agg(lambda margin: np.linalg.norm(margin) / len(margin))
    verdicts = []
    for rival in ("LDA by VB", "LDA by Gibbs"):
        gap = pooled.loc["TVB"] - pooled.loc[rival]
        margin = np.hypot(margins["TVB"], margins[rival])
        verdicts.append(
            _judge(
                f"TVB's topics are more coherent than those of {rival}",
                f"TVB's lead is {gap['average']:.3f} ± {margin:.3f} by word vectors, "
                f"{gap['npmi']:.3f} by NPMI; mixing degree {pooled.loc['TVB', 'mixing']:.2f} "
                f"against {pooled.loc[rival, 'mixing']:.2f} (lower is better)",
                holds=gap["average"] > margin,
                fails=gap["average"] < -margin,
            )
        )
    return verdicts


def _reaches(claim: str, row: pd.Series, measure: str, theirs: float, margin: float) -> Verdict:
    """Holds if the whole interval is above the paper's value less `margin`; fails if all below."""
    low, high = row[f"{measure}_low"], row[f"{measure}_high"]
    mark = theirs - margin
    evidence = f"{row[measure]:.3f} ({low:.3f} to {high:.3f}), where {mark:.2f} or more is needed"
    return _judge(claim, evidence, holds=low > mark, fails=high < mark)


def _judge(claim: str, evidence: str, *, holds: bool, fails: bool) -> Verdict:
    if holds or fails:
        return Verdict(claim, HOLDS if holds else FAILS, evidence)
    return Verdict(claim, UNTESTED, f"Too uncertain: {evidence}")
