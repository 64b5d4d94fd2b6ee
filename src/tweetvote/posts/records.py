"""JSON lines and JSON documents, reduced to the fields that are asked for."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

import polars as pl

from tweetvote.errors import InputError
from tweetvote.posts.files import MALFORMED, MAX_LINE, line_end, too_long, unreadable, whole_lines
from tweetvote.posts.source import Source

SAMPLE = 500  # records whose keys make the header

Record = dict[str, Any]
Steps = tuple[str, ...]

_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
_PAGES = ("data", "statuses", "feed", "posts", "tweets", "results")
_BETWEEN_VALUES = re.compile(r"[\s,\[\]]*")


def open_json(path: Path, head: str, blocks: Iterable[bytes], skipped: Counter[str]) -> Source:
    """Open one value a line, an array or indented objects."""
    is_document = re.match(r"\s*(\[|\{\s*[\r\n])", head)
    newline = line_end(head)
    texts = iter(blocks) if is_document else whole_lines(blocks, path, newline)

    def parse(text: bytes, skipped: Counter[str]) -> Iterator[Any]:
        for line in filter(str.strip, text.decode().split(newline)):
            try:
                yield _DECODER.decode(line.strip("\ufeff\0,\r"))
            except ValueError:
                skipped[MALFORMED] += 1

    with _nesting_limit(path):
        if is_document:
            values = _document_values(path, map(bytes.decode, texts), skipped)
            sample = _sample(values)
        else:
            first = next(texts, b"")
            sample = _sample(parse(first, Counter()))
        records = list(islice(_unpack(sample), SAMPLE))
        # Records with the same keys are mostly alike further down, and walking them is slow.
        kinds = [*records[:20], *{frozenset(record): record for record in records}.values()]
        paths = {".".join(steps): steps for record in kinds for steps in _leaves(record)}
    is_paged = any(not isinstance(value, dict) or _page(value) is not None for value in sample)

    def read(names: Sequence[str]) -> Iterator[pl.DataFrame]:
        wanted = {name: paths.get(name, tuple(name.split("."))) for name in names}
        schema = _schema(wanted.values())
        fields = {name: _field(steps, schema) for name, steps in wanted.items()}

        def frame(lines: bytes) -> pl.DataFrame:
            nested = pl.read_ndjson(lines, schema=schema, ignore_errors=True)
            return nested.with_columns(**fields)[list(fields)]

        def through_python(values: Iterable[Any]) -> Iterator[pl.DataFrame]:
            lines = (json.dumps(record, ensure_ascii=False) for record in _unpack(values))
            while batch := "\n".join(islice(lines, 1000)):
                yield frame(batch.encode(errors="ignore"))  # drops half an emoji

        def from_lines(text: bytes) -> Iterable[pl.DataFrame]:
            # Polars alone is several times faster, but cannot reshape or pass over a bad line.
            if not is_paged and b'"referenced_tweets"' not in text:
                with suppress(pl.exceptions.PolarsError):
                    return [frame(text)]
            return through_python(parse(text, skipped))

        with _nesting_limit(path):
            if is_document:
                yield from through_python(chain(sample, values))
            else:
                yield from chain.from_iterable(map(from_lines, chain([first], texts)))

    parents = {".".join(steps[:end]) for steps in paths.values() for end in range(len(steps))}
    return Source("JSON", [name for name in paths if name not in parents], read)


def _sample(values: Iterator[Any]) -> list[Any]:
    """The first values, up to the one that completes SAMPLE records."""
    sample, records = [], 0
    for value in values:
        sample.append(value)
        records += len(_page(value) or [value])
        if records >= SAMPLE:
            break
    return sample


def _document_values(path: Path, blocks: Iterator[str], skipped: Counter[str]) -> Iterator[Any]:
    """The items of an array, or successive objects, without holding the whole file."""
    text, at = "", 0
    for block in blocks:
        if len(text) - at > MAX_LINE:
            raise too_long(path)
        text, at = text[at:] + block, 0
        try:
            while (at := _BETWEEN_VALUES.match(text, at).end()) < len(text):  # type: ignore[union-attr]
                value, at = _DECODER.raw_decode(text, at)
                yield value
        except json.JSONDecodeError as error:
            if len(text) - error.pos > 12 and not error.msg.startswith("Unterminated"):
                raise InputError(
                    f"{path} is not valid JSON at {text[error.pos : error.pos + 30]!r}; "
                    "repair it there or export it again."
                ) from None
    if at < len(text):
        skipped[MALFORMED] += 1


def _page(value: Any) -> list[Any] | None:
    """The items of a list or of an API response; None for anything else."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else None
    if isinstance(value.get("data"), dict) and "text" in value["data"]:  # Twitter's v2 stream
        return [value["data"]]
    return next((value[name] for name in _PAGES if _objects(value.get(name))), None)


def _unpack(values: Iterable[Any], included: Any = None) -> Iterator[Record]:
    """One record a post, with what Twitter's API v2 lists under `includes` put in its place."""
    included = included if isinstance(included, dict) else {}
    users, tweets = (
        {str(each.get("id")): each for each in _objects(included.get(name))}
        for name in ("users", "tweets")
    )

    def with_author(post: Record) -> Record:
        author = users.get(str(post.get("author_id")))
        return post | {"author": author} if author else post

    for value in values:
        if (items := _page(value)) is not None:
            yield from _unpack(items, value.get("includes") if isinstance(value, dict) else None)
        elif isinstance(value, dict):
            if references := _objects(value.get("referenced_tweets")):
                by_type = {
                    str(each.get("type")): with_author(each | tweets.get(str(each.get("id")), {}))
                    for each in references
                }
                value = value | {"referenced_tweets": by_type}
            yield with_author(value)
        else:
            yield {"id": value}


def _objects(value: Any) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _leaves(record: Record, above: Steps = ()) -> Iterator[Steps]:
    for name, value in record.items():
        steps = (*above, name.encode(errors="ignore").decode())
        if isinstance(value, dict):
            yield from _leaves(value, steps)
        else:
            yield steps


def _schema(paths: Iterable[Steps]) -> dict[str, Any]:
    """Structs with text at every leaf: Polars then keeps a number's digits and a list's JSON."""
    below: dict[str, list[Steps]] = {}
    for name, *rest in paths:
        below.setdefault(name, []).extend([tuple(rest)] if rest else [])
    return {name: pl.Struct(_schema(rest)) if rest else pl.String for name, rest in below.items()}


def _field(steps: Steps, schema: dict[str, Any]) -> pl.Expr:
    field, dtype = pl.selectors.by_name(steps[0]).as_expr(), schema[steps[0]]
    for step in steps[1:]:
        field, dtype = field.struct.field(step), dtype.to_schema()[step]
    return field if dtype == pl.String else pl.lit(None, pl.String)


@contextmanager
def _nesting_limit(path: Path) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise InputError(
            f"{path} nests JSON past the limit of about 1,000 levels, which no real export does; "
            "remove that line."
        ) from None
    except pl.exceptions.PolarsError as error:  # Newer Pythons parse deeper than Polars does.
        raise unreadable(path, error) from None
