"""The cross-encoders that label pairs."""

from collections.abc import Sequence
from pathlib import Path

from skelsim.pipeline.hub import MAX_TOKENS, read_tokenizer, run_unpadded

SCORE_MODEL = "cross-encoder/stsb-roberta-base", "d576534b67143e2c70ee9966d7fdbf5835728d13"
NLI_MODEL = "cross-encoder/nli-deberta-v3-small", "fa2804872c3b4bd748f38c0185cc85775361e735"


class _Teacher:
    def __init__(self, folder: Path) -> None:
        from transformers import AutoModelForSequenceClassification

        self._network = AutoModelForSequenceClassification.from_pretrained(folder)
        self._tokenizer = read_tokenizer(folder)

    def fits(self, a: str, b: str) -> bool:
        """Whether the teacher can read the whole pair."""
        return len(self._tokenizer.encode(a, b)) <= MAX_TOKENS

    def _ids(self, pairs: Sequence[tuple[str, str]]) -> list[list[int]]:
        return [pair.ids for pair in self._tokenizer.encode_batch(pairs)]


class ScoreTeacher(_Teacher):
    """A RoBERTa regressor of STS scores."""

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Each pair's similarity, 0-5."""
        rows = run_unpadded(lambda ids: self._network(ids).logits.sigmoid(), self._ids(pairs))
        return [5 * row[0] for row in rows]


class EntailmentTeacher(_Teacher):
    """A DeBERTa-v3 NLI classifier."""

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[list[float]]:
        """For each pair, the chances that the first text entails, and contradicts, the second."""
        rows = run_unpadded(lambda ids: self._network(ids).logits.softmax(1), self._ids(pairs))
        column = self._network.config.label2id
        return [[row[column["entailment"]], row[column["contradiction"]]] for row in rows]
