"""What a claim's sentence asks of its source: a statement to hold, or a phrase to be given."""

from dataclasses import dataclass

import numpy as np

from skelsim.jobs.check.matching.likeness import Terms, stem
from skelsim.jobs.check.matching.source import Source
from skelsim.jobs.check.matching.wording import Wording
from skelsim.jobs.check.yes_no import asked_statement, means_yes
from skelsim.model import Model

# The share of its weight that a phrase's word keeps where the answer need not have it.
_OPTIONAL = 0.1
_LONGEST_PHRASE = 7


@dataclass(frozen=True)
class Claim:
    """One thing to look for in a source.

    wording: the sentence; for a "Yes" or a "No", the statement that the question asks about.
    is_phrase: it has no verb, as the references "Rome" and "1969" have none.
    optional: the positions of a phrase's words that an answer may leave out.
    """

    wording: Wording
    terms: Terms
    is_phrase: bool
    question: Wording | None = None
    optional: frozenset[int] = frozenset()


def read_claim(text: str, source: Source, question: Wording | None, model: Model) -> Claim:
    """A sentence of a claim, as the question makes it read."""
    wording = Wording(text)
    if question and means_yes(wording) is not None:
        wording, question = asked_statement(question, model) or wording, None
    terms = Terms(wording.word_keys, model)
    if _is_statement(wording, model) and not _is_bare_answer(source, wording, question):
        return Claim(wording, terms, False, question)
    optional = _optional(wording, question)
    terms.weights[np.isin(wording.words, list(optional))] *= _OPTIONAL
    return Claim(wording, terms, True, question, optional)


def _is_statement(text: Wording, model: Model) -> bool:
    """By its verb; and where the model finds none, by looking like a sentence and not a list."""
    if len(text.words) > _LONGEST_PHRASE and text.keys[-1] == "." and text.keys.count(",") < 2:
        return True
    roles = [word.role for word in model.skeleton(text.text).words]
    # With no subject before its verb and no full stop, it is a title: "Gone with the Wind".
    if roles[0] == "predicate" and text.keys[-1] not in ".!?":
        return False
    return "predicate" in roles and ("subject" in roles or "object" in roles)


def _is_bare_answer(source: Source, claim: Wording, question: Wording | None) -> bool:
    """Whether the source is only "Rome", where the claim repeats the question around that."""
    if question is None or len(source.sentences) > 1:
        return False
    said, claimed, asked = map(_content_stems, (source.sentences[0], claim, question))
    return said == claimed - asked


def _content_stems(text: Wording) -> set[str]:
    return {stem(text.keys[position]) for position in text.content(text.words)}


def _optional(phrase: Wording, question: Wording | None) -> frozenset[int]:
    """What stands in brackets, and what the question gives away: "Lake" for "Which lake ...?"."""
    asked = _content_stems(question) if question else set()
    optional, depth = set(), 0
    for position, key in enumerate(phrase.keys):
        depth += (key == "(") - (key == ")")
        if depth > 0 or stem(key) in asked:
            optional.add(position)
    # "Rome or Milan?" has every word of its answer.
    return frozenset(optional if set(phrase.content(phrase.words)) - optional else ())
