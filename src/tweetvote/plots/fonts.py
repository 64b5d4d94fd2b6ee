"""Finding fonts that have the glyphs of a figure's text."""

import unicodedata
import warnings
from collections.abc import Iterable
from pathlib import Path

from matplotlib import font_manager, get_data_path
from matplotlib.ft2font import FT2Font

from tweetvote.errors import InputError

FontFile = str | Path | None

DEJAVU = Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")


def families_for(texts: Iterable[str], font: FontFile = None) -> list[str]:
    """Font families to try in turn: `font`, DejaVu Sans, then installed fonts for what is left."""
    missing = {char for text in texts for char in text if _is_drawn(char)}
    families = ["DejaVu Sans"]
    missing -= _covered(DEJAVU, missing)
    if font is not None:
        if _open(font) is None:
            raise InputError(f"{font} is not a usable font: set `font` to a .ttf or .otf file.")
        families.insert(0, _register(font))
        missing -= _covered(font, missing)
    if missing:
        offers = {path: _covered(path, missing) for path in _installed()}
        while useful := [path for path in offers if offers[path] & missing]:
            best = max(useful, key=lambda path: len(offers[path] & missing))
            families.append(_register(best))
            missing -= offers[best]
    if missing:
        warnings.warn(
            f"No installed font can draw {' '.join(sorted(missing)[:5])}, so the figure shows "
            "boxes instead: set `font` to a font file that covers this script.",
            stacklevel=2,
        )
    return families


def _is_drawn(char: str) -> bool:
    return unicodedata.category(char) not in ("Cc", "Cf") and not char.isspace()


def _installed() -> list[str]:
    """Font files, plain faces first. Matplotlib's own list misses fonts newer than its cache."""

    def plainness(path: str) -> tuple[bool, int, str]:
        return "regular" not in path.lower(), len(Path(path).name), path

    return sorted(font_manager.findSystemFonts(), key=plainness)


def _open(path: str | Path) -> FT2Font | None:
    """The font in this file, if it has outlines; colour emoji fonts have only pictures."""
    try:
        face = FT2Font(str(path))
    except (OSError, RuntimeError):
        return None
    return face if face.scalable else None


def _covered(path: str | Path, chars: set[str]) -> set[str]:
    face = _open(path)
    return {char for char in chars if face.get_char_index(ord(char))} if face else set()


def _register(path: str | Path) -> str:
    """A family name that stands for exactly this file, in plain and in bold text."""
    name = str(Path(path).resolve())
    for weight in (400, 700):
        entry = font_manager.FontEntry(fname=name, name=name, weight=weight, size="scalable")
        if entry not in font_manager.fontManager.ttflist:
            font_manager.fontManager.ttflist.append(entry)
    return name
