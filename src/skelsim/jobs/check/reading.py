"""Reading an answer or a source as statements: each with its context, and without its markup."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from skelsim.documents import Document, plain_document
from skelsim.jobs.check.results import Quote
from skelsim.jobs.check.statements import DENIED, LONGEST_CONTEXT, OPEN, SAID, Statement, words
from skelsim.tables.cells import cell_json
from skelsim.text.analysis import Text
from skelsim.text.lexicon import LEXICON
from skelsim.text.sentences import LIST_LABEL, LONGEST_SENTENCE, sentence_spans

_IS_LATEX = re.compile(r"\\(?:[dt]?frac|boxed|sqrt|text|math[rb]|times|cdot|circ|pi\b|[(\[%$])")
_MARKDOWN = re.compile(
    r"\[([^\[\]]*)\]\([^()\s]*\) | (?<!\w)[*_]{1,3}(?=[^\s*_]) | (?<=[^\s*_])[*_]{1,3}(?!\w)"
    r"| `+ | ^>\s | <br\s?/?>",
    re.VERBOSE,
)
# Before a number, it would be read as a minus.
_DASH = re.compile(r"(?<=[^\W\d]{2})(?: - | ?(?:--|—) ?| – )(?=[\d$£€])")
# "Cost:" in "Cost: it is £5 a year." only says what comes.
_LABEL = re.compile(r"((?:[^\W\d][\w'/-]* ?){1,4}): (?=\S+ \S+ \S)")
_BEFORE_A_LABEL = re.compile(r"(?<=\n)(?=[A-Z][^\n:]{0,40}:\s)")
_YES_OR_NO = re.compile(r"(yes|no)\s?(?:[,;:–—-]\s|[.!]*$)", re.IGNORECASE)
_REPLY = re.compile(r"(?:A|Answer)\s?:\s*|", re.IGNORECASE)
_NAME_JOINTS = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z]{2})")
_SHORT_MINUTES = re.compile(r"\b(\d\d?):(\d)\b")


@cache
def pattern(name: str) -> re.Pattern[str]:
    """The lexicon's pattern, or any of its patterns, under that name."""
    entry = LEXICON.entry(f"check.{name}")
    whole = entry if isinstance(entry, str) else "|".join(entry)
    for short, long in LEXICON.entry("check.shorthands").items():
        whole = whole.replace(short, long)
    return re.compile(whole, re.VERBOSE | re.IGNORECASE | re.MULTILINE)


def thinking(answer: str) -> str:
    """All the "<think>…</think>" that opens a reasoning model's answer; "" if there is none."""
    return found[0] if (found := pattern("thinking").match(answer)) else ""


def unmarked(text: str) -> str:
    """A sentence without its list label, its Markdown and its LaTeX."""
    if _IS_LATEX.search(text):
        for command, plain in LEXICON.entry("check.latex"):
            text = re.sub(command, plain, text)
    text = _DASH.sub(", ", " ".join(_MARKDOWN.sub(r"\1", text).split()))
    label = LIST_LABEL.match(text)
    # "(B) is right", "J. Smith" and "(555) 123-4567" open with no label.
    return text[label.end() + 1 :] if label and not re.search(r"[A-Z]|\d{3}", label[0]) else text


def claimed(text: str) -> str:
    """What a sentence says, without its marks, its citations and "according to the passage"."""
    return pattern("frames").sub("", unmarked(pattern("citations").sub("", text))).strip(" ,")


def read_claims(answer: str, question: str) -> tuple[list[Statement], list[str]]:
    """The sentences that claim something, each with itself as its quote; and the others."""
    document = plain_document(answer)
    contexts = [_claim_context(document, index) for index in range(len(document.blocks))]
    leading = {at for blocks in contexts for at in blocks}
    claims: list[Statement] = []
    skipped, topic = [], ""
    last: dict[int, str] = {}
    for index, block in enumerate(document.blocks):
        context = " ".join(last.get(at, "") for at in contexts[index]).strip()
        label = "".join(f"{last.get(at, '')}: " for at in block.column_headings)
        sentences = list(_sentences(document, index))
        for start, text in sentences:
            own = _asserted(claimed(text), question)
            last[index] = own.rstrip(":")
            leads = index in leading and start == sentences[-1][0]
            if own and not leads:
                about = context or (topic if _opens_with_pronoun(own) else "")
                claims.append(_statement(label + own, about, Quote(text, 0, start)))
                topic = topic if _opens_with_pronoun(own) else claims[-1].topic() + ":"
            elif any(map(str.isalnum, text)):
                skipped.append(text)
    return claims, skipped


def _claim_context(document: Document, index: int) -> list[int]:
    """A heading or a lead-in is checked as a part of each sentence below it."""
    block = document.blocks[index]
    if block.cell:
        return [*block.row_headings, *block.column_headings]
    found = _context_blocks(document, index) or list(block.headings[-1:])
    # A first line without a full stop looks like a heading, and is as often a sentence.
    return [at for at in found if re.search(r"^#|(:|\*\*)$", document.words(at))]


def _asserted(sentence: str, question: str) -> str:
    """What is left without refusals, questions and greetings. "Yes" affirms the question."""
    if reply := _YES_OR_NO.match(sentence):
        auxiliary, _, asked = question.strip().rstrip("?").partition(" ")
        replied = f"{asked}." if reply[1].lower() == "yes" else f"It is not that {asked}."
        is_closed = auxiliary.lower() in words("auxiliaries")
        sentence = sentence[reply.end() :] or (replied if is_closed else "")
    clauses = pattern("contrasts").split(sentence)
    kept = [clause for clause in clauses if not pattern("refusals").search(clause)]
    text = Text(sentence if kept == clauses else ";".join(kept).strip())
    is_chatter = all(text.keys[i] in words("chatter") for i in text.content)
    is_chatter &= not _opens_with_pronoun(text.text) or not text.content
    return "" if is_chatter or sentence.endswith("?") else text.text


def _statement(own: str, context: str, quote: Quote) -> Statement:
    statement = Statement(own, context, (quote,))
    if (label := _LABEL.match(own)) and statement.stance not in (DENIED, OPEN):
        return Statement(own[label.end() :], f"{context} {label[1]}:".strip(), (quote,))
    return statement


def read_prose(document: Document, passage: int) -> list[Statement]:
    """A passage's sentences. A cell's quote is its whole row, if that is short."""
    rows: dict[tuple[int, int], list[int]] = {}
    for block in document.blocks:
        if block.cell:
            rows.setdefault((block.cell.table, block.cell.row), [block.start, 0])[1] = block.end
    last: dict[int, Statement] = {}
    found: list[Statement] = []
    for index, block in enumerate(document.blocks):
        leads = [last[at] for at in _context_blocks(document, index) if at in last]
        columns = [last[at] for at in block.column_headings if at in last]
        context = " ".join(lead.own.rpartition(": ")[2].rstrip(":") for lead in leads)
        label = "".join(f"{column.own}: " for column in columns)[-LONGEST_CONTEXT:]
        around = tuple(lead.quotes[-1] for lead in [*columns, *leads])
        first, end = rows[cell.table, cell.row] if (cell := block.cell) else (0, 0)
        row = 0 < end - first < LONGEST_SENTENCE and Quote(document.text[first:end], passage, first)
        for start, text in _sentences(document, index):
            said = unmarked(pattern("passage_label").sub("", text)) or text
            own = row or Quote(text, passage, start)
            statement = Statement(label + said, context, (*around, own))
            if statement.text.keys:
                last[index] = _after(found[-1], statement) if found and not cell else statement
                found.append(last[index])
    return found


def _after(before: Statement, statement: Statement) -> Statement:
    """The statement, read as a reply to the one before it, or with what its pronoun stands for."""
    if before.stance == OPEN and before.own.endswith("?"):
        reply = _REPLY.sub("", statement.own, count=1)
        quotes = before.quotes[-1], statement.quotes[-1]
        if not words("question_words").isdisjoint(before.text.keys[before.opening :][:3]):
            return Statement(reply, before.own.rstrip("?") + ":", quotes)
        first = re.split(r"[^\w ]|(?<=not) ", reply.lower(), maxsplit=1)[0]
        if first in words("yes") | words("no") | {"not"}:
            before.stance = SAID if first in words("yes") else DENIED
            before.own, before.quotes = f"{before.own} {first.title()}.", quotes
    elif _opens_with_pronoun(statement.own) and not statement.context:
        if _opens_with_pronoun(before.own):
            return Statement(statement.own, before.context, before.quotes[:-1] + statement.quotes)
        return Statement(statement.own, before.topic() + ":", before.quotes[-1:] + statement.quotes)
    return statement


def read_fields(value: Any, path: tuple[str, ...], name: str, passage: int) -> Iterator[Statement]:
    """A record's fields, each read with its path, and with the `name` of the item that has it."""
    if isinstance(value, dict):
        names = (value[key] for key in value if key.lower() in words("naming_fields"))
        name = next((own for own in names if isinstance(own, str)), name) if path else ""
        for key, inner in value.items():
            yield from read_fields(inner, (*path, key[:LONGEST_CONTEXT]), name, passage)
    elif isinstance(value, list):
        for position, inner in enumerate(value):
            yield from read_fields(inner, (*path, str(position)), name, passage)
    else:
        if isinstance(value, str) and (thought := thinking(value)):
            value = value.removeprefix(thought).strip() or None
        text = value if isinstance(value, str) else cell_json(value)
        *outer, key = [_NAME_JOINTS.sub(" ", key) for key in path if not key.isdecimal()] or [""]
        context = " ".join([*outer[-2:], name[:LONGEST_CONTEXT] if name != value else ""]).strip()
        for start, end in sentence_spans(text):
            own = f"{key}: " + _SHORT_MINUTES.sub(r"\1:0\2", unmarked(text[start:end]))
            quote = Quote(f"{'.'.join(path)}: {text[start:end]}", passage, None)
            yield Statement(own, context, (quote,))


def _opens_with_pronoun(sentence: str) -> bool:
    return re.split(r"\W", sentence[:8], maxsplit=1)[0].lower() in words("pronouns")


def _sentences(document: Document, block: int) -> Iterator[tuple[int, str]]:
    """Where each sentence of the block starts in the document, and its text."""
    start = document.blocks[block].start
    for lines in _BEFORE_A_LABEL.split(document.words(block)):
        yield from ((start + first, lines[first:last]) for first, last in sentence_spans(lines))
        start += len(lines)


def _context_blocks(document: Document, index: int) -> list[int]:
    """The blocks that a cell or an item can't be read without."""
    block = document.blocks[index]
    if block.cell:
        of_rows = (at for row in block.row_headings for at in document.blocks[row].column_headings)
        return [*of_rows, *block.row_headings]
    leads = document.lead_ins(index)[-2:]
    if block.kind != "item":
        leads = leads[-1:] if leads[-1:] == [index - 1] else []
    leads = [at for at in leads if document.words(at).rstrip("*_").endswith(":")]
    return leads or list(block.headings[-1:] if block.kind == "item" else ())
