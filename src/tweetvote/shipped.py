"""The notebooks, study files and published results that come with the package."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries them inside the package; a checkout has them at its top.
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]

NOTEBOOKS = ROOT / "notebooks"
STUDIES = ROOT / "data" / "studies"
PAPER = ROOT / "data" / "paper"
FIGURES = ROOT / "figures"
