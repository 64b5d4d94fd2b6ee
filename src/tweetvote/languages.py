"""Stop words and stemmers, by language."""

from collections.abc import Callable
from functools import cache

import Stemmer
import stopwordsiso

from tweetvote.errors import InputError

# fmt: off
CODES = {
    "afrikaans": "af", "arabic": "ar", "armenian": "hy", "basque": "eu", "bengali": "bn",
    "bulgarian": "bg", "catalan": "ca", "chinese": "zh", "croatian": "hr", "czech": "cs",
    "danish": "da", "dutch": "nl", "english": "en", "estonian": "et", "finnish": "fi",
    "french": "fr", "galician": "gl", "german": "de", "greek": "el", "hausa": "ha", "hebrew": "he",
    "hindi": "hi", "hungarian": "hu", "indonesian": "id", "irish": "ga", "italian": "it",
    "japanese": "ja", "korean": "ko", "latvian": "lv", "lithuanian": "lt", "malay": "ms",
    "marathi": "mr", "nepali": "ne", "norwegian": "no", "persian": "fa", "polish": "pl",
    "portuguese": "pt", "romanian": "ro", "russian": "ru", "serbian": "sr", "slovak": "sk",
    "slovenian": "sl", "spanish": "es", "swahili": "sw", "swedish": "sv", "tagalog": "tl",
    "tamil": "ta", "thai": "th", "turkish": "tr", "ukrainian": "uk", "urdu": "ur",
    "vietnamese": "vi", "none": "none",
}

# Stop lists hold these words, but in a campaign they carry the message.
_SIDES = {
    "yes", "no", "not", "never", "against", "her", "bill", "fire", "system", "together",
    "oui", "non", "pas", "jamais", "contre", "ja", "nein", "nicht", "nie", "gegen", "nee", "niet",
    "tegen", "nej", "nei", "inte", "ikke", "sí", "sì", "sim", "não", "nunca", "contra", "contro",
    "tak", "evet", "hayır", "değil", "ναι", "όχι", "δεν", "да", "нет", "не", "против", "igen",
    "nem",
}
_ENGLISH_GAPS = {"did", "does", "doing", "having", "just", "ll", "ve", "im", "don", "didn", "doesn"}
# fmt: on


def language_name(language: str) -> str:
    """The English name of a language given by name or ISO code."""
    names = {code: name for name, code in CODES.items()} | {name: name for name in CODES}
    if language.strip().lower() not in names:
        raise InputError(f"The language '{language}' is unknown: use one of {', '.join(CODES)}.")
    return names[language.strip().lower()]


@cache
def stop_words(language: str) -> frozenset[str]:
    """Words too common in `language` to say anything."""
    name = language_name(language)
    if name == "english":  # the ISO list for English drops 1,300 words, "state" and "great" too
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        listed = ENGLISH_STOP_WORDS | _ENGLISH_GAPS
    else:
        listed = stopwordsiso.stopwords(CODES[name])
    return frozenset({"rt", "via", *listed} - _SIDES)


def stemmer(language: str) -> Callable[[str], str]:
    """Porter's stemmer for English, Snowball's where there is one, else no stemming."""
    name = language_name(language)
    algorithm = "porter" if name == "english" else name
    return Stemmer.Stemmer(algorithm, 0).stemWord if algorithm in Stemmer.algorithms() else str
