"""Executing one notebook with papermill, in the caller's own interpreter."""

import copy
import sys
from collections.abc import Mapping
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError

from tweetvote.errors import InputError, NotebookError
from tweetvote.runner import MANAGED
from tweetvote.runner.steps import Step


def execute(
    step: Step, parameters: Mapping[str, Any], environment: Mapping[str, str]
) -> tuple[nbformat.NotebookNode, str]:
    """The executed notebook, and the trace of what it read and wrote."""

    class Manager(AsyncKernelManager):
        kernel_spec = KernelSpec(
            argv=[
                *(sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"),
                "--IPKernelApp.capture_fd_output=False",  # progress bars go to the terminal
                "--IPKernelApp.log_level=CRITICAL",
                "--HistoryManager.enabled=False",
            ],
            env={MANAGED: "1", **environment},
            language="python",
        )

        async def interrupt_kernel(self) -> None:  # type: ignore[override]
            """Sent before a shutdown, this would only make an idle kernel complain."""

    notebook = copy.deepcopy(step.notebook)
    notebook.cells.append(nbformat.v4.new_code_cell("print(work.trace())"))
    started = []
    try:
        executed = papermill.execute_notebook(
            notebook,
            None,
            dict(parameters),
            kernel_name="python3",
            language="python",
            progress_bar=False,
            request_save_on_cell_execute=False,
            start_timeout=300,
            kernel_manager_class=Manager,
            on_cell_execute=lambda cell, cell_index: started.append(cell.source),
        )
    except papermill.PapermillExecutionError as error:
        if error.ename == InputError.__name__:
            raise InputError(error.evalue) from None
        raise _failure(step, started, f"{error.ename}: {error.evalue}") from error
    except DeadKernelError:
        cause = "its process was killed, most likely for want of memory; try --jobs 1."
        raise _failure(step, started, cause) from None
    return executed, "".join(output.text for output in executed.cells.pop().outputs)


def _failure(step: Step, started: list[str], cause: str) -> NotebookError:
    source = started[-1] if started else ""
    code = "".join(f"\n    {line}" for line in source.splitlines())
    return NotebookError(f"{step.name} failed in code cell {len(started)}:{code}\n{cause}")
