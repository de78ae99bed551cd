"""Which training runs each experiment needs. Experiments share a run by its name."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from skelsim.errors import InputError
from skelsim.training.recipe import Recipe, read_recipe


class Setup(NamedTuple):
    """A recipe and its changes. A "-dev" setup trains on train + validation, for as many epochs
    as its `plain` twin chose.
    """

    recipe: str
    settings: tuple[str, ...] = ()
    plain: str | None = None
    # In all, where the data set's number does not suit it.
    epochs: int | None = None
    # How many times the data set's number of epochs it may take.
    longer: int = 1


class Run(NamedTuple):
    """One training run."""

    dataset: str
    setup: str
    seed: int


OURS = "large, fine-tuned (ours)"
RULE = "AS-LSTM, rule-made skeletons (ours)"
_MODELS = ("LSTM", "BiLSTM", "MaLSTM", "CC-LSTM", "AS-LSTM")
_SHORT_RUNS = ("LSTM", "BiLSTM", "CC-LSTM", "AS-LSTM")
# The most epochs of a run, pre-training included.
_EPOCHS = {"sick": 8, "stsb": 6, "msrvid": 12}
# So few epochs can't make up for the paper's dropout of 0.5 on the input.
_DROPOUT = ("training.dropout=0.3", "training.hidden_dropout=0.3")
# Chosen at smaller widths, on SICK's validation pairs and a fifth of its training pairs.
_TUNED = (
    "input.word2vec=10",
    "training.dropout=0.25",
    "training.hidden_dropout=0.3",
    "training.window_forget_bias=3",
    "training.learning_rate=0.002",
    "training.average=2",
    "training.patience=3",
)
TUNED, TUNED_BILSTM = "AS-LSTM, tuned (ours)", "BiLSTM, tuned (ours)"
_REWARDS = {"N": "", "L": '"length"', "P": '"pos"', "A": '"pos", "length"'}
# The ablation has less dropout still, for networks so small.
_SMALL = (
    "network.widths=[100]",
    "network.policy_width=100",
    "training.dropout=0.1",
    "training.patience=3",
)
_SMALL_EPOCHS = 8
SMALL_BILSTM = "BiLSTM (100)"
SETUPS = {
    **{name: Setup(f"paper-{name.lower()}", _DROPOUT) for name in _SHORT_RUNS},
    "MaLSTM": Setup("paper-malstm", epochs=30),
    "MaLSTM-dev": Setup("paper-malstm", plain="MaLSTM"),
    **{f"{name}-dev": Setup(f"paper-{name.lower()}", _DROPOUT, name) for name in _MODELS[3:]},
    **{
        f"{name} ({width})": Setup(
            f"paper-{name.lower()}", (*_DROPOUT, f"network.widths=[{width}]")
        )
        for name in ("LSTM", "CC-LSTM", "AS-LSTM")
        for width in (300, 900)
    },
    **{
        name: Setup(
            "paper-as-lstm", (*_SMALL, f'policy.rewards=["loss", {more}]'), epochs=_SMALL_EPOCHS
        )
        for name, more in _REWARDS.items()
    },
    SMALL_BILSTM: Setup("paper-bilstm", _SMALL, epochs=_SMALL_EPOCHS),
    RULE: Setup("paper-as-lstm", (*_DROPOUT, "network.skeleton=fixed")),
    TUNED: Setup("paper-as-lstm", _TUNED, longer=2),
    TUNED_BILSTM: Setup("paper-bilstm", _TUNED, longer=2),
    # SICK has enough pairs to train the word input too.
    OURS: Setup(
        "fine-tune",
        ("training.learning_rate=0.0015", "training.average=1", 'training.freeze=["encoder.pnet"]'),
        epochs=20,
    ),
}
# Each experiment's data set and setups.
EXPERIMENTS = {
    "table1": (
        "sick",
        [
            *_MODELS,
            "AS-LSTM (300)",
            "AS-LSTM (900)",
            *(f"{m}-dev" for m in _MODELS[2:]),
            RULE,
            TUNED,
            TUNED_BILSTM,
            OURS,
        ],
    ),
    "table2": ("sick", [f"{m} ({w})" for m in ("LSTM", "CC-LSTM", "AS-LSTM") for w in (300, 900)]),
    "table3": ("stsb", ["BiLSTM", "CC-LSTM", "AS-LSTM", TUNED, TUNED_BILSTM]),
    "table4": ("msrvid", ["CC-LSTM", "AS-LSTM"]),
    "table5": ("sick", ["AS-LSTM"]),
    "table6": ("sick", ["AS-LSTM"]),
    "figure6": ("sick", []),
    "figure7": ("sick", [*_REWARDS, SMALL_BILSTM]),
}
_ABLATION_SEEDS = 3
QUICK_PAIRS = 160
_QUICK = ("training.epochs=2", "training.learning_rate=0.01", "input.common_words=0")
_QUICK_NETWORK = ("network.policy_width=16", "network.scm_width=16")
_QUICK_SHRINK = 25


@dataclass(frozen=True)
class Plan:
    """What to reproduce.

    only: some of EXPERIMENTS; by default all. seeds: of each run; the ablation has 3 at least.
    quick: tiny networks on a sample, over base's word vectors, to try the whole path.
    vectors: as for training.
    """

    data: Path
    output: Path
    only: Sequence[str] = ()
    seeds: int = 1
    quick: bool = False
    vectors: str | None = None
    device: str | None = None

    def __post_init__(self) -> None:
        if unknown := [name for name in self.only if name not in EXPERIMENTS]:
            raise InputError(f'there is no "{unknown[0]}". Choose from: {", ".join(EXPERIMENTS)}.')
        if self.seeds < 1:
            raise InputError(f"seeds must be 1 or more, not {self.seeds}.")

    @property
    def experiments(self) -> list[str]:
        return [name for name in EXPERIMENTS if name in self.only or not self.only]

    @property
    def all_runs(self) -> list[Run]:
        return list(dict.fromkeys(run for name in self.experiments for run in self.runs(name)))

    def runs(self, experiment: str) -> list[Run]:
        """The experiment's runs; a "-dev" one comes after its twin."""
        dataset, setups = EXPERIMENTS[experiment]
        seeds = max(self.seeds, _ABLATION_SEEDS) if experiment == "figure7" else self.seeds
        return [Run(dataset, setup, seed) for setup in setups for seed in range(seeds)]

    def recipe(self, run: Run, *more: str) -> Recipe:
        """The run's recipe at this plan's size."""
        setup = SETUPS[run.setup]
        given = read_recipe(setup.recipe, setup.settings)
        most = setup.epochs or setup.longer * _EPOCHS[run.dataset]
        epochs = most - given.training.pretrain_epochs
        settings = [*setup.settings, f"training.seed={run.seed}", f"training.epochs={epochs}"]
        if self.quick:
            widths = given.network.widths
            small = f"network.widths={[max(width // _QUICK_SHRINK, 4) for width in widths]}"
            settings += [*_QUICK, *_QUICK_NETWORK, small]
        return read_recipe(setup.recipe, [*settings, *more])
