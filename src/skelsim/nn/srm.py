"""SRM, the sentence representation models: CC-LSTM, AS-LSTM and the baselines.

Each model takes x (batch, words, inputs), the skeleton as booleans (batch, words) and the lengths.
It returns the sentence vectors (batch, width) and a state for each word (batch, words, width).
"""

import torch
from torch import Tensor, nn

from skelsim.nn.indexing import positions, take, word_mask
from skelsim.nn.lstm import BiLstm, Lstm, read_stretches, read_windows

# An LSTM's states are small. A second layer that does not allow for it starts out nearly mute.
_STATE_SIZE = 0.25
_NO_SLOT = 1 << 30


class Attention(nn.Module):
    """A = tanh(O), α = softmax(wᵀA), S = tanh(O αᵀ) (eq. 5-7)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.w = nn.Parameter(torch.randn(width) * width**-0.5)

    def forward(self, states: Tensor, mask: Tensor | None = None) -> Tensor:
        """states: (..., n, width); mask: (..., n). Returns (..., width)."""
        # As a matrix, w costs ONNX Runtime one product, and not one for each row.
        logits = (states.tanh() @ self.w[:, None])[..., 0]
        if mask is not None:
            logits = logits.where(mask, -1e4)
        return (logits.softmax(-1)[..., None] * states).sum(-2).tanh()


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
        here, mask, last = positions(x), word_mask(x, lengths), lengths.view(-1, 1, 1) - 1
        previous = here.where(skeleton[:, None] & (here < here[:, None]), 0).amax(2)
        following = here.where(skeleton[:, None] & (here > here[:, None]), last).amin(2)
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
        leads_to = seen - chosen
        most, width = count.max(), int(self.attention.w.numel())
        # Each sentence is read twice: with its qualifiers as pre-modifiers, and as post-modifiers.
        stretches = torch.cat([leads_to, seen - 1])
        both = read_stretches(self.modifiers, torch.cat([x, x]), stretches, most)
        halves = both.view(2, -1, width).transpose(0, 1)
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
