"""What a rater is asked. The page, its sketch and the saved files all take it from here."""

from collections.abc import Sequence

from tweetvote.errors import InputError

COLUMNS = ["rater", "item", "camp", "reason"]

CAMP_QUESTION = "Which side does this user support?"
NEITHER = "neither"
NEITHER_LABEL = "Neither, or I cannot tell"

REASON_QUESTION = "How did you decide?"
# Surest first. The keys are stored in raters' files and must never change.
REASONS = {
    "clear": "The posts make it plain.",
    "inferred": "It is not plain, but I can work it out from the posts.",
    "guess": "The posts leave it open; this is my best guess.",
}


def camp_answers(camps: Sequence[str]) -> list[str]:
    """The possible answers to the first question."""
    if any(camp.strip().casefold() == NEITHER for camp in camps):
        raise InputError(f'Raters answer "{NEITHER}" for no camp, so give that camp another name.')
    return [*camps, NEITHER]
