"""What tells a role swap from a passive: PNet's actions, or its hidden states?

    python benchmarks/ablation.py base --data $DATA

Each is knocked out of the trained network in turn, in torch, with nothing trained again.
"""

import argparse
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from skelsim.metrics import auc
from skelsim.model.loading import locate
from skelsim.nn.indexing import word_mask
from skelsim.nn.relations import same_logits
from skelsim.results import ROLES
from skelsim.runtime.folder import read_folder
from skelsim.tables import open_table
from skelsim.training.inputs.examples import Example, keys_of
from skelsim.training.recipe import read_recipe
from skelsim.training.train import stored_network
from skelsim.training.validation import judge

VALIDATION = Path(__file__).parent.parent / "labels" / "validation.tsv"
PAWS_SAMPLE = 1000
# Takes and returns PNet's states or log π, (batch, words, ·), given the mask (batch, words).
Change = Callable[[Tensor, Tensor], Tensor]


def unchanged(values: Tensor, mask: Tensor) -> Tensor:
    return values


def all_subjects(log_policy: Tensor, mask: Tensor) -> Tensor:
    certain = torch.zeros_like(log_policy)
    certain[..., ROLES.index("subject")] = 1
    return certain.clamp(min=1e-6).log()


def shuffled(log_policy: Tensor, mask: Tensor) -> Tensor:
    """Each sentence's actions, dealt out at random among its words."""
    order = (torch.rand(mask.shape) + ~mask).argsort(1)
    return log_policy.gather(1, order[..., None].expand_as(log_policy))


def averaged(states: Tensor, mask: Tensor) -> Tensor:
    """The mean state of the batch's words, in every place."""
    return states[mask].mean(0).expand_as(states)


# What is done to the states, and to the actions. The actions always come from the true states.
KNOCKOUTS: dict[str, tuple[Change, Change]] = {
    "Nothing": (unchanged, unchanged),
    "Actions: every word a subject": (unchanged, all_subjects),
    "Actions: shuffled": (unchanged, shuffled),
    "States: their mean": (averaged, unchanged),
    "States, and actions shuffled": (averaged, shuffled),
}


def knock_out(
    changes: tuple[Change, Change], pnet: nn.Module, inputs: tuple, outputs: tuple
) -> tuple[Tensor, ...]:
    mask = word_mask(*inputs)
    return tuple(change(output, mask) for change, output in zip(changes, outputs, strict=True))


def read_rows(path: Path) -> list[dict[str, str]]:
    with open_table(path) as table:
        return [dict(zip(table.columns, row.cells, strict=True)) for row in table]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", help="a shipped model's name, or a folder")
    parser.add_argument("--data", type=Path, required=True)
    arguments = parser.parse_args()
    network, reader = stored_network(read_folder(locate(arguments.model)), read_recipe("fine-tune"))
    ours = [row for row in read_rows(VALIDATION) if row["kind"] in ("roles", "passive")]
    paws = random.Random(0).sample(read_rows(arguments.data / "paws" / "dev.tsv.gz"), PAWS_SAMPLE)
    examples = [Example(keys_of(row["text_a"]), keys_of(row["text_b"])) for row in ours + paws]
    passive = np.array([row["kind"] == "passive" for row in ours])
    paraphrase = np.array([row["label"] == "1" for row in paws])

    print(
        f"| Knocked out | {(~passive).sum()} role swaps, right | {passive.sum()} passives, right "
        f"| Passives against swaps, AUC | {PAWS_SAMPLE:,} of PAWS dev, AUC |\n|---|---|---|---|---|"
    )
    for name, changes in KNOCKOUTS.items():
        torch.manual_seed(0)
        with network.encoder.pnet.register_forward_hook(partial(knock_out, changes)):
            logits = same_logits(judge(network, reader, examples)).numpy()
        on_ours, on_paws = np.split(logits, [len(ours)])
        right = (on_ours >= 0) == passive
        figures = [right[~passive].mean(), right[passive].mean()]
        figures += [auc(on_ours, passive), auc(on_paws, paraphrase)]
        print(f"| {name} | {' | '.join(f'{figure:.2f}' for figure in figures)} |", flush=True)


if __name__ == "__main__":
    main()
