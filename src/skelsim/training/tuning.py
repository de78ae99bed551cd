"""Fine-tuning: how long to train, the training, and the calibration after it."""

import copy
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from math import isnan
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from skelsim.config import Calibration
from skelsim.nn.network import Network, calibrated
from skelsim.nn.relations import entailment_logits
from skelsim.nn.tensors import Judgement
from skelsim.runtime.readers import Reader
from skelsim.tables import read_labelled
from skelsim.text.analysis import Text
from skelsim.training.fit import Trainer
from skelsim.training.inputs.examples import Example, pair_targets
from skelsim.training.inputs.labelled import FOLDS
from skelsim.training.inputs.split import Split
from skelsim.training.losses import verdict_loss
from skelsim.training.report import Report
from skelsim.training.validation import joined, judge, merit, pair_figures

FOLD_CHECKPOINTS = [f"checkpoint-fold-{number + 1}.pt" for number in range(FOLDS)]
# Model-labelled pairs of every kind of difference, half of them `same`.
_GENERAL = Path(__file__).with_name("general.tsv")


def tune(trainer: Trainer, split: Split) -> Report:
    """Leave the trainer's network with the best epoch's weights, calibrated on held-out pairs."""
    network, reader, held = trainer.network, trainer.reader, split.dev or split.train
    graded, general = not isnan(held[0].score), None
    before = pair_figures(judge(network, reader, held), held)
    if network.config.network.relations:
        general = _general_accuracy(network, reader)
        trainer = replace(trainer, pairs=_anchored(network, reader, split.train))
    if graded:
        # The user's own grades now say how far the score may rise above the cosine.
        score = network.config.score.model_copy(update={"rise_share": 1.0})
        network.reconfigure(score=score, label_range=split.label_range)
    if split.folds:
        epochs = _cross_validated(trainer, split.folds)
    else:
        progress = replace(trainer, keep_start=True).fit()
        epochs, best, history = progress.judgements, progress.best_epoch, progress.history
    # The judgements have the starting calibration in them, so each new one goes on top of it.
    # Grades say nothing of the chances, so they leave them as they are.
    changes = [Calibration() if graded else recalibrated(judged, held) for judged in epochs]
    figures = [pair_figures(judged, held) for judged in map(calibrated, epochs, changes)]
    if split.folds:
        best = max(range(len(epochs)), key=lambda epoch: merit(figures[epoch]))
        history = [{"epoch": epoch} | found for epoch, found in enumerate(figures)]
        if best:
            _for_epochs(trainer, best).fit()
    network.reconfigure(calibration=network.config.calibration.then(changes[best]))
    kept = None if general is None else (general, _general_accuracy(network, reader))
    sizes = len(split.train), len(held)
    return Report(
        *sizes, split.label_range, best, before, figures[best], history, len(split.folds), kept
    )


def recalibrated(judged: Judgement, examples: Sequence[Example]) -> Calibration:
    """The scales and shifts under which held-out logits fit the labels best (Platt 1999)."""
    targets = pair_targets(examples)
    start = torch.tensor([[1.0, 0.0], [1.0, 0.0]])
    lines = start.clone().requires_grad_()

    def cost() -> Tensor:
        contradicts = start[1] if targets.contradicts.isnan().all() else lines[1]
        tried = Calibration.model_construct(entails=lines[0], contradicts=contradicts)
        misfit = verdict_loss(calibrated(judged, tried), targets).sum()
        # Each number is held to its start as hard as one pair's evidence would.
        return misfit + (lines - start).square().sum()

    minimise(cost, [lines])
    entails, contradicts = lines.detach().double().round(decimals=4).tolist()
    return Calibration(entails=entails, contradicts=contradicts)


def minimise(cost: Callable[[], Tensor], weights: Iterable[Tensor]) -> None:
    """Move a handful of weights to where a smooth cost is lowest."""
    optimiser = torch.optim.LBFGS(weights, max_iter=200, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimiser.zero_grad()
        (value := cost()).backward()
        return value

    optimiser.step(step)


def _cross_validated(trainer: Trainer, folds: Sequence[Sequence[int]]) -> list[Judgement]:
    """For each epoch from 0, the answers on the trainer's pairs by networks that never saw them."""
    runs = []
    for held, checkpoint in zip(folds, FOLD_CHECKPOINTS, strict=False):
        fold = _for_epochs(trainer, trainer.recipe.training.epochs)
        fold.network, fold.keep_start = copy.deepcopy(trainer.network), True
        fold.pairs = [pair for i, pair in enumerate(trainer.pairs) if i not in held]
        fold.dev = [trainer.pairs[i] for i in held]
        fold.checkpoint = trainer.checkpoint.with_name(checkpoint)
        runs.append(fold.fit().judgements)
    return [joined(parts, folds) for parts in zip(*runs, strict=True)]


def _for_epochs(trainer: Trainer, epochs: int) -> Trainer:
    """The trainer, with no early stop."""
    training = trainer.recipe.training.model_copy(update={"epochs": epochs, "patience": 0})
    return replace(trainer, recipe=trainer.recipe.model_copy(update={"training": training}))


def _anchored(network: Network, reader: Reader, examples: list[Example]) -> list[Example]:
    """The examples, with the model's own answers as the targets of the unlabelled heads."""
    judged = judge(network, reader, examples)
    columns = {"score": judged.score.clamp(0, 1), "contradicts": judged.contradicts.sigmoid()}
    columns["entails"], columns["entailed_by"] = entailment_logits(judged).sigmoid().T
    rows = torch.stack(list(columns.values()), 1).double().round(decimals=4).tolist()
    anchored = []
    for example, row in zip(examples, rows, strict=True):
        own: dict[str, Any] = dict(zip(columns, row, strict=True))
        if not isnan(example.same):
            # A yes settles every chance. A no leaves open which direction fails.
            del own["entails"], own["entailed_by"]
            own["contradicts"] *= 1 - example.same
        anchored.append(replace(example, **{k: own[k] for k in own if isnan(getattr(example, k))}))
    return anchored


def _general_accuracy(network: Network, reader: Reader) -> float:
    pairs = read_labelled(_GENERAL, label="verdict")
    rows = zip(pairs.texts_a, pairs.texts_b, pairs.labels, strict=True)
    examples = [Example(Text(a).forms, Text(b).forms, same=same) for a, b, same in rows]
    return pair_figures(judge(network, reader, examples), examples)["accuracy"]
