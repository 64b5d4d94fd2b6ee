"""Delimited text and workbooks, as people save them: find the header, then stream the rows."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import polars as pl

from tweetvote.errors import InputError
from tweetvote.posts.files import MALFORMED, MAX_LINE, MIB, line_end, unreadable, whole_lines
from tweetvote.posts.source import Source, key

MAX_TITLE_ROWS = 50
MAX_WORKBOOK = 2048 * MIB
MAX_CELLS = 100_000_000

Row = Sequence[str]

_DIALECTS: list[dict[str, Any]] = [
    *({"delimiter": delimiter} for delimiter in ",;\t|"),
    {"delimiter": "\t", "quoting": csv.QUOTE_NONE},
    {"delimiter": ",", "escapechar": "\\"},  # as Spark writes
]
# The csv module ends a row at any unquoted carriage return, so a non-character stands in for it.
_RETURN = "\ufdd0"


def open_delimited(
    path: Path, head: str, blocks: Iterable[str], known: Collection[str], skipped: Counter[str]
) -> Source:
    """Open text in the dialect that shows the most `known` names, then the most whole rows."""
    csv.field_size_limit(MAX_LINE)
    newline = line_end(head)

    def fit(dialect: dict[str, Any]) -> tuple[int, int]:
        sample = list(islice(_parse([head[: MIB // 4]], newline, dialect, Counter()), 1000))
        at, names = _find_header(sample, known)
        return names, sum(len(row) == len(sample[at]) > 1 for row in sample)

    dialect = max(_DIALECTS, key=fit)
    rows = _parse(whole_lines(blocks, path, newline), newline, dialect, skipped)
    return _below_header("TSV" if dialect["delimiter"] == "\t" else "CSV", rows, known, skipped)


def _parse(
    blocks: Iterable[str], newline: str, dialect: dict[str, Any], skipped: Counter[str]
) -> Iterator[Row]:
    block = ""

    def lines() -> Iterator[str]:
        nonlocal block
        for block in blocks:
            text = re.sub(r"\r(?!\r*\n)", _RETURN, block) if newline == "\n" else block
            yield from io.StringIO(text, newline="")

    reader = csv.reader(lines(), strict=True, skipinitialspace=True, **dialect)
    width = done = 0
    while True:
        try:
            for row in reader:
                done = reader.line_num
                if len(row) < width and not block.endswith(newline) and any(row):
                    skipped[MALFORMED] += 1
                elif any(map(str.strip, row)):
                    width = len(row)
                    yield row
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
    kind: str, rows: Iterator[Row], known: Collection[str], skipped: Counter[str]
) -> Source:
    top = list(islice(rows, MAX_TITLE_ROWS))
    at, _ = _find_header(top, known)
    first = top[at] if top else []
    header = [cell.strip() for cell in first]
    width = len(header)

    def body() -> Iterator[Row]:
        for row in chain(top[at + 1 :], rows):
            if len(row) > width and any(row[width:]):
                skipped["row with more cells than the header"] += 1
            elif row != first:  # Files that were joined end to end repeat their header.
                yield row if len(row) >= width else [*row, *[""] * (width - len(row))]

    def read(names: Sequence[str]) -> Iterator[pl.DataFrame]:
        places = {name: header.index(name) for name in names if name in header}
        remaining = body()
        while batch := list(islice(remaining, 1 + 100_000 // max(width, 1))):
            cells = {name: [row[place] for row in batch] for name, place in places.items()}
            frame = pl.DataFrame(cells, schema=dict.fromkeys(places, pl.String))
            yield frame.with_columns(pl.all().str.replace_all(_RETURN, "\r", literal=True))

    return Source(kind, header, read)
