"""The second opinion that `large` takes on a doubtful pair."""

import re

import numpy as np

from skelsim.runtime.arrays import Keys, unit
from skelsim.runtime.clues import case_clashes
from skelsim.runtime.deberta import Deberta
from skelsim.runtime.forms import FormReader
from skelsim.text.analysis import Text
from skelsim.text.case import folded

OPINION_WIDTH = 6
_SPACE_BEFORE = re.compile(r" (?=[,.;:!?%)\]]|'[sd]\b)|(?<=[$£€(\[#]) | (?=[-/_] )|(?<= [-/_]) ")


class SecondOpinion:
    """An NLI cross-encoder, asked both ways, and the cosine of the reader's sentence vectors."""

    def __init__(self, judge: Deberta) -> None:
        self.judge = judge

    def __call__(self, reader: FormReader, pairs: list[tuple[Keys, Keys]]) -> np.ndarray:
        """(pairs, OPINION_WIDTH): the cosine; the log odds of entailment and of contradiction
        against neither, for a → b and for b → a; and 1. All 0 for a pair that is too long to be
        judged, or whose letter case matters.
        """
        sides = dict.fromkeys(side for pair in pairs for side in pair)
        vectors = dict(zip(sides, unit(reader.embed(list(map(folded, sides)))), strict=True))
        opinions = np.zeros((len(pairs), OPINION_WIDTH), np.float32)
        for row, (a, b) in enumerate(pairs):
            texts = judged_texts(reader, a, b)
            analysed = (Text.of_forms(side, reader.lexicon) for side in (a, b))
            if self.judge.fits(*texts) and not case_clashes(*analysed):
                logits = self.judge.logits(texts, texts[::-1])
                odds = logits[:, [0, 2]] - logits[:, [1]]
                opinions[row] = vectors[a] @ vectors[b], *odds.flatten(), 1
        return opinions


def judged_texts(reader: FormReader, a: Keys, b: Keys) -> tuple[str, str]:
    """The pair as the judge reads it. Case, spacing and Unicode form can't sway it then, and it
    need not know that 7/2 is 3.5.
    """
    text_a, text_b = (" ".join(folded(forms)) for forms in (a, reader.respelled(a, b)))
    return _SPACE_BEFORE.sub("", text_a), _SPACE_BEFORE.sub("", text_b)
