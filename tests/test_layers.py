"""Imports run one way. Those inside functions, and those for types alone, count too."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import tweetvote

PACKAGE = Path(tweetvote.__file__).parent
# The modules that know of study files, notebooks or figures. All others are method modules.
UPPER = {"__main__", "cli", "editions", "lessons", "notebook", "plots", "runner", "study"}


def name_of(path):
    parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


PATHS = {name_of(path): path for path in PACKAGE.rglob("*.py")}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import, which this test cannot follow"
            for name in (f"{node.module}.{alias.name}" for alias in node.names):
                yield name if name in PATHS else node.module


IMPORTS = {name: set(imported_by(path)) for name, path in PATHS.items()}


def is_upper(name):
    package, part, *_ = [*name.split("."), ""]
    return package == "matplotlib" or (package == "tweetvote" and part in UPPER)


def test_no_import_leads_back_to_its_module():
    order = list(TopologicalSorter(IMPORTS).static_order())  # raises with the cycle, if any
    assert order.index("tweetvote.text") < order.index("tweetvote.cli")


def test_method_modules_import_no_plots_runner_or_study():
    methods = [name for name in IMPORTS if not is_upper(name)]
    assert "tweetvote.tbnb" in methods
    assert [(name, used) for name in methods for used in IMPORTS[name] if is_upper(used)] == []
