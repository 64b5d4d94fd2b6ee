"""Make the committed notebooks from their sources in source/, with the outputs of `demo`.

Name some numbers to rebuild only those. With --no-run, the notebooks get no outputs.
"""

import sys

import nbformat

from tweetvote import shipped
from tweetvote.editions import run_lesson, solution_editions, student_edition

chosen = tuple(argument for argument in sys.argv[1:] if argument != "--no-run")
for name, notebook in solution_editions():
    if name.startswith(chosen or ""):
        print(name, flush=True)
        solved = notebook if "--no-run" in sys.argv else run_lesson(name, notebook, shipped.ROOT)
        nbformat.write(student_edition(solved), shipped.NOTEBOOKS / f"{name}.ipynb")
