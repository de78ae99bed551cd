"""Cross-validation: every pair is judged, after each epoch, by a network that has not seen it."""

import copy
import json
from collections.abc import Sequence
from dataclasses import replace

from skelsim.nn.tensors import Judgement
from skelsim.saving import save_bytes
from skelsim.training.fit import Data, Trainer
from skelsim.training.validation import Rows, as_judgement

FOLDS_FILE = "folds.json"
_FOLDS_FORMAT = 1


def held_out_judgements(trainer: Trainer, held: Sequence[Sequence[int]]) -> list[Judgement]:
    """For each epoch from 0, the judgements on the trainer's pairs, in the order of `held`.

    held: each fold's positions. Finished folds are kept beside the checkpoint.
    """
    path, run = trainer.checkpoint.with_name(FOLDS_FILE), [_FOLDS_FORMAT, trainer.digest()]
    stored = json.loads(path.read_bytes()) if path.exists() else {}
    done: list[list[Rows]] = stored["folds"] if stored.get("run") == run else []
    pairs = trainer.data.pairs
    for positions in map(set, held[len(done) :]):
        rest = [pair for i, pair in enumerate(pairs) if i not in positions]
        data = Data(rest, [pairs[i] for i in sorted(positions)])
        fold = replace(trainer, network=copy.deepcopy(trainer.network), data=data)
        done.append(fold.fit().dev_judgements)
        trainer.checkpoint.unlink()
        save_bytes(path, json.dumps({"run": run, "folds": done}).encode())
    return [
        as_judgement({name: [row for rows in epoch for row in rows[name]] for name in epoch[0]})
        for epoch in zip(*done, strict=True)
    ]
