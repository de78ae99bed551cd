"""The stages that make a shipped model. Each leaves a model folder, from which the next starts."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from safetensors.numpy import load_file

from skelsim.config import ModelConfig
from skelsim.pipeline.hub import read_tokenizer
from skelsim.pipeline.minilm import minilm_folder
from skelsim.pipeline.shipped.calibration import calibrate
from skelsim.pipeline.shipped.mixture import Shares
from skelsim.pipeline.shipped.sources import Sources
from skelsim.pipeline.table import distil_table
from skelsim.runtime.backbone import Backbone
from skelsim.runtime.folder import CONFIG, FILES, read_folder
from skelsim.runtime.readers import SubwordReader
from skelsim.training.export import export, load_weights
from skelsim.training.fit import Data, Trainer
from skelsim.training.inputs.cached import cache_backbone
from skelsim.training.inputs.word_input import subword_reader
from skelsim.training.recipe import Recipe, read_recipe
from skelsim.training.train import CHECKPOINT, choose_device, new_network

BACKBONE = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"
# Encoding is most of the cost of training `large`, so it sees a part of the large sources.
_LARGE_SHARES = Shares(natural=0.7, edits=0.09, long=0.4)


@dataclass
class Builder:
    """settings: changes to every stage's recipe, as "section.key=value"."""

    sources: Sources
    settings: Sequence[str] = ()
    device: str | None = None

    def base(self) -> Path:
        """PNet's warm start on roles, then every part on pairs, then the closing stages."""
        table = load_file(distil_table(self.sources.data, self.sources.work))["table"]
        reader = subword_reader(table, read_tokenizer(minilm_folder()))
        start = None
        if self._recipe("base").network.skeleton == "roles":
            start = self._stage("roles", reader, self.sources.for_roles(), None)
        return self._on_pairs("base", reader, Shares(), start)

    def large(self, base: Path) -> Path:
        """`base`, with the backbone's token states as further inputs, trained on."""
        folder = read_folder(base)
        reader = SubwordReader(folder.vocabulary, folder.section("input"), Backbone(BACKBONE))
        cache_backbone(reader)
        return self._on_pairs("large", reader, _LARGE_SHARES, base)

    def _on_pairs(
        self, first: str, reader: SubwordReader, shares: Shares, start: Path | None
    ) -> Path:
        data = self.sources.for_pairs(shares)
        stage = self._stage("reinforce", reader, data, self._stage(first, reader, data, start))
        return self._stage("long", reader, self.sources.with_long_edits(data, shares), stage)

    def _recipe(self, name: str) -> Recipe:
        """Every stage trains the network of the recipe `base`."""
        network = read_recipe("base", self.settings).network
        return read_recipe(name, self.settings).model_copy(update={"network": network})

    def _stage(self, name: str, reader: SubwordReader, data: Data, start: Path | None) -> Path:
        """Train from `start`, and calibrate the verdict if there are pairs."""
        recipe = self._recipe(name)
        if recipe.policy.rewards:
            policy = recipe.policy.model_copy(update=self.sources.length_curve())
            recipe = recipe.model_copy(update={"policy": policy})
        earlier = read_folder(start) if start else None
        inputs = recipe, earlier and earlier.fingerprint, data.pairs, data.roles
        path = self.sources.work / f"{name}-{hashlib.sha256(repr(inputs).encode()).hexdigest()[:8]}"
        if (path / CONFIG).exists():
            return path
        backbone = BACKBONE if reader.backbone else None
        config = ModelConfig(reader="subwords", backbone=backbone, network=recipe.network)
        network = new_network(config, reader, recipe)
        if earlier:
            load_weights(network, earlier.section("network"))
            if backbone != earlier.config.backbone:
                # The backbone's cosine starts as an equal of the table's.
                network.get_parameter("comparer.anchor").data.fill_(0.5)
        network.to(choose_device(self.device))
        progress = Trainer(network, reader, recipe, data, path / CHECKPOINT).fit()
        (path / "history.json").write_text(json.dumps(progress.history, indent=1))
        if data.pairs:
            calibrate(network, reader, self.sources.verdicts)
        export(network, reader, config, path, self.sources.verdicts[:16])
        return path


def install(stage: Path, output: Path) -> None:
    """Copy a stage's model, without its training records, into `output`."""
    output.mkdir(parents=True, exist_ok=True)
    for name in (*FILES, CONFIG):
        shutil.copyfile(stage / name, output / name)
