"""All executed notebooks as one self-contained page, without their code."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import nbformat

from tweetvote.runner.display import FINDING
from tweetvote.runner.pages import web_page
from tweetvote.study import Study

# The findings that open the report, by the numbers of their notebooks. All others follow.
HEADLINES = {
    "Community sizes": ["04"],
    "How far the classifier can be trusted": ["03", "05", "01"],
    "Main topics": ["07"],
}


def report_page(study: Study, notebooks: Sequence[Path], left_out: Mapping[str, str]) -> str:
    """The report: findings, a table of contents, and each notebook's prose and results."""
    whole, chapters = nbformat.v4.new_notebook(), {}
    found: dict[str, list[tuple[str, str]]] = {}
    for path in notebooks:
        cells = nbformat.read(path, as_version=4).cells
        cells[0].source = re.sub("^# ", f"# {path.stem[:2]} ", cells[0].source)
        title = re.match("# (.*)", cells[0].source)
        chapters[path.stem] = title[1] if title else path.stem
        cells[0].metadata["chapter"] = path.stem
        for cell in cells:
            cell.id = str(len(whole.cells))
            if cell.cell_type == "markdown":  # the study's title is the only top heading
                cell.source = re.sub("(?m)^#", "##", cell.source)
            whole.cells.append(cell)
        found[path.stem[:2]] = [
            (output.data["text/plain"], path.stem)
            for cell in cells
            for output in cell.get("outputs", [])
            if output.get("metadata", {}).get(FINDING)
        ]
    findings = {
        heading: [finding for number in numbers for finding in found.pop(number, [])]
        for heading, numbers in HEADLINES.items()
    }
    rest = [finding for others in found.values() for finding in others]
    findings["Other findings" if any(findings.values()) else ""] = rest
    values = {"study": study, "chapters": chapters, "findings": findings, "left_out": left_out}
    return web_page(whole, "report", title=study.title, **values)
