"""Time every notebook, and every public function that it calls, at one and ten times the size.

The input is the simulated `demo`. Each notebook runs in a fresh process, in which a thread notes
fifty times a second which of the package's functions are at work. A function's seconds include
those of the functions that it calls. Its memory is the peak of the process and its workers.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections import Counter
from pathlib import Path

import pandas as pd
from scale import Meter

from tweetvote import shipped
from tweetvote.runner import MANAGED, display
from tweetvote.runner.steps import read_steps
from tweetvote.study import load_study
from tweetvote.study.values import files_in

SIZES = 1, 10
WHOLE = "(whole notebook)"
LEAST_SECONDS = 0.5  # at the larger size; below this, the sampling is too coarse


def at_work():
    """The package's public functions on any thread's stack."""
    frames = (f for top in sys._current_frames().values() for f, _ in traceback.walk_stack(top))
    names = {f"{f.f_globals.get('__name__')}.{f.f_code.co_qualname}" for f in frames}
    public = (name for name in names if "._" not in name and "<" not in name)
    return {name.removeprefix("tweetvote.") for name in public if name.startswith("tweetvote.")}


def watch(seconds, megabytes):
    meter, last = Meter(), time.perf_counter()
    while True:
        time.sleep(0.02)
        before, last = last, time.perf_counter()
        for name in WHOLE, *at_work():
            seconds[name] += last - before
            megabytes[name] = max(megabytes[name], meter.now >> 20)


def run_here(number, size, out):
    """Run one notebook's code, and print its measurements as CSV."""
    display.display = lambda *_, **__: None
    names = {"STUDY": "demo", "OUT": out, "SET": [f"simulation.scale={size}"]}
    seconds, megabytes = Counter(), Counter()
    threading.Thread(target=watch, args=(seconds, megabytes), daemon=True).start()
    for cell in read_steps(shipped.NOTEBOOKS)[number].notebook.cells:
        if cell.cell_type == "code" and "parameters" not in cell.metadata.get("tags", []):
            exec(cell.source, names)
    table = pd.DataFrame({"seconds": dict(seconds), "mb": dict(megabytes)})
    print(table.rename_axis("function").to_csv())


def measure(numbers, size):
    for file in files_in(load_study("demo", [f"simulation.scale={size}"])):
        file.paths()  # simulated here, so that no notebook is charged for it
    with tempfile.TemporaryDirectory() as out:
        for number in numbers:
            command = [sys.executable, __file__, number, "--here", str(size), out]
            with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
                table = pd.read_csv(child.stdout).assign(notebook=number, size=size)
            print(f"{number} at {size} times: {table['seconds'].max():.0f} s", flush=True)
            yield table


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", nargs="*", help="notebooks, with all they need; all by default")
    parser.add_argument("--to", type=Path, default=Path(__file__).parent / "results/growth.csv")
    parser.add_argument("--here", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.here:
        return run_here(*options.numbers, *options.here)
    os.environ[MANAGED] = "1"
    numbers = options.numbers or list(read_steps(shipped.NOTEBOOKS))
    long = pd.concat(table for size in SIZES for table in measure(numbers, size))
    table = long.pivot(index=["notebook", "function"], columns="size").fillna(0)
    table.columns = [f"{measure}_{size}" for measure, size in table]
    table["growth"] = table["seconds_10"] / table["seconds_1"].clip(lower=0.02)
    table = table[table["seconds_10"] >= LEAST_SECONDS].round(2)
    table.to_csv(options.to)
    print(table.xs(WHOLE, level="function").to_string())
    print("\nThe fastest growth among functions that take two seconds or more:")
    print(table[table["seconds_10"] >= 2].nlargest(15, "growth").to_string())


if __name__ == "__main__":
    main()
