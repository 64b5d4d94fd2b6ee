"""A notebook as a web page, in the look that the report, the site and the slides share."""

from functools import cache
from pathlib import Path
from typing import Any

from nbconvert import HTMLExporter
from nbformat import NotebookNode

TEMPLATES = Path(__file__).parent / "templates"


def web_page(notebook: NotebookNode, template: str, **values: Any) -> str:
    """The template finds `values` under `resources.page`."""
    return _exporter(template).from_notebook_node(notebook, {"page": values})[0]


@cache
def _exporter(template: str) -> HTMLExporter:
    return HTMLExporter(
        template_name="basic",
        template_file=f"{template}.html.j2",
        extra_template_paths=[str(TEMPLATES)],
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        exclude_anchor_links=True,
    )
