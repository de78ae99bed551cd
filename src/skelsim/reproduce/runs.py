"""Carrying out runs. Each leaves one JSON file, and a run whose file is there is not repeated."""

import copy
import json
import random
import re
import tempfile
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from skelsim.config import ModelConfig
from skelsim.errors import InputError, StorageError
from skelsim.reproduce.datasets import Pair, read_dataset, role_pairs, sentences
from skelsim.reproduce.plan import COMPARED, ESTIMATORS, SETUPS, Plan, Run
from skelsim.runtime.readers import WordReader
from skelsim.saving import save_bytes
from skelsim.training.fit import Trainer
from skelsim.training.inputs.examples import pair_targets
from skelsim.training.inputs.word_input import word_reader
from skelsim.training.losses import gradient_variance
from skelsim.training.recipe import InputSettings, Recipe
from skelsim.training.train import choose_device, new_network
from skelsim.training.validation import choose_actions, judge

RUN_FORMAT = 1
Result = dict[str, Any]
_QUICK_PAIRS, _TIMED_PAIRS = 160, 96
_USUAL_EPOCHS = 25
_VARIANCE_BATCHES = 8


class Runner:
    """Holds what runs share: the data sets and their word input."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.device = plan, choose_device(plan.device)
        self.vectors = "base" if plan.quick else plan.vectors
        self.vectors_name = Path(self.vectors or "GloVe").name
        self.dataset = cache(partial(read_dataset, plan.data, most=_QUICK_PAIRS * plan.quick))
        self._reader = cache(self._word_reader)
        self._seconds: dict[str, float] = {}

    def path(self, run: Run) -> Path:
        name = "-".join(re.findall(r"\w+", f"{run.dataset} {run.setup} {run.seed}".lower()))
        return self.plan.output / "runs" / f"{name}.json"

    def left(self) -> list[Run]:
        return [run for run in self.plan.all_runs if not self.path(run).exists()]

    def result(self, run: Run) -> Result:
        """history, best_epoch, and on the test split: predictions, and for SICK, skeletons."""
        path = self.path(run)
        recipe = self.plan.recipe(run).model_dump(mode="json")
        made_by = {"format": RUN_FORMAT, "recipe": recipe, "vectors": self.vectors_name}
        if not path.exists():
            save_bytes(path, json.dumps(made_by | self._train(run)).encode())
            path.with_suffix(".pt").unlink()
        try:
            result = json.loads(path.read_text())
            # A setting that is newer than the file had its default there.
            result["recipe"] = Recipe.model_validate(result["recipe"]).model_dump(mode="json")
        except (ValueError, LookupError, TypeError):
            raise StorageError(f"{path} is damaged. Delete it to repeat that run.") from None
        if any(result.get(key) != value for key, value in made_by.items()):
            raise InputError(
                f"{path} was made at another size, or with another recipe or other vectors. "
                "Choose another -o."
            )
        return result

    def likely_seconds(self, run: Run) -> float:
        """About how long the run takes, from timing a few of its steps."""
        recipe = self.plan.recipe(run, "training.pretrain_epochs=0", "training.epochs=1")
        shape = f"{run.dataset} {recipe.network} {SETUPS[run.setup].get('share')}"
        with tempfile.TemporaryDirectory() as folder:
            if shape not in self._seconds:
                trainer = self._trainer(run, recipe, Path(folder, "timed.pt"))
                pairs = trainer.pairs
                sample = pairs[:: max(len(pairs) // _TIMED_PAIRS, 1)]
                timed = replace(trainer, pairs=sample, dev=(), quiet=True).fit()
                self._seconds[shape] = timed.history[-1]["seconds"] * len(pairs) / len(sample)
        schedule = self.plan.recipe(run).training
        return self._seconds[shape] * min(schedule.pretrain_epochs + schedule.epochs, _USUAL_EPOCHS)

    def _train(self, run: Run) -> Result:
        dataset, recipe = self.dataset(run.dataset), self.plan.recipe(run)
        if plain := SETUPS[run.setup].get("plain"):
            chosen = self.result(run._replace(setup=plain))["best_epoch"]
            epochs = chosen - recipe.training.pretrain_epochs
            recipe = self.plan.recipe(run, f"training.epochs={epochs}")
        trainer = self._trainer(run, recipe, self.path(run).with_suffix(".pt"))
        if plain:
            trainer.pairs, trainer.dev = [*trainer.pairs, *trainer.dev], ()
        untrained = copy.deepcopy(trainer.network.encoder.pnet)
        progress = trainer.fit()

        def predict(pairs: list[Pair]) -> list[float]:
            judged = judge(trainer.network, trainer.reader, dataset.examples(pairs))
            scores = dataset.lowest + (5 - dataset.lowest) * judged.score.double().numpy()
            return scores.round(3).tolist()

        result: Result = {
            "history": progress.history,
            "best_epoch": progress.best_epoch,
            "predictions": predict(dataset.test),
        }
        if run.dataset == "sick" and run.setup in COMPARED:
            result["roles"] = predict(role_pairs())
        if run.dataset == "sick" and run.setup == "AS-LSTM":
            actions = choose_actions(trainer.network, trainer.reader, sentences(dataset.test))
            result["skeletons"] = ["".join(map(str, row)) for row in actions]
        if run.setup == "A":
            delta = trainer.delta(progress)
            result["variance"] = {"trained": self._variances(run, trainer, delta)}
            trainer.network.encoder.pnet = untrained
            result["variance"]["untrained"] = self._variances(run, trainer, delta)
        return result

    def _variances(self, run: Run, trainer: Trainer, delta: float) -> dict[str, float]:
        """Each estimator's, on this one network and the same few training batches."""
        pairs, size, rng = trainer.pairs, trainer.recipe.training.batch, random.Random(0)
        samples = [rng.sample(pairs, min(size, len(pairs))) for _ in range(_VARIANCE_BATCHES)]
        batches = [(trainer.inputs(some), pair_targets(some, self.device)) for some in samples]
        policies = {name: self.plan.recipe(run._replace(setup=name)).policy for name in ESTIMATORS}
        return {
            name: gradient_variance(trainer.network, batches, policy, delta)
            for name, policy in policies.items()
        }

    def _trainer(self, run: Run, recipe: Recipe, checkpoint: Path) -> Trainer:
        dataset = self.dataset(run.dataset)
        reader = self._reader(run.dataset, recipe.input)
        config = ModelConfig(reader="words", network=recipe.network, levels=6 - dataset.lowest)
        network = new_network(config, reader, recipe).to(self.device)
        pairs, share = dataset.examples(dataset.train), SETUPS[run.setup].get("share", 1)
        if share < 1:
            # The models of one seed see the same pairs, in epochs of about a third of the whole.
            pairs = random.Random(run.seed).sample(pairs, round(share * len(pairs)))
            pairs = [replace(pair, repeat=round(1 / 3 / share)) for pair in pairs]
        return Trainer(network, reader, recipe, checkpoint, pairs, dataset.examples(dataset.dev))

    def _word_reader(self, name: str, settings: InputSettings) -> WordReader:
        """word2vec sees SICK and STS-B (4.1.3); but STS-B holds MSRvid's test sentences."""
        sets = "sick", "msrvid" if name == "msrvid" else "stsb"
        pairs = [pair for each in map(self.dataset, sets) for pair in (*each.train, *each.dev)]
        return word_reader(list(dict.fromkeys(sentences(pairs))), self.vectors, settings, seed=0)
