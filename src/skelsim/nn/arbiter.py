"""The last layer of `large`: our own judgement, weighed against a second opinion."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from skelsim.config import Doubt
from skelsim.nn.indexing import word_mask
from skelsim.nn.relations import weaker_share
from skelsim.nn.tensors import Inputs, Judgement

# Roles, number and entity, among Alignment's logits: the kinds that the judge overlooks.
_OVERLOOKED = slice(3, 6)
_ROLES = 3


class Case(NamedTuple):
    """All that the arbiter knows of each pair."""

    score: Tensor  # (pairs,), with the next two as in Judgement
    entails: Tensor
    contradicts: Tensor
    overlooked: Tensor  # (pairs, 2), the highest chance of such a difference in each conclusion
    swapped: Tensor  # (pairs,), that of a swap of roles in either text, which no cosine sees
    opinions: Tensor  # (pairs, OPINION_WIDTH)


class Arbiter(nn.Module):
    """Each figure becomes a weighted sum of both models' figures, as far as the pair is in doubt.

    Doubt rises from 0 to 1 over a short stretch. A step would let the last bits of a sum, which
    depend on the batch, decide whether the second model is heard.
    """

    def __init__(self, limits: Doubt) -> None:
        super().__init__()
        self.limits = limits
        self.entails = nn.Linear(8, 1)
        self.likeness = nn.Linear(2, 1)
        self.contradicts = nn.Linear(6, 1)
        self.score = nn.Linear(9, 1)
        for weight in self.parameters():
            nn.init.zeros_(weight)

    def forward(self, inputs: Inputs, first: Judgement) -> Judgement:
        return self.decide(as_case(inputs, first))

    def decide(self, case: Case) -> Judgement:
        cosine, judge, fits = case.opinions.split([1, 4, 1], 1)
        cosine, fits = cosine[:, 0], fits[:, 0]
        # The judge's log odds, for a → b and for b → a.
        follows, clashes = judge[:, ::2], judge[:, 1::2]
        doubt = self._doubt(case)
        heard = doubt * fits

        # The judge's yes has weights of its own: it is wrong more often than its no.
        vouched, overlooked = follows.relu(), case.overlooked
        directed = [case.entails, case.entails.flip(1), follows, follows.flip(1), clashes]
        directed += [vouched, vouched * overlooked, overlooked]
        entails = case.entails + self.entails(torch.stack(directed, 2))[..., 0]
        alike = torch.stack([case.score, cosine], 1)
        entails = entails + self.likeness(alike) * weaker_share(entails)

        logits = [case.contradicts, clashes.mean(1), follows.mean(1), case.entails.mean(1)]
        shared = torch.cat([alike, torch.stack(logits, 1)], 1)
        graded = torch.cat([shared, case.swapped[:, None], case.swapped[:, None] * alike], 1)
        return Judgement(
            score=case.score + heard * self.score(graded)[:, 0],
            entails=case.entails + heard[:, None] * (entails - case.entails),
            contradicts=case.contradicts + heard * self.contradicts(shared)[:, 0],
            doubt=doubt,
        )

    def _doubt(self, case: Case) -> Tensor:
        of_entailment = torch.minimum(case.entails.abs().amin(1), -case.contradicts)
        sureness = torch.maximum(of_entailment, case.contradicts)
        unsure = (self.limits.settled_logit - sureness).clamp(0, 1)
        related = ((5 * case.score - self.limits.settled_score) * 4).clamp(0, 1)
        return (unsure * related).detach()


def as_case(inputs: Inputs, first: Judgement) -> Case:
    """What the arbiter takes from the inputs and from SCM's result."""
    chances = first.kinds.softmax(2) * word_mask(first.kinds, inputs.lengths)[..., None]
    overlooked = chances[..., _OVERLOOKED].sum(2).amax(1).view(-1, 2).flip(1)
    swapped = chances[..., _ROLES].amax(1).view(-1, 2).amax(1)
    figures = first.score, first.entails, first.contradicts
    return Case(*figures, overlooked, swapped, inputs.opinions)


def reconsidered(first: Judgement, last: Judgement) -> Judgement:
    """The arbiter's figures, with the alignment that they rest on."""
    return last._replace(levels=first.levels, kinds=first.kinds, links=first.links, gate=first.gate)
