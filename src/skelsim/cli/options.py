"""Flags that several commands share."""

from typing import Annotated, Any

from typer import Option

from skelsim.results import to_json

ModelName = Annotated[str, Option("--model", "-m", help="base, large, a model folder or a hub id.")]
Threads = Annotated[int | None, Option("--threads", min=1, help="Cores to use [default: all].")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Details = Annotated[
    bool, Option("--details", help="Add relation, entails, entailed_by and contradicts.")
]
GroupBy = Annotated[
    str | None, Option(metavar="COL", help="Rows with one value here are one answer.")
]
ColumnA = Annotated[str | None, Option("-a", metavar="COL", help="The first text's column.")]
ColumnB = Annotated[str | None, Option("-b", metavar="COL", help="The second text's column.")]
LabelColumn = Annotated[str | None, Option("--label", metavar="COL", help="The labels' column.")]
Device = Annotated[str | None, Option("--device", help="cpu or cuda [default: cuda when present].")]
Vectors = Annotated[
    str | None,
    Option(
        "--vectors", help="A GloVe or word2vec file, a spaCy folder or base [default: get GloVe]."
    ),
]

# What --exit-code exits with; 1 and 2 are taken by errors.
NEGATIVE_ANSWER = 3


def print_json(result: Any) -> None:
    """Print a result, with its dataclasses as objects and undefined figures as null."""
    print(to_json(result, indent=2))
