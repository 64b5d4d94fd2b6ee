"""Keeping private people's names out of what gets published."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from tweetvote.posts import account_name
from tweetvote.tokens import Tokens


def publishable(tokens: Tokens, public_accounts: Iterable[str] = ()) -> pd.Index:
    """The terms that name no account, or a listed public one.

    A word or hashtag counts as an account's name when it is written as a mention at least as often.
    """
    public = list(map(account_name, public_accounts))
    uses = pd.Series(np.bincount(tokens.ids, minlength=len(tokens.terms)), tokens.terms)
    is_mention = tokens.terms.str.startswith(("@", "u/"))
    names = tokens.spellings.str.replace(r"^(?:[@#]|u/)", "", regex=True)
    mentions = uses[is_mention].groupby(names[is_mention]).sum()
    names_someone = is_mention | (names.map(mentions).astype(float) >= uses)
    return tokens.terms[~names_someone | names.isin(public)]
