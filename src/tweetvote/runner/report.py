"""All executed notebooks as one self-contained page, without their code."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import nbformat
from nbconvert import HTMLExporter

from tweetvote.runner.display import FINDING
from tweetvote.study import Study

TEMPLATES = Path(__file__).parent / "templates"


def report_page(study: Study, notebooks: Sequence[Path], left_out: Mapping[str, str]) -> str:
    """The report: findings, a table of contents, and each notebook's prose and results."""
    whole, chapters = nbformat.v4.new_notebook(), {}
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
    findings = [
        output.data["text/plain"]
        for cell in whole.cells
        for output in cell.get("outputs", [])
        if output.get("metadata", {}).get(FINDING)
    ]
    exporter = HTMLExporter(
        template_name="basic",
        template_file="report.html.j2",
        extra_template_paths=[str(TEMPLATES)],
        exclude_input=True,
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        exclude_anchor_links=True,
    )
    report = {"study": study, "chapters": chapters, "findings": findings, "left_out": left_out}
    return exporter.from_notebook_node(whole, {"report": report})[0]
