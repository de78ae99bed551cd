"""Training the judge's adapter."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from math import isnan
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from safetensors.numpy import load_file, save
from torch import Tensor

from factory.close.labelled import ClosePair
from factory.hub import download, equal_batches, read_tokenizer
from factory.judge.network import AdaptedDeberta
from factory.natural.teachers import NLI_MODEL
from skelsim.runtime.forms import FormReader
from skelsim.runtime.opinions import judged_texts
from skelsim.saving import save_bytes
from skelsim.text.analysis import Text
from skelsim.training.fit import resume, save_checkpoint

log = logging.getLogger(__name__)

_FIRST_RATE, _LATER_RATE, _WARM_UP = 1e-3, 6e-4, 0.05
_BATCH = 32
_MOST_TOKENS = 110
_SAVE_EVERY = 100


class Row(NamedTuple):
    """A premise and a hypothesis as token ids, and which of the judge's classes are right."""

    ids: list[int]
    allowed: tuple[bool, bool, bool]


def adapt(pairs: Iterable[ClosePair], reader: FormReader, path: Path, start: Path | None) -> None:
    """One pass over the pairs, in each direction that has a label, from the adapter `start` or
    from none. Writes the adapter to `path`.
    """
    folder = download(*NLI_MODEL)
    batches = _batches(list(_rows(pairs, reader, folder)))
    torch.manual_seed(0)
    network = AdaptedDeberta(folder)
    if start:
        network.load_adapter(load_file(start))
    optimiser = torch.optim.Adam(network.parameters(), fused=True)
    checkpoint = path.with_suffix(".checkpoint")
    progress = resume(checkpoint, path.stem, network, optimiser)
    rate, losses = _LATER_RATE if start else _FIRST_RATE, []
    for batch in batches[progress.step :]:
        done = (progress.step + 0.5) / len(batches)
        optimiser.param_groups[0]["lr"] = rate * min(done / _WARM_UP, 1, 1.5 * (1 - done))
        loss = _loss(network(torch.tensor([row.ids for row in batch])), batch)
        optimiser.zero_grad()
        (loss * len(batch) / _BATCH).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        progress.step += 1
        losses.append(loss.item())
        if progress.step % _SAVE_EVERY == 0:
            save_checkpoint(checkpoint, progress, network, optimiser)
            log.info("adapter: %.0f%%, loss %.3f", 100 * done, sum(losses) / len(losses))
            losses.clear()
    save_bytes(path, save(network.adapter()))


def _loss(logits: Tensor, batch: Sequence[Row]) -> Tensor:
    """-log of the chance of any right class, so that an open question costs nothing."""
    allowed = torch.tensor([row.allowed for row in batch])
    return -logits.log_softmax(1).masked_fill(~allowed, -1e4).logsumexp(1).mean()


def _rows(pairs: Iterable[ClosePair], reader: FormReader, folder: Path) -> Iterator[Row]:
    tokenizer = read_tokenizer(folder)
    for pair in pairs:
        a, b = judged_texts(reader, Text(pair.a).forms, Text(pair.b).forms)
        for texts, entails in (((a, b), pair.entails), ((b, a), pair.entailed_by)):
            if not isnan(entails) and len(ids := tokenizer.encode(*texts).ids) <= _MOST_TOKENS:
                neither = not entails and pair.contradicts != 1
                yield Row(ids, (bool(entails), neither, not entails and pair.contradicts != 0))


def _batches(rows: list[Row]) -> list[list[Row]]:
    """Shuffled batches of one length each, which need no padding."""
    rng = Random(0)
    order = rng.sample(range(len(rows)), len(rows))
    places = equal_batches([row.ids for row in rows], order, _BATCH)
    batches = [[rows[i] for i in batch] for batch in places]
    return rng.sample(batches, len(batches))
