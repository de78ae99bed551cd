"""The training loop: seeded, validated each epoch, and resumable to the same weights."""

import copy
import hashlib
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from rich.console import Console
from rich.progress import track
from torch import Tensor

from skelsim.errors import InputError
from skelsim.nn.network import Network
from skelsim.runtime.arrays import Keys, padded
from skelsim.runtime.readers import Reader
from skelsim.training.checkpoint import Progress, resume, save_checkpoint
from skelsim.training.inputs.examples import (
    Example,
    RoleExample,
    as_inputs,
    epoch_batches,
    pair_batch,
    pair_targets,
)
from skelsim.training.losses import role_loss
from skelsim.training.recipe import Recipe
from skelsim.training.reinforce import Terms, reinforce_step, supervised_step
from skelsim.training.validation import as_rows, judge, merit, pair_figures, role_figures

_SAVE_EVERY_SECONDS = 60
_WARM_UP = 0.03
_ROLE_BATCH = 32
_MAX_GRADIENT_NORM = 5.0


@dataclass(frozen=True)
class Data:
    """What a run learns from and is chosen on. With no pairs, only PNet's roles are trained.

    prior: each word's λ, for a reader that has no tagger of its own.
    """

    pairs: Sequence[Example] = ()
    dev: Sequence[Example] = ()
    roles: Sequence[RoleExample] = ()
    dev_roles: Sequence[RoleExample] = ()
    prior: Callable[[Keys], Sequence[float]] | None = None


@dataclass
class Trainer:
    """One run. With `keep_start`, the starting weights compete with every epoch's."""

    network: Network
    reader: Reader
    recipe: Recipe
    data: Data
    checkpoint: Path
    keep_start: bool = False
    quiet: bool = False

    def fit(self) -> Progress:
        """Train, and leave the network with the chosen epoch's weights."""
        settings = self.recipe.training
        console = Console(stderr=True, highlight=False, quiet=self.quiet)
        for name, weight in self.network.named_parameters():
            weight.requires_grad = not name.startswith(settings.freeze)
        if not any(weight.requires_grad for weight in self.network.parameters()):
            raise InputError(f"training.freeze = {list(settings.freeze)} leaves nothing to train.")
        # Adam's weight decay is the gradient of eq. 23's L2 term.
        optimiser = torch.optim.Adam(self._groups(), fused=True)
        progress = resume(self.checkpoint, self.digest(), self.network, optimiser)
        if progress.epoch or progress.step:
            console.print(f"Resuming in epoch {progress.epoch + 1}, from {self.checkpoint}.")
        elif self.keep_start:
            self._record(progress, {})
        while not self._finished(progress):
            self._epoch(progress, optimiser, console)
            figures = "  ".join(f"{k} {v:.4g}" for k, v in progress.history[-1].items())
            console.print(figures, soft_wrap=True)
        self.network.load_state_dict(progress.best)
        self.network.eval()
        return progress

    def _epoch(
        self, progress: Progress, optimiser: torch.optim.Optimizer, console: Console
    ) -> None:
        settings = self.recipe.training
        steps = list(self._steps(progress.epoch))
        self.network.train()
        saved = time.monotonic()
        label, hidden = f"Epoch {progress.epoch + 1}", not console.is_terminal
        remaining = steps[progress.step :]
        for pairs, roles in track(
            remaining, label, console=console, transient=True, disable=hidden
        ):
            started = time.monotonic()
            seed = np.random.SeedSequence([settings.seed, progress.epoch, progress.step])
            torch.manual_seed(int(seed.generate_state(1)[0]))
            for group in optimiser.param_groups:
                group["lr"] = self._rate(progress.epoch, (progress.step + 0.5) / len(steps))
            loss, terms = self._loss(progress, pairs, roles)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), _MAX_GRADIENT_NORM)
            optimiser.step()
            if settings.average:
                self._average(progress.mean, min(1 / (settings.average * len(steps)), 1))
            progress.step += 1
            means = {name: value / len(steps) for name, value in terms.items()}
            for name, value in (means | {"seconds": time.monotonic() - started}).items():
                progress.sums[name] = progress.sums.get(name, 0) + value
            if time.monotonic() - saved > _SAVE_EVERY_SECONDS:
                save_checkpoint(self.checkpoint, progress, self.network, optimiser)
                saved = time.monotonic()
        terms, progress.sums = progress.sums, {}
        progress.epoch, progress.step = progress.epoch + 1, 0
        self._record(progress, terms)
        save_checkpoint(self.checkpoint, progress, self.network, optimiser)

    def _average(self, mean: dict[str, Tensor], share: float) -> None:
        for name, weight in self.network.named_parameters():
            kept = mean[name].to(weight.device) if name in mean else weight.detach().clone()
            mean[name] = kept.lerp_(weight.detach(), share)

    def _loss(
        self, progress: Progress, pairs: list[Example], roles: list[RoleExample]
    ) -> tuple[Tensor, Terms]:
        network, policy, device = self.network, self.recipe.policy, self.network.device
        loss, terms = torch.zeros((), device=device), Terms()
        if pairs:
            inputs, targets = pair_batch(self.reader, pairs, device), pair_targets(pairs, device)
            if self._samples(progress.epoch):
                if self.data.prior:
                    rates = [self.data.prior(keys) for pair in pairs for keys in (pair.a, pair.b)]
                    prior = torch.tensor(padded(rates, np.float32)[0], device=device)
                    inputs = inputs._replace(prior=prior)
                delta = self.delta(progress)
                loss, terms = reinforce_step(network, inputs, targets, policy, delta)
            else:
                settings = self.recipe.training
                pretraining = progress.epoch < settings.pretrain_epochs
                untrained = pretraining and network.encoder.config.skeleton == "binary"
                loss, terms = supervised_step(
                    network, inputs, targets, untrained, settings.warm_policy
                )
        if roles:
            inputs = as_inputs(self.reader.read([example.keys for example in roles]), device)
            wanted = torch.tensor(padded([example.roles for example in roles])[0], device=device)
            on_roles = role_loss(network.encoder.policy(inputs), wanted)
            loss, terms = loss + policy.role_weight * on_roles, terms | {"roles": on_roles.item()}
        return loss, terms

    def _steps(self, epoch: int) -> Iterator[tuple[list[Example], list[RoleExample]]]:
        """Each step's pairs, and the role sentences that go with them."""
        settings, data = self.recipe.training, self.data
        role_batches = []
        if self.recipe.policy.role_weight:
            lengths = np.array([len(example.keys) for example in data.roles])
            size = _ROLE_BATCH if data.pairs else settings.batch
            role_batches = epoch_batches(lengths, np.ones(len(lengths)), size, settings.seed, epoch)
        batches = epoch_batches(*self._pair_sizes, settings.batch, settings.seed, epoch)
        for step in range(len(batches) or len(role_batches)):
            pairs = batches[step] if batches else ()
            roles = role_batches[step % len(role_batches)] if role_batches else ()
            yield [data.pairs[i] for i in pairs], [data.roles[i] for i in roles]

    @cached_property
    def _pair_sizes(self) -> tuple[np.ndarray, np.ndarray]:
        lengths = np.array([max(len(pair.a), len(pair.b)) for pair in self.data.pairs])
        repeats = np.array([pair.repeat for pair in self.data.pairs])
        return lengths, self.recipe.training.portion * repeats

    def _samples(self, epoch: int) -> bool:
        learned = self.network.encoder.config.skeleton in ("binary", "roles")
        joint = epoch >= self.recipe.training.pretrain_epochs
        return learned and joint and bool(self.recipe.policy.rewards)

    def delta(self, progress: Progress) -> float:
        """δ of eq. 2: the mean loss of pre-training, or 1 where there was none."""
        epochs = range(1, self.recipe.training.pretrain_epochs + 1)
        losses = [record["loss"] for record in progress.history if record["epoch"] in epochs]
        return sum(losses) / len(losses) if losses else 1.0

    def _rate(self, epoch: int, part: float) -> float:
        settings = self.recipe.training
        rate = settings.learning_rate * settings.decay**epoch
        done = (epoch + part) / (settings.pretrain_epochs + settings.epochs)
        return rate * min(done / _WARM_UP, 1, 1.5 * (1 - done)) if settings.anneal else rate

    def _record(self, progress: Progress, terms: Terms) -> None:
        """Validate, and keep the weights if they are the best. Pre-training's are never chosen."""
        settings = self.recipe.training
        network = copy.deepcopy(self.network)
        network.load_state_dict(progress.mean, strict=False)
        judged = judge(network, self.reader, self.data.dev)
        if self.keep_start:
            progress.dev_judgements.append(as_rows(judged))
        figures = pair_figures(judged, self.data.dev)
        figures |= role_figures(network, self.reader, self.data.dev_roles)
        progress.history.append({"epoch": progress.epoch} | terms | figures)
        best = [merit(r) for r in progress.history if r["epoch"] == progress.best_epoch]
        better = not (best and settings.patience and self.data.dev) or merit(figures) > best[0]
        if better and not 0 < progress.epoch <= settings.pretrain_epochs:
            progress.best_epoch = progress.epoch
            progress.best = network.state_dict()

    def _finished(self, progress: Progress) -> bool:
        settings = self.recipe.training
        waited = 0 if progress.best_epoch is None else progress.epoch - progress.best_epoch
        last = settings.pretrain_epochs + settings.epochs
        return progress.epoch >= last or 0 < settings.patience <= waited

    def _groups(self) -> list[dict]:
        """The lexicon has no L2: under Adam, it would wipe out the rows of rare words."""
        weights = [(n, w) for n, w in self.network.named_parameters() if w.requires_grad]
        return [
            {"params": [w for n, w in weights if ("lexicon" in n) == sparse], "weight_decay": decay}
            for sparse, decay in ((False, self.recipe.training.l2), (True, 0))
        ]

    def digest(self) -> str:
        """Tells this run from one with another recipe, other data or another start."""
        digest = hashlib.sha256(self.recipe.model_dump_json().encode())
        for examples in (self.data.pairs, self.data.dev, self.data.roles):
            digest.update(repr(examples).encode())
        for _, array in sorted((self.reader.tables | self.network.state_dict()).items()):
            digest.update(torch.as_tensor(array).cpu().numpy().tobytes())
        return digest.hexdigest()
