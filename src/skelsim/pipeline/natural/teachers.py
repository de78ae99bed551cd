"""The cross-encoders that label pairs."""

from collections.abc import Sequence
from pathlib import Path

from torch import Tensor
from torch.nn import functional

from skelsim.pipeline.int8 import MAX_TOKENS, Int8Encoder

SCORE_MODEL = "cross-encoder/stsb-roberta-base", "d576534b67143e2c70ee9966d7fdbf5835728d13"
NLI_MODEL = "cross-encoder/nli-deberta-v3-small", "fa2804872c3b4bd748f38c0185cc85775361e735"


class _Teacher:
    def __init__(self, folder: Path) -> None:
        self._encoder = Int8Encoder(folder)
        self._tokenizer = self._encoder.tokenizer

    def fits(self, a: str, b: str) -> bool:
        """Whether the teacher can read the whole pair."""
        return len(self._tokenizer.encode(a, b)) <= MAX_TOKENS

    def _read(self, pairs: Sequence[tuple[str, str]]) -> Tensor:
        return self._encoder.pool([pair.ids for pair in self._tokenizer.encode_batch(pairs)])


class ScoreTeacher(_Teacher):
    """A RoBERTa regressor of STS scores."""

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Each pair's similarity, 0-5."""
        hidden = self._encoder.dense("classifier.dense", self._read(pairs)).tanh()
        return (5 * self._encoder.dense("classifier.out_proj", hidden).sigmoid())[:, 0].tolist()


class EntailmentTeacher(_Teacher):
    """A DeBERTa-v3 NLI classifier."""

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[list[float]]:
        """For each pair, the chances that the first text entails, and contradicts, the second."""
        hidden = functional.gelu(self._encoder.dense("pooler.dense", self._read(pairs)))
        chances = self._encoder.dense("classifier", hidden).softmax(1)
        column = self._encoder.config["label2id"]
        return chances[:, [column["entailment"], column["contradiction"]]].tolist()
