"""Training from a recipe, and fine-tuning a model: from files to a model folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch

from skelsim.config import ModelConfig
from skelsim.errors import InputError
from skelsim.model.loading import load, locate
from skelsim.nn.network import Network
from skelsim.runtime.arrays import Keys
from skelsim.runtime.folder import CONFIG, FILES, JUDGE, Folder, read_folder
from skelsim.runtime.forms import FormReader, Opinions
from skelsim.runtime.network import open_reader
from skelsim.runtime.readers import Reader
from skelsim.tables import cell_text, open_table
from skelsim.text.analysis import Text
from skelsim.training.export import export, load_weights
from skelsim.training.fit import Trainer
from skelsim.training.inputs.labelled import read_pairs
from skelsim.training.inputs.split import Split, split_pairs
from skelsim.training.inputs.word_input import word_reader
from skelsim.training.recipe import Recipe, read_recipe
from skelsim.training.report import REPORT_FILES, Report, write_report
from skelsim.training.tuning import FOLD_CHECKPOINTS, tune

CHECKPOINT = "checkpoint.pt"
_PARITY_PAIRS = 16
_MOST_LEVELS = 6


@dataclass(frozen=True)
class Job:
    """The files of a run, and where it runs.

    Attributes:
        train: The labelled pairs, or the texts with their groups.
        output: The model folder to write.
        dev: Validation pairs. Without them, part of `train` is held out.
        a: The first text's column, where it is not obvious. `b` and `label` likewise.
        settings: Changes to the recipe, each as "section.key=value".
        device: "cpu", "cuda", "cuda:1" and so on. By default CUDA when it is present.
        threads: How many cores torch may use.
        sheet: With `encoding` and `header`, how to read the files, as for `open_table`.
    """

    train: str | Path
    output: str | Path
    dev: str | Path | None = None
    a: str | None = None
    b: str | None = None
    label: str | None = None
    settings: Sequence[str] = ()
    device: str | None = None
    threads: int | None = None
    sheet: str | None = None
    encoding: str | None = None
    header: bool | None = None


def train(
    recipe: str | Path, job: Job, vectors: str | None = None, text: Sequence[str | Path] = ()
) -> Report:
    """Train a model from scratch. Run again after a kill, it resumes to the same weights.

    Args:
        recipe: A shipped recipe's name, such as "paper-as-lstm", or a TOML file.
        job: The files, and where to run.
        vectors: A GloVe or word2vec file, a spaCy package's folder or "base". None downloads GloVe.
        text: More files of sentences for word2vec.

    Returns:
        The validation figures, and each epoch's.

    Raises:
        InputError: The recipe, a file or the output folder can't be used. No work was done.
    """
    plan = read_recipe(recipe, job.settings)
    if plan.network.alignment or plan.network.relations or plan.network.skeleton == "roles":
        raise InputError(
            "roles and alignment are learned from parses and edits, not from pairs alone. "
            "Fine-tune with --from base, or see docs/training.md for rebuilding base."
        )
    device, split = _prepare(job, plan, "base", cross_validate=False)
    sentences = [keys for pair in (*split.train, *split.dev) for keys in (pair.a, pair.b)]
    sentences += [keys for path in text for keys in _sentences_in(path)]
    reader = word_reader(list(dict.fromkeys(sentences)), vectors, plan.input, plan.training.seed)
    # One score level for each whole label, on scales as short as the benchmarks'.
    low, high = split.label_range
    levels = int(high - low) + 1 if high - low in range(2, _MOST_LEVELS) else _MOST_LEVELS
    config = ModelConfig(
        reader="words", network=plan.network, label_range=(low, high), levels=levels
    )
    network, checkpoint = new_network(config, reader, plan).to(device), Path(job.output, CHECKPOINT)
    trainer = Trainer(network, reader, plan, checkpoint, split.train, split.dev)
    run, sizes = trainer.fit(), (len(split.train), len(split.dev))
    report = Report(*sizes, split.label_range, run.best_epoch, None, run.best_figures, run.history)
    return _finish(trainer, report, f"the recipe `{Path(recipe).stem}`")


def fine_tune(model: str | Path, job: Job) -> Report:
    """Adapt a model to your labels. If no epoch beats it on held-out pairs, its weights are kept.

    Args:
        model: "base", "large", a model folder or a hub id.
        job: The files, and where to run. They hold pairs with grades, yes/no labels or relations;
            or texts with their groups.

    Returns:
        The held-out figures before and after, and the verdict's accuracy on general pairs.

    Raises:
        InputError: A file, a setting or the output folder can't be used. No work was done.
    """
    plan = read_recipe("fine-tune", job.settings)
    if not all(setting.strip().startswith("training.") for setting in job.settings):
        raise InputError("fine-tuning keeps the model's network and policy; set only training.*.")
    folder = read_folder(locate(model))
    if folder.config.network.alignment and not folder.config.network.relations:
        raise InputError(
            f"{model} has a verdict but no relations, and such a model can be used but not trained "
            "further. Fine-tune --from base on the same pairs."
        )
    plan = plan.model_copy(update={"network": folder.config.network})
    device, split = _prepare(job, plan, model, cross_validate=True)
    network, reader = stored_network(folder, plan)
    checkpoint = Path(job.output, CHECKPOINT)
    trainer = Trainer(network.to(device), reader, plan, checkpoint, split.train, split.dev)
    origin = f"the model `{Path(model).name}`"
    return _finish(trainer, tune(trainer, split), origin, folder.graphs.get(JUDGE, b""))


def new_network(config: ModelConfig, reader: Reader, recipe: Recipe) -> Network:
    settings = recipe.training
    torch.manual_seed(settings.seed)
    network = Network(config, reader, settings.dropout, settings.hidden_dropout)
    network.encoder.srm.set_window_forget_bias(settings.window_forget_bias)
    return network


def stored_network(folder: Folder, recipe: Recipe) -> tuple[Network, Reader]:
    """A model folder's network in torch, with the recipe's dropout, and its reader."""
    reader = open_reader(folder, torch.get_num_threads())
    if isinstance(reader, FormReader) and reader.second_opinion:
        reader.second_opinion = _asked_once(reader.second_opinion)
    network = new_network(folder.config, reader, recipe)
    load_weights(network, folder.section("network"))
    return network, reader


def choose_device(name: str | None) -> torch.device:
    name = name or ("cuda" if torch.cuda.is_available() else "cpu")
    try:
        torch.ones(1, device=name).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).splitlines()[0][:120]
        raise InputError(f"can't use the device {name} ({cause}). Try --device cpu.") from None
    return torch.device(name)


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"can't create {path}: {error.strerror}.") from None


def _prepare(
    job: Job, recipe: Recipe, model: str | Path, cross_validate: bool
) -> tuple[torch.device, Split]:
    """Everything that can be refused, before any slow work. `model` pairs up grouped texts."""
    output, seed = Path(job.output), recipe.training.seed
    started = any((output / name).exists() for name in (CHECKPOINT, *FOLD_CHECKPOINTS))
    unfinished = started and not (output / CONFIG).exists()
    written = (output / name for name in (CONFIG, *FILES, *REPORT_FILES))
    if not unfinished and (taken := next(filter(Path.exists, written), None)):
        raise InputError(f"{taken} would be overwritten. Choose another folder.")
    if job.threads:
        torch.set_num_threads(job.threads)
    device = choose_device(job.device)
    files, open_model = [], partial(load, model, threads=job.threads)
    for path in filter(None, (job.train, job.dev)):
        with open_table(path, sheet=job.sheet, encoding=job.encoding, header=job.header) as table:
            files.append(read_pairs(table, job.a, job.b, job.label, open_model, seed))
    split = split_pairs(files, recipe, cross_validate)
    make_folder(output)
    return device, split


def _sentences_in(path: str | Path) -> list[Keys]:
    """Every cell of two words or more, so that a file of pairs serves as well as one of lines."""
    with open_table(path) as table:
        cells = [cell_text(cell) for row in table for cell in row.cells]
    return [Text(cell).keys for cell in cells if " " in cell.strip()]


def _asked_once(ask: Opinions) -> Opinions:
    """The judge is frozen, so training needs each of its answers only once."""
    known: dict[tuple[Keys, Keys], np.ndarray] = {}

    def opinions(reader: FormReader, pairs: list[tuple[Keys, Keys]]) -> np.ndarray:
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in known]:
            known.update(zip(new, ask(reader, new), strict=True))
        return np.stack([known[pair] for pair in pairs])

    return opinions


def _finish(trainer: Trainer, report: Report, origin: str, judge: bytes = b"") -> Report:
    output, checks = trainer.checkpoint.parent, trainer.pairs[:_PARITY_PAIRS]
    write_report(output, report, trainer.recipe, origin)
    export(trainer.network, trainer.reader, output, checks, judge)
    for name in (CHECKPOINT, *FOLD_CHECKPOINTS):
        (output / name).unlink(missing_ok=True)
    return report
