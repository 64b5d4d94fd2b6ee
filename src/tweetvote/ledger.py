"""Which files in a folder are our results, and which notebook wrote each.

Users keep their own files beside the results. Only what the ledger lists is ever deleted, and a
pattern such as "data/**/*.csv" never reads it back as an input.
"""

from pathlib import Path

NAME = ".results"


def writers(folder: Path) -> dict[str, str]:
    """For each result's file name, who wrote it."""
    lines = (folder / NAME).read_text("utf-8").splitlines() if (folder / NAME).exists() else []
    return {name: writer for writer, _, name in (line.partition(" ") for line in lines)}


def record(path: Path, writer: str) -> None:
    if writers(path.parent).get(path.name) != writer:
        with (path.parent / NAME).open("a", encoding="utf-8") as file:
            file.write(f"{writer} {path.name}\n")
