"""Build each data set once, and find it at once ever after."""

import hashlib
import os
import shutil
from importlib import import_module
from pathlib import Path

from platformdirs import user_cache_dir

from tweetvote.errors import InputError

# Each name is a module of this package with a function `build(folder)`.
SIMULATED = ("demo", "demo_candidates", "demo_engagement", "demo_races")
NAMES = (*SIMULATED, "bots", "congress2015", "reddit2020", "senate2022", "us2016", "us2020")
PACKAGE = Path(__file__).parent


def cache_folder() -> Path:
    """Where downloads and prepared files are kept."""
    folder = os.environ.get("TWEETVOTE_CACHE") or user_cache_dir("tweetvote")
    return Path(folder).expanduser().absolute()


def prepare(name: str, *, scale: float = 1.0, seed: int = 0) -> Path:
    """Return the folder of a data set's files, downloading or simulating them on first use.

    `scale` and `seed` matter to the simulated sets only. data/README.md describes the files.
    """
    if name not in NAMES:
        raise InputError(f"There is no data set {name!r}; choose one of {', '.join(NAMES)}.")
    settings = {"scale": float(scale), "seed": seed} if name in SIMULATED else {}
    folder = cache_folder() / "prepared" / f"{name}-{_fingerprint(name, settings)}"
    if not folder.exists():
        try:
            _build(name, settings, folder)
        except OSError as error:
            raise InputError(
                f"Could not prepare {name} in {cache_folder()} ({error.strerror or error}); "
                "set TWEETVOTE_CACHE to a folder that you can write to and that has room."
            ) from error
    return folder


def _fingerprint(name: str, settings: dict[str, float]) -> str:
    """A digest of the settings and of all the code that shapes this data set's files."""
    skipped = {"__pycache__", *NAMES} - {name, "demo" if name in SIMULATED else name}
    digest = hashlib.sha256(repr(settings).encode())
    for package in (PACKAGE, PACKAGE.parent / "posts"):
        for path in sorted(package.rglob("*.*")):
            if skipped.isdisjoint(path.relative_to(package).with_suffix("").parts):
                digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def _build(name: str, settings: dict[str, float], folder: Path) -> None:
    """Build under another name and then rename, so that a folder that exists is complete."""
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if folder.exists():  # another process built it while this one waited
            return
        draft = folder.with_suffix(".partial")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        import_module(f"tweetvote.datasets.{name}").build(draft, **settings)
        draft.rename(folder)
