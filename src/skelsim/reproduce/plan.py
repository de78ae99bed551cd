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
    # The part of the training pairs that it sees.
    share: float = 1.0


class Run(NamedTuple):
    """One training run."""

    dataset: str
    setup: str
    seed: int


RULE = "AS-LSTM, rule-made skeletons (ours)"
TUNED, TUNED_BILSTM = "AS-LSTM, tuned (ours)", "BiLSTM, tuned (ours)"
PAPER_WIDTH = 900
COMPARED = ("BiLSTM", "CC-LSTM", "AS-LSTM")
SHARES = {"a third": 1 / 3, "a tenth": 1 / 10}
_MODELS = ("LSTM", "BiLSTM", "MaLSTM", "CC-LSTM", "AS-LSTM")
# Patience ends a run, long before this many epochs.
_UNTIL_NO_GAIN = ("training.epochs=150", "training.patience=4")
# With a share of the pairs, an epoch has about a third of the steps, and the rate falls as fast.
_SHORT_EPOCHS = ("training.decay=0.983", "training.patience=6")
# Chosen on SICK's validation pairs and a fifth of its training pairs.
_TUNED = (
    "input.word2vec=10",
    "training.dropout=0.25",
    "training.hidden_dropout=0.3",
    "training.window_forget_bias=3",
    "training.learning_rate=0.002",
    "training.average=2",
)
_REWARDS = {"N": "", "L": '"length", ', "P": '"pos", ', "A": '"pos", "length", '}
# A PNet that had learned λ would bring Rpos into every row.
_ABLATION = ("network.widths=[900]", "training.warm_policy=false")
PLAIN_REINFORCE = "one sample, no baseline"
# Row A of the ablation has the default estimator, which is self-critical.
ESTIMATORS = {
    PLAIN_REINFORCE: ("policy.samples=1", "policy.baseline=none"),
    "A": (),
    "leave-one-out of 4": ("policy.scored_samples=4", "policy.baseline=others"),
    "self-critical with entropy": ("policy.entropy=0.05",),
}
SETUPS = {
    **{name: Setup(f"paper-{name.lower()}") for name in _MODELS},
    **{f"{name}-dev": Setup(f"paper-{name.lower()}", plain=name) for name in _MODELS[2:]},
    **{
        f"{name} ({width})": Setup(f"paper-{name.lower()}", (f"network.widths=[{width}]",))
        for name in ("LSTM", *COMPARED)
        for width in (300, 900)
    },
    **{
        f"{name}, {part}": Setup(f"paper-{name.lower()}", _SHORT_EPOCHS, share=share)
        for name in COMPARED
        for part, share in SHARES.items()
    },
    **{name: Setup("paper-as-lstm", (*_ABLATION, *more)) for name, more in ESTIMATORS.items()},
    **{
        name: Setup("paper-as-lstm", (*_ABLATION, f'policy.rewards=[{more}"loss"]'))
        for name, more in _REWARDS.items()
    },
    RULE: Setup("paper-as-lstm", ("network.skeleton=fixed",)),
    TUNED: Setup("paper-as-lstm", _TUNED),
    TUNED_BILSTM: Setup("paper-bilstm", _TUNED),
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
        ],
    ),
    "table2": ("sick", [f"{m} ({w})" for m in ("LSTM", "CC-LSTM", "AS-LSTM") for w in (300, 900)]),
    "table3": ("stsb", ["BiLSTM", "CC-LSTM", "AS-LSTM"]),
    "table4": ("msrvid", ["CC-LSTM", "AS-LSTM"]),
    "table5": ("sick", ["AS-LSTM"]),
    "table6": ("sick", ["AS-LSTM"]),
    "figure6": ("sick", []),
    "figure7": ("sick", [*_REWARDS, "BiLSTM (900)"]),
    "uses": ("sick", [*COMPARED, *(f"{m}, {part}" for part in SHARES for m in COMPARED)]),
    "estimators": ("sick", [*ESTIMATORS]),
}
_ABLATION_SEEDS = 3
QUICK_PAIRS = 160
_QUICK = (
    "training.epochs=2",
    "training.learning_rate=0.01",
    "input.common_words=0",
    "network.scm_width=16",
)
_QUICK_WIDTH = 36


@dataclass(frozen=True)
class Plan:
    """What to reproduce.

    only: some of EXPERIMENTS; by default all. seeds: of each run; the ablation has 3 at least.
    quick: tiny networks on a sample, over base's word vectors, to try the whole path.
    vectors: as for training.
    width: what stands for the paper's 900. Its 300 becomes a third of that, and PNet no wider.
    """

    data: Path
    output: Path
    only: Sequence[str] = ()
    seeds: int = 1
    quick: bool = False
    vectors: str | None = None
    device: str | None = None
    width: int = PAPER_WIDTH

    def __post_init__(self) -> None:
        if unknown := [name for name in self.only if name not in EXPERIMENTS]:
            raise InputError(f'there is no "{unknown[0]}". Choose from: {", ".join(EXPERIMENTS)}.')
        if self.seeds < 1:
            raise InputError(f"seeds must be 1 or more, not {self.seeds}.")
        if self.width < 12:
            raise InputError(f"the width must be 12 or more, not {self.width}.")

    @property
    def experiments(self) -> list[str]:
        return [name for name in EXPERIMENTS if name in self.only or not self.only]

    @property
    def all_runs(self) -> list[Run]:
        """Seed by seed, so that any stop leaves a report. The "-dev" runs come last."""
        runs = dict.fromkeys(run for name in self.experiments for run in self.runs(name))
        return sorted(runs, key=lambda run: (bool(SETUPS[run.setup].plain), run.seed))

    def runs(self, experiment: str) -> list[Run]:
        """The experiment's runs; no claim rests on a "-dev" one, so it has one seed."""
        dataset, setups = EXPERIMENTS[experiment]
        seeds = max(self.seeds, _ABLATION_SEEDS) if experiment == "figure7" else self.seeds
        return [
            Run(dataset, setup, seed)
            for setup in setups
            for seed in range(1 if SETUPS[setup].plain else seeds)
        ]

    def recipe(self, run: Run, *more: str) -> Recipe:
        """The run's recipe at this plan's size."""
        setup = SETUPS[run.setup]
        settings = [*_UNTIL_NO_GAIN, *setup.settings, f"training.seed={run.seed}"]
        given = read_recipe(setup.recipe, settings).network
        width = _QUICK_WIDTH if self.quick else self.width
        if given.encoder != "malstm":
            settings += [
                f"network.widths={[each * width // PAPER_WIDTH for each in given.widths]}",
                f"network.policy_width={min(given.policy_width, width // 3)}",
            ]
        return read_recipe(setup.recipe, [*settings, *(_QUICK if self.quick else ()), *more])
