from tweetvote.privacy import publishable
from tweetvote.tokens import Tokenizer


def shown(text, public=()):
    return set(publishable(Tokenizer().tokenize([text]), public))


def test_only_listed_accounts_are_named():
    text = "@Pal u/pal-2 @pal.bsky.social @BBCNews u/Mod tax #tax"
    assert shown(text) == {"tax", "#tax"}
    for public in (["bbcnews", "mod"], ["@BBCNews", "u/Mod"]):
        assert shown(text, public) == {"tax", "#tax", "@bbcnews", "u/mod"}


def test_a_handle_is_hidden_without_its_at_sign_too():
    assert shown("@jobloggs jobloggs #jobloggs tax") == {"tax"}


def test_a_common_word_stays_though_somebody_has_it_as_a_handle():
    assert shown("@vote vote vote") == {"vote"}


def test_no_words():
    assert shown("") == set()
