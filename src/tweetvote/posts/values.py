"""From a file's text to ids, counts, flags and clean post text."""

import html

import polars as pl

from tweetvote.text import hashtags

_MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "None", "NULL", "null", "<NA>"]


def present(values: pl.Expr) -> pl.Expr:
    """Null for the ways that tools spell it. Not for handles or posts, which may be "NA"."""
    return pl.when(~values.is_in(_MISSING)).then(values)


def to_flag(values: pl.Expr) -> pl.Expr:
    spellings = ["true", "t", "yes", "y", "1", "1.0", "retweet", "retweeted", "repost"]
    return values.str.to_lowercase().is_in(spellings).fill_null(False)


def to_id(values: pl.Expr) -> pl.Expr:
    """Digits without the guards that keep a spreadsheet from rounding them."""
    return present(values).str.replace(r"""^(?:'|=")(\d+)"?$|^(\d+)\.0$""", "${1}${2}")


def is_coarse(ids: pl.Expr) -> pl.Expr:
    """Whether an id has kept only its first digits, as 1.32E+18 or 1320000000000000000."""
    pattern = r"^(\d[.,]\d+[eE]\+?\d+|\d[eE]\+\d+|\d{7,11}0{9})$"
    return ids.str.contains(pattern).fill_null(False)


def is_rounded(ids: pl.Expr) -> pl.Expr:
    """Whether an id is coarse, or in a column cut to 15 digits or to floating-point numbers."""
    is_long = ids.str.len_bytes() > 16
    is_cut = is_long & ids.str.ends_with("000")
    number = ids.cast(pl.UInt64, strict=False)
    is_float = is_long & (number.cast(pl.Float64).cast(pl.UInt64, strict=False) == number)
    # Many exact ids end in zero bits by themselves, but not all of a column's.
    is_lossy = is_cut & (2 * is_cut.sum() > is_long.sum())
    is_lossy |= is_float & (is_float.sum() == is_long.sum())
    return is_coarse(ids) | is_lossy.fill_null(False)


def to_count(values: pl.Series) -> pl.Series:
    """Whole numbers, also from 1,234, 1.234, 12.0 and 1.2K."""
    counts = values.cast(pl.Int64, strict=False)
    if counts.null_count() == values.null_count():
        return counts
    text = values.str.normalize("NFKC").str.replace(r"[.,]00?$", "")
    is_grouped = text.str.contains(r"^\d{1,3}([.,' ]\d{3})+$")
    text = text.str.replace_all(r"\D", "").zip_with(is_grouped, text)
    text = text.str.replace_many([",", "k", "m"], [".", "e3", "e6"], ascii_case_insensitive=True)
    return text.cast(pl.Float64, strict=False).round().cast(pl.Int64, strict=False)


def to_text(values: pl.Series) -> pl.Series:
    """Text with HTML entities decoded once, and one spelling of accents and line ends."""
    # The semicolon is required, or "?a=1&copy=2" in a link would be decoded too.
    entity = r"&#?[0-9A-Za-z]{1,31};"
    # Normalising is slow, and only combining marks and Hangul letters call for it.
    loose = r"[\p{M}\u1100-\u11ff--\ufe0f]"
    rows = values.str.contains(rf"{entity}|[\r\x00]|{loose}").arg_true()
    odd = values.gather(rows)
    entities = odd.str.extract_all(entity).explode().drop_nulls().unique()
    decoded = {entity: html.unescape(entity) for entity in entities}
    changes = {old: new for old, new in decoded.items() if not new.endswith(";") or new == ";"}
    odd = odd.str.replace_many(changes | {"\r\n": "\n", "\0": ""})
    marked = odd.str.contains(loose).arg_true()
    odd = odd.scatter(marked, odd.gather(marked).str.normalize("NFC"))
    return values.clone().scatter(rows, odd).str.strip_chars()


def with_hashtags(texts: pl.Series, tags: pl.Series) -> pl.Series:
    """Each text, followed by those of its listed `tags` that it does not hold already."""
    tags = tags.str.replace_all(r"#?(\w[^\s,;|]*)", " #$1")
    rows = tags.str.contains("#", literal=True).arg_true()
    if rows.is_empty():
        return texts
    tagged = texts.gather(rows)
    outside = hashtags(tags.gather(rows)).list.set_difference(hashtags(tagged)).list.sort()
    added = outside.list.eval(" #" + pl.element()).list.join("")
    return texts.scatter(rows, (tagged + added).str.strip_chars())
