"""The notebooks for students and for lecturers, and as web pages."""

import ast
import copy
import html
import re
from collections.abc import Iterator
from pathlib import Path

import jupytext
import nbformat
from nbconvert import HTMLExporter, SlidesExporter
from nbformat import NotebookNode

from tweetvote import shipped
from tweetvote.errors import NotebookError
from tweetvote.lessons import RIGHT, disguise
from tweetvote.runner.kernel import Kernel, execute
from tweetvote.runner.steps import Step

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
SLIDES = "02_tbnb"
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
    pages = {}
    for path in sorted(folder.glob("[0-9][0-9]_*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        notebook.metadata["title"] = notebook.cells[0].source.splitlines()[0].lstrip("# ")
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = re.sub(r"(\]\(\d\d_\w+)\.ipynb", r"\1.html", cell.source)
                kind = "slide" if cell.source.startswith("#") else "subslide"
                cell.metadata["slideshow"] = {"slide_type": kind}
            for output in cell.get("outputs", []):
                if png := output.get("data", {}).pop("image/png", None):  # nbconvert drops the alt
                    alt, source = html.escape(output.data["text/plain"]), "".join(png.split())
                    image = f'<img alt="{alt}" src="data:image/png;base64,{source}">'
                    output.data["text/html"] = image
        pages[f"{path.stem}.html"] = HTMLExporter().from_notebook_node(notebook)[0]
        pages.setdefault("index.html", pages[f"{path.stem}.html"])
        if path.stem == SLIDES:
            slides = SlidesExporter(reveal_scroll=True, exclude_input_prompt=True)
            pages[f"{path.stem}.slides.html"] = slides.from_notebook_node(notebook)[0]
    return pages
