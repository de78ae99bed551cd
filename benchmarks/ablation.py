"""What do PNet's actions, its hidden states and REINFORCE add?

    PYTHONPATH=. python benchmarks/ablation.py base --data $DATA

Actions and states are knocked out of the trained network in turn, with nothing trained again.
Then the model goes through the stage `reinforce` once more, with its rewards and without them.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import judging_sets
import numpy as np
import torch
from judging_sets import Pairs
from torch import Tensor, nn

from factory.shipped.build import Builder
from factory.shipped.examples import RoleExample
from factory.shipped.sources import Sources
from skelsim.metrics import auc
from skelsim.model.loading import locate
from skelsim.nn.indexing import word_mask
from skelsim.nn.network import Network
from skelsim.nn.relations import entailment_logits
from skelsim.results import ROLES
from skelsim.runtime.folder import read_folder
from skelsim.runtime.network import open_reader
from skelsim.runtime.readers import Reader
from skelsim.text.analysis import Text
from skelsim.training.inputs.examples import Example
from skelsim.training.recipe import read_recipe
from skelsim.training.train import stored_network
from skelsim.training.validation import judge

LABELS = Path(__file__).parent.parent / "labels"
PAWS_SAMPLE = 1000
HUMAN_SAMPLE = 600
HUMAN = ("questions", "news", "negation", "entailment")
CLASSES = ("entailment", "contradiction", "neutral")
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
RETRAINED = {
    "Trained on, without rewards": ["policy.rewards=[]"],
    "Trained on, with REINFORCE": [],
}


def knock_out(
    changes: tuple[Change, Change], pnet: nn.Module, inputs: tuple, outputs: tuple
) -> tuple[Tensor, ...]:
    mask = word_mask(*inputs)
    return tuple(change(output, mask) for change, output in zip(changes, outputs, strict=True))


def examples_of(pairs: Pairs) -> list[Example]:
    return [Example(Text(a).forms, Text(b).forms) for a, b in zip(pairs.a, pairs.b, strict=True)]


def figures(network: Network, reader: Reader, sets: dict[str, Pairs]) -> dict[str, float]:
    found = {}
    for name, pairs in sets.items():
        judged = judge(network, reader, examples_of(pairs))
        logits = entailment_logits(judged).amin(1).numpy()
        if name == "entailment":
            entails = entailment_logits(judged)[:, 0].sigmoid()
            contradicts = judged.contradicts.sigmoid()
            said = torch.stack([entails, contradicts, 1 - entails - contradicts]).argmax(0)
            found["entailment, accuracy"] = np.mean(np.array(CLASSES)[said] == pairs.labels)
        elif name == "validation":
            for kind in ("roles", "passive"):
                right = (logits >= 0) == (pairs.labels == "same")
                found[f"{kind}, right"] = right[pairs.kinds == kind].mean()
        else:
            found[f"{name}, AUC"] = auc(logits, pairs.labels.astype(float))
    return found


class WithoutEdits(Sources):
    """The training data that needs no parser: natural pairs, families, STS-B and the treebank."""

    _fault_edits = ()

    def _edits(self, *_: object) -> list:
        return []

    _long_edits = _decoys = _edits

    @property
    def _roles(self) -> list[RoleExample]:
        return self._treebank("train")


def variants(model: Path, sources: Sources) -> Iterator[tuple[str, Path, tuple[Change, Change]]]:
    """Each row's name, model folder and knockout."""
    for name, changes in KNOCKOUTS.items():
        yield name, model, changes
    reader, data = open_reader(read_folder(model)), sources.for_pairs()
    for name, settings in RETRAINED.items():
        builder = Builder(sources, settings)
        builder.reader = reader
        stage = builder.stage("reinforce", data, model)
        yield name, stage, KNOCKOUTS["Nothing"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", help="a shipped model's name, or a folder")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, default=Path("work"), help="for the trained stages")
    arguments = parser.parse_args()
    sets = {name: judging_sets.human(arguments.data, name, HUMAN_SAMPLE) for name in HUMAN}
    sets["PAWS"] = judging_sets.numbered(arguments.data / "paws" / "dev.tsv.gz", most=PAWS_SAMPLE)
    sets["validation"] = judging_sets.cases(LABELS / "validation.tsv")
    sources = WithoutEdits(arguments.data, LABELS, arguments.work, Path(), Path())
    for row, (name, model, changes) in enumerate(variants(locate(arguments.model), sources)):
        network, reader = stored_network(read_folder(model), read_recipe("fine-tune"))
        torch.manual_seed(0)
        with network.encoder.pnet.register_forward_hook(partial(knock_out, changes)):
            found = figures(network, reader, sets)
        if not row:
            print(f"| Knocked out | {' | '.join(found)} |\n{'|---' * (1 + len(found))}|")
        print(f"| {name} | {' | '.join(f'{x:.3f}' for x in found.values())} |", flush=True)


if __name__ == "__main__":
    main()
