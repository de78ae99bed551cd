"""The cross-encoders that label pairs."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from skelsim.pipeline.deberta_graph import deberta_graph
from skelsim.pipeline.hub import download
from skelsim.runtime.deberta import Deberta

SCORE_MODEL = "cross-encoder/stsb-roberta-base", "d576534b67143e2c70ee9966d7fdbf5835728d13"
NLI_MODEL = "cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24"
_MOST_SCORED_TOKENS = 128
# The classifier is surer than it is right, and a student learns more from softer answers.
_TEMPERATURE = 1.5


class ScoreTeacher:
    """A RoBERTa regressor of STS scores."""

    def __init__(self, folder: Path | None = None) -> None:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        folder = folder or download(*SCORE_MODEL)
        self._tokenizer = AutoTokenizer.from_pretrained(folder)
        self._network = AutoModelForSequenceClassification.from_pretrained(folder)

    def fits(self, a: str, b: str) -> bool:
        """Whether the pair is short enough to be worth asking about."""
        return len(self._tokenizer(a, b)["input_ids"]) <= _MOST_SCORED_TOKENS

    @torch.no_grad()
    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Each pair's similarity, 0-5."""
        inputs = self._tokenizer(list(pairs), padding=True, return_tensors="pt")
        return (5 * self._network(**inputs).logits.sigmoid())[:, 0].tolist()


class EntailmentTeacher:
    """The DeBERTa-v3 NLI classifier that `large` also asks."""

    def __init__(self, folder: Path | None = None) -> None:
        folder = folder or download(*NLI_MODEL)
        self._deberta = Deberta(folder, deberta_graph(folder))
        self.fits = self._deberta.fits

    def __call__(self, premise: str, hypothesis: str) -> tuple[float, float]:
        """The chances that the premise entails, and that it contradicts, the hypothesis."""
        odds = np.exp(self._deberta.one_way(premise, hypothesis) / _TEMPERATURE)
        entailment, _, contradiction = (odds / odds.sum()).tolist()
        return entailment, contradiction
