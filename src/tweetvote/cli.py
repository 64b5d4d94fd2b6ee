"""The command line. Each command imports what it needs, so that `--help` is instant."""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from tweetvote import shipped
from tweetvote.errors import InputError, NotebookError

app = typer.Typer(
    help="Who supports which side of a vote, and what each side talks about.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

PostFiles = Annotated[list[str], Argument(metavar="FILE...", help="Files, folders or globs.")]
Encoding = Annotated[str, Option(help="The encoding of text files.")]
DateOrder = Annotated[str | None, Option(help="day-first or month-first, for dates like 3/4/2020.")]
Columns = Annotated[
    list[str] | None,
    Option("--column", metavar="OURS=THEIRS", help="Name a column, such as text=t_text."),
]


@app.command()
def run(
    study: Annotated[str, Argument(help="A shipped study's name, or a study file.")] = "demo",
    out: Annotated[Path, Option(help="The folder for figures/ and data/.")] = Path(),
    only: Annotated[
        list[str] | None, Option(metavar="01 03 ...", help="These notebooks and what they need.")
    ] = None,
    changes: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a setting.")
    ] = None,
    jobs: Annotated[int | None, Option(min=1, help="Cores to use; all by default.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler.")] = None,
    notebooks: Annotated[Path | None, Option(help="A folder of your edited notebooks.")] = None,
) -> None:
    """Run a study's notebooks, and write its tables, figures and report."""
    from tweetvote.runner.run import run_study

    report = run_study(
        study,
        out,
        only=only or (),
        changes=changes or (),
        jobs=jobs,
        scheduler=scheduler,
        notebooks=notebooks or shipped.NOTEBOOKS,
    )
    print(f"The report is {report}")


@app.command()
def inspect(
    files: PostFiles,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    encoding: Encoding = "utf-8",
    date_order: DateOrder = None,
    columns: Columns = None,
) -> None:
    """Say what files of posts hold."""
    from tweetvote.posts import read_export, summarise

    summary = summarise(read_export(files, **_reading(encoding, date_order, columns)))
    if as_json:
        print(json.dumps(summary, indent=1))
        return
    for key, value in summary.items():
        if isinstance(value, dict):
            mark = "#" if key == "hashtags" else ""
            value = "".join(f"\n{n:>11,}  {mark}{name}" for name, n in value.items()) or "none"
        print(f"{key + ':':<10}" + (f"{value:,}" if isinstance(value, int) else str(value)))


@app.command()
def new(
    study: Annotated[Path, Argument(metavar="STUDY.toml", help="The file to write.")],
    posts: Annotated[list[str], Option(metavar="GLOB", help="Files, folders or globs.")],
    encoding: Encoding = "utf-8",
    date_order: DateOrder = None,
    columns: Columns = None,
) -> None:
    """Write a short study file for your posts."""
    from tweetvote.posts import read_export, summarise
    from tweetvote.study.starter import starter_file

    _refuse_existing(study)
    reading = _reading(encoding, date_order, columns)
    summary = summarise(read_export(posts, **reading))
    patterns = [
        pattern
        if pattern.startswith("~") or Path(pattern).is_absolute()
        else Path(os.path.relpath(pattern, study.parent)).as_posix()
        for pattern in posts
    ]
    _write_new(study.parent, {study.name: starter_file(study.name, patterns, summary, reading)})
    print(f"Fill in the camps in {study}, and then run it with `tweetvote run`.")


@app.command()
def classify(
    model: Annotated[Path, Argument(help="A finished study's data/<study>/classifier.json.gz.")],
    files: PostFiles,
    to: Annotated[Path, Option(help="The CSV file to write.")],
    encoding: Encoding = "utf-8",
    date_order: DateOrder = None,
    columns: Columns = None,
) -> None:
    """Apply a finished study's classifier to other posts, one row a user."""
    from tweetvote.communities import classify_authors
    from tweetvote.posts import read_posts
    from tweetvote.stance import load_model
    from tweetvote.tables import to_csv

    _refuse_existing(to)
    classifier = load_model(model)
    users = classify_authors(
        classifier, read_posts(files, **_reading(encoding, date_order, columns))
    )
    _write_new(to.parent, {to.name: to_csv(users)})
    print(f"Wrote {len(users):,} users to {to}")


@app.command()
def notebooks(
    folder: Annotated[Path, Argument(help="Where they go.")] = Path("notebooks"),
    solutions: Annotated[bool, Option("--solutions", help="With the exercises solved.")] = False,
) -> None:
    """Copy the notebooks out for editing."""
    from tweetvote.editions import notebook_files

    _write_new(folder, notebook_files(solutions=solutions))
    print(f"The notebooks are in {folder}; `tweetvote run --notebooks` runs your edited ones.")


@app.command()
def site(
    folder: Annotated[Path, Argument(help="Where it goes.")] = Path("site"),
    notebooks: Annotated[Path | None, Option(help="A folder of your edited notebooks.")] = None,
) -> None:
    """Export the notebooks as linked web pages, and TBNB's notebook as slides."""
    from tweetvote.editions import site_files

    _write_new(folder, site_files(notebooks or shipped.NOTEBOOKS))
    print(f"Open {folder / 'index.html'}")


def main() -> None:
    try:
        app(_one_value_an_option(sys.argv[1:]), prog_name="tweetvote")
    except (InputError, NotebookError) as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"Cannot use {error.filename or 'a file'}: {error.strerror or error}.")


def _one_value_an_option(arguments: list[str]) -> list[str]:
    """Repeat the option in `--only 01 03`, and in `--posts` after the shell expanded its glob."""
    spread: list[str] = []
    for argument in arguments:
        option = spread[-2] if len(spread) > 1 else ""
        if option == "--only" and argument[:1].isdigit() and not argument.endswith(".toml"):
            spread.append(option)
        if option == "--posts" and argument[:1] != "-" and not argument.endswith(".toml"):
            spread.append(option)
        spread.append(argument)
    return spread


def _reading(encoding: str, date_order: str | None, columns: list[str] | None) -> dict[str, Any]:
    if not all("=" in column for column in columns or ()):
        raise InputError("--column needs the form OURS=THEIRS, such as text=t_text.")
    names = dict(column.split("=", 1) for column in columns or ())
    return {"encoding": encoding, "date_order": date_order, "columns": names}


def _refuse_existing(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} already exists; delete it or choose another name.")


def _write_new(folder: Path, files: Mapping[str, str]) -> None:
    for name in files:
        _refuse_existing(folder / name)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
