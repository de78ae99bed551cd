"""`compare` and `skeleton`: the commands for texts typed on the command line."""

from typing import Annotated

from typer import Argument

import skelsim
from skelsim.cli.files import given_text
from skelsim.cli.options import Json, ModelName, Threads, print_json


def compare(
    a: Annotated[str, Argument(help="A text, or - for standard input.")],
    b: Annotated[str, Argument(help="Another text.")],
    model: ModelName = "base",
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Compare two texts: the score, the verdict, its reasons, and the skeletons aligned."""
    loaded = skelsim.load(model, threads=threads)
    a, b = given_text(a), given_text(b)
    result = loaded.compare(a, b)
    if as_json:
        print_json(result)
        return
    from skelsim.cli.drawing import draw_comparison

    draw_comparison(result, loaded.skeleton(a), loaded.skeleton(b))


def skeleton(
    text: Annotated[str, Argument(help="A text, or - for standard input.")],
    model: ModelName = "base",
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Show each word's role."""
    result = skelsim.load(model, threads=threads).skeleton(given_text(text))
    if as_json:
        print_json(result)
        return
    from skelsim.cli.drawing import draw_skeleton

    draw_skeleton(result)
