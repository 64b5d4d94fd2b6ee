"""The rows of all files, read side by side. Rows that may go unused wait on disk."""

from contextlib import nullcontext
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from uuid import uuid4

import pandas as pd
import polars as pl

from tweetvote.errors import InputError
from tweetvote.parallel import run_all
from tweetvote.posts.batches import Reader, polished
from tweetvote.posts.files import MIB
from tweetvote.posts.sieve import MARKS, Sieve, needed_rows
from tweetvote.progress import progress

WORTH_PROCESSES = 256 * MIB  # Below this, threads finish before processes have paid for starting.

Part = pl.DataFrame | Path


def gather(reader: Reader, source: list[Path] | pd.DataFrame, sieve: Sieve | None) -> pl.DataFrame:
    """All rows, or those that `sieve` needs, copies included. `reader` notes the rest."""
    with TemporaryDirectory(prefix="tweetvote-") if sieve else nullcontext() as name:
        folder = Path(name) if name else None
        parts = []
        for file, part in _read_all(reader, source, sieve, folder):
            if _scan(part).collect_schema()["time"] == pl.String:  # Other files may now tell.
                batch = _scan(part).collect()
                times = reader.clock.read(batch["time"], file, last_chance=True)
                part = _store(batch.with_columns(time=times), folder)
            parts.append(_scan(part))
        if not parts:
            return pl.DataFrame()
        if not sieve:
            return pl.concat(parts).collect()
        needed, kept, start = needed_rows(pl.concat(parts)), [], 0
        for waiting in progress(parts, "Keeping posts"):
            batch = waiting.drop(MARKS).collect()
            rows = needed.filter(needed.is_between(start, start + len(batch), "left")) - start
            # Through Arrow, since a selection of texts would keep all of the batch's text alive.
            kept.append(pl.DataFrame(polished(batch[rows]).to_arrow()))
            start += len(batch)
        reader.skipped["not about the vote"] = start - len(needed)
        return pl.concat(kept)


def _read_all(
    reader: Reader, source: list[Path] | pd.DataFrame, sieve: Sieve | None, folder: Path | None
) -> list[tuple[str, Part]]:
    files: list = [source] if isinstance(source, pd.DataFrame) else source
    jobs = [(deepcopy(reader), file, sieve, folder) for file in files]
    results: list = [None] * len(jobs)
    if len(jobs) > 1:
        sizes = [file.stat().st_size for file in files]
        sent = [(size, *job) for size, job in zip(sizes, jobs, strict=True)]
        results = run_all(
            _read_if_here, sent, "Reading posts", threads=sum(sizes) < WORTH_PROCESSES
        )
    parts: list[tuple[str, Part]] = []
    for job, result in zip(jobs, results, strict=True):
        notes, found = result or _read(*job)
        reader.absorb(notes)
        parts += found
    return parts


def _read_if_here(
    size: int, reader: Reader, file: Path, sieve: Sieve | None, folder: Path | None
) -> tuple[Reader, list[tuple[str, Part]]] | None:
    """None on a cluster's worker that does not share the caller's disk."""
    is_here = file.exists() and file.stat().st_size == size and (not folder or folder.exists())
    return _read(reader, file, sieve, folder) if is_here else None


def _read(
    reader: Reader, file: Path | pd.DataFrame, sieve: Sieve | None, folder: Path | None
) -> tuple[Reader, list[tuple[str, Part]]]:
    prepare = sieve.mark if sieve else polished
    batches = reader.batches(file)
    return reader, [(name, _store(prepare(batch), folder)) for name, batch in batches if len(batch)]


def _store(batch: pl.DataFrame, folder: Path | None) -> Part:
    if not folder:
        return batch
    try:
        batch.write_parquet(path := folder / uuid4().hex, compression="lz4", statistics=False)
    except (OSError, pl.exceptions.PolarsError):
        raise InputError(
            f"The posts cannot be set aside in {gettempdir()} while they are read; set TMPDIR to "
            "a folder with room for about twice the compressed files."
        ) from None
    return path


def _scan(part: Part) -> pl.LazyFrame:
    return pl.scan_parquet(part, glob=False) if isinstance(part, Path) else part.lazy()
