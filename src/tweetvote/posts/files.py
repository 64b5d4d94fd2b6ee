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


def read_blocks(path: Path, encoding: str, skipped: Counter[str]) -> Iterator[str]:
    """The file's text in blocks that may end anywhere, without its byte-order mark."""
    try:
        "".encode(encoding)
        is_utf8 = codecs.lookup(encoding).name == "utf-8"
        chunks = _read_bytes(path, skipped)
        decode = codecs.getincrementaldecoder("utf-8-sig" if is_utf8 else encoding)().decode
        yield from filter(None, map(decode, chunks))
    except LookupError:
        raise InputError(
            f"The encoding {encoding!r} is unknown; use a name such as utf-8, cp1252 or utf-16."
        ) from None
    except UnicodeError:
        raise InputError(
            f"{path} is not {encoding.upper()} text; save it as UTF-8, or name its encoding, such "
            "as cp1252 or utf-16, with `encoding` in the study file or --encoding."
        ) from None
    except (OSError, zlib.error, zstandard.ZstdError) as error:
        raise unreadable(path, error) from None


def _read_bytes(path: Path, skipped: Counter[str]) -> Iterator[bytes]:
    with path.open("rb") as raw:
        stream = _DECOMPRESS.get(path.suffix.lower(), lambda plain: plain)(raw)
        block, total = bytearray(), 0
        try:
            # read1, because read discards what precedes the break in a cut-off archive.
            while piece := stream.read1(BLOCK):
                block += piece
                total += len(piece)
                if total > MAX_LINE and total > MAX_EXPANSION * raw.tell():
                    raise InputError(
                        f"{path} expands to over {MAX_EXPANSION} times its size, which no real "
                        "export does; if you trust it, decompress it first."
                    )
                if len(block) >= BLOCK:
                    yield bytes(block)
                    block.clear()
        except EOFError:
            skipped["cut-off compressed file"] += 1
        yield bytes(block)


def whole_lines(blocks: Iterable[str], path: Path, newline: str) -> Iterator[str]:
    """The same text, in blocks that end where a line does."""
    rest = ""
    for block in blocks:
        end = block.rfind(newline) + 1
        if len(rest) + (block.find(newline) if end else len(block)) > MAX_LINE:
            raise too_long(path)
        if end:
            lines, rest = rest + block[:end], ""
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
