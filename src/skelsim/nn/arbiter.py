"""The last layer of `large`: our own judgement, weighed against a second opinion."""

import torch
from torch import Tensor, nn

from skelsim.config import Doubt
from skelsim.nn.indexing import word_mask
from skelsim.nn.relations import weaker_share
from skelsim.nn.tensors import Inputs, Judgement

# Roles, number and entity, among Alignment's logits: the kinds that the judge overlooks.
_OVERLOOKED = slice(3, 6)
_ROLES = 3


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

    def forward(self, inputs: Inputs, first: Judgement) -> Judgement:
        return self.decide(first, inputs.opinions, *structural_chances(inputs, first))

    def decide(
        self, first: Judgement, opinions: Tensor, overlooked: Tensor, swapped: Tensor
    ) -> Judgement:
        cosine, judge, fits = opinions.split([1, 4, 1], 1)
        cosine, fits = cosine[:, 0], fits[:, 0]
        # The judge's log odds, for a → b and for b → a.
        follows, clashes = judge[:, ::2], judge[:, 1::2]
        doubt = self._doubt(first)
        heard = doubt * fits

        # The judge's yes has weights of its own: it is wrong more often than its no.
        vouched = follows.relu()
        directed = [first.entails, first.entails.flip(1), follows, follows.flip(1), clashes]
        directed += [vouched, vouched * overlooked, overlooked]
        entails = first.entails + self.entails(torch.stack(directed, 2))[..., 0]
        alike = torch.stack([first.score, cosine], 1)
        entails = entails + self.likeness(alike) * weaker_share(entails)

        logits = [first.contradicts, clashes.mean(1), follows.mean(1), first.entails.mean(1)]
        shared = torch.cat([alike, torch.stack(logits, 1)], 1)
        graded = torch.cat([shared, swapped, swapped * alike], 1)
        return Judgement(
            score=first.score + heard * self.score(graded)[:, 0],
            entails=first.entails + heard[:, None] * (entails - first.entails),
            contradicts=first.contradicts + heard * self.contradicts(shared)[:, 0],
            doubt=doubt,
        )

    def _doubt(self, first: Judgement) -> Tensor:
        of_entailment = torch.minimum(first.entails.abs().amin(1), -first.contradicts)
        sureness = torch.maximum(of_entailment, first.contradicts)
        unsure = (self.limits.settled_logit - sureness).clamp(0, 1)
        related = ((5 * first.score - self.limits.settled_score) * 4).clamp(0, 1)
        return (unsure * related).detach()


def structural_chances(inputs: Inputs, first: Judgement) -> tuple[Tensor, Tensor]:
    """The highest chance of an overlooked difference in each conclusion, (pairs, 2); and that of a
    swap of roles in either text, which no cosine sees, (pairs, 1).
    """
    chances = first.kinds.softmax(2) * word_mask(first.kinds, inputs.lengths)[..., None]
    overlooked = chances[..., _OVERLOOKED].sum(2).amax(1).view(-1, 2).flip(1)
    return overlooked, chances[..., _ROLES].amax(1).view(-1, 2).amax(1, True)
