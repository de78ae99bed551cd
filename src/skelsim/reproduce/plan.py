"""Which training runs each experiment needs. Experiments share a run by its name."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from skelsim.errors import InputError
from skelsim.training.recipe import Recipe, read_recipe

# That file says what each of these holds.
_LISTED = tomllib.loads(Path(__file__).with_name("experiments.toml").read_text("utf-8"))
SETUPS: dict[str, dict[str, Any]] = _LISTED["setups"]
EXPERIMENTS: dict[str, dict[str, Any]] = _LISTED["experiments"]
PUBLISHED: dict[str, dict[str, dict[str, float]]] = _LISTED["published"]
ESTIMATORS = EXPERIMENTS["estimators"]["setups"]
COMPARED = ("BiLSTM", "CC-LSTM", "AS-LSTM")
PAPER_WIDTH, _QUICK_WIDTH = 900, 36


class Run(NamedTuple):
    dataset: str
    setup: str
    seed: int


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
    def size(self) -> str:
        scaled = f"widths of {self.width} and {self.width // 3} stand for the paper's 900 and 300"
        return "quick" if self.quick else "the paper's" if self.width == PAPER_WIDTH else scaled

    @property
    def experiments(self) -> list[str]:
        return [name for name in EXPERIMENTS if name in self.only or not self.only]

    @property
    def all_runs(self) -> list[Run]:
        """Seed by seed, so that a stop leaves whole tables. The "-dev" runs come last."""
        runs = dict.fromkeys(run for name in self.experiments for run in self.runs(name))
        return sorted(runs, key=lambda run: ("plain" in SETUPS[run.setup], run.seed))

    def runs(self, experiment: str) -> list[Run]:
        """The experiment's runs; no claim rests on a "-dev" one, so it has one seed."""
        listed = EXPERIMENTS[experiment]
        seeds = max(self.seeds, listed.get("fewest_seeds", 1))
        return [
            Run(listed["dataset"], setup, seed)
            for setup in listed["setups"]
            for seed in range(1 if "plain" in SETUPS[setup] else seeds)
        ]

    def recipe(self, run: Run, *more: str) -> Recipe:
        setup = SETUPS[run.setup]
        changes = ["all", *setup.get("changes", ()), *["quick"] * self.quick]
        settings = [setting for name in changes for setting in _LISTED["changes"][name]]
        given = read_recipe(setup["recipe"], settings).network
        width = _QUICK_WIDTH if self.quick else self.width
        if given.encoder != "malstm":
            settings += [
                f"network.widths={[each * width // PAPER_WIDTH for each in given.widths]}",
                f"network.policy_width={min(given.policy_width, width // 3)}",
            ]
        return read_recipe(setup["recipe"], [*settings, f"training.seed={run.seed}", *more])
