"""Fetch files that are pinned to a commit and a checksum."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from pathlib import Path

import pooch

from tweetvote.datasets.cache import cache_folder
from tweetvote.errors import InputError
from tweetvote.progress import progress

HOST = "https://raw.githubusercontent.com"
# As sha256sum writes it: a checksum, then owner/repository/commit/path.
REGISTRY = Path(__file__).with_name("registry.txt")
AT_ONCE = 4

pooch.get_logger().setLevel("WARNING")  # its notes would put local paths into saved notebooks


def fetch(pattern: str) -> list[Path]:
    """Return verified local copies of the registry's files whose address matches `pattern`."""
    return list(fetch_by_address(pattern).values())


def fetch_by_address(pattern: str) -> dict[str, Path]:
    """The same copies, each under its address, in the registry's order."""
    entries = (line.split(maxsplit=1) for line in REGISTRY.read_text("utf-8").splitlines())
    wanted = {address: checksum for checksum, address in entries if fnmatchcase(address, pattern)}
    # Identical files share one copy, which two threads must not write at once.
    distinct = {checksum: address for address, checksum in wanted.items()}
    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        copies = pool.map(_fetch_one, distinct.values(), distinct)
        paths = dict(zip(distinct, progress(copies, "Downloading", len(distinct)), strict=True))
    finally:
        pool.shutdown(cancel_futures=True)
    return {address: paths[checksum] for address, checksum in wanted.items()}


def _fetch_one(address: str, checksum: str) -> Path:
    mirror = os.environ.get("TWEETVOTE_MIRROR")
    try:
        path = pooch.retrieve(
            f"{(mirror or HOST).rstrip('/')}/{address}",
            known_hash=f"sha256:{checksum}",
            fname=checksum[:16] + Path(address).suffix,  # some addresses are too long for Windows
            path=cache_folder() / "downloads",
            downloader=_download,
        )
    except ConnectionError as error:
        if mirror:
            raise InputError(
                f"TWEETVOTE_MIRROR did not supply {address}; point it at a folder or URL that "
                f"holds that file, or unset it to download from {HOST}."
            ) from error
        raise InputError(
            f"Could not download the data from {HOST}; connect to the network, or set "
            "TWEETVOTE_MIRROR to a folder or URL that holds a copy."
        ) from error
    except ValueError as error:
        raise InputError(
            f"The copy of {address} does not match its checksum; try again, or set "
            "TWEETVOTE_MIRROR to a folder or URL that holds an unchanged copy."
        ) from error
    return Path(path)


def _download(source: str, target: str, _pooch: object) -> None:
    """A pooch downloader for URLs and folders; any failure to get the file is a ConnectionError."""
    try:
        if source.startswith(("http://", "https://")):
            pooch.HTTPDownloader(chunk_size=2**16)(source, target, None)
        else:
            shutil.copyfile(Path(source).expanduser(), target)
    except OSError as error:
        raise ConnectionError from error
