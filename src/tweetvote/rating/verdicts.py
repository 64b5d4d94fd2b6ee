"""From raters' judgments to one verdict a user."""

import pandas as pd

from tweetvote.rating.questions import NEITHER, REASONS


def majority(judgments: pd.DataFrame) -> pd.DataFrame:
    """For each item: camp, reason, n_raters and unanimous.

    The camp is the answer of more than half of the raters, or else "neither". The reason is the
    commonest among that majority, the less sure one in a tie, and missing without a majority.
    It takes at least two raters to be unanimous.
    """
    raters = judgments.groupby("item")["camp"]
    votes = judgments.groupby(["item", "camp"])["camp"].transform("size")
    winners = judgments[2 * votes > raters.transform("size")]
    ranked = winners.assign(
        votes=winners.groupby(["item", "reason"])["reason"].transform("size"),
        doubt=winners["reason"].map(list(REASONS).index, na_action="ignore"),
    ).sort_values(["votes", "doubt"], ascending=False)
    n_raters = raters.size()
    verdicts = ranked.groupby("item")[["camp", "reason"]].first().reindex(n_raters.index)
    return verdicts.fillna({"camp": NEITHER}).assign(
        n_raters=n_raters, unanimous=(raters.nunique() == 1) & (n_raters > 1)
    )


def agreement_summary(verdicts: pd.DataFrame) -> pd.DataFrame:
    """How many users got which verdict, as the columns measure and users.

    As in the paper, unanimity and reasons are counted among the users placed in a camp.
    """
    placed = verdicts[verdicts["camp"] != NEITHER]
    counts = {
        "Judged": len(verdicts),
        "Placed in a camp": len(placed),
        "Neither, or no majority": len(verdicts) - len(placed),
        "Placed unanimously": placed["unanimous"].sum(),
        **{f"Placed, reason: {reason}": (placed["reason"] == reason).sum() for reason in REASONS},
    }
    return pd.DataFrame({"measure": list(counts), "users": list(counts.values())})
