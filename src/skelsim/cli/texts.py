"""`compare` and `skeleton`: the commands for texts typed on the command line."""

import os
import shlex
from typing import Annotated

from typer import Argument, Exit, Option

import skelsim
from skelsim.cli import options
from skelsim.errors import warn


def compare(
    a: Annotated[str, Argument(help="A text, or - for standard input.")],
    b: Annotated[str, Argument(help="Another text.")],
    model: options.ModelName = "base",
    threads: options.Threads = None,
    as_json: options.Json = False,
    exit_code: Annotated[
        bool, Option("--exit-code", help="Exit with 3 if the verdict is different.")
    ] = False,
) -> None:
    """Compare two texts: the score, the verdict, its reasons, and the skeletons aligned."""
    # Unlike Path.is_file, this takes a sentence that is too long for a file's name.
    if all(map(os.path.isfile, (a, b))):
        warn(f"this compares the two names. For the files, run: skelsim diff {shlex.join([a, b])}")
    loaded = skelsim.load(model, threads=threads)
    if exit_code:
        from skelsim.jobs.run import require_verdict

        require_verdict(loaded, "--exit-code", None)
    a, b = options.given_text(a), options.given_text(b)
    result = loaded.compare(a, b)
    if as_json:
        options.print_json(result)
    else:
        from skelsim.cli.drawing.texts import draw_comparison

        draw_comparison(result, loaded.skeleton(a), loaded.skeleton(b))
    if exit_code and not result.is_same:
        raise Exit(options.NEGATIVE_ANSWER)


def skeleton(
    text: Annotated[str, Argument(help="A text, or - for standard input.")],
    model: options.ModelName = "base",
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Show each word's role."""
    result = skelsim.load(model, threads=threads).skeleton(options.given_text(text))
    if as_json:
        options.print_json(result)
        return
    from skelsim.cli.drawing.texts import draw_skeleton

    draw_skeleton(result)
