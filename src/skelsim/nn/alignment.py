"""Word-by-word alignment of the two sides of each pair, which lie in rows 2i and 2i + 1."""

import torch
from torch import Tensor, nn

from skelsim.nn.indexing import other_sides, positions, regrouped
from skelsim.nn.lstm import BiLstm
from skelsim.nn.tensors import Aligned, Inputs
from skelsim.results import KINDS
from skelsim.runtime.clues import CLUES

_VALUE_STATES = 3
# Exact match, static cosine, spelling, and the likeness of the words' neighbours.
_STATIC_CHANNELS = 4
_ORDER_FACTS = 5
_FACTS = _VALUE_STATES + _ORDER_FACTS + 2 * _STATIC_CHANNELS
# A word's clues, and whether this side has it more often, or less often.
_TOLD = CLUES + 2
# Multiplies the channels' weights, so that they can move as fast as the layers around them.
_SHARPNESS = 6.0


class Alignment(nn.Module):
    """Aligns each word softly to the other side or to nothing, and reads what differs there."""

    def __init__(self, width: int, static_width: int, dropout: float) -> None:
        super().__init__()
        self.static_width = static_width
        self.channel_weights = nn.Parameter(torch.tensor([0.4, 1.0, 0.2, 0.3]))
        self.nothing = nn.Parameter(torch.tensor(0.45))
        self.query = nn.Linear(width, width // 2)
        self.compare = nn.Linear(4 * width + _FACTS + _TOLD, width)
        self.compose = BiLstm(width, width)
        self.kinds = nn.Linear(width, 1 + len(KINDS))
        self.dropout = nn.Dropout(dropout)
        self.width, self.word_width = 2 * width + _FACTS, width + _TOLD

    def forward(self, inputs: Inputs, states: Tensor) -> Aligned:
        other, places = other_sides(states), positions(states)[:, None]
        mask = (places < inputs.lengths.view(-1, 1, 1)).float()
        open_cells = _cross(mask, other)
        ids = inputs.ids[..., None]
        exact = (ids == ids[other].transpose(1, 2)).float() * open_cells
        channels = self._channels(inputs, other, exact) * open_cells[:, :, None]

        logits = _cross(self.query(states), other) * self.query.out_features**-0.5
        logits = logits + (channels * (_SHARPNESS * self.channel_weights[:, None])).sum(2)
        nothing = _SHARPNESS * self.nothing * mask
        choices = torch.cat([nothing, logits + open_cells.log()], 2).softmax(2)
        links = choices[..., 1:]

        weight = inputs.vectors[..., self.static_width : self.static_width + 1]
        likeness = [(channels * links[:, :, None]).sum(3, True), channels.amax(3, True)]
        values = torch.eye(_VALUE_STATES, device=ids.device)[inputs.values]
        order = _order_facts(links, other, weight, places.float())
        facts = torch.cat([values, *order, regrouped(torch.cat(likeness, 3), -1)], 2)
        partner = links @ states[other]
        told = [inputs.clues, _surplus(ids, exact)]
        parts = [states, partner, (states - partner).abs(), states * partner, facts, *told]
        local = self.dropout(self.compare(torch.cat(parts, 2)).relu())
        words = local + self.compose(local, inputs.lengths)

        total = (weight.transpose(1, 2) @ torch.cat([words, facts], 2))[:, 0]
        summary = torch.cat([(words + mask.log()).amax(1), total / (weight.sum(1) + 1e-6)], 1)
        kinds, partners = self.kinds(words), choices.argmax(2) - 1
        return Aligned(summary, torch.cat([words, *told], 2), mask, kinds, partners)

    def _channels(self, inputs: Inputs, other: Tensor, exact: Tensor) -> Tensor:
        """How alike each two words are, in each respect: (sides, words, channels, words)."""
        static = torch.maximum(_cross(inputs.vectors[..., : self.static_width], other), exact)
        spelling = torch.maximum(_cross(inputs.spelling, other), exact)
        channels = [exact, static, spelling, _shift(static, 1) + _shift(static, -1)]
        return regrouped(torch.cat(channels, 2), _STATIC_CHANNELS, -1)


def _cross(x: Tensor, other: Tensor) -> Tensor:
    return x @ x[other].transpose(1, 2)


def _surplus(ids: Tensor, exact: Tensor) -> Tensor:
    """For each word that both sides have: whether this side has it more often, and less often."""
    there = exact.sum(2, True)
    here = (ids == ids.transpose(1, 2)).float().sum(2, True)
    # A value's two spellings, whose id is below zero, may differ in their number of words.
    gap = (here - there) * (there * ids).relu()
    return (gap * gap.new_tensor([1, -1])).clamp(0, 1)


def _shift(cells: Tensor, by: int) -> Tensor:
    """Cell (i, j) takes the value of (i - by, j - by), for a `by` of 1 or -1."""
    wide = nn.functional.pad(cells, (1, 1, 1, 1))
    return nn.functional.pad(wide, (0, -2, 0, -2) if by == 1 else (-2, 0, -2, 0))


def _order_facts(links: Tensor, other: Tensor, weight: Tensor, here: Tensor) -> list[Tensor]:
    """For each word: how much it is linked from and to, whether its left and right neighbours
    moved with it, and how much weight crossed over it. Each is (sides, words, 1).
    """
    linked = links.sum(2, True)
    there = links @ here / (linked + 1e-4)
    crossed = ((here.T - here).sign() * (there - there.transpose(1, 2)).tanh()).relu()
    return [
        linked,
        links.sum(1)[other, :, None].clamp(max=2),
        (links * _shift(links, 1)).sum(2, True),
        (links * _shift(links, -1)).sum(2, True),
        linked * (crossed @ (weight * linked)).tanh(),
    ]
