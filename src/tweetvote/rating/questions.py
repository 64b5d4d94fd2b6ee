"""What a rater is asked. The page, its sketch and the saved files all take it from here."""

CAMP_QUESTION = "Which side does this user support?"
NEITHER = "neither"
NEITHER_LABEL = "Neither, or I cannot tell"

REASON_QUESTION = "How did you decide?"
# The keys are stored in raters' files and must never change.
REASONS = {
    "clear": "The posts make it plain.",
    "inferred": "It is not plain, but I can work it out from the posts.",
    "guess": "The posts leave it open; this is my best guess.",
}
