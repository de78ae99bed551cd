"""References that are only "Yes" or "No"."""

from dataclasses import replace

from skelsim.jobs.check.matching.wording import Wording
from skelsim.jobs.check.results import CONTRADICTED, SUPPORTED, UNSUPPORTED, Ruling
from skelsim.model import Model
from skelsim.results import Reason

_MEANS_YES = {"yes": True, "true": True, "no": False, "false": False}
_BEFORE_AN_ANSWER = frozenset(": , - is 's".split())
_AFTER_NO = frozenset("it he she they we you i that there".split())
_DO = ("do", "does", "did")
_AUXILIARIES = frozenset(
    [*_DO, *"is are was were has have had can could will would should must may".split()]
)


def means_yes(reference: Wording) -> bool | None:
    """True for "Yes.", False for "No.", and None for any other text."""
    return _MEANS_YES.get(reference.word_keys[0]) if len(reference.words) == 1 else None


def asked_statement(question: Wording, model: Model) -> Wording | None:
    """What a yes would affirm: "Rome is in Italy." for "Is Rome in Italy?"."""
    if question.keys[0] not in _AUXILIARIES or len(question.words) < 2:
        return None
    auxiliary, *rest = model.skeleton(question.text).words
    subject = next((word for word in rest if word.role == "subject"), rest[0])
    verb = "" if question.keys[0] in _DO else " " + auxiliary.text.lower()
    before, after = question.text[auxiliary.end : subject.end], question.text[subject.end :]
    return Wording(f"{before}{verb}{after.rstrip('?')}.")


def outright(answer: Wording, reference: str, yes: bool) -> Ruling | None:
    """The ruling on an answer that says yes or no in so many words; None for any other."""
    for i in answer.words:
        key = answer.keys[i]
        if key not in _MEANS_YES:
            continue
        opens = i == answer.words[0]
        stands_alone = i + 1 not in answer.words or (opens and answer.keys[i + 1] in _AFTER_NO)
        if stands_alone and (opens or answer.keys[i - 1] in _BEFORE_AN_ANSWER):
            if _MEANS_YES[key] == yes:
                return Ruling(SUPPORTED, 1.0)
            reason = Reason("antonym", answer.written[i], reference, (i,), (0,))
            return Ruling(CONTRADICTED, 0.0, (reason,))
    return None


def unanswered(reference: str) -> Ruling:
    return Ruling(UNSUPPORTED, 0.0, (Reason("content", "", reference, (), (0,)),))


def implied(statement: Ruling, reference: str, yes: bool) -> Ruling:
    """The ruling on the reference, from that on the statement which the question asks about."""
    if yes or statement.verdict == UNSUPPORTED:
        reasons = (replace(why, b=reference, words_b=(0,)) for why in statement.reasons[:1])
        return replace(statement, reasons=tuple(reasons))
    if statement.verdict == CONTRADICTED:
        return Ruling(SUPPORTED, 1 - statement.support)
    reason = Reason("negation", "", reference, (), (0,))
    return Ruling(CONTRADICTED, (1 - statement.support) / 2, (reason,))
