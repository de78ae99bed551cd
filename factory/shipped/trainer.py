"""The package's training loop, with the losses of the reasons and of the roles added."""

from collections.abc import Sequence
from itertools import chain, cycle
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional, init
from torch.nn.utils.rnn import pad_sequence

from factory.roles import role_f1
from factory.shipped.examples import UNKNOWN, Data, MarkedExample, RoleExample
from skelsim.config import ModelConfig
from skelsim.nn.network import Network
from skelsim.nn.tensors import ABSENT, Inputs, Judgement
from skelsim.runtime.arrays import padded
from skelsim.runtime.readers import Reader
from skelsim.training.fit import Progress, Trainer
from skelsim.training.inputs.examples import Example, as_inputs, epoch_batches
from skelsim.training.losses import Step
from skelsim.training.recipe import Recipe
from skelsim.training.train import new_network
from skelsim.training.validation import choose_actions

_ROLE_BATCH = 32
Batch = tuple[list[MarkedExample], list[RoleExample]]


def untrained_network(reader: Reader, recipe: Recipe) -> Network:
    """A relation network, with first weights that suit the parts which the paper's lack."""
    network = new_network(ModelConfig(reader="subwords", network=recipe.network), reader, recipe)
    weight = network.get_parameter
    for name in ("encoder.input.lexicon.weight", "comparer.shrink.weight", "comparer.shrink.bias"):
        init.zeros_(weight(name))
    # The reader's directions have unit length, so their entries are small.
    init.normal_(weight("encoder.input.projection.weight"), std=0.3)
    init.normal_(weight("encoder.role.weight"), std=0.2)
    return network


class StageTrainer(Trainer):
    """Each step has a batch of pairs, a batch of role sentences, or both."""

    def __init__(
        self, network: Network, reader: Reader, recipe: Recipe, checkpoint: Path, data: Data
    ) -> None:
        super().__init__(network, reader, recipe, checkpoint, data.pairs, data.dev)
        self.data = data

    def batches(self, epoch: int) -> list[Batch]:
        settings = self.recipe.training
        roles = self.data.roles if self.recipe.policy.role_weight else ()
        lengths = np.array([len(example.keys) for example in roles])
        size = _ROLE_BATCH if self.pairs else settings.batch
        places = epoch_batches(lengths, np.ones(len(roles)), size, settings.seed, epoch)
        of_roles = [[roles[i] for i in batch] for batch in places]
        of_pairs = super().batches(epoch) or [[] for _ in of_roles]
        return list(zip(of_pairs, cycle(of_roles or [[]])))

    def inputs(self, pairs: Sequence[Example]) -> Inputs:
        inputs = super().inputs(pairs)
        if not (self.data.prior and self.recipe.policy.rewards):
            return inputs
        rates = [self.data.prior(keys) for pair in pairs for keys in (pair.a, pair.b)]
        prior = torch.tensor(padded(rates)[0].astype(np.float32), device=self.network.device)
        return inputs._replace(prior=prior)

    def step(self, batch: Batch, progress: Progress) -> Step:
        pairs, roles = batch
        loss, terms, judged = Step(torch.zeros(()), {}, Judgement(ABSENT))
        if pairs:
            loss, terms, judged = super().step(pairs, progress)
            loss = loss + kind_loss(judged.kinds, pairs)
        if roles:
            on_roles = self._role_loss(roles)
            loss = loss + self.recipe.policy.role_weight * on_roles
            terms["roles"] = on_roles.item()
        return Step(loss, terms, judged)

    def validate(self, progress: Progress) -> None:
        super().validate(progress)
        if dev := self.data.dev_roles:
            chosen = choose_actions(self.network, self.reader, [example.keys for example in dev])
            wanted = [role for example in dev for role in example.roles]
            progress.history[-1]["role_f1"] = role_f1(list(chain(*chosen)), wanted)

    def _role_loss(self, examples: list[RoleExample]) -> Tensor:
        """PNet's mean cross-entropy against roles derived from parses."""
        device = self.network.device
        inputs = as_inputs(self.reader.read([example.keys for example in examples]), device)
        policy = self.network.encoder.policy(inputs)
        wanted = torch.tensor([role for e in examples for role in e.roles], device=device)
        return functional.nll_loss(policy.log_policy[policy.mask], wanted)


def kind_loss(logits: Tensor, pairs: Sequence[MarkedExample]) -> Tensor:
    """The kind of each word's mismatch, and of the pair's strongest one, which is its reason.

    logits: (sides, words, 1 + kinds), of "no difference" and of each kind.
    """
    rows = []
    for pair in pairs:
        for keys, words in zip((pair.a, pair.b), pair.marks, strict=True):
            row = [UNKNOWN if words is None else 0] * len(keys)
            for word, kind in (words or {}).items():
                row[word] = kind + 1
            rows.append(torch.tensor(row))
    marks = pad_sequence(rows, True, UNKNOWN).to(logits.device)
    padding = pad_sequence([torch.zeros(len(row)) for row in rows], True, 1).to(marks) > 0
    kinds = torch.tensor([pair.kind for pair in pairs], device=logits.device)

    chances = logits.log_softmax(2)
    of_words = functional.nll_loss(
        chances.flatten(0, 1), marks.flatten(), ignore_index=UNKNOWN, reduction="sum"
    )
    mismatches = chances[..., 1:].masked_fill(padding[..., None], -1e4)
    strongest = mismatches.view(len(pairs), -1, mismatches.shape[2]).amax(1)
    of_pairs = functional.cross_entropy(strongest, kinds, ignore_index=UNKNOWN, reduction="sum")
    return (0.2 * of_words + 0.4 * of_pairs) / len(pairs)
