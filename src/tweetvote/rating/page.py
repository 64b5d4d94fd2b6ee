"""The page on which raters judge users."""

from collections.abc import Iterable, Sequence

import jinja2
import pandas as pd

from tweetvote.errors import InputError
from tweetvote.rating import questions
from tweetvote.rating.masking import masked_texts
from tweetvote.rating.sampling import digest


def rating_page(
    sample: pd.DataFrame,
    camps: Sequence[str],
    title: str,
    public_accounts: Iterable[str] = (),
    simulated: bool = False,
) -> str:
    """One self-contained HTML page for rating the users of `sample`, from `sample_users`.

    Mentions are masked, except those of `public_accounts`.
    """
    if sample.empty:
        raise InputError("There are no users to rate: widen the dates or the keywords.")
    answers = questions.camp_answers(camps)
    shown = sample.assign(text=masked_texts(sample, public_accounts))
    # A browser keeps an answer for as long as the study asks the same about the same posts.
    users = [
        {"item": item, "posts": list(posts), "key": digest(title, *answers, item, *posts)[:16]}
        for item, posts in shown.groupby("item", sort=False)["text"]
    ]
    study = {
        "key": digest(*(user["key"] for user in users))[:16],
        "columns": questions.COLUMNS,
        "users": users,
        "camp": answers,
        "reason": list(questions.REASONS),
    }
    templates = jinja2.Environment(loader=jinja2.PackageLoader("tweetvote.rating"), autoescape=True)
    return templates.get_template("page.html").render(
        title=title, camps=camps, simulated=simulated, study=study, questions=questions
    )
