"""The `skelsim` command. Each subcommand parses, calls one library function and prints.

Subcommands import the library inside their functions: start-up time is a feature.
"""

import os
import sys
import warnings
from typing import Any

import typer

from skelsim.cli import dedupe, evaluate, reproduce, score, search, serve, texts, train
from skelsim.errors import SkelsimError, SkelsimWarning

app = typer.Typer(
    help="Sentence similarity that sees who does what to whom, and says why.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(texts.compare)
app.command()(score.score)
app.command()(texts.skeleton)
app.command()(search.index)
app.command()(search.search)
app.command()(dedupe.dedupe)
app.command()(evaluate.evaluate)
app.command()(train.train)
app.command()(reproduce.reproduce)
app.command()(serve.serve)


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Exit status: 0 done, 2 a bad call or bad input, 1 anything else."""
    shown: set[str] = set()

    def show_once(message: Warning | str, *_: Any) -> None:
        if str(message) not in shown:
            shown.add(str(message))
            print(f"warning: {message}", file=sys.stderr)

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", SkelsimWarning)
            warnings.showwarning = show_once  # type: ignore[assignment]
            app(arguments, prog_name="skelsim")
    except SkelsimError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except BrokenPipeError:
        # The reader, such as `head`, has left; without this, the flush at exit fails too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
