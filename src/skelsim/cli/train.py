"""`train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from skelsim.cli.files import Encoding, Header, Sheet
from skelsim.cli.options import (
    ColumnA,
    ColumnB,
    Device,
    Json,
    LabelColumn,
    Threads,
    Vectors,
    print_json,
)
from skelsim.errors import InputError
from skelsim.text.templates import rendered


def train(
    train: Annotated[
        str, Option("--train", metavar="FILE", help="Labelled pairs, or texts with their groups.")
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The model folder to write.")
    ],
    recipe: Annotated[
        str | None, Argument(help="paper-as-lstm, paper-cc-lstm or a TOML file.")
    ] = None,
    start: Annotated[
        str | None, Option("--from", metavar="MODEL", help="Fine-tune this model.")
    ] = None,
    dev: Annotated[
        str | None, Option(metavar="FILE", help="Validation pairs [default: part of --train].")
    ] = None,
    a: ColumnA = None,
    b: ColumnB = None,
    label: LabelColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    header: Header = None,
    vectors: Vectors = None,
    text: Annotated[
        list[str] | None, Option(metavar="FILE", help="More text for word2vec.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Change a setting of the recipe."),
    ] = None,
    device: Device = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Train a model from a recipe, or fine-tune one. Repeat the command to resume a killed run."""
    if (recipe is None) == (start is None):
        raise InputError("give either a recipe, such as paper-as-lstm, or --from MODEL.")
    if start and (vectors or text):
        raise InputError(
            "--vectors and --text are for a recipe; --from keeps the model's own words."
        )
    from skelsim.training import train as training

    job = training.Job(
        train, output, dev, a, b, label, settings or (), device, threads, sheet, encoding, header
    )
    if start is not None:
        report = training.fine_tune(start, job)
    else:
        report = training.train(str(recipe), job, vectors, text or ())
    if as_json:
        print_json(report)
    else:
        print(rendered(__file__, "training.txt", vars(report) | {"output": output}), end="")
