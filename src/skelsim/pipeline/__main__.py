"""The command that builds a shipped model."""

import gc
import logging
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from skelsim.model.loading import locate
from skelsim.pipeline.natural.generation import generate_paraphrases
from skelsim.pipeline.natural.labelling import label_entailment, label_scores
from skelsim.pipeline.natural.mining import mine_pairs
from skelsim.pipeline.shipped.build import Builder, install
from skelsim.pipeline.shipped.sources import Sources


def build(
    model: Literal["base", "large"],
    data: Annotated[Path, Option(exists=True, help="The data folder.")],
    parser: Annotated[Path, Option(exists=True, help="en_core_web_lg's folder.")],
    wordnet: Annotated[Path, Option(exists=True, help="WordNet 3.0's folder.")],
    output: Annotated[Path, Option("--output", "-o", help="The model folder to write.")],
    labels: Annotated[Path, Option(exists=True, help="The project's labels.")] = Path("labels"),
    work: Annotated[Path, Option(help="For caches and checkpoints.")] = Path("work"),
    start: Annotated[str, Option("--from", help="The base that large starts from.")] = "base",
    label_all: Annotated[bool, Option(help="First fill in --labels (hours).")] = False,
    settings: Annotated[
        list[str] | None, Option("--set", help="KEY=VALUE, in every stage.")
    ] = None,
    device: str | None = None,
) -> None:
    """Build a shipped model. Repeat the command to resume it."""
    logging.basicConfig(level=logging.WARNING)
    logging.getLogger("skelsim").setLevel(logging.INFO)
    if label_all:
        mine_pairs(data, work, labels)
        generate_paraphrases(data, work, labels)
        label_entailment(data, labels)
        label_scores(data, labels)
    # Millions of small, lasting objects are about to be made, and collections would rescan them.
    gc.set_threshold(200_000)
    builder = Builder(Sources(data, labels, work, parser, wordnet), settings or (), device)
    install(builder.base() if model == "base" else builder.large(locate(start)), output)


def main() -> None:
    typer.run(build)


if __name__ == "__main__":
    main()
