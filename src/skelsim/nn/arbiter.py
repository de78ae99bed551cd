"""The last layer of `large`: our own judgement, weighed against a second opinion."""

import torch
from torch import Tensor, nn

from skelsim.config import Doubt
from skelsim.nn.tensors import Inputs, Judgement


class Arbiter(nn.Module):
    """Each figure becomes a weighted sum of both models' figures, as far as the pair is in doubt.

    Doubt rises from 0 to 1 over a short stretch. A step would let the last bits of a sum, which
    depend on the batch, decide whether the second model is heard.
    """

    def __init__(self, limits: Doubt) -> None:
        super().__init__()
        self.limits = limits
        self.entails = nn.Linear(9, 1)
        self.contradicts = nn.Linear(7, 1)
        self.score = nn.Linear(7, 1)
        for weight in self.parameters():
            nn.init.zeros_(weight)

    def forward(self, inputs: Inputs, first: Judgement) -> Judgement:
        cosine, judge, fits = inputs.opinions.split([1, 4, 1], 1)
        ahead = torch.cat([first.entails[:, :1], judge[:, :2]], 1)
        back = torch.cat([first.entails[:, 1:], judge[:, 2:]], 1)
        pair = torch.cat([first.contradicts[:, None], first.score[:, None], cosine], 1)
        directed = torch.stack(
            [torch.cat([ahead, back, pair], 1), torch.cat([back, ahead, pair], 1)], 1
        )
        both = (ahead + back) / 2
        weaker = torch.minimum(ahead[:, 1:2], back[:, 1:2])
        shared = torch.cat([both, weaker, pair], 1)
        doubt = self._doubt(first)
        heard = doubt[:, None] * fits
        return Judgement(
            score=first.score + heard[:, 0] * self.score(shared)[:, 0],
            entails=first.entails + heard * self.entails(directed)[..., 0],
            contradicts=first.contradicts + heard[:, 0] * self.contradicts(shared)[:, 0],
            doubt=doubt,
        )

    def _doubt(self, first: Judgement) -> Tensor:
        limits = self.limits
        of_entailment = torch.minimum(first.entails.abs().amin(1), -first.contradicts)
        sureness = torch.maximum(of_entailment, first.contradicts)
        unsure = (limits.settled_logit - sureness).clamp(0, 1)
        return (unsure * ((5 * first.score - limits.settled_score) * 4).clamp(0, 1)).detach()


def reconsidered(first: Judgement, last: Judgement) -> Judgement:
    """The arbiter's figures, with the alignment that they rest on."""
    return last._replace(levels=first.levels, kinds=first.kinds, links=first.links, gate=first.gate)
