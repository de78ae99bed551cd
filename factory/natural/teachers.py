"""The cross-encoders that label pairs."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from factory.hub import MAX_TOKENS, download, read_tokenizer, run_unpadded
from factory.judge.graph import deberta_graph
from skelsim.runtime.deberta import Deberta, graph_weights

SCORE_MODEL = "cross-encoder/stsb-roberta-base", "d576534b67143e2c70ee9966d7fdbf5835728d13"
NLI_MODEL = "cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24"
# The classifier is surer than it is right, and a student learns more from softer answers.
_TEMPERATURE = 1.5


class ScoreTeacher:
    """A RoBERTa regressor of STS scores."""

    def __init__(self, folder: Path | None = None) -> None:
        from transformers import AutoModelForSequenceClassification

        folder = folder or download(*SCORE_MODEL)
        self._tokenizer = read_tokenizer(folder)
        self._network = AutoModelForSequenceClassification.from_pretrained(folder)

    def fits(self, a: str, b: str) -> bool:
        """Whether the pair is short enough to be worth asking about."""
        return len(self._tokenizer.encode(a, b)) <= MAX_TOKENS

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Each pair's similarity, 0-5."""
        ids = [pair.ids for pair in self._tokenizer.encode_batch(pairs)]
        rows = run_unpadded(lambda batch: self._network(batch).logits.sigmoid(), ids)
        return [5 * row[0] for row in rows]


class EntailmentTeacher:
    """The DeBERTa-v3 NLI classifier without our adapter."""

    def __init__(self, folder: Path | None = None) -> None:
        folder = folder or download(*NLI_MODEL)
        self._deberta = Deberta(folder, deberta_graph(folder), graph_weights(folder, {}))
        self.fits = self._deberta.fits

    def __call__(self, premise: str, hypothesis: str) -> tuple[float, float]:
        """The chances that the premise entails, and that it contradicts, the hypothesis."""
        odds = np.exp(self._deberta.logits((premise, hypothesis))[0] / _TEMPERATURE)
        entailment, _, contradiction = (odds / odds.sum()).tolist()
        return entailment, contradiction
