"""The notebooks for students and for lecturers, and as web pages."""

import ast
import copy
import re
from collections.abc import Iterator
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from tweetvote import shipped
from tweetvote.errors import NotebookError
from tweetvote.lessons import RIGHT, disguise
from tweetvote.runner.kernel import Kernel, execute
from tweetvote.runner.pages import web_page
from tweetvote.runner.steps import LESSON, Step

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
SLIDES = "02_tbnb"
_NOT_TAUGHT = re.compile(r"^(?:import |from |on_real_data\().*(?:\n[ )].*)*\n*", re.MULTILINE)
_CHECK = re.compile(r"check\(answer, (.*)\)", re.DOTALL)


def solution_editions() -> Iterator[tuple[str, NotebookNode]]:
    """Each notebook's name, and the notebook as its source has it."""
    for path in sorted((shipped.NOTEBOOKS / "source").glob("*.py")):
        notebook = jupytext.read(path, fmt="py:percent")
        notebook.metadata = {"kernelspec": KERNEL, "tweetvote": notebook.metadata["tweetvote"]}
        for position, cell in enumerate(notebook.cells):
            cell.id = f"cell-{position}"
            cell.metadata = {"tags": cell.metadata["tags"]} if "tags" in cell.metadata else {}
        yield path.stem, nbformat.from_dict(notebook)


def run_lesson(name: str, solved: NotebookNode, out: Path) -> NotebookNode:
    """The whole notebook run on `demo`, whose earlier results are in `out`, as it is committed."""
    executed, _ = execute(Step(name, solved), {"OUT": str(out)}, Kernel({}))
    cells = [cell for cell in executed.cells if "injected-parameters" not in cell.metadata.tags]
    notebook = copy.deepcopy(solved)
    code = (pair for pair in zip(notebook.cells, cells, strict=True) if "outputs" in pair[1])
    for count, (cell, ran) in enumerate(code, 1):
        cell.update(outputs=ran.outputs, execution_count=count)
        for output in cell.outputs:
            if "execution_count" in output:
                output.execution_count = count
        if _CHECK.fullmatch(cell.source) and cell.outputs[0].text.strip() != RIGHT:
            raise NotebookError(f"{name} has a solution that fails its check: {cell.source}")
    notebook.metadata["language_info"] = {"name": "python", "pygments_lexer": "ipython3"}
    return notebook


def student_edition(solved: NotebookNode) -> NotebookNode:
    """The notebook with a blank for each solution, and checks that do not give it away."""
    notebook = copy.deepcopy(solved)
    for cell in notebook.cells:
        if "solution" in cell.metadata.get("tags", []):
            cell.update(source="answer = ...", outputs=[], execution_count=None)
        elif match := _CHECK.fullmatch(cell.source):
            code = disguise(ast.literal_eval(match[1]))
            cell.update(source=f'check(answer, "{code}")', outputs=[], execution_count=None)
    return notebook


def notebook_files(*, solutions: bool = False) -> dict[str, str]:
    """The notebooks without outputs, by file name."""
    return {
        f"{name}.ipynb": nbformat.writes(solved if solutions else student_edition(solved))
        for name, solved in solution_editions()
    }


def site_files(folder: Path) -> dict[str, str]:
    """The notebooks in `folder`, with their saved outputs, as linked pages and one slide deck."""
    paths = sorted(folder.glob("[0-9][0-9]_*.ipynb"))
    notebooks = {path.stem: nbformat.read(path, as_version=4) for path in paths}
    titles = {
        name: n.cells[0].source.partition("\n")[0].lstrip("# ") for name, n in notebooks.items()
    }
    pages = {}
    for name, notebook in notebooks.items():
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = re.sub(r"(\]\(\d\d_\w+)\.ipynb", r"\1.html", cell.source)
        values = {"title": titles[name], "titles": titles, "slides": SLIDES}
        pages[f"{name}.html"] = web_page(notebook, "site", **values)
        pages.setdefault("index.html", pages[f"{name}.html"])
        if name == SLIDES:
            pages[f"{name}.slides.html"] = web_page(_slides(notebook), "slides", title=titles[name])
    return pages


def _slides(notebook: NotebookNode) -> NotebookNode:
    """The cells for a lecture. A cell that starts a slide has the slide's `heading`.

    After a formula, code or a table, the next table or prose starts a new slide, unless that
    prose closes the section.
    """
    cells: list[NotebookNode] = []
    heading, is_full = "", False
    for cell in _lecture(notebook):
        is_prose = cell.cell_type == "markdown"
        has_table = "<table" in str(cell.get("outputs"))
        if is_prose and cell.source.startswith("#"):
            heading, _, cell.source = cell.source.lstrip("# ").partition("\n")
            cell.metadata["heading"], is_full = heading, False
        elif is_full and (has_table or (is_prose and not cell.metadata.get("closes"))):
            cell.metadata["heading"], is_full = heading, False
        is_full |= "$$" in cell.source if is_prose else has_table or bool(cell.source)
        cell.id = str(len(cells))
        cells.append(cell)
    return new_notebook(cells=cells)


def _lecture(notebook: NotebookNode) -> Iterator[NotebookNode]:
    """The prose, cut at its headings, the lessons' code, and all results. No set-up or blanks."""
    for cell in copy.deepcopy(notebook.cells):
        if cell.cell_type == "markdown":
            first, *sections = re.split(r"(?m)^(?=#+ )", cell.source)
            if first and not first.startswith("Next: "):
                yield new_markdown_cell(first, metadata={"closes": bool(sections)})
            yield from map(new_markdown_cell, sections)
        elif cell.cell_type == "code":
            tags = cell.metadata.get("tags", [])
            is_taught = LESSON in tags and "solution" not in tags
            code = _NOT_TAUGHT.sub("", cell.source).strip() if is_taught else ""
            if (code or cell.outputs) and not _CHECK.fullmatch(cell.source):
                cell.source = code
                yield cell
