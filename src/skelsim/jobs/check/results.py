"""What `check` answers."""

from dataclasses import dataclass

from skelsim.results import Reason

BETWEEN_QUOTES = " … "


@dataclass(frozen=True, slots=True)
class Quote:
    """One stretch of evidence, and its place.

    Attributes:
        text: Neighbouring sentences, a table's row, or a record's field as "path: value".
        passage: Which of the source's passages has it, from 0. A text is its own passage 0.
        start: Where it starts in that passage, in characters; None for a record's field.
    """

    text: str
    passage: int
    start: int | None


@dataclass(frozen=True, slots=True)
class CheckedSentence:
    """One sentence of a claim, and what the source says of it.

    Attributes:
        text: The sentence, as the claim has it.
        verdict: "supported", "contradicted" or "unsupported".
        support: From 0 to 1; at the threshold or above exactly when the verdict is "supported".
        evidence: The texts of `quotes`, with " … " between them.
        reasons: The words that differ, with the evidence's as `a` and the sentence's as `b`.
            Empty if it is supported.
        evidence_start: Where the first quote starts in its passage, in characters.
        quotes: The few stretches of the source that together come nearest to it, in order.
        passages: The passages that hold them, from 0.
        miscited: Whether it cites passages by number, and its evidence lies in none of those.
    """

    text: str
    verdict: str
    support: float
    evidence: str
    reasons: tuple[Reason, ...]
    evidence_start: int
    quotes: tuple[Quote, ...]
    passages: tuple[int, ...]
    miscited: bool


@dataclass(frozen=True, slots=True)
class Check:
    """Whether a source supports a claim.

    Attributes:
        support: From 0 to 1: that of the claim's weakest sentence.
        verdict: "supported" if every sentence is, "contradicted" if any is, or else "unsupported".
        sentences: The sentences that claim something, in order. A refusal has none, and is
            "unsupported".
        supported_share: The share of those that are supported; 0 if there are none.
        skipped: The sentences that claim nothing: greetings, lead-ins, questions and refusals,
            and the model's thinking.
    """

    support: float
    verdict: str
    sentences: tuple[CheckedSentence, ...]
    supported_share: float
    skipped: tuple[str, ...]


def failures(result: Check) -> list[str]:
    """Why a claim is not supported, in lines for a test's message."""
    if not result.sentences:
        return [f"it claims nothing: {' '.join(result.skipped)!r}"]
    lines = []
    for sentence in result.sentences:
        if sentence.verdict != "supported":
            lines.append(f"{sentence.verdict}: {sentence.text!r}")
            lines.append(f"  evidence: {sentence.evidence!r}")
            lines += [f"  reason:   {reason}" for reason in sentence.reasons]
    return lines
