"""The stages that make a shipped model. Each leaves a model folder, from which the next starts."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import cast

import numpy as np
from safetensors.numpy import load_file

from factory.hub import download, read_tokenizer
from factory.judge.adapting import adapt
from factory.judge.graph import deberta_graph
from factory.judge.teaching import Teacher
from factory.minilm import minilm_folder
from factory.natural.teachers import NLI_MODEL
from factory.shipped.choosing import (
    StoredOpinions,
    choosing_sets,
    fit_arbiter,
    settled_config,
)
from factory.shipped.examples import Data
from factory.shipped.queue import first_proposals, likely_errors
from factory.shipped.sources import Sources
from factory.shipped.trainer import StageTrainer, untrained_network
from factory.table import distil_table
from factory.thesaurus import thesaurus_tables
from skelsim.config import ModelConfig
from skelsim.nn.arbiter import Arbiter
from skelsim.nn.network import Network
from skelsim.runtime.arrays import norms, quantised
from skelsim.runtime.backbone import Backbone, backbone_file
from skelsim.runtime.deberta import open_deberta
from skelsim.runtime.folder import CONFIG, Folder, read_folder
from skelsim.runtime.forms import FormReader
from skelsim.runtime.opinions import SecondOpinion
from skelsim.training.export import export, load_weights
from skelsim.training.recipe import Recipe, read_recipe
from skelsim.training.train import CHECKPOINT, choose_device

BACKBONE = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"
# In full, the adapter costs 0.03 on MultiNLI. This much costs 0.01, and serves close pairs alike.
_ADAPTER_SHARE = 0.7
_RECIPES = Path(__file__).parents[1] / "recipes"


@dataclass
class Builder:
    """settings: changes to every stage's recipe, as "section.key=value"."""

    sources: Sources
    settings: Sequence[str] = ()
    device: str | None = None

    def base(self) -> Path:
        """Each stage adds pairs to those of the one before. docs/training.md lists them."""
        sources, reader = self.sources, self.reader
        stage = self.stage("roles", sources.for_roles(), None)
        stage = self.stage("base", sources.for_pairs(), stage)
        taught = Teacher(self.adapter(second_pass=False), reader)(first_proposals(sources, reader))
        stage = self.stage("close", sources.for_pairs(taught), stage)
        errors = Teacher(self.adapter(), reader)(likely_errors(sources, reader, stage))
        data = sources.for_pairs(taught, errors)
        stage = self.stage("errors", data, stage)
        data = sources.with_revisions(data)
        stage = self.stage("revisions", data, stage)
        return self.calibrated(self.stage("reinforce", data, stage))

    @cached_property
    def reader(self) -> FormReader:
        """Over the distilled table and the thesaurus."""
        sources = self.sources
        table = load_file(distil_table(sources.data, sources.work, sources.is_unseen))["table"]
        tables = quantised(table) | {
            "typical": np.median(norms(table), keepdims=True).astype(np.float32)
        }
        tokenizer = read_tokenizer(minilm_folder())
        tables |= thesaurus_tables(sources.wordnet, tokenizer.get_vocab())
        return FormReader(tokenizer.to_str(), tables)

    def adapter(self, second_pass: bool = True) -> Path:
        """Train the judge's adapter, unless the work folder holds it."""
        pairs = self.sources.for_judge(second_pass)
        path = self.sources.work / f"adapter-{_digest(pairs)}.safetensors"
        if not path.exists():
            adapt(pairs, self.reader, path, self.adapter(False) if second_pass else None)
        return path

    def calibrated(self, stage: Path) -> Path:
        """The stage's network, with the constants that held-out pairs choose."""
        folder = read_folder(stage)
        reader = FormReader(folder.vocabulary, folder.section("input"), folder.lexicon)
        sets = choosing_sets(self.sources)
        config = settled_config(
            folder.config, _network(folder, folder.config, reader), reader, sets
        )
        path = self.sources.work / f"calibrated-{folder.fingerprint}"
        export(_network(folder, config, reader), reader, path, self.sources.verdicts[:16])
        return path

    def large(self, base: Path) -> Path:
        """`base` as it is, and an arbiter that weighs it against a second opinion."""
        folder = read_folder(base)
        judge = "@".join(NLI_MODEL)
        config = folder.config.model_copy(update={"backbone": BACKBONE, "judge": judge})
        reader = FormReader(folder.vocabulary, folder.section("input"), folder.lexicon)
        reader.embedder = Backbone(backbone_file(BACKBONE))
        adapter = self.adapter()
        reader.adapter = {
            name: weight * (_ADAPTER_SHARE if name.endswith(".up") else 1)
            for name, weight in load_file(adapter).items()
        }
        graph = deberta_graph(download(*NLI_MODEL))
        deberta = open_deberta(judge, graph, reader.adapter)
        answers = adapter.with_suffix(".opinions.json")
        reader.second_opinion = StoredOpinions(SecondOpinion(deberta), answers)
        network = _network(folder, config, reader)
        fit_arbiter(cast(Arbiter, network.arbiter), network, reader, choosing_sets(self.sources))
        path = self.sources.work / f"large-{folder.fingerprint}"
        export(network, reader, path, self.sources.verdicts[:16], graph)
        return path

    def _recipe(self, name: str) -> Recipe:
        """Every stage trains the network of the recipe `base`."""
        network = read_recipe(_RECIPES / "base.toml", self.settings).network
        return read_recipe(_RECIPES / f"{name}.toml", self.settings).model_copy(
            update={"network": network}
        )

    def stage(self, name: str, data: Data, start: Path | None) -> Path:
        """Train from `start`, unless the work folder holds the result."""
        recipe, reader = self._recipe(name), self.reader
        if recipe.policy.rewards:
            policy = recipe.policy.model_copy(update=self.sources.length_curve())
            recipe = recipe.model_copy(update={"policy": policy})
        earlier = read_folder(start) if start else None
        inputs = recipe, earlier and earlier.fingerprint, data.pairs, data.roles
        path = self.sources.work / f"{name}-{_digest(inputs)}"
        if (path / CONFIG).exists():
            return path
        network = untrained_network(reader, recipe)
        if earlier:
            load_weights(network, earlier.section("network"))
        network.to(choose_device(self.device))
        progress = StageTrainer(network, reader, recipe, path / CHECKPOINT, data).fit()
        (path / "history.json").write_text(json.dumps(progress.history, indent=1))
        export(network, reader, path, self.sources.verdicts[:16])
        return path


def _digest(content: object) -> str:
    return hashlib.sha256(repr(content).encode()).hexdigest()[:8]


def _network(folder: Folder, config: ModelConfig, reader: FormReader) -> Network:
    network = Network(config, reader)
    load_weights(network, folder.section("network"))
    return network


def install(stage: Path, output: Path) -> None:
    """Copy a stage's model, without its training records, into `output`."""
    output.mkdir(parents=True, exist_ok=True)
    for name in (*read_folder(stage).config.files, CONFIG):
        shutil.copyfile(stage / name, output / name)
