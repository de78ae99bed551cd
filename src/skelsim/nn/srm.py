"""SRM, the sentence representation models: CC-LSTM, AS-LSTM and the baselines.

Each takes x (batch, words, inputs), the skeleton as booleans (batch, words) and the lengths. Each
returns the sentence vectors (batch, width) and a state for each word (batch, words, width).
"""

import torch
from torch import Tensor, nn

from skelsim.nn.attention import Attention
from skelsim.nn.indexing import count_up_to, positions, take, word_mask
from skelsim.nn.lstm import BiLstm, Lstm
from skelsim.nn.windows import read_stretches, read_windows

# An LSTM's states are small. A second layer that does not allow for it starts out nearly mute.
_STATE_SIZE = 0.25
_NO_SLOT = 1 << 30


class BiLstmEncoder(nn.Module):
    """S = att(BiLSTM(x)): a baseline, and the sentence layer of both models (eq. 11-12, 16-17)."""

    def __init__(self, inputs: int, width: int, noise: float, size: float = 1.0) -> None:
        super().__init__()
        self.lstm = BiLstm(inputs, width, noise, size)
        self.attention = Attention(width)

    def forward(self, x: Tensor, skeleton: Tensor | None, lengths: Tensor) -> tuple[Tensor, Tensor]:
        states = self.lstm(x, lengths)
        return self.attention(states, word_mask(x, lengths)), states


class LstmEncoder(nn.Module):
    """The last state of one LSTM: the LSTM baseline, and MaLSTM's encoder."""

    def __init__(self, inputs: int, width: int, noise: float) -> None:
        super().__init__()
        self.lstm = Lstm(inputs, width, noise)

    def forward(self, x: Tensor, skeleton: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        states = self.lstm(x)
        return take(states, lengths[:, None, None] - 1)[:, 0], states


class CcLstm(nn.Module):
    """c = LSTM(previous skeleton word … word) ⊕ LSTM(word … next skeleton word) (eq. 8-10)."""

    def __init__(self, inputs: int, width: int, noise: float) -> None:
        super().__init__()
        context = max(width // 4, 1)
        self.before = Lstm(inputs, context)
        self.after = Lstm(inputs, context)
        self.window_lstms = self.before, self.after
        self.sentence = BiLstmEncoder(2 * context, width, noise, _STATE_SIZE)

    def forward(self, x: Tensor, skeleton: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        seen = skeleton.long().cumsum(1)
        places = _skeleton_places(seen, lengths)
        previous = places.gather(1, seen - skeleton.long()).clamp(min=0)
        following = torch.minimum(places.gather(1, seen + 1), lengths[:, None] - 1)
        mask, here = word_mask(x, lengths), positions(x) + torch.zeros_like(seen)
        before = read_windows(self.before, x, previous, here, mask)
        after = read_windows(self.after, x, here, following, mask)
        return self.sentence(torch.cat([before, after], 2), None, lengths)


class AsLstm(nn.Module):
    """sk = att(BiLSTM(pre-modifiers, word), BiLSTM(word, post-modifiers)) (eq. 13-15).

    A skeleton word's state is that of its slot. A qualifier's is that of the next skeleton word's
    slot, or of the last one.
    """

    def __init__(self, inputs: int, width: int, noise: float) -> None:
        super().__init__()
        self.modifiers = BiLstm(inputs, width)
        self.window_lstms = self.modifiers.ahead, self.modifiers.back
        self.attention = Attention(width)
        self.sentence = BiLstmEncoder(width, width, noise, _STATE_SIZE)

    def forward(self, x: Tensor, skeleton: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        chosen = skeleton.long()
        count = chosen.sum(1)
        # Padding gets a slot that is never read.
        seen = chosen.cumsum(1).where(word_mask(x, lengths), _NO_SLOT)
        leads_to, follows = seen - chosen, seen - 1
        both, most = (torch.cat([x, x]), torch.cat([leads_to, follows])), count.max()
        width = self.attention.w.numel()
        halves = read_stretches(self.modifiers, *both, most).view(2, -1, int(width)).transpose(0, 1)
        sentence, slots = self.sentence(self.attention(halves).view(-1, most, width), None, count)
        return sentence, take(slots, torch.minimum(leads_to, count[:, None] - 1)[..., None])


class Parallel(nn.Module):
    """Encoders of several widths over the same input and actions, concatenated (3.2.3)."""

    def __init__(self, kind: str, inputs: int, widths: tuple[int, ...], noise: float) -> None:
        super().__init__()
        kinds = {"as-lstm": AsLstm, "cc-lstm": CcLstm, "bilstm": BiLstmEncoder}
        encoder = kinds.get(kind, LstmEncoder)
        self.networks = nn.ModuleList(encoder(inputs, width, noise) for width in widths)

    def forward(self, x: Tensor, skeleton: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        sentences, words = zip(*(net(x, skeleton, lengths) for net in self.networks), strict=True)
        return torch.cat(sentences, 1), torch.cat(words, 2)

    @torch.no_grad()
    def set_window_forget_bias(self, bias: float) -> None:
        """The higher it is, the more a window's last state holds of its first words."""
        for net in self.networks:
            for lstm in getattr(net, "window_lstms", ()):
                lstm.bias.chunk(4)[1].fill_(bias)


def _skeleton_places(seen: Tensor, lengths: Tensor) -> Tensor:
    """Each row's -1, the positions of its skeleton words, and then its length, once or more."""
    ranks = torch.arange(seen.max() + 1, device=seen.device)  # type: ignore[call-overload]
    places = torch.minimum(count_up_to(seen, ranks), lengths[:, None])
    return nn.functional.pad(places, (1, 0), value=-1)
