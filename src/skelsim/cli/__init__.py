"""The `skelsim` command. Each subcommand parses, calls one library function and prints.

Subcommands import the library inside their functions: start-up time is a feature.
"""

import typer

from skelsim.cli import check, diff, evaluate, rows, search, serve, texts, training
from skelsim.cli.console import command_line
from skelsim.cli.overwriting import sparing_inputs

app = typer.Typer(
    help="Sentence similarity that sees who does what to whom, and says why.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    *(texts.compare, diff.diff, rows.score, texts.skeleton, search.index, search.search),
    *(rows.dedupe, check.check, rows.group, evaluate.evaluate),
    *(training.train, training.reproduce, serve.serve),
):
    app.command()(sparing_inputs(command))


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Exit status: 0 done, 2 a bad call or bad input, 1 anything else."""
    with command_line():
        # On Windows, click would take the * and ~ of users' sentences for file names.
        app(arguments, prog_name="skelsim", windows_expand_args=False)
