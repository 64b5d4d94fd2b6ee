"""Stand-ins for raters, for a study whose users are simulated too."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from tweetvote.errors import InputError
from tweetvote.rating.questions import COLUMNS, NEITHER, camp_answers
from tweetvote.rating.sampling import digest

# For each reason: the share of users who are that hard to read, and a rater's chance of being
# right about one of them. These are assumptions, not estimates.
DIFFICULTY = {"clear": (0.4, 0.97), "inferred": (0.45, 0.82), "guess": (0.15, 0.5)}
NEITHER_WHEN_WRONG = 0.6


def simulate_judgments(
    items: Iterable[str],
    true_camps: Iterable[str],
    camps: Sequence[str],
    n_raters: int = 3,
    seed: int = 0,
) -> pd.DataFrame:
    """Judgments, as from `read_judgments`, by simulated raters who err more on harder users.

    `true_camps` holds the camp of each of `items`, or "neither". No post is read.
    """
    answers = camp_answers(camps)
    reasons = list(DIFFICULTY)
    shares = [share for share, _ in DIFFICULTY.values()]
    rows = []
    for item, truth in dict(zip(items, true_camps, strict=True)).items():
        if truth not in answers:
            raise InputError(f'"{truth}" is no camp: use one of {", ".join(answers)}.')
        chance = np.random.default_rng(int(digest("raters", seed, item), 16))
        reason = reasons[chance.choice(len(reasons), p=shares)]
        rivals = [camp for camp in camps if camp != truth]
        for rater in range(1, n_raters + 1):
            if chance.random() < DIFFICULTY[reason][1]:
                camp, given = truth, reason
            elif truth != NEITHER and chance.random() < NEITHER_WHEN_WRONG:
                camp, given = NEITHER, "guess"
            else:
                camp, given = rivals[chance.integers(len(rivals))], "guess"
            rows.append((f"simulated rater {rater}", item, camp, given))
    return pd.DataFrame(sorted(rows), columns=COLUMNS, dtype="str")
