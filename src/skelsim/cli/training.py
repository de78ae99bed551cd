"""`train` and `reproduce`: the commands that train networks."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from skelsim.cli import options
from skelsim.errors import InputError
from skelsim.text.templates import rendered

Folder = Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write.")]
Device = Annotated[str | None, Option(help="cpu or cuda [default: cuda when present].")]
Vectors = Annotated[
    str | None,
    Option(help="A GloVe or word2vec file, a spaCy folder or base [default: get GloVe]."),
]


def train(
    train: Annotated[
        str, Option("--train", metavar="FILE", help="Labelled pairs, or texts with their groups.")
    ],
    output: Folder,
    recipe: Annotated[
        str | None, Argument(help="paper-as-lstm, paper-cc-lstm or a TOML file.")
    ] = None,
    start: Annotated[
        str | None, Option("--from", metavar="MODEL", help="Fine-tune this model.")
    ] = None,
    dev: Annotated[
        str | None, Option(metavar="FILE", help="Validation pairs [default: part of --train].")
    ] = None,
    a: options.ColumnA = None,
    b: options.ColumnB = None,
    label: options.LabelColumn = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    header: options.Header = None,
    vectors: Vectors = None,
    text: Annotated[
        list[str] | None, Option(metavar="FILE", help="More text for word2vec.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Change a setting of the recipe."),
    ] = None,
    device: Device = None,
    threads: options.Threads = None,
    as_json: options.Json = False,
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
        options.print_json(report)
    else:
        print(rendered(__file__, "training.txt", vars(report) | {"output": output}), end="")


def reproduce(
    data: Annotated[
        Path, Option(metavar="DIR", help="SICK, STS-B and MSRvid; downloaded if missing.")
    ],
    output: Folder,
    only: Annotated[
        list[str] | None, Option(help="table1 to table6, figure6, figure7, uses or estimators.")
    ] = None,
    seeds: Annotated[
        int, Option(min=1, help="Seeds of each run; the ablation has 3 at least.")
    ] = 1,
    width: Annotated[
        int, Option(help="What stands for the paper's 900; its 300 becomes a third of this.")
    ] = 900,
    quick: Annotated[bool, Option("--quick", help="Everything, tiny, in minutes.")] = False,
    vectors: Vectors = None,
    device: Device = None,
    as_json: options.Json = False,
) -> None:
    """Reproduce the paper's tables and figures. Repeat the command to resume."""
    from skelsim.reproduce import plan, report

    names = [name.strip() for names in only or () for name in names.split(",")]
    results = report.reproduce(plan.Plan(data, output, names, seeds, quick, vectors, device, width))
    if as_json:
        options.print_json(results)
    else:
        print(f"Wrote {output / 'report.md'} and results.json beside it.")
