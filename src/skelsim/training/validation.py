"""Figures on held-out examples, during training."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch

from skelsim.metrics import auc, pearson, spearman
from skelsim.nn.network import Network
from skelsim.nn.relations import entailment_logits
from skelsim.nn.tensors import ABSENT, Judgement
from skelsim.runtime.arrays import Keys, length_batches
from skelsim.runtime.readers import Reader
from skelsim.training.inputs.examples import Example, as_inputs, pair_batch

_BATCH_WORDS = 1024


@torch.no_grad()
def judge(network: Network, reader: Reader, examples: Sequence[Example]) -> Judgement:
    """The score and the logits of each example, on the CPU."""
    network.eval()
    batches = list(length_batches([max(len(e.a), len(e.b)) for e in examples], _BATCH_WORDS))
    inputs = (pair_batch(reader, [examples[i] for i in batch], network.device) for batch in batches)
    return joined(list(map(network, inputs)), batches)


def joined(parts: Sequence[Judgement], positions: Sequence[Sequence[int]]) -> Judgement:
    """The scores and the logits in order, from parts that hold the pairs at these positions."""
    order, fields = np.argsort(list(chain(*positions))), {}
    for name in ("score", "entails", "contradicts"):
        column = torch.cat([ABSENT, *(getattr(part, name).cpu() for part in parts)])
        fields[name] = column[order] if len(column) else ABSENT
    return Judgement(**fields)


def pair_figures(judged: Judgement, examples: Sequence[Example]) -> dict[str, float]:
    """Pearson and Spearman where scores are known; AUC and accuracy where verdicts are; and the
    accuracy among entailment, contradiction and neither where those are.
    """
    columns = [(e.score, e.same, e.entails, e.contradicts) for e in examples]
    scores, same, entails, contradicts = np.array(columns).reshape(-1, 4).T
    figures = {}
    if (graded := ~np.isnan(scores)).any():
        figures["pearson"] = pearson(judged.score.numpy()[graded], scores[graded])
        figures["spearman"] = spearman(judged.score.numpy()[graded], scores[graded])
    if not len(judged.entails):
        return figures
    logits = entailment_logits(judged)
    if (known := ~np.isnan(same)).any():
        weaker, is_same = logits.amin(1).numpy()[known], same[known] > 0.5
        figures["auc"] = auc(weaker, is_same)
        figures["accuracy"] = float(np.mean((weaker >= 0) == is_same))
    if (known := ~np.isnan(entails + contradicts)).any():
        ours = logits[:, 0].sigmoid().numpy(), judged.contradicts.sigmoid().numpy()
        said, wanted = (np.argmax([e, c, 1 - e - c], 0) for e, c in (ours, (entails, contradicts)))
        figures["entailment"] = float((said == wanted)[known].mean())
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


def merit(figures: dict[str, float]) -> float:
    """The one number on which the best epoch is chosen. An undefined figure counts as the worst."""
    counted = [figure for name, figure in figures.items() if name != "spearman"]
    return float(np.nan_to_num(counted, nan=-1).sum())
