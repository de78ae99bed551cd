"""Recipes: TOML files that say what to train, and how."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError

from skelsim.config import NetworkConfig, Settings, first_problem
from skelsim.errors import InputError

RECIPES = Path(__file__).parent / "recipes"
Line = tuple[float, float]


class InputSettings(Settings):
    """The paper's word input (4.1.3)."""

    word2vec: int = Field(default=50, gt=0)
    pos: int = Field(default=20, gt=0)
    # Besides the training vocabulary, the model keeps this many of the commonest words.
    common_words: int = Field(default=100_000, ge=0)
    # The mean length that the pretrained vectors are scaled to, whatever their source.
    length: float = Field(default=6.0, gt=0)


class TrainingSettings(Settings):
    """The optimiser and the schedule. The defaults are the paper's (4.1.3)."""

    seed: int = Field(default=0, ge=0)
    # Epochs on fixed skeletons, which come before `epochs` and set δ.
    pretrain_epochs: int = Field(default=0, ge=0)
    # In those epochs, PNet learns each word's λ, so that it starts from the same skeletons.
    warm_policy: bool = False
    epochs: int = Field(default=30, gt=0)
    # Stop after this many epochs with no better validation figure. 0: keep the last epoch.
    patience: int = Field(default=6, ge=0)
    # The part of the training pairs that one epoch serves; the next epochs serve the others.
    portion: float = Field(default=1.0, gt=0, le=1)
    batch: int = Field(default=32, gt=0)
    learning_rate: float = Field(default=0.0014, gt=0)
    decay: float = Field(default=0.95, gt=0, le=1)
    # Also warm the rate up over the first steps, and take it down to zero by the last.
    anneal: bool = False
    # Validate and keep a running mean of the weights over about this many epochs. 0: no mean.
    average: float = Field(default=0.0, ge=0)
    l2: float = Field(default=1e-5, ge=0)
    dropout: float = Field(default=0.5, ge=0, lt=1)
    # Inside SCM. On the sentence vectors, it would make their product larger than it is in use.
    hidden_dropout: float = Field(default=0.0, ge=0, lt=1)
    # The first bias of the forget gates in the LSTMs that read windows.
    window_forget_bias: float = 1.0
    # Weights whose names start with one of these are left as they are.
    freeze: tuple[str, ...] = ()
    # The labels of the least and the most similar pairs; by default, read from the data.
    label_range: tuple[float, float] | None = None


class PolicySettings(Settings):
    """REINFORCE. With no rewards, PNet's most likely actions are used as they are."""

    rewards: tuple[Literal["pos", "length", "loss"], ...] = ("pos", "length", "loss")
    # Action sequences drawn for Rpos and Reward_L, which cost no pass through the network.
    samples: int = Field(default=32, gt=0)
    # How many of them the network scores, for the similarity loss.
    scored_samples: int = Field(default=1, gt=0)
    # What that loss is set against: the greedy actions' (self-critical), or the other scored
    # samples' mean (leave-one-out). With "none", as in the paper, no reward has a baseline.
    baseline: Literal["greedy", "others", "none"] = "greedy"
    # The weight of a reward for the policy's mean entropy at a word.
    entropy: float = Field(default=0.0, ge=0)
    # Eq. 3: the curve, and the slope and intercept of the lines below and above it.
    alpha: float = Field(default=0.4, gt=0)
    beta: float = 0.08
    low: Line = (0.06, 1.8)
    high: Line = (0.6, 1.6)
    # The weights of the policy's loss and of the supervised role loss, beside the similarity loss.
    weight: float = Field(default=1.0, ge=0)
    role_weight: float = Field(default=0.0, ge=0)

    def model_post_init(self, context: Any) -> None:
        if self.baseline == "others" and self.scored_samples < 2:
            raise ValueError('the baseline "others" needs scored_samples of 2 or more')
        fewest = max(self.scored_samples, 1 if self.baseline == "none" else 2)
        if self.samples < fewest:
            raise ValueError(f"samples must be {fewest} or more, not {self.samples}")


class Recipe(Settings):
    input: InputSettings = InputSettings()
    network: NetworkConfig = NetworkConfig()
    training: TrainingSettings = TrainingSettings()
    policy: PolicySettings = PolicySettings()


def read_recipe(recipe: str | Path, settings: Sequence[str] = ()) -> Recipe:
    """A shipped recipe by name, or a TOML file, with each `section.key=value` applied."""
    shipped = RECIPES / f"{recipe}.toml"
    path = shipped if shipped.parent == RECIPES and shipped.is_file() else Path(recipe)
    if not path.is_file():
        names = ", ".join(sorted(p.stem for p in RECIPES.glob("paper-*.toml")))
        raise InputError(f'there is no recipe "{recipe}". Give a TOML file or one of: {names}.')
    try:
        tree = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None
    for setting in settings:
        _apply(tree, setting)
    try:
        return Recipe.model_validate(tree)
    except ValidationError as error:
        raise InputError(f"recipe {recipe}: {first_problem(error)}.") from None


def _apply(tree: dict[str, Any], setting: str) -> None:
    name, equals, text = (part.strip() for part in setting.partition("="))
    section, dot, key = name.partition(".")
    if not (equals and dot and isinstance(tree.setdefault(section, {}), dict)):
        raise InputError(f'"{setting}" is not section.key=value, such as training.epochs=5.')
    try:
        tree[section][key] = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        tree[section][key] = text
