"""What `check` answers."""

from dataclasses import dataclass

from skelsim.results import Reason

SUPPORTED, CONTRADICTED, UNSUPPORTED = "supported", "contradicted", "unsupported"
SUPPORTED_FROM = 0.5


@dataclass(frozen=True, slots=True)
class CheckedSentence:
    """One sentence of a claim, and what the source says of it.

    Attributes:
        text: The sentence.
        verdict: "supported", "contradicted" or "unsupported".
        support: From 0 to 1; 0.5 or more exactly when the verdict is "supported".
        evidence: The one to three neighbouring sentences of the source that come nearest to it.
        reasons: The words that differ, with the evidence's as `a` and the sentence's as `b`.
            Empty if it is supported.
        evidence_start: Where the evidence starts in the source, in characters.
    """

    text: str
    verdict: str
    support: float
    evidence: str
    reasons: tuple[Reason, ...]
    evidence_start: int


@dataclass(frozen=True, slots=True)
class Check:
    """Whether a source supports a claim.

    Attributes:
        support: From 0 to 1: that of the claim's weakest sentence.
        verdict: "supported" if every sentence is, "contradicted" if any is, or else "unsupported".
        sentences: The claim's sentences, in order.
    """

    support: float
    verdict: str
    sentences: tuple[CheckedSentence, ...]


@dataclass(frozen=True)
class Ruling:
    """What one passage says of one sentence."""

    verdict: str
    support: float
    reasons: tuple[Reason, ...] = ()


def whole_claim(sentences: list[CheckedSentence]) -> Check:
    verdicts = {sentence.verdict for sentence in sentences}
    worst = next(v for v in (CONTRADICTED, UNSUPPORTED, SUPPORTED) if v in verdicts)
    return Check(min(sentence.support for sentence in sentences), worst, tuple(sentences))
