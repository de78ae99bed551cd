"""The shipped models' SCM: entailment each way, contradiction and a score, from one alignment."""

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from skelsim.config import ModelConfig, ScoreConfig
from skelsim.nn.alignment import Alignment
from skelsim.nn.indexing import other_sides
from skelsim.nn.scm import level_values, product_and_difference, scored
from skelsim.nn.tensors import Encoded, Inputs, Judgement

_TALLY = 24


class RelationScm(nn.Module):
    """Each side has a hidden state, from what the pair shares and from what that side adds.

    P(contradicts) = σ(c), and P(this side entails the other) = (1 - σ(c)) σ(e). The pooled vectors'
    cosine sets a first score, and a learned gate says how much of the levels' correction to take.
    """

    def __init__(self, config: ModelConfig, alignment: Alignment, dropout: float) -> None:
        super().__init__()
        self.alignment, self.score = alignment, config.score
        inputs, width = sum(config.network.widths), config.network.scm_width
        self.tally = nn.Linear(alignment.word_width, _TALLY)
        self.hidden = nn.Linear(2 * inputs + 2 * alignment.width + 1, width)
        self.directed = nn.Linear(alignment.width + 2 * _TALLY, width, bias=False)
        self.expand, self.shrink = nn.Linear(width, width), nn.Linear(width, width)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(width, config.levels)
        self.entails = nn.Linear(width, 1)
        self.contradicts = nn.Linear(width, 1)
        self.gate = nn.Linear(width, 1)

    def forward(self, inputs: Inputs, encoded: Encoded) -> Judgement:
        aligned = self.alignment(inputs, encoded.states)
        other = other_sides(encoded.states)
        own, theirs = aligned.summary, aligned.summary[other]
        # Maxima and means can't count, and a mean fades in a long text.
        tally = ((self.tally(aligned.words).relu() * aligned.mask).sum(1) + 1).log()
        shared = [
            product_and_difference(encoded.sentence),
            torch.cat([(own + theirs) / 2, (own - theirs).abs()], 1)[::2],
            inputs.cosines,
        ]
        added = self.directed(torch.cat([own - theirs, tally, tally[other]], 1))
        added = added.view(-1, 2, self.directed.out_features)
        hidden = self.dropout((self.hidden(torch.cat(shared, 1))[:, None] + added).relu())
        hidden = hidden + self.shrink(self.expand(hidden).relu())
        pair = hidden.mean(1)

        first = self.score.cosine_gain * inputs.cosines + self.score.cosine_shift
        logits = self.output(pair)
        corrected = scored(logits - self.score.pull * (level_values(logits) - first) ** 2)
        first, gate = first[:, 0].relu(), self.gate(pair)[:, 0].sigmoid()
        judged = corrected._replace(
            score=first + gate * (corrected.score - first),
            kinds=aligned.kinds,
            links=aligned.links,
            entails=self.entails(hidden)[..., 0],
            contradicts=self.contradicts(pair)[:, 0],
            gate=gate,
        )
        judged = leaning_on_score(judged, self.score)
        if self.score.rise_share < 1:
            judged = _with_careful_rise(judged, first, self.score)
        return judged


def _with_careful_rise(judged: Judgement, first: Tensor, config: ScoreConfig) -> Judgement:
    """In other domains the network sees likeness that is not there, unless it is sure of `same`."""
    same = judged.entails.amin(1).sigmoid() * (-judged.contradicts).sigmoid()
    held_back = (1 - config.rise_share) * (1 - same**config.sure_power)
    return judged._replace(score=judged.score - held_back * (judged.score - first).relu())


def leaning_on_score(judged: Judgement, config: ScoreConfig) -> Judgement:
    """Of two pairs that entailment can't tell apart, the more similar is the likelier `same`."""
    lean = config.entailment_gain * (judged.score - config.entailment_pivot)
    return judged._replace(entails=judged.entails + lean[:, None] * weaker_share(judged.entails))


def weaker_share(entails: Tensor) -> Tensor:
    """Near 1 for each direction that is not clearly the stronger: (pairs, 2).

    A long text may well entail a short one that is not much like it.
    """
    return (entails.flip(1) - entails + 2).sigmoid()


def entailment_logits(judged: Judgement) -> Tensor:
    """The logits of P(a entails b) and P(b entails a), (pairs, 2). The lower is that of `same`."""
    log_chances = logsigmoid(judged.entails) + logsigmoid(-judged.contradicts)[:, None]
    return log_chances - (-log_chances.clamp(max=-1e-6).expm1()).log()
