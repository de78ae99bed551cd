"""The training loop: seeded, validated each epoch, and resumable to the same weights."""

import copy
import hashlib
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from rich.console import Console
from rich.progress import track
from torch import Tensor, nn
from torch.optim import Adam

from skelsim.errors import InputError, StorageError
from skelsim.nn.network import Network
from skelsim.nn.tensors import Inputs, Judgement
from skelsim.runtime.readers import Reader
from skelsim.saving import remove_drafts, whole_file
from skelsim.training.inputs.examples import Example, epoch_batches, pair_batch, pair_targets
from skelsim.training.losses import Step, reinforce_step, supervised_step
from skelsim.training.recipe import Recipe
from skelsim.training.validation import judge, merit, pair_figures

CHECKPOINT_FORMAT = 2
_SAVE_EVERY_SECONDS = 60
_WARM_UP = 0.03
_MAX_GRADIENT_NORM = 5.0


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
    best: dict[str, Tensor] = field(default_factory=dict)
    mean: dict[str, Tensor] = field(default_factory=dict)


@dataclass
class Trainer:
    """One run, which learns from `pairs` and chooses its epoch on `dev`.

    keep_start: whether the starting weights compete with every epoch's.
    """

    network: Network
    reader: Reader
    recipe: Recipe
    checkpoint: Path
    pairs: Sequence[Example]
    dev: Sequence[Example] = ()
    keep_start: bool = False
    quiet: bool = False

    def fit(self) -> Progress:
        """Train, and leave the network with the chosen epoch's weights."""
        settings, optimiser = self.recipe.training, self._optimiser()
        console = Console(stderr=True, highlight=False, quiet=self.quiet)
        progress = resume(self.checkpoint, self._digest(), self.network, optimiser)
        if progress.epoch or progress.step:
            console.print(f"Resuming in epoch {progress.epoch + 1}, from {self.checkpoint}.")
        elif self.keep_start:
            self.validate(progress)
        while progress.epoch < settings.pretrain_epochs + settings.epochs:
            if progress.best and 0 < settings.patience <= progress.epoch - progress.best_epoch:
                break
            self._epoch(progress, optimiser, console)
            self.validate(progress)
            save_checkpoint(self.checkpoint, progress, self.network, optimiser)
            figures = "  ".join(f"{k} {v:.4g}" for k, v in progress.history[-1].items())
            console.print(figures, soft_wrap=True)
        self.network.eval().load_state_dict(progress.best)
        return progress

    def batches(self, epoch: int) -> list[Any]:
        """What each of the epoch's steps learns from."""
        settings = self.recipe.training
        lengths = np.array([max(len(pair.a), len(pair.b)) for pair in self.pairs])
        repeats = settings.portion * np.array([pair.repeat for pair in self.pairs])
        batches = epoch_batches(lengths, repeats, settings.batch, settings.seed, epoch)
        return [[self.pairs[i] for i in batch] for batch in batches]

    def inputs(self, pairs: Sequence[Example]) -> Inputs:
        return pair_batch(self.reader, pairs, self.network.device)

    def step(self, batch: Any, progress: Progress) -> Step:
        """The batch's loss. Actions are sampled only after pre-training."""
        settings, policy, network = self.recipe.training, self.recipe.policy, self.network
        inputs, targets = self.inputs(batch), pair_targets(batch, network.device)
        pretraining = progress.epoch < settings.pretrain_epochs
        skeleton = network.encoder.config.skeleton
        if policy.rewards and skeleton in ("binary", "roles") and not pretraining:
            return reinforce_step(network, inputs, targets, policy, self.delta(progress))
        by_rule = pretraining and skeleton == "binary"
        return supervised_step(network, inputs, targets, by_rule, settings.warm_policy)

    def validate(self, progress: Progress) -> None:
        """Record the epoch, and keep its weights if they are the best. Pre-training's never are."""
        settings, network = self.recipe.training, copy.deepcopy(self.network)
        network.load_state_dict(progress.mean, strict=False)
        progress.judgements.append(judge(network, self.reader, self.dev))
        figures = pair_figures(progress.judgements[-1], self.dev)
        progress.history.append({"epoch": progress.epoch, **progress.sums, **figures})
        progress.sums.clear()
        has_rival = progress.best and settings.patience and self.dev
        better = not has_rival or merit(figures) > merit(progress.best_figures)
        if better and not 0 < progress.epoch <= settings.pretrain_epochs:
            progress.best_epoch, progress.best_figures = progress.epoch, figures
            progress.best = network.state_dict()

    def delta(self, progress: Progress) -> float:
        """δ of eq. 2: the mean loss of pre-training, or 1 where there was none."""
        epochs = range(1, self.recipe.training.pretrain_epochs + 1)
        losses = [r["loss"] for r in progress.history if r["epoch"] in epochs and "loss" in r]
        return sum(losses) / len(losses) if losses else 1.0

    def _optimiser(self) -> Adam:
        """Adam, whose weight decay is the gradient of eq. 23's L2 term."""
        settings, weights = self.recipe.training, dict(self.network.named_parameters())
        for name, weight in weights.items():
            weight.requires_grad = not name.startswith(settings.freeze)
        if not any(weight.requires_grad for weight in weights.values()):
            raise InputError(f"training.freeze = {list(settings.freeze)} leaves nothing to train.")
        # The lexicon has no L2: under Adam, it would wipe out the rows of rare words.
        lexicon = [weights.pop(name) for name in list(weights) if "lexicon" in name]
        groups: list[dict] = [{"params": weights.values()}, {"params": lexicon, "weight_decay": 0}]
        return Adam(groups, weight_decay=settings.l2, fused=True)

    def _epoch(self, progress: Progress, optimiser: Adam, console: Console) -> None:
        settings, batches = self.recipe.training, self.batches(progress.epoch)
        self.network.train()
        saved = time.monotonic()
        label, hidden = f"Epoch {progress.epoch + 1}", not console.is_terminal
        remaining = batches[progress.step :]
        for batch in track(remaining, label, console=console, transient=True, disable=hidden):
            started = time.monotonic()
            seed = np.random.SeedSequence([settings.seed, progress.epoch, progress.step])
            torch.manual_seed(int(seed.generate_state(1)[0]))
            for group in optimiser.param_groups:
                group["lr"] = self._rate(progress.epoch, (progress.step + 0.5) / len(batches))
            step = self.step(batch, progress)
            optimiser.zero_grad()
            if step.loss.requires_grad:  # Pre-training may reach only frozen weights.
                step.loss.backward()
            nn.utils.clip_grad_norm_(self.network.parameters(), _MAX_GRADIENT_NORM)
            optimiser.step()
            if settings.average:
                share, mean = min(1 / (settings.average * len(batches)), 1), progress.mean
                for name, weight in self.network.named_parameters():
                    mean[name] = mean.get(name, weight).to(weight).lerp(weight, share).detach()
            progress.step += 1
            progress.sums.update({name: term / len(batches) for name, term in step.terms.items()})
            progress.sums.update({"seconds": time.monotonic() - started})
            if time.monotonic() - saved > _SAVE_EVERY_SECONDS:
                save_checkpoint(self.checkpoint, progress, self.network, optimiser)
                saved = time.monotonic()
        progress.epoch, progress.step = progress.epoch + 1, 0

    def _rate(self, epoch: int, part: float) -> float:
        settings = self.recipe.training
        rate = settings.learning_rate * settings.decay**epoch
        done = (epoch + part) / (settings.pretrain_epochs + settings.epochs)
        return rate * min(done / _WARM_UP, 1, 1.5 * (1 - done)) if settings.anneal else rate

    def _digest(self) -> str:
        """Tells this run from one with another recipe, other data or another start."""
        digest = hashlib.sha256(repr((self.recipe, self.pairs, self.dev)).encode())
        for _, array in sorted((self.reader.tables | self.network.state_dict()).items()):
            digest.update(torch.as_tensor(array).cpu().numpy().tobytes())
        return digest.hexdigest()


def save_checkpoint(path: Path, progress: Progress, network: nn.Module, optimiser: Adam) -> None:
    state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
    path.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(path) as file:
        torch.save({"format": CHECKPOINT_FORMAT, "progress": vars(progress)} | state, file)


def resume(path: Path, run: str, network: nn.Module, optimiser: Adam) -> Progress:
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
    return Progress(**state["progress"])
