"""When simulated posts appear: a daily rhythm, a slow rise, the debates and each topic's news."""

from typing import Any

import numpy as np
import pandas as pd

TIME_ZONE = "America/New_York"
STEP_SECONDS = 600
STEPS = pd.date_range(
    "2016-08-01", "2016-11-09", freq=f"{STEP_SECONDS}s", tz=TIME_ZONE, inclusive="left"
)
FIRST_SECOND = int(STEPS[0].timestamp())
END_SECOND = FIRST_SECOND + len(STEPS) * STEP_SECONDS
DEBATES = ("2016-09-26 21:00", "2016-10-09 21:00", "2016-10-19 21:00")
# Relative activity at these hours of the local day.
RHYTHM = {0: 0.6, 2: 0.2, 5: 0.12, 8: 0.7, 12: 1.0, 17: 1.0, 21: 1.35, 24: 0.6}


def draw_seconds(topic: dict[str, Any], n: int, rng: np.random.Generator) -> np.ndarray:
    """Unix times for `n` posts on one topic of topics.toml."""
    step = rng.choice(len(STEPS), n, p=_profile(topic))
    return FIRST_SECOND + step * STEP_SECONDS + rng.integers(STEP_SECONDS, size=n)


def _profile(topic: dict[str, Any]) -> np.ndarray:
    attention = 1 + 2 * np.linspace(0, 1, len(STEPS)) ** 2
    if topic.get("off_topic"):
        attention = np.ones(len(STEPS))
    else:
        attention += sum(20 * _decay(debate, half_life=2) for debate in DEBATES)
    profile = topic["steady"] * _daily(attention)
    bursts = topic.get("bursts", [])
    total = sum(size for _, _, size in bursts)
    for start, half_life, size in bursts:
        profile += (1 - topic["steady"]) * size / total * _daily(_decay(start, half_life))
    return profile


def _decay(start: Any, half_life: float) -> np.ndarray:
    """Nothing before `start`; then 1, halving every `half_life` hours."""
    hours = ((STEPS - pd.Timestamp(start, tz=TIME_ZONE)).total_seconds() / 3600).to_numpy()
    return (hours >= 0) * 0.5 ** (np.abs(hours) / half_life)


def _daily(interest: np.ndarray) -> np.ndarray:
    """The probability of each step, given that people sleep."""
    activity = interest * np.interp(STEPS.hour, list(RHYTHM), list(RHYTHM.values()))
    return activity / activity.sum()
