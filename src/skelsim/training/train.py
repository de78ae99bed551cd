"""Training from a recipe, and fine-tuning a model: from files to a model folder."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isnan
from pathlib import Path

import numpy as np
import torch

from skelsim.config import ModelConfig
from skelsim.errors import InputError
from skelsim.model.loading import locate
from skelsim.nn.network import Network
from skelsim.runtime.arrays import Keys
from skelsim.runtime.folder import CONFIG, FILES, Folder, read_folder
from skelsim.runtime.network import open_reader
from skelsim.runtime.readers import Reader
from skelsim.tables import LabelledPairs, cell_text, open_table, read_labelled
from skelsim.training.export import export, load_weights
from skelsim.training.fit import Data, Trainer
from skelsim.training.inputs.cached import with_caches
from skelsim.training.inputs.examples import Example, keys_of
from skelsim.training.inputs.labelled import Split, read_split
from skelsim.training.inputs.word_input import word_reader
from skelsim.training.recipe import Recipe, read_recipe
from skelsim.training.report import REPORT_FILES, Report, summarise, write_report
from skelsim.training.validation import predict

CHECKPOINT = "checkpoint.pt"
_PARITY_PAIRS = 16


@dataclass(frozen=True)
class Job:
    """The files of a run, and where it runs.

    a, b, label: column names, where they are not obvious.
    sheet, encoding, header: how to read the files, where that is not obvious.
    settings: changes to the recipe, each as "section.key=value".
    device: "cpu", "cuda", "cuda:1", ...; by default CUDA when it is present.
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

    def read(self, path: str | Path) -> LabelledPairs:
        """The labelled pairs of one of the files."""
        with open_table(
            path, sheet=self.sheet, encoding=self.encoding, header=self.header
        ) as table:
            return read_labelled(table, self.a, self.b, self.label)


def train(
    recipe: str | Path, job: Job, vectors: str | None = None, text: Sequence[str | Path] = ()
) -> Report:
    """Train a model from scratch. Run again after a kill, it resumes to the same weights.

    vectors: a GloVe or word2vec file, a spaCy package's folder or "base"; None downloads GloVe.
    text: more files of sentences for word2vec.
    """
    plan = read_recipe(recipe, job.settings)
    if plan.network.alignment or plan.network.skeleton == "roles":
        raise InputError(
            "roles and alignment are learned from parses and edits, not from pairs alone. "
            "Fine-tune with --from base, or see docs/training.md for rebuilding base."
        )
    device, split = _prepare(job, plan, verdicts=False)
    sentences = [keys for pair in (*split.train, *split.dev) for keys in (pair.a, pair.b)]
    sentences += [keys for path in text for keys in _sentences_in(path)]
    reader = word_reader(list(dict.fromkeys(sentences)), vectors, plan.input, plan.training.seed)
    config = ModelConfig(
        reader="words", network=plan.network, label_range=split.label_range, levels=split.levels
    )
    network = new_network(config, reader, plan).to(device)
    trainer = Trainer(
        network, reader, plan, Data(split.train, split.dev), Path(job.output, CHECKPOINT)
    )
    return _finish(trainer, config, f"the recipe `{Path(recipe).stem}`")


def fine_tune(model: str | Path, job: Job) -> Report:
    """Adapt a model to graded or yes/no pairs. If no epoch beats it on validation, it is kept."""
    plan = read_recipe("fine-tune", job.settings)
    if not all(setting.strip().startswith("training.") for setting in job.settings):
        raise InputError("fine-tuning keeps the model's network and policy; set only training.*.")
    folder = read_folder(locate(model))
    plan = plan.model_copy(update={"network": folder.config.network})
    verdicts = folder.config.network.alignment > 0
    device, split = _prepare(job, plan, verdicts)
    network, reader = stored_network(folder, plan)
    network.to(device)
    pairs = _anchored(network, reader, split.train) if verdicts else split.train
    data = Data(pairs, split.dev)
    trainer = Trainer(network, reader, plan, data, Path(job.output, CHECKPOINT), keep_start=True)
    graded = not isnan(split.train[0].score)
    config = folder.config.model_copy(update={"label_range": split.label_range} if graded else {})
    return _finish(trainer, config, f"the model `{Path(model).name}`")


def new_network(config: ModelConfig, reader: Reader, recipe: Recipe) -> Network:
    """A network with the recipe's dropout and seeded weights."""
    settings = recipe.training
    torch.manual_seed(settings.seed)
    network = Network(config, reader, settings.dropout, settings.hidden_dropout)
    network.encoder.srm.set_window_forget_bias(settings.window_forget_bias)
    return network


def stored_network(folder: Folder, recipe: Recipe) -> tuple[Network, Reader]:
    """A model folder's network in torch, with the recipe's dropout, and its reader."""
    reader = with_caches(open_reader(folder, torch.get_num_threads()))
    network = new_network(folder.config, reader, recipe)
    load_weights(network, folder.section("network"))
    return network, reader


def choose_device(name: str | None) -> torch.device:
    """The named device, or CUDA when it is present."""
    name = name or ("cuda" if torch.cuda.is_available() else "cpu")
    try:
        torch.ones(1, device=name).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).splitlines()[0][:120]
        raise InputError(
            f'the device "{name}" can\'t be used ({cause}). Try --device cpu.'
        ) from None
    return torch.device(name)


def _prepare(job: Job, recipe: Recipe, verdicts: bool) -> tuple[torch.device, Split]:
    """Everything that can be refused, before any slow work."""
    output, settings = Path(job.output), recipe.training
    unfinished = (output / CHECKPOINT).exists() and not (output / CONFIG).exists()
    written = (output / name for name in (CONFIG, *FILES, *REPORT_FILES))
    if not unfinished and (taken := next(filter(Path.exists, written), None)):
        raise InputError(f"{taken} would be overwritten. Choose another folder.")
    if job.threads:
        torch.set_num_threads(job.threads)
    device = choose_device(job.device)
    split = read_split(job.read, job.train, job.dev, settings.label_range, verdicts, settings.seed)
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"can't create {output}: {error.strerror}.") from None
    return device, split


def _sentences_in(path: str | Path) -> list[Keys]:
    """Every cell of two words or more, so that a file of pairs serves as well as one of lines."""
    with open_table(path) as table:
        cells = [cell_text(cell) for row in table for cell in row.cells]
    return [keys_of(cell) for cell in cells if " " in cell.strip()]


def _anchored(network: Network, reader: Reader, examples: list[Example]) -> list[Example]:
    """The examples, with the model's own answer as the target of the unlabelled head."""
    return [
        replace(example, score=score)
        if isnan(example.score)
        else replace(example, same=float(0.5 + 0.5 * np.tanh(logit / 2)))
        for example, (score, logit) in zip(
            examples, predict(network, reader, examples).round(4).tolist(), strict=True
        )
    ]


def _finish(trainer: Trainer, config: ModelConfig, origin: str) -> Report:
    data, output = trainer.data, trainer.checkpoint.parent
    report = summarise(trainer.fit(), data, config.label_range)
    write_report(output, report, trainer.recipe, origin)
    export(trainer.network, trainer.reader, config, output, data.pairs[:_PARITY_PAIRS])
    trainer.checkpoint.unlink()
    return report
