"""What a killed run needs in order to go on as if it had not been."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch

from skelsim.errors import InputError, StorageError
from skelsim.saving import remove_drafts, whole_file

CHECKPOINT_FORMAT = 1


@dataclass
class Progress:
    """Where a run stands. No random state is kept: each step seeds its own.

    run: a digest of the recipe and the data. sums: this epoch's terms so far.
    history: one record for each finished epoch. best: the chosen epoch's weights.
    mean: the running mean of the weights, if the recipe asks for one.
    dev_judgements: for a run that keeps its start, each epoch's answers on the validation pairs.
    """

    run: str
    epoch: int = 0
    step: int = 0
    sums: dict[str, float] = field(default_factory=dict)
    history: list[dict[str, float]] = field(default_factory=list)
    best_epoch: int | None = None
    best: dict[str, Any] = field(default_factory=dict)
    mean: dict[str, Any] = field(default_factory=dict)
    dev_judgements: list[dict[str, list]] = field(default_factory=list)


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
        state = torch.load(path, map_location="cpu", weights_only=True)
    except Exception:  # A broken file fails in as many ways as it can be broken.
        raise StorageError(f"{path} is damaged. Delete it to train from the start.") from None
    if state.get("format") != CHECKPOINT_FORMAT or state["progress"]["run"] != run:
        raise InputError(
            f"{path} is from a run with another recipe or other data. "
            "Repeat that run's command to finish it, choose another folder, or delete the file."
        )
    network.load_state_dict(state["network"])
    optimiser.load_state_dict(state["optimiser"])
    return Progress(**state["progress"])
