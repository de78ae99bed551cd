"""Figures on held-out examples, during training."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch

from skelsim.metrics import auc, pearson, spearman
from skelsim.nn.network import Network
from skelsim.nn.relations import same_logits
from skelsim.nn.tensors import ABSENT
from skelsim.runtime.arrays import Keys, length_batches
from skelsim.runtime.readers import Reader
from skelsim.training.inputs.examples import Example, RoleExample, as_inputs, pair_batch

_BATCH_WORDS = 1024
_CHOSEN_ON = ("pearson", "auc", "accuracy", "role_f1")


@torch.no_grad()
def predict(network: Network, reader: Reader, examples: Sequence[Example]) -> np.ndarray:
    """(examples, 2): the score, from 0 to 1, and the logit of `same`, NaN with no verdict head."""
    network.eval()
    found = np.full((len(examples), 2), np.nan)
    for batch in length_batches([max(len(e.a), len(e.b)) for e in examples], _BATCH_WORDS):
        judged = network(pair_batch(reader, [examples[i] for i in batch], network.device))
        found[batch, 0] = judged.score.cpu().numpy()
        if (same := same_logits(judged)) is not ABSENT:
            found[batch, 1] = same.cpu().numpy()
    return found


def pair_figures(network: Network, reader: Reader, examples: Sequence[Example]) -> dict[str, float]:
    """Pearson and Spearman where scores are known; AUC and accuracy where verdicts are."""
    score, logit = predict(network, reader, examples).T
    labels, same = np.array([(e.score, e.same) for e in examples]).reshape(-1, 2).T
    figures = {}
    if (graded := ~np.isnan(labels)).any():
        figures["pearson"] = pearson(score[graded], labels[graded])
        figures["spearman"] = spearman(score[graded], labels[graded])
    if (judged := ~np.isnan(same + logit)).any():
        figures["auc"] = auc(logit[judged], same[judged] > 0.5)
        figures["accuracy"] = float(((logit[judged] >= 0) == (same[judged] > 0.5)).mean())
    return figures


@torch.no_grad()
def choose_actions(network: Network, reader: Reader, sentences: Sequence[Keys]) -> list[list[int]]:
    """PNet's likeliest action for each word."""
    network.eval()
    chosen: dict[int, list[int]] = {}
    for batch in length_batches(list(map(len, sentences)), _BATCH_WORDS):
        inputs = as_inputs(reader.read([sentences[i] for i in batch]), network.device)
        chosen.update(zip(batch, network.encoder.policy(inputs).greedy().tolist(), strict=True))
    return [chosen[i][: len(keys)] for i, keys in enumerate(sentences)]


def role_figures(
    network: Network, reader: Reader, examples: Sequence[RoleExample]
) -> dict[str, float]:
    """role_f1, if there are examples."""
    chosen = list(chain(*choose_actions(network, reader, [e.keys for e in examples])))
    wanted = [role for example in examples for role in example.roles]
    return {"role_f1": role_f1(chosen, wanted)} if examples else {}


def role_f1(chosen: Sequence[int], wanted: Sequence[int]) -> float:
    """Micro F1 of the skeleton's roles: a qualifier on both sides counts for nothing."""
    ours, theirs = np.array(chosen), np.array(wanted)
    return float(
        2 * ((ours == theirs) & (ours > 0)).sum() / ((ours > 0).sum() + (theirs > 0).sum())
    )


def merit(figures: dict[str, float]) -> float:
    """The one number on which the best epoch is chosen. An undefined figure counts as the worst."""
    return float(np.nan_to_num([figures[k] for k in _CHOSEN_ON if k in figures], nan=-1).sum())
