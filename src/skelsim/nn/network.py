"""The parts put together, as a model's config says."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from skelsim.config import Calibration, ModelConfig, NetworkConfig
from skelsim.nn.alignment import Alignment
from skelsim.nn.arbiter import Arbiter
from skelsim.nn.indexing import word_mask
from skelsim.nn.pnet import PNet, with_a_skeleton
from skelsim.nn.relations import RelationScm
from skelsim.nn.scm import Manhattan, Scm
from skelsim.nn.srm import Parallel
from skelsim.nn.tensors import Encoded, Inputs, Judgement, by_name
from skelsim.results import ROLES
from skelsim.runtime.readers import Reader, SubwordReader


class Policy(NamedTuple):
    """PNet's view of a batch: all that is known before the actions are chosen."""

    x: Tensor  # (batch, words, inputs)
    mask: Tensor  # (batch, words)
    states: Tensor  # (batch, words, policy_width)
    log_policy: Tensor  # (batch, words, actions)

    def greedy(self) -> Tensor:
        """The most likely actions, (batch, words)."""
        return with_a_skeleton(self.log_policy.argmax(2), self.log_policy, self.mask)


class WordInput(nn.Module):
    """The reader's vectors with dropout; with a lexicon, joined by it and projected."""

    def __init__(self, config: NetworkConfig, reader: Reader, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.width = reader.width
        self.lexicon = None
        if config.lexicon and isinstance(reader, SubwordReader):
            self.width = config.alignment or config.policy_width
            self.lexicon = nn.Embedding(len(reader.tables["codes"]), config.lexicon, padding_idx=0)
            self.projection = nn.Linear(config.lexicon + reader.width, self.width)

    def forward(self, inputs: Inputs) -> Tensor:
        x = inputs.vectors
        if self.lexicon is not None:
            x = self.projection(torch.cat([self.lexicon(inputs.pieces).sum(2), x], 2))
        if not self.training:
            return x
        # One mask for all the words of both sides: with more, dropout would look like a difference.
        masks = self.dropout(x.new_ones((len(x) + 1) // 2, 1, x.shape[2]))
        return x * masks.repeat_interleave(2, 0)[: len(x)]


class Encoder(nn.Module):
    """Word input, PNet and SRM: all that needs only one sentence."""

    def __init__(self, config: NetworkConfig, reader: Reader, dropout: float) -> None:
        super().__init__()
        self.config = config
        self.input = WordInput(config, reader, dropout)
        inputs, noise = self.input.width, config.state_noise
        actions = len(ROLES) if config.skeleton == "roles" else 2
        self.pnet = None
        # Alignment uses PNet's states as context, with or without a skeleton.
        if config.skeleton in ("binary", "roles") or config.alignment:
            self.pnet = PNet(inputs, config.policy_width, actions, noise)
        self.srm = Parallel(config.encoder, inputs, config.widths, noise)
        if config.alignment:
            self.role = nn.Embedding(actions, inputs)
            self.word = nn.Linear(inputs + config.policy_width + sum(config.widths), inputs)

    def policy(self, inputs: Inputs) -> Policy:
        x = self.input(inputs)
        mask = word_mask(x, inputs.lengths)
        states, log_policy = self.pnet(x, inputs.lengths) if self.pnet else (x, x)
        if self.config.skeleton in ("fixed", "none"):
            chance = inputs.prior if self.config.skeleton == "fixed" else mask.float()
            log_policy = fixed_policy(chance)
        return Policy(x, mask, states, log_policy)

    def represent(self, policy: Policy, actions: Tensor, lengths: Tensor) -> Encoded:
        if not self.config.alignment:
            return Encoded(actions, self.srm(policy.x, actions > 0, lengths)[0])
        x = policy.x + self.role(actions)
        sentence, slots = self.srm(x, actions > 0, lengths)
        states = x + self.word(torch.cat([x, policy.states, slots], 2)).tanh()
        return Encoded(actions, sentence, states)

    def forward(self, inputs: Inputs) -> Encoded:
        policy = self.policy(inputs)
        return self.represent(policy, policy.greedy(), inputs.lengths)


class Network(nn.Module):
    """An encoder, a comparer and perhaps an arbiter, which are exported as one graph each."""

    def __init__(
        self, config: ModelConfig, reader: Reader, dropout: float = 0, hidden_dropout: float = 0
    ) -> None:
        super().__init__()
        self.config, shape = config, config.network
        self.encoder = Encoder(shape, reader, dropout)
        self.comparer: nn.Module
        if shape.relations and isinstance(reader, SubwordReader):
            alignment = Alignment(shape.alignment, reader.static_width, hidden_dropout)
            self.comparer = RelationScm(config, alignment, hidden_dropout)
        elif shape.encoder == "malstm":
            self.comparer = Manhattan()
        else:
            self.comparer = Scm(sum(shape.widths), shape.scm_width, config.levels, hidden_dropout)
        self.arbiter = Arbiter(config.doubt) if config.judge else None

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def reconfigure(self, **changes: object) -> None:
        """Change settings that the weights' shapes don't depend on."""
        self.config = self.config.model_copy(update=changes)
        if isinstance(self.comparer, RelationScm):
            self.comparer.score = self.config.score

    def judge(self, inputs: Inputs, encoded: Encoded) -> Judgement:
        judged = self.comparer(inputs, encoded)
        if self.arbiter:
            judged = judged._replace(**by_name(self.arbiter(inputs, judged)))
        return calibrated(judged, self.config.calibration)

    def forward(self, inputs: Inputs) -> Judgement:
        return self.judge(inputs, self.encoder(inputs))


def calibrated(judged: Judgement, lines: Calibration) -> Judgement:
    return judged._replace(
        entails=lines.entails[0] * judged.entails + lines.entails[1],
        contradicts=lines.contradicts[0] * judged.contradicts + lines.contradicts[1],
    )


def fixed_policy(chance: Tensor) -> Tensor:
    """log π (batch, words, 2) from each word's chance of being a skeleton word."""
    return torch.stack([1 - chance, chance], 2).clamp(min=1e-6).log()
