"""An answer's sentences: those that claim something, each with its context, and the rest."""

import re

from skelsim.documents import Document, plain_document
from skelsim.jobs.check.markup import claimed, pattern, words
from skelsim.jobs.check.results import Quote
from skelsim.jobs.check.statements import (
    DENIED,
    OPEN,
    Statement,
    block_sentences,
    context_blocks,
    opens_with_pronoun,
)
from skelsim.text.analysis import Text

# "Cost:" in "Cost: it is £5 a year." only says what comes.
_LABEL = re.compile(r"((?:[^\W\d][\w'/-]* ?){1,4}): (?=\S+ \S+ \S)")
_YES_OR_NO = re.compile(r"(yes|no)\s?(?:[,;:–—-]\s|[.!]*$)", re.IGNORECASE)


def read_claims(answer: str, question: str) -> tuple[list[Statement], list[str]]:
    """The sentences that claim something, each with itself as its quote; and the others."""
    document = plain_document(answer)
    contexts = [_context_blocks(document, index) for index in range(len(document.blocks))]
    leading = {at for blocks in contexts for at in blocks}
    claims: list[Statement] = []
    skipped, topic = [], ""
    last: dict[int, str] = {}
    for index, block in enumerate(document.blocks):
        context = " ".join(last.get(at, "") for at in contexts[index]).strip()
        label = "".join(f"{last.get(at, '')}: " for at in block.column_headings)
        sentences = list(block_sentences(document, index))
        for start, text in sentences:
            own = _asserted(claimed(text), question)
            last[index] = own.rstrip(":")
            leads = index in leading and start == sentences[-1][0]
            if own and not leads:
                about = context or (topic if opens_with_pronoun(own) else "")
                claims.append(_statement(label + own, about, Quote(text, 0, start)))
                topic = topic if opens_with_pronoun(own) else claims[-1].topic() + ":"
            elif any(map(str.isalnum, text)):
                skipped.append(text)
    return claims, skipped


def _context_blocks(document: Document, index: int) -> list[int]:
    """A heading or a lead-in is checked as a part of each sentence below it."""
    block = document.blocks[index]
    if block.cell:
        return [*block.row_headings, *block.column_headings]
    found = context_blocks(document, index) or list(block.headings[-1:])
    # A first line without a full stop looks like a heading, and is as often a sentence.
    return [at for at in found if re.search(r"^#|(:|\*\*)$", document.words(at))]


def _asserted(sentence: str, question: str) -> str:
    """What is left without refusals, questions and greetings. "Yes" affirms the question."""
    if reply := _YES_OR_NO.match(sentence):
        sentence = sentence[reply.end() :] or _replied(question, reply[1].lower() == "yes")
    clauses = pattern("contrasts").split(sentence)
    kept = [clause for clause in clauses if not pattern("refusals").search(clause)]
    text = Text(sentence if kept == clauses else ";".join(kept).strip())
    is_chatter = all(text.keys[i] in words("chatter") for i in text.content)
    is_chatter &= not opens_with_pronoun(text.text) or not text.content
    return "" if is_chatter or sentence.endswith("?") else text.text


def _replied(question: str, yes: bool) -> str:
    auxiliary, _, rest = question.strip().rstrip("?").partition(" ")
    if auxiliary.lower() not in words("auxiliaries"):
        return ""
    return f"{rest}." if yes else f"It is not that {rest}."


def _statement(own: str, context: str, quote: Quote) -> Statement:
    statement = Statement(own, context, (quote,))
    if (label := _LABEL.match(own)) and statement.stance not in (DENIED, OPEN):
        return Statement(own[label.end() :], f"{context} {label[1]}:".strip(), (quote,))
    return statement
