"""The settings that a model folder stores: how it reads words, and its network's shape."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, ValidationError

MODEL_FORMAT = 3
Width = Annotated[int, Field(ge=2)]


class Settings(BaseModel):
    """Frozen, and strict about unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class NetworkConfig(Settings):
    """The parts of a network. Every width is an output width, both directions together."""

    encoder: Literal["as-lstm", "cc-lstm", "bilstm", "lstm", "malstm"] = "as-lstm"
    # One parallel network for each width.
    widths: Annotated[tuple[Width, ...], Field(min_length=1)] = (900, 300)
    # "binary" and "roles" are PNet's action spaces; "fixed" is the rule λ > 0.5.
    skeleton: Literal["binary", "roles", "fixed", "none"] = "binary"
    policy_width: Width = 200
    scm_width: PositiveInt = 150
    # The width of word states in SCM's alignment, which brings the verdict and reasons. 0: none.
    alignment: NonNegativeInt = 0
    # The width of the trained vector of each WordPiece, beside the frozen table. 0: none.
    lexicon: NonNegativeInt = 0
    # Whether SCM is told the clues of `runtime.clues`, and gives entailment and contradiction.
    relations: bool = False
    # The standard deviation of the random initial hidden state in training.
    state_noise: float = 0.1


class ScoreConfig(Settings):
    """The constants around a relation model's score, which runs from 0 to 1 here."""

    # It starts from gain × the pooled vectors' cosine + shift.
    cosine_gain: float = 1.1
    cosine_shift: float = -0.2
    # Off each level's logit, times its squared distance from that start.
    pull: float = 14.0
    # On the weaker entailment's logit, times how far the score lies above the pivot.
    entailment_gain: float = 0.0
    entailment_pivot: float = 0.8
    # The share of a rise above that start which is always taken; the rest goes by `same` to this
    # power.
    rise_share: float = 1.0
    sure_power: float = 16.0


class Calibration(Settings):
    """The scale and the shift of the network's last logits. Format 1's `same` takes the first."""

    entails: tuple[float, float] = (1, 0)
    contradicts: tuple[float, float] = (1, 0)

    def then(self, other: "Calibration") -> "Calibration":
        """The one calibration that does what this and then `other` do."""
        lines = {}
        for (name, (scale, shift)), (_, (next_scale, next_shift)) in zip(self, other, strict=True):
            lines[name] = scale * next_scale, shift * next_scale + next_shift
        return Calibration(**lines)


class Doubt(Settings):
    """Which pairs `large` settles without a second opinion."""

    # Those with a logit of contradiction this high, or with every logit this far from zero, before
    # calibration; and those that score no more than this, 0-5.
    settled_logit: float = 4.0
    settled_score: float = 0.5


class Decisions(Settings):
    """How a relation model's figures become a relation and reasons."""

    # The least score, 0-5, of two texts that are about the same thing.
    related_from: float = 1.2
    # The least chance of a difference that is given beside the likeliest one.
    reason_from: float = 0.5
    most_reasons: PositiveInt = 8
    # What is left of each entailment where a rule says that the texts can't be the same.
    overruled_share: float = 0.1


class Head(Settings):
    """A job's fitted numbers: a logistic regression on named features, and named thresholds."""

    weights: dict[str, float] = {}
    bias: float = 0.0
    thresholds: dict[str, float] = {}
    # For a head with hidden layers: its features in order, and its vectors and matrices by name.
    inputs: tuple[str, ...] = ()
    arrays: dict[str, list[float] | list[list[float]]] = {}

    def chance(self, features: Mapping[str, Any]) -> Any:
        """From 0 to 1. The features are numbers, or arrays of one shape."""
        logit = self.bias + sum(weight * features[name] for name, weight in self.weights.items())
        return 0.5 + 0.5 * np.tanh(logit / 2)


class ModelConfig(Settings):
    """A model folder's config.json."""

    format: int = MODEL_FORMAT
    reader: Literal["words", "subwords"]
    # "hub id@revision" of a sentence encoder. In format 1, its token states join the word input.
    backbone: str | None = None
    # "hub id@revision" of the NLI cross-encoder that is asked about doubtful pairs.
    judge: str | None = None
    network: NetworkConfig
    # These two are also built into the graphs, so editing them here changes only training.
    score: ScoreConfig = ScoreConfig()
    doubt: Doubt = Doubt()
    calibration: Calibration = Calibration()
    decisions: Decisions = Decisions()
    # The labels that the lowest and the highest of the `levels` score levels stood for.
    label_range: tuple[float, float] = (0, 5)
    levels: int = 6
    heads: dict[str, Head] = {}
    # The SHA-256 of each of the folder's other files.
    files: dict[str, str] = {}


def first_problem(error: ValidationError) -> str:
    """One line that names the key and what is wrong with it."""
    problem = error.errors()[0]
    key = ".".join(map(str, problem["loc"]))
    message = "there is no such setting" if problem["type"] == "extra_forbidden" else problem["msg"]
    return f"{key}: {message}" if key else message
