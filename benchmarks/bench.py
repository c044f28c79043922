"""What the benchmarks share: a scratch workspace, timed commands, and Markdown tables."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import mirlink
from mirlink.server import Server
from tests.real_data import DATA

COMMAND = str(Path(sys.executable).with_name("mirlink"))


@dataclass
class Ran:
    seconds: float
    gibibytes: float
    output: str

    @property
    def rows(self):
        return json.loads(self.output)


class Bench:
    """A workspace whose server is up."""

    def __init__(self, folder):
        self.folder = folder
        self.graph = mirlink.connect(folder)
        self.graph.db_start()

    def run(self, *words):
        """One command in a process of its own, for its time and the peak memory of that process."""
        environment = os.environ | {"MIRLINK_WORKSPACE": str(self.folder)}
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            # GNU time is small. A child of this process would count the memory that it inherits.
            timer = [shutil.which("time"), "--format=%M"]
            start = time.perf_counter()
            done = subprocess.run([*timer, COMMAND, *map(str, words)], env=environment, stdout=output, stderr=errors)
            seconds = time.perf_counter() - start
            output.seek(0)
            errors.seek(0)
            said = errors.read()
            if done.returncode:
                raise RuntimeError(f"mirlink {words} failed:\n{said}")
            return Ran(seconds, int(said.split()[-1]) / 2**20, output.read())

    def forget(self):
        """Empty the cache of similarities and learnt weights."""
        shutil.rmtree(self.folder / "mirlink-cache", ignore_errors=True)


@contextmanager
def workspace():
    os.environ.pop("NEO4J_URI", None)
    if DATA.is_dir():
        os.environ["MIRLINK_DATA"] = str(DATA)
    with tempfile.TemporaryDirectory() as folder:
        try:
            bench = Bench(Path(folder))
            with bench.graph:
                yield bench
        finally:
            for one in (folder, Path(folder) / "mirlink-demo"):
                Server(one).stop()


def timed(work, repeats=1):
    """The result and the median of the seconds taken."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return result, sorted(seconds)[len(seconds) // 2]


def require(agreed, what):
    if not agreed:
        raise AssertionError(f"The answers disagree: {what}")
    return what


def seconds(value):
    return f"{value:.2g} s" if value < 10 else f"{value:,.0f} s"


def print_table(rows):
    """Each row is printed as soon as it is measured."""
    for number, row in enumerate(rows):
        if not number:
            print("| " + " | ".join(row) + " |\n|" + "---|" * len(row))
        print("| " + " | ".join(map(str, row.values())) + " |", flush=True)
    print()
