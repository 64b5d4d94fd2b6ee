"""Executing notebooks with papermill, each in a new kernel of the caller's own interpreter."""

import copy
import os
import sys
from collections.abc import Generator, Mapping
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager
from nbclient.exceptions import DeadKernelError

from tweetvote.errors import InputError, NotebookError
from tweetvote.runner import MANAGED
from tweetvote.runner.steps import Step


class Kernel(KernelManager):
    """A Python process that starts at once, and loads the libraries while it waits for cells."""

    kernel_spec = KernelSpec(
        argv=[
            *(sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"),
            "--IPKernelApp.capture_fd_output=False",  # progress bars go to the terminal
            "--IPKernelApp.exec_lines=import tweetvote.notebook, tweetvote.classifiers",
            "--IPKernelApp.log_level=CRITICAL",
            "--HistoryManager.enabled=False",
        ],
        language="python",
    )

    def __init__(self, environment: Mapping[str, str]) -> None:
        super().__init__(client_class="jupyter_client.asynchronous.AsyncKernelClient")
        self.start_kernel(env={**os.environ, MANAGED: "1", **environment})
        self.connection: Any = None

    def client(self, **options: Any) -> Any:
        self.connection = super().client(**options)
        return self.connection

    def close(self, *, is_idle: bool = False) -> None:
        if is_idle:  # a shutdown request would kill joblib's workers before they have tidied up
            self.connection.execute("exit()", silent=True)
            self.finish_shutdown(waittime=60, pollinterval=0.02)
            self.cleanup_resources()
        else:
            self.shutdown_kernel(now=True)
        if self.connection:
            self.connection.stop_channels()


def kernels(environment: Mapping[str, str]) -> Generator[Kernel]:
    """New kernels without end. The next one is always starting while the last is in use."""
    spare = Kernel(environment)
    try:
        while True:
            ready, spare = spare, Kernel(environment)
            yield ready
    finally:
        spare.close()


def execute(
    step: Step, parameters: Mapping[str, Any], kernel: Kernel
) -> tuple[nbformat.NotebookNode, str]:
    """The executed notebook, and the trace of what it read and wrote. This uses up `kernel`."""
    notebook = copy.deepcopy(step.notebook)
    notebook.cells.append(nbformat.v4.new_code_cell("print(work.trace())"))
    started, is_idle = [], False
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
            km=kernel,
            on_cell_execute=lambda cell, cell_index: started.append(cell.source),
        )
        is_idle = True
    except papermill.PapermillExecutionError as error:
        is_idle = True
        if error.ename == InputError.__name__:
            raise InputError(error.evalue) from None
        raise _failure(step, started, f"{error.ename}: {error.evalue}") from error
    except DeadKernelError:
        cause = "its process was killed, most likely for want of memory; try --jobs 1."
        raise _failure(step, started, cause) from None
    finally:
        kernel.close(is_idle=is_idle)
    return executed, "".join(output.text for output in executed.cells.pop().outputs)


def _failure(step: Step, started: list[str], cause: str) -> NotebookError:
    source = started[-1] if started else ""
    code = "".join(f"\n    {line}" for line in source.splitlines())
    return NotebookError(f"{step.name} failed in code cell {len(started)}:{code}\n{cause}")
