"""Delimited text and workbooks, as people save them: find the header, then stream the rows."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any

import polars as pl

from tweetvote.errors import InputError
from tweetvote.posts.files import MALFORMED, MAX_LINE, MIB, line_end, unreadable, whole_lines
from tweetvote.posts.source import Source, key

MAX_TITLE_ROWS = 50
MAX_WORKBOOK = 2048 * MIB
MAX_CELLS = 100_000_000
SAMPLE = 1000  # rows that choose the dialect
MAX_RUN_WIDTH = 200  # The pattern for wider rows is too large to be quick.

Row = Sequence[str]

_DIALECTS: list[dict[str, Any]] = [
    *({"delimiter": delimiter} for delimiter in ",;\t|"),
    {"delimiter": "\t", "quoting": csv.QUOTE_NONE},
    {"delimiter": ",", "escapechar": "\\"},  # as Spark writes
]
# The csv module ends a row at any unquoted carriage return, so a non-character stands in for it.
_RETURN = "\ufdd0"


@dataclass
class _Run:
    """Rows of one width, quoted by the book: Polars reads them as the csv module does, faster."""

    text: bytes
    delimiter: str
    width: int

    @classmethod
    def starting(cls, text: bytes, delimiter: str, width: int) -> "_Run":
        letter = f'[^"{delimiter}\\r\\n{_RETURN}\ufeff]'
        plain = rf"[{letter}&&[^ ]](?:{letter}|\r{letter})*"
        cell = f'(?:"(?:[^"{_RETURN}]|"")*"|{plain}|)'
        rows = rf"^(?:{cell}(?:[{delimiter}]{cell}){{{width - 1}}}\r?\n)*"
        found = pl.Series([text]).cast(pl.String).str.extract_all(rows).explode()
        return cls(text[: found.str.len_bytes().item()], delimiter, width)

    def rows(self) -> Iterator[Row]:
        rows = csv.reader(_lines(self.text, "\n"), delimiter=self.delimiter)
        return (row for row in rows if any(map(str.strip, row)))

    def frame(self, header: Row, places: dict[str, int]) -> pl.DataFrame | None:
        """The cells at `places`, or None if a row may be blank, a header, or of the wrong width."""
        if self.width != len(header) or not places:
            return None
        schema = {str(place): pl.String for place in range(self.width)}
        table = pl.scan_csv(self.text, has_header=False, separator=self.delimiter, schema=schema)
        cells = {name: pl.col(str(place)).fill_null("") for name, place in places.items()}
        frame = table.select(cell.alias(name) for name, cell in cells.items()).collect()
        name, place = next(iter(places.items()))
        is_blank = pl.all_horizontal(~pl.all().str.contains(r"[^\s\x1c-\x1f]"))
        is_header = frame[name] == header[place]
        return None if is_header.any() or frame.select(is_blank.any()).item() else frame


def open_delimited(
    path: Path, head: str, blocks: Iterable[bytes], known: Collection[str], skipped: Counter[str]
) -> Source:
    """Open text in the dialect that shows the most `known` names, then the most whole rows."""
    csv.field_size_limit(MAX_LINE)
    newline, top = line_end(head), head[: MIB // 4].encode()

    def fit(dialect: dict[str, Any]) -> tuple[int, int]:
        sample = list(islice(_parse([top], newline, dialect, Counter()), SAMPLE))
        at, names = _find_header(sample, known)
        return names, sum(len(row) == len(sample[at]) > 1 for row in sample)

    dialect = max(_DIALECTS, key=fit)
    rows = _parse(whole_lines(blocks, path, newline), newline, dialect, skipped)
    return _below_header("TSV" if dialect["delimiter"] == "\t" else "CSV", rows, known, skipped)


def _lines(block: bytes, newline: str) -> Iterator[str]:
    text = block.decode()
    text = re.sub(r"\r(?!\r*\n)", _RETURN, text) if newline == "\n" else text
    return io.StringIO(text, newline="")


def _parse(
    blocks: Iterable[bytes], newline: str, dialect: dict[str, Any], skipped: Counter[str]
) -> Iterator[Any]:
    """Rows; and after the first SAMPLE, a `_Run` for as much of each block as is regular."""
    block, ending = b"", newline.encode()
    runs: list[_Run] = []
    is_plain = newline == "\n" and len(dialect) == 1

    def lines() -> Iterator[str]:
        nonlocal block
        for block in blocks:
            at = 0
            while is_plain and at < len(block):
                if n_rows >= SAMPLE and done == reader.line_num:  # between two rows
                    if 1 < width <= MAX_RUN_WIDTH:
                        runs.append(_Run.starting(block[at:], dialect["delimiter"], width))
                        at += len(runs[-1].text)
                    break
                end = block.find(ending, at) + 1 or len(block)
                yield from _lines(block[at:end], newline)
                at = end
            yield from _lines(block[at:], newline)
            if runs and done == reader.line_num:
                yield "\n"  # An empty row hands control back, so that runs do not pile up.

    reader = csv.reader(lines(), strict=True, skipinitialspace=True, **dialect)
    width = done = n_rows = 0
    while True:
        try:
            for row in reader:
                done = reader.line_num
                while runs:
                    yield runs.pop(0)
                if len(row) < width and not block.endswith(ending) and any(row):
                    skipped[MALFORMED] += 1
                elif any(map(str.strip, row)):
                    width, n_rows = len(row), n_rows + 1
                    yield row
            yield from runs
            return
        except csv.Error:
            skipped[MALFORMED] += reader.line_num - done
            done = reader.line_num


def open_workbook(path: Path, known: Collection[str], skipped: Counter[str]) -> Source:
    """Open the sheet that shows the most `known` names, and all others with the same header."""
    import fastexcel

    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(path, archive)
        book = fastexcel.read_excel(path)
        sheets = [
            book.load_sheet(name, header_row=None, dtypes="string").to_polars().fill_null("")
            for name in book.sheet_names
        ]
    except (OSError, zipfile.BadZipFile, zlib.error, fastexcel.FastExcelError) as error:
        raise unreadable(path, error) from None

    def rows(sheet: pl.DataFrame) -> Iterator[Row]:
        return filter(any, sheet.iter_rows())

    def fit(sheet: pl.DataFrame) -> tuple[int, int]:
        return _find_header(list(islice(rows(sheet), MAX_TITLE_ROWS)), known)[1], sheet.width

    sheets.sort(key=fit, reverse=True)
    sources = [_below_header("xlsx", rows(sheet), known, skipped) for sheet in sheets]
    header = sources[0].header if sources else []
    alike = [source for source in sources if set(source.header) == set(header)]
    return Source("xlsx", header, lambda names: chain(*(each.read(names) for each in alike)))


def _check_size(path: Path, archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK:
        raise InputError(
            f"{path} expands past the limit of {MAX_WORKBOOK // MIB} MiB; save it as CSV."
        )
    # A sheet is loaded as a full grid, so one stray cell far out would exhaust the memory.
    for name in filter(lambda name: "worksheets/" in name, archive.namelist()):
        with archive.open(name) as member:
            corner = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"', member.read(4096))
        if corner:
            width = sum((letter - 64) * 26**at for at, letter in enumerate(corner[1][::-1]))
            if width * int(corner[2]) > MAX_CELLS:
                raise InputError(
                    f"{path} has a sheet that reaches {(corner[1] + corner[2]).decode()}, past the "
                    f"limit of {MAX_CELLS:,} cells; delete what lies beyond the posts."
                )


def _find_header(rows: Sequence[Row], known: Collection[str]) -> tuple[int, int]:
    """The header's index and its number of known names. Titles are the narrow rows above it."""
    rows = rows[:MAX_TITLE_ROWS]
    filled = [sum(map(bool, row)) for row in rows]
    names = [len({key(cell) for cell in row if len(cell) < 200} & set(known)) for row in rows]
    at = max(range(len(rows)), key=lambda i: (names[i], 2 * filled[i] > max(filled)), default=0)
    return at, max(names, default=0)


def _below_header(
    kind: str, rows: Iterator[Any], known: Collection[str], skipped: Counter[str]
) -> Source:
    top = list(islice(rows, MAX_TITLE_ROWS))
    at, _ = _find_header(top, known)
    first = top[at] if top else []
    header = [cell.strip() for cell in first]
    width = len(header)

    def whole(rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            if len(row) > width and any(row[width:]):
                skipped["row with more cells than the header"] += 1
            elif row != first:  # Files that were joined end to end repeat their header.
                yield row if len(row) >= width else [*row, *[""] * (width - len(row))]

    def frames(rows: Iterable[Row], places: dict[str, int]) -> Iterator[pl.DataFrame]:
        remaining = whole(rows)
        while batch := list(islice(remaining, 1 + 100_000 // max(width, 1))):
            cells = {name: [row[place] for row in batch] for name, place in places.items()}
            frame = pl.DataFrame(cells, schema=dict.fromkeys(places, pl.String))
            yield frame.with_columns(pl.all().str.replace_all(_RETURN, "\r", literal=True))

    def read(names: Sequence[str]) -> Iterator[pl.DataFrame]:
        places = {name: header.index(name) for name in names if name in header}
        for sort, items in groupby(chain(top[at + 1 :], rows), type):
            if sort is not _Run:
                yield from frames(items, places)
                continue
            for run in items:
                frame = run.frame(first, places) if run.text else None
                yield from frames(run.rows(), places) if frame is None else [frame]

    return Source(kind, header, read)
