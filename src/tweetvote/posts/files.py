"""Finding files, and streaming their text in bounded blocks."""

import codecs
import glob
import gzip
import os
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import polars as pl
import zstandard

from tweetvote.errors import InputError

MIB = 2**20
BLOCK = 4 * MIB
MAX_LINE = 64 * MIB
MAX_EXPANSION = 500  # Real exports shrink 5 to 30 times.
MALFORMED = "malformed or cut-off line"

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

_NOT_DATA = re.compile(r"[._]|~\$|(readme|licen[cs]e|source)(\.txt)?$", re.IGNORECASE)
_DATA = {"", ".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx"}
_DECOMPRESS: dict[str, Callable[[Any], Any]] = {
    ".gz": gzip.open,
    # Reddit's dumps declare a 2 GiB window.
    ".zst": lambda raw: zstandard.ZstdDecompressor(max_window_size=2**31).stream_reader(raw),
}


def find_files(source: Paths) -> list[Path]:
    """The files that a path, glob, folder or list of these names, sorted and each once."""
    found: set[Path] = set()
    for pattern in [source] if isinstance(source, str | os.PathLike) else source:
        files = [file for match in _matches(Path(pattern).expanduser()) for file in _files(match)]
        if not files:
            raise InputError(f"No data file matches {pattern}; check the path.")
        found.update(file.absolute() for file in files)
    return sorted(found)


def _matches(pattern: Path) -> list[Path]:
    # The part that exists is literal, so a folder may have brackets in its name.
    root = next(path for path in (pattern, *pattern.parents) if os.path.exists(path))  # noqa: PTH110
    if root == pattern:
        return [pattern]
    names = glob.glob(str(pattern.relative_to(root)), root_dir=root, recursive=True)  # noqa: PTH207
    return [root / name for name in names if not _NOT_DATA.match(Path(name).name)]


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return [
        file
        for file in path.rglob("*")
        if (kind(file) in _DATA or file.suffix.lower() in _DECOMPRESS)
        and not any(map(_NOT_DATA.match, file.relative_to(path).parts))
        and file.is_file()
    ]


def kind(path: Path) -> str:
    """The lower-case extension under any compression."""
    name = Path(path.name.lower())
    return (name.with_suffix("") if name.suffix in _DECOMPRESS else name).suffix


def read_blocks(path: Path, encoding: str, skipped: Counter[str]) -> Iterator[bytes]:
    """The file's text as UTF-8 without a byte-order mark, in blocks that end at any character."""
    try:
        "".encode(encoding)
        is_utf8 = codecs.lookup(encoding).name == "utf-8"
        chunks = _read_bytes(path, skipped)
        decode = codecs.getincrementaldecoder(encoding)().decode
        blocks = _checked(chunks) if is_utf8 else (decode(chunk).encode() for chunk in chunks)
        yield from filter(None, blocks)
    except LookupError:
        raise InputError(
            f"The encoding {encoding!r} is unknown; use a name such as utf-8, cp1252 or utf-16."
        ) from None
    except (UnicodeError, pl.exceptions.ComputeError):
        raise InputError(
            f"{path} is not {encoding.upper()} text; save it as UTF-8. A file of posts may keep "
            "its encoding, such as cp1252, if `encoding` in the study file or --encoding names it."
        ) from None
    except (OSError, zlib.error, zstandard.ZstdError) as error:
        raise unreadable(path, error) from None


def _checked(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Valid UTF-8 that stays bytes: one emoji makes a Python string four times as large."""
    rest, mark = b"", codecs.BOM_UTF8
    for chunk in chunks:
        chunk = rest + chunk
        end = len(chunk)
        if last := re.search(rb"[\xc0-\xff][\x80-\xbf]*\Z", chunk[-3:]):  # perhaps cut in two
            end -= len(last[0]) - codecs.utf_8_decode(last[0])[1]
        text = chunk[:end]
        if not text.isascii():
            pl.Series([text]).cast(pl.String)  # Several times quicker than decoding.
        yield text.removeprefix(mark)
        rest, mark = chunk[end:], b"" if end else mark


def _read_bytes(path: Path, skipped: Counter[str]) -> Iterator[bytes]:
    with path.open("rb") as raw:
        stream = _DECOMPRESS.get(path.suffix.lower(), lambda plain: plain)(raw)
        pieces, total, sent = [], 0, 0
        try:
            # read1, because read discards what precedes the break in a cut-off archive.
            while piece := stream.read1(BLOCK):
                pieces.append(piece)
                total += len(piece)
                if total > MAX_LINE and total > MAX_EXPANSION * raw.tell():
                    raise InputError(
                        f"{path} expands to over {MAX_EXPANSION} times its size, which no real "
                        "export does; if you trust it, decompress it first."
                    )
                if total - sent >= BLOCK:
                    yield b"".join(pieces)
                    pieces, sent = [], total
        except EOFError:
            skipped["cut-off compressed file"] += 1
        yield b"".join(pieces)


def whole_lines(blocks: Iterable[bytes], path: Path, newline: str) -> Iterator[bytes]:
    """The same text, in blocks that end where a line does."""
    rest, ending = b"", newline.encode()
    for block in blocks:
        end = block.rfind(ending) + 1
        if len(rest) + (block.find(ending) if end else len(block)) > MAX_LINE:
            raise too_long(path)
        if end:
            lines, rest = rest + memoryview(block)[:end], b""
            if not lines.isspace():
                yield lines
        rest += block[end:]
    if rest.strip():
        yield rest


def line_end(head: str) -> str:
    """A carriage return ends lines only if it ends the first one; otherwise it is text."""
    return "\r" if re.match(r"[^\r\n]*\r+[^\r\n]", head) else "\n"


def too_long(path: Path) -> InputError:
    return InputError(
        f"{path} has a line or JSON value over the limit of {MAX_LINE // MIB} MiB; "
        "save it with one post a line."
    )


def unreadable(path: Path, error: BaseException) -> InputError:
    cause = str(getattr(error, "strerror", None) or error).partition("\n")[0]
    return InputError(f"{path} cannot be read ({cause}); check the file or export it again.")
