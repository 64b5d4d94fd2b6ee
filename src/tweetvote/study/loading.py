"""From a study file and `--set` changes to checked settings."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tweetvote import shipped
from tweetvote.errors import InputError
from tweetvote.posts.source import suggest
from tweetvote.study.settings import Study


def load_study(study: str | Path, changes: Iterable[str] = ()) -> Study:
    """Read a shipped study or a TOML file. `changes` are like "seed=1" or "topics.k=20"."""
    studies = {path.stem: path for path in sorted(shipped.STUDIES.glob("*.toml"))}
    path = studies.get(str(study), Path(study).expanduser())
    if not path.is_file():
        raise InputError(f"{study} is no file and no shipped study; {suggest(str(study), studies)}")
    try:
        table = {"title": path.stem} | tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeError:
        raise InputError(f"{study} is not UTF-8 text; save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{study} is not valid TOML: {error}.") from None
    for change in changes:
        _apply(change, table)

    folder = Path.cwd() if str(study) in studies else path.absolute().parent
    context: dict[str, Any] = {"folder": folder, "simulation": {}}
    try:
        settings = Study.model_validate(table, context=context)
    except ValidationError as error:
        raise InputError(f"In {study}, {_explain(error)}") from None
    context["simulation"].update(scale=settings.simulation.scale, seed=settings.seed)
    settings._name = path.stem
    settings._consulted.clear()
    return settings


def _apply(change: str, table: dict[str, Any]) -> None:
    key, equals, text = map(str.strip, change.partition("="))
    if not (key and equals):
        raise InputError(f"--set {change} needs the form KEY=VALUE, such as topics.k=20.")
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:  # the shell took the quotes away
        is_list = text.startswith("[") and text.endswith("]")
        value = [item.strip() for item in text[1:-1].split(",")] if is_list else text
    *sections, last = key.split(".")
    for section in sections:
        if not isinstance(table := table.setdefault(section, {}), dict):
            raise InputError(f"--set {change} cannot work: {section} is not a table.")
    table[last] = value


def _explain(error: ValidationError) -> str:
    first = error.errors()[0]
    key = ".".join(part for part in first["loc"] if isinstance(part, str) and part != "[key]")
    if first["type"] == "value_error":
        cause = str(first["ctx"]["error"])
        cause = cause[0].lower() + cause[1:] + ("" if cause.endswith((".", "?")) else ".")
        return f"under {key}, {cause}" if key else cause
    if first["type"] == "missing":
        return f"{key} is missing; add it."
    wanted = first["msg"].replace("Input should", "it should").split(" or instance of")[0]
    if first["type"].startswith("date"):
        wanted = "write a date as 2014-09-18"
    return f"{key} cannot be {first['input']!r}; {wanted.replace('valid dictionary', '[table]')}."
