"""What a killed run needs in order to go on as if it had not been."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import torch

from skelsim.errors import InputError, StorageError
from skelsim.nn.tensors import ABSENT, Judgement
from skelsim.saving import remove_drafts, whole_file

CHECKPOINT_FORMAT = 2


@dataclass
class Progress:
    """Where a run stands. No random state is kept: each step seeds its own.

    run: a digest of the recipe and the data. sums: this epoch's terms so far.
    history, judgements: each finished epoch's figures, and its answers on the validation pairs.
    best: the chosen epoch's weights. mean: their running mean, if the recipe asks for one.
    """

    run: str
    epoch: int = 0
    step: int = 0
    sums: Counter[str] = field(default_factory=Counter)
    history: list[dict[str, float]] = field(default_factory=list)
    judgements: list[Judgement] = field(default_factory=list)
    best_epoch: int = 0
    best_figures: dict[str, float] = field(default_factory=dict)
    best: dict[str, torch.Tensor] = field(default_factory=dict)
    mean: dict[str, torch.Tensor] = field(default_factory=dict)

    @property
    def waited(self) -> int:
        """For how many epochs none was better."""
        return self.epoch - self.best_epoch if self.best else 0


def save_checkpoint(
    path: Path, progress: Progress, network: torch.nn.Module, optimiser: torch.optim.Optimizer
) -> None:
    """Write the checkpoint whole or not at all."""
    state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
    path.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(path) as file:
        torch.save({"format": CHECKPOINT_FORMAT, "progress": vars(progress)} | state, file)


def resume(
    path: Path, run: str, network: torch.nn.Module, optimiser: torch.optim.Optimizer
) -> Progress:
    """Load the checkpoint into the network and the optimiser, if there is one."""
    remove_drafts(path)
    if not path.exists():
        return Progress(run)
    try:
        with torch.serialization.safe_globals([Judgement]):
            state = torch.load(path, map_location="cpu", weights_only=True)
    except Exception:  # A broken file fails in as many ways as it can be broken.
        raise StorageError(f"{path} is damaged. Delete it to train from the start.") from None
    if state.get("format") != CHECKPOINT_FORMAT or state["progress"]["run"] != run:
        raise InputError(
            f"{path} is from another release, or a run with another recipe or other data. "
            "Repeat that run's command to finish it, choose another folder, or delete the file."
        )
    network.load_state_dict(state["network"])
    optimiser.load_state_dict(state["optimiser"])
    progress = Progress(**state["progress"])
    # A loaded tensor is a copy, and ABSENT is known by its identity.
    for epoch, judged in enumerate(progress.judgements):
        progress.judgements[epoch] = Judgement._make(t if len(t) else ABSENT for t in judged)
    return progress
