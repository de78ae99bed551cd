"""The adapted judge's labels, which `base` learns from."""

import logging
from collections.abc import Iterator, Sequence
from math import nan
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from factory.close.labelled import ClosePair
from factory.hub import MAX_TOKENS, download, equal_batches
from factory.judge.graph import deberta_graph
from factory.natural.store import LabelFile, key
from factory.natural.teachers import NLI_MODEL
from skelsim.runtime.deberta import Deberta, graph_weights
from skelsim.runtime.forms import FormReader
from skelsim.runtime.opinions import judged_texts
from skelsim.text.analysis import Text

log = logging.getLogger(__name__)

Texts = tuple[str, str]
_CHUNK = 4096
_BATCH = 12
# If the longer text is this unlikely to entail the shorter, the reverse is not asked.
_CLEAR_NO = 0.03


class Teacher:
    """Each answer is kept in a file beside the adapter, and is never asked for again."""

    def __init__(self, adapter: Path, reader: FormReader) -> None:
        folder = download(*NLI_MODEL)
        weights = graph_weights(folder, load_file(adapter))
        self._judge, self._reader = Deberta(folder, deberta_graph(folder), weights), reader
        self._work = adapter.parent
        self._file = LabelFile(f"{adapter.stem}.tsv.gz", ("pair", "ahead", "back", "contradicts"))

    def __call__(self, pairs: Sequence[Texts]) -> list[ClosePair]:
        """The pairs that are short enough to be worth it, each with its longer text first."""
        pairs = list(dict.fromkeys((a, b) if len(a) >= len(b) else (b, a) for a, b in pairs))
        known = {name for name, *_ in self._file.read(self._work)}
        new = [pair for pair in pairs if key(*pair) not in known]
        for start in range(0, len(new), _CHUNK):
            self._file.append(self._work, self._rows(new[start : start + _CHUNK]))
            log.info("%d of %d pairs judged", start + _CHUNK, len(new))
        answers = {name: list(map(float, rest)) for name, *rest in self._file.read(self._work)}
        return [
            ClosePair(a, b, ahead, back, contradicts)
            for a, b in pairs
            for ahead, back, contradicts in [answers[key(a, b)]]
            if not np.isnan(ahead)
        ]

    def _rows(self, pairs: Sequence[Texts]) -> Iterator[list[str]]:
        texts = [judged_texts(self._reader, Text(a).forms, Text(b).forms) for a, b in pairs]
        ahead = self._chances(texts)
        open_rows = np.flatnonzero(ahead[:, 0] >= _CLEAR_NO)
        back = np.full_like(ahead, nan)
        back[open_rows] = self._chances([(texts[i][1], texts[i][0]) for i in open_rows])
        contradicts = np.where(np.isnan(back[:, 2]), ahead[:, 2], (ahead[:, 2] + back[:, 2]) / 2)
        for pair, *chances in zip(pairs, ahead[:, 0], back[:, 0], contradicts, strict=True):
            yield [key(*pair), *(f"{chance:.3f}" for chance in chances)]

    def _chances(self, pairs: Sequence[Texts]) -> np.ndarray:
        """(pairs, classes), in batches of one length; NaN for a pair that is too long."""
        tokens = [self._judge.tokens(*pair) for pair in pairs]
        short = (row for row, ids in enumerate(tokens) if len(ids) <= MAX_TOKENS)
        odds = np.full((len(pairs), 3), nan)
        for batch in equal_batches(tokens, short, _BATCH):
            odds[batch] = np.exp(self._judge.logits(*(pairs[row] for row in batch)))
        return odds / odds.sum(1, keepdims=True)
