"""The `skelsim` command. Each subcommand parses, calls one library function and prints.

Subcommands import the library inside their functions: start-up time is a feature.
"""

import typer

from skelsim.cli import (
    check,
    dedupe,
    diff,
    evaluate,
    group,
    reproduce,
    score,
    search,
    serve,
    texts,
    train,
)
from skelsim.cli.console import command_line

app = typer.Typer(
    help="Sentence similarity that sees who does what to whom, and says why.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(texts.compare)
app.command()(diff.diff)
app.command()(score.score)
app.command()(texts.skeleton)
app.command()(search.index)
app.command()(search.search)
app.command()(dedupe.dedupe)
app.command()(check.check)
app.command()(group.group)
app.command()(evaluate.evaluate)
app.command()(train.train)
app.command()(reproduce.reproduce)
app.command()(serve.serve)


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Exit status: 0 done, 2 a bad call or bad input, 1 anything else."""
    with command_line():
        # On Windows, click would take the * and ~ of users' sentences for file names.
        app(arguments, prog_name="skelsim", windows_expand_args=False)
