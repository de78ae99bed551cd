"""What the speed benchmarks share: sentences, clocks, the command and the server. For Linux."""

import csv
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import peers

from factory.corpus import read_corpus

Figures = dict[str, float]
PEER = "sentence-transformers"
HOST = "127.0.0.1"
# A child tells its own peak, since the rusage of a forked process starts from its parent's.
_COMMAND = """
import atexit, sys, time
from skelsim.cli import main
peak = lambda: next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1]
atexit.register(lambda: print(time.process_time(), peak()))
main(sys.argv[1:])
"""
_WATCH_SECONDS = 0.5


class Cost(NamedTuple):
    """Of a command, from its start to its exit. The driver is its own process, without workers."""

    seconds: float
    megabytes: float
    cpu_seconds: float
    driver_cpu_seconds: float


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def command(*arguments: str | Path) -> Cost:
    """Run `skelsim` in a new process."""
    started, before, shared = time.perf_counter(), cpu_seconds(), 0.0
    call = [sys.executable, "-c", _COMMAND, *arguments]
    with subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as job:
        while job.returncode is None:
            try:
                output, errors = job.communicate(timeout=_WATCH_SECONDS)
            except subprocess.TimeoutExpired:
                shared = max(shared, _megabytes_with_workers(job.pid))
    took = time.perf_counter() - started
    if job.returncode:
        raise RuntimeError(errors)
    driver, peak = map(float, output.split()[-2:])
    return Cost(took, max(peak / 1024, shared), cpu_seconds() - before, driver)


def peak_megabytes(process: int | str = "self") -> float:
    return _megabytes(f"/proc/{process}/status", "VmHWM")


def _megabytes_with_workers(process: int) -> float:
    """What they hold now. A page that several share counts once."""
    with suppress(OSError, IndexError):  # One has just ended.
        workers = Path(f"/proc/{process}/task/{process}/children").read_text().split()
        return sum(_megabytes(f"/proc/{one}/smaps_rollup", "Pss") for one in (process, *workers))
    return 0


def _megabytes(path: str, field: str) -> float:
    return int(Path(path).read_text().split(f"\n{field}:")[1].split()[0]) / 1024


@contextmanager
def serving(*flags: str | Path, source: Path | None = None) -> Iterator[tuple[int, int]]:
    """A server's port and process. `source` holds a package to run in place of this one."""
    call = [sys.executable, "-m", "skelsim", "serve", "--host", HOST, "--port", "0", *flags]
    environment = os.environ | {"SKELSIM_API_KEY": ""}
    if source:
        environment["PYTHONPATH"] = str(source)
    with subprocess.Popen(call, stderr=subprocess.PIPE, text=True, env=environment) as server:
        assert server.stderr
        try:
            if not (line := server.stderr.readline()).startswith("Serving on"):
                sys.exit(line + server.stderr.read())
            yield int(line.rpartition(":")[2]), server.pid
        finally:
            server.terminate()
        sys.stderr.write(server.stderr.read())


def record(output: Path, name: str, figures: Figures) -> None:
    """Add one row's figures to a JSON file."""
    results = recorded(output)
    results[name] = {key: float(f"{value:.4g}") for key, value in figures.items()}
    output.write_text(json.dumps(results, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    print(name, results[name], file=sys.stderr, flush=True)


def recorded(output: Path) -> dict[str, Figures]:
    return json.loads(output.read_text("utf-8")) if output.exists() else {}


def print_table(header: list[str], rows: Iterable[Iterable[str]]) -> None:
    print("| " + " | ".join(header) + " |", "|---" * len(header) + "|", sep="\n")
    for row in rows:
        print("| " + " | ".join(row) + " |")


def cpu_seconds() -> float:
    """The processor time of all commands so far, which other work on the machine changes least."""
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


class Bench:
    """One run: the shuffled corpus, whose sentences are all distinct, and the main peer."""

    def __init__(self, data: Path, cases: Path | None = None) -> None:
        self.data, self.cases = data, cases
        self.corpus = list(chain(*read_corpus(data).values()))
        random.Random(0).shuffle(self.corpus)
        self._scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self._scratch.name)

    def pairs(self, count: int) -> list[tuple[str, str]]:
        """Pairs of like length, as compared texts mostly are. No sentence comes twice."""
        texts = sorted(self.corpus[-2 * count :], key=len)
        pairs = list(zip(texts[::2], texts[1::2], strict=True))
        random.Random(0).shuffle(pairs)
        return pairs

    def topped_up(self, count: int) -> list[str]:
        """The corpus, among texts of two of its short sentences, many of which share one."""
        rng, short = random.Random(1), [text for text in self.corpus if len(text) < 45]
        joined = [" ".join(rng.sample(short, 2)) for _ in range(count - len(self.corpus))]
        return rng.sample(self.corpus + joined, count)

    def file(self, header: list[str], rows: Iterable[Iterable[str]]) -> Path:
        with (self.folder / "input.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(chain([header], rows))
        return self.folder / "input.csv"

    @cached_property
    def peer(self) -> Any:
        model = peers.sentence_transformer()
        model.encode(self.corpus[-64:])
        return model
