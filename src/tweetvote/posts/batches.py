"""Files in, bounded batches of typed posts out. Nothing here holds more than a batch."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
import polars as pl

from tweetvote.errors import InputError
from tweetvote.posts import values
from tweetvote.posts.accounts import account_names
from tweetvote.posts.files import MIB
from tweetvote.posts.formats import NAMES, recognise
from tweetvote.posts.frames import open_frame
from tweetvote.posts.source import Source, key, listed, suggest
from tweetvote.posts.tables import open_file
from tweetvote.posts.times import Clock
from tweetvote.progress import progress

ALWAYS = ("id", "author", "time", "text", "is_repost")
COLUMNS = (*ALWAYS, *(name for name in NAMES if name not in (*ALWAYS, "hashtags")))
KEPT = "kept:"  # Sets the user's further columns apart from ours, whatever their names.

_BATCH_BYTES = 8 * MIB
_NOBODY = ["[deleted]", "[removed]", "REDACTED", "handle.invalid"]


@dataclass
class Reader:
    """Streams posts, duplicates included, and notes what it met on the way."""

    columns: Mapping[str, str]
    keep: Sequence[str]
    encoding: str
    clock: Clock
    formats: set[str] = field(default_factory=set)
    skipped: Counter[str] = field(default_factory=Counter)
    seen: set[str] = field(default_factory=set)
    """The names of the columns in all files so far."""

    def __post_init__(self) -> None:
        for name in self.columns:
            if name not in NAMES:
                raise InputError(f"[columns] has no setting {name!r}; {suggest(name, NAMES)}")

    def batches(self, source: Path | pd.DataFrame) -> Iterator[tuple[str, pl.DataFrame]]:
        """Each batch with its file's name, still to be `polished`.

        Times stay text in a batch whose dates could be day-first or month-first.
        """
        if isinstance(source, pd.DataFrame):
            file, opened = "The data frame", open_frame(source)
        else:
            expected = [*self.columns.values(), *(n for names in NAMES.values() for n in names)]
            file, opened = str(source), open_file(source, expected, self.encoding, self.skipped)
        for batch in progress(self._read(file, opened), "Batches read"):
            times = self.clock.read(batch["time"], file, last_chance=False)
            yield file, batch if times is None else batch.with_columns(time=times)

    def absorb(self, other: "Reader") -> None:
        """Add what another reader met."""
        self.formats |= other.formats
        self.skipped += other.skipped
        self.seen |= other.seen
        self.clock.shown |= other.clock.shown

    def _read(self, file: str, source: Source) -> Iterator[pl.DataFrame]:
        if not any(source.header):
            self.skipped["empty or unreadable file"] += 1
            return
        name, fields = recognise(source, self.columns)
        self._require_fields(file, source, set(fields))
        self.formats.add(name)
        self.seen.update(source.header)
        fields |= {KEPT + name: pl.col(name) for name in self.keep if name not in COLUMNS}
        needed = {name for each in fields.values() for name in each.meta.root_names()}
        spellings = {name: source.find(name) or name for name in sorted(needed)}
        for raw in _gathered(source.read(list(dict.fromkeys(spellings.values())))):
            self.seen.update(column.name for column in raw if column.null_count() < len(raw))
            nothing = pl.repeat(None, len(raw), dtype=pl.String, eager=True)
            raw = pl.DataFrame(
                {n: raw.get_column(s, default=nothing) for n, s in spellings.items()}
            )
            mapped = raw.select(**fields).select(pl.all().cast(pl.String).str.strip_chars())
            mapped = mapped.with_columns(nothing.alias(n) for n in NAMES if n not in fields)
            posts = _typed(mapped[sorted(mapped.columns)])
            self.skipped["not a post"] += len(raw) - len(posts)
            yield _without_coarse_authors(file, posts)

    def _require_fields(self, file: str, source: Source, found: set[str]) -> None:
        # Lists of ids are often published with each post's date and language.
        ids = {key(n) for ours in ("id", "author_id", "time", "language") for n in NAMES[ours]}
        ids.add("")
        if "text" not in found and all(key(n) in ids or n.isdigit() for n in source.header):
            raise InputError(
                f"{file} holds only ids, and X no longer turns ids back into posts; "
                "use an export that has each post's text, author and time."
            )
        for ours in ("text", "author", "time"):
            if ours in found or (ours == "author" and "author_id" in found):
                continue
            if theirs := self.columns.get(ours):
                raise InputError(
                    f"{file} has no column {theirs!r}; {suggest(theirs, source.header)}"
                )
            raise InputError(
                f"{file} has no {ours} column that is recognised among {listed(source.header)}; "
                f'if it holds posts, name one under [columns] in the study file, as {ours} = "...".'
            )


def _gathered(frames: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Small frames joined, so that the cost of each step is spread over many rows."""
    held: list[pl.DataFrame] = []
    size = 0.0
    for frame in frames:
        held.append(frame)
        size += frame.estimated_size() + 16 * frame.width * len(frame)
        if size > _BATCH_BYTES:
            yield pl.concat(held, rechunk=True)
            held, size = [], 0
    if held:
        yield pl.concat(held, rechunk=True)


def _typed(raw: pl.DataFrame) -> pl.DataFrame:
    """The rows that are posts, with their ids and authors in final form."""
    author, author_id, text, time = map(pl.col, ("author", "author_id", "text", "time"))
    # "NA" is somebody's handle, unless the id beside it is missing in the same way.
    is_nobody = author.is_in(_NOBODY) | (
        author.eq_missing(author_id) & values.present(author).is_null()
    )
    signs = pl.sum_horizontal(text != "", (author != "") | (author_id != ""), time != "")
    is_id = values.is_coarse(author)
    posts = (
        raw.lazy()
        .filter(text.is_not_null(), signs >= 2)
        .with_columns(
            values.present(time),
            id=values.to_id(pl.col("id")),
            author=pl.when(~is_nobody & ~is_id).then(author),
            author_id=pl.coalesce(
                values.to_id(author_id.replace(_NOBODY, None)), pl.when(is_id).then(author)
            ),
        )
    )
    typed = posts.with_columns(
        sound_id=pl.col("id").is_not_null() & ~values.is_rounded(pl.col("id")),
        sound_author_id=pl.when(author_id.is_not_null()).then(~values.is_rounded(author_id)),
    ).collect(engine="in-memory")
    return typed.with_columns(account_names(typed["author"]))


def polished(posts: pl.DataFrame) -> pl.DataFrame:
    """A batch with the other columns in final form: the costly part, which can wait for a sieve."""
    prefixed = pl.col("text").str.extract(r"^RT @([\w.-]*\w(?:@[\w.-]*\w)?)")
    posts = posts.with_columns(
        pl.selectors.starts_with(KEPT).replace("", None),
        values.present(pl.col("bio", "language")),
        reposted_author=pl.coalesce(values.present(pl.col("reposted_author")), prefixed),
        subreddit=pl.col("subreddit").str.replace("^/?r/", "").replace("", None),
    )
    return posts.with_columns(
        account_names(posts["reposted_author"]),
        *(values.to_count(posts[name]) for name in ("likes", "reposts", "followers")),
        is_repost=values.to_flag(pl.col("is_repost")) | pl.col("reposted_author").is_not_null(),
        text=values.with_hashtags(values.to_text(posts["text"]), posts["hashtags"]),
        bio=values.to_text(posts["bio"]),
    ).drop("hashtags")


def _without_coarse_authors(file: str, posts: pl.DataFrame) -> pl.DataFrame:
    is_coarse = values.is_coarse(pl.col("author_id"))
    lost = posts.filter(pl.col("author").is_null(), is_coarse)["author_id"]
    if len(lost) > len(posts) // 100:  # A few are handles like 211e4, taken for numbers.
        raise InputError(
            f"{file} names authors only by ids that a spreadsheet rounded, such as {lost[0]}, so "
            "different people would merge; export it again with ids as text or with handles."
        )
    return posts.with_columns(author_id=pl.when(~is_coarse).then("author_id"))
