"""`reproduce`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from skelsim.cli.options import Device, Json, Vectors, print_json


def reproduce(
    data: Annotated[
        Path, Option(metavar="DIR", help="SICK, STS-B and MSRvid; downloaded if missing.")
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="For the runs and the report.")
    ],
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
    as_json: Json = False,
) -> None:
    """Reproduce the paper's tables and figures. Repeat the command to resume."""
    from skelsim import reproduce as library

    names = [name.strip() for names in only or () for name in names.split(",")]
    plan = library.Plan(data, output, names, seeds, quick, vectors, device, width)
    results = library.reproduce(plan)
    if as_json:
        print_json(results)
    else:
        print(f"Wrote {output / 'report.md'} and results.json beside it.")
