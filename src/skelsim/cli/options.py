"""The flags that several commands share, and what they stand for: a run, an index, a text."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import skelsim
from skelsim.errors import InputError
from skelsim.results import to_json
from skelsim.text.decoding import decoded

File = Annotated[
    str, Argument(metavar="FILE", help="A table, a folder of them, or - for standard input.")
]
Output = Annotated[
    str | None,
    Option("--output", "-o", metavar="OUT", help="The file to write [default: standard output]."),
]
ExcelSafe = Annotated[
    bool, Option("--excel-safe", help="Start a CSV with the mark that tells Excel it is UTF-8.")
]
RawCsv = Annotated[
    bool, Option("--raw-csv", help="Put no ' before cells that a spreadsheet would run.")
]
TextColumn = Annotated[str | None, Option("-c", metavar="COL", help="The texts' column.")]
Sheet = Annotated[str | None, Option(metavar="NAME", help="A spreadsheet's sheet.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="If not UTF-8: cp1252, cp1251...")]
Header = Annotated[
    bool | None, Option("--header/--no-header", help="Whether the first row names the columns.")
]
Ray = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on this Ray cluster, or on: local.")
]
IndexModel = Annotated[
    str | None,
    Option(
        "--model", "-m", help="base, large, a folder or a hub id [default: the index's, or base]."
    ),
]
ModelName = Annotated[str, Option("--model", "-m", help="base, large, a model folder or a hub id.")]
Threads = Annotated[int | None, Option(min=1, help="Cores to use [default: all].")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Details = Annotated[
    bool, Option("--details", help="Add relation, entails, entailed_by and contradicts.")
]
GroupBy = Annotated[
    str | None, Option(metavar="COL", help="Rows with one value here are one answer.")
]
ColumnA = Annotated[str | None, Option("-a", metavar="COL", help="The first text's column.")]
ColumnB = Annotated[str | None, Option("-b", metavar="COL", help="The second text's column.")]
LabelColumn = Annotated[str | None, Option(metavar="COL", help="The labels' column.")]
Source = Annotated[
    str | None,
    Option("--source", metavar="COL", help="The contexts, or the answers to grade. Or a.path."),
]
Claim = Annotated[
    str | None, Option(metavar="COL", help="The answers, or the references. Or a.path.")
]

# What --exit-code exits with; 1 and 2 are taken by errors.
NEGATIVE_ANSWER = 3
_QUIET_SECONDS = 0.5
_MAX_PIPED_BYTES = 16 << 20


def print_json(result: Any) -> None:
    """Print a result, with its dataclasses as objects and undefined figures as null."""
    print(to_json(result, indent=2))


@contextmanager
def running(ray: str | None = None, *, streams: bool = False) -> Iterator["skelsim.Run"]:
    """A job's Run, with a progress bar if standard error is a terminal.

    streams: whether rows go to standard output as they are done, where a bar would garble them.
    """
    bars: dict[str, Any] = {}

    def show(stage: str, done: int, total: int) -> None:
        if stage not in bars:
            from tqdm import tqdm

            new = tqdm(desc=stage, total=total, unit=" rows", leave=False, delay=_QUIET_SECONDS)
            bars[stage] = open_bars.enter_context(new)
        bars[stage].total = total
        bars[stage].update(done - bars[stage].n)

    with ExitStack() as open_bars:
        bar = sys.stderr.isatty() and not (streams and sys.stdout.isatty())
        yield skelsim.Run(ray, show if bar else None, processes=True)


def open_index(
    folder: Path | None, model: str | None, threads: int | None, run: "skelsim.Run"
) -> "skelsim.Index":
    """The index in `folder`, or an empty one."""
    if folder is None:
        return skelsim.Index(skelsim.load(model or "base", threads=threads))
    chosen = skelsim.load(model, threads=threads) if model else None
    return skelsim.Index.load(folder, chosen, threads=threads, run=run)


def given_text(argument: str) -> str:
    """The argument, or standard input if it is "-"."""
    if argument != "-":
        return argument
    # As bytes: on Windows, Python would take a pipe's UTF-8 for the local code page.
    content = sys.stdin.buffer.read(_MAX_PIPED_BYTES + 1)
    if len(content) > _MAX_PIPED_BYTES:
        raise InputError(
            f"standard input is over {_MAX_PIPED_BYTES:,} bytes, the limit for a text."
        )
    try:
        return decoded(content, "standard input")
    except InputError as error:
        raise InputError("standard input is not text that can be read. Pipe UTF-8.") from error
