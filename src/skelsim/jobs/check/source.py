"""A source as users give it, read once as statements; and the part that may bear on a claim."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from math import log
from typing import Any

from skelsim.documents import Document, plain_document
from skelsim.errors import InputError
from skelsim.jobs.check.markup import pattern, thinking, unmarked, words
from skelsim.jobs.check.results import Quote
from skelsim.jobs.check.statements import (
    DENIED,
    LONGEST_CONTEXT,
    OPEN,
    SAID,
    Statement,
    block_sentences,
    context_blocks,
    opens_with_pronoun,
)
from skelsim.jobs.check.window import Window
from skelsim.model import Model
from skelsim.tables.cells import cell_json, cell_text
from skelsim.text.sentences import LONGEST_SENTENCE, sentence_spans
from skelsim.text.words import is_blank

MAX_SOURCE_CHARACTERS = 2_000_000
# Where LangChain, its JavaScript twin and LlamaIndex keep a passage's text.
_TEXT_FIELDS = ("page_content", "pageContent", "text")
_OPENS_AS_JSON = re.compile(r'\s*(\{\s*"|\[\s*["{])')
# The most words that a claim is held against. A number counts five times: it costs that much more.
_WINDOW_WORDS = 1500
_MOST_SHORTLISTED = 24
# A word that is in more statements than this says little of where to look.
_COMMON = 2000
_NAME_JOINTS = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z]{2})")
_SHORT_MINUTES = re.compile(r"\b(\d\d?):(\d)\b")
_REPLY = re.compile(r"(?:A|Answer)\s?:\s*|", re.IGNORECASE)

# A record's text is its JSON. A passage that has no blocks is still to be read.
Passages = tuple[Document, ...]


def given_passages(source: object, name: str) -> Passages:
    """The passages of a source, which errors call `name`; none if it has no text."""
    if isinstance(source, str):
        source = as_json(source) or source
    is_list = isinstance(source, Iterable) and not isinstance(source, str | bytes | Mapping)
    # A pydantic model, such as LangChain's Document, iterates over its fields.
    if not is_list or any(hasattr(source, field) for field in _TEXT_FIELDS):
        source = [source]
    try:
        passages = tuple(_passage(passage, name) for passage in source)  # type: ignore[attr-defined]
    except RecursionError:
        raise InputError(f"{name} is nested too deeply.") from None
    texts = [passage.text for passage in passages]
    if (size := sum(map(len, texts))) > MAX_SOURCE_CHARACTERS:
        raise InputError(f"{name} has {size:,} characters; the limit is {MAX_SOURCE_CHARACTERS:,}.")
    return () if all(map(is_blank, texts)) else passages


def as_json(text: str) -> Any:
    """The object, or the list of texts or objects, that the text spells; or None."""
    if _OPENS_AS_JSON.match(text):
        with suppress(ValueError, RecursionError):
            return json.loads(text, strict=False)
    return None


def _passage(passage: object, name: str) -> Document:
    return passage if isinstance(passage, Document) else Document(_text(passage, name))


def _text(passage: object, name: str) -> str:
    if isinstance(passage, str):
        return passage
    for field in _TEXT_FIELDS:
        if isinstance(text := getattr(passage, field, None), str):
            return text
    if isinstance(passage, Mapping):
        # Beside fields that may state facts, a "text" is only one field of a record.
        own = [passage[field] for field in _TEXT_FIELDS if isinstance(passage.get(field), str)]
        others = passage.keys() - {*_TEXT_FIELDS, "id", "metadata", "score", "source", "type"}
        if own and not others:
            return str(own[0])
        return cell_json({cell_text(key): passage[key] for key in passage}) if passage else ""
    raise InputError(
        f"{name} is missing or is not text, a list of passages or a record: "
        f"it has {repr(passage)[:40]}."
    )


class Source:
    """Safe to share among threads. texts: the passages', with blanks for an answer's thinking."""

    def __init__(self, passages: Passages, model: Model) -> None:
        self.model, self.texts = model, [_without_thinking(passage.text) for passage in passages]
        self.statements: list[Statement] = []
        for number, (passage, text) in enumerate(zip(passages, self.texts, strict=True)):
            if record := as_json(text):
                self.statements += _fields(record, (), "", number)
            else:
                is_read = passage.blocks and text == passage.text
                self.statements += _prose(passage if is_read else plain_document(text), number)
        # A source of nothing but marks, or of empty fields, still has something to quote.
        whole = " ".join(self.texts).strip()[:100] or "…"
        self.statements = self.statements or [Statement(whole, "", (Quote("", 0, 0),))]
        self._sizes = [
            sum(5 if key[0].isdigit() else 1 for key in statement.text.keys)
            for statement in self.statements
        ]

    def window(self, claim: Statement) -> Window:
        """All of a short source; of a long one, the statements with most of the claim's words."""
        if sum(self._sizes[:_WINDOW_WORDS]) < _WINDOW_WORDS:
            return self._whole
        merits: Counter[int] = Counter({0: 0})
        for stem in dict.fromkeys(claim.text.stems[i] for i in claim.terms):
            places = self._places.get(stem, [])
            rarity = log(1 + len(self.statements) / max(len(places), 1))
            merits.update(dict.fromkeys(places[:_COMMON], rarity))
        chosen, size = [], 0
        for place, _ in merits.most_common(_MOST_SHORTLISTED):
            if size < _WINDOW_WORDS:
                chosen.append(place)
                size += self._sizes[place]
        return Window([self.statements[place] for place in sorted(chosen)], self.model)

    @cached_property
    def _whole(self) -> Window:
        return Window(self.statements, self.model)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place, statement in enumerate(self.statements):
            for stem in set(statement.text.stems):
                places[stem].append(place)
        return places


def _without_thinking(text: str) -> str:
    return text.removeprefix(thinking(text)).rjust(len(text), "\n")


def _prose(document: Document, passage: int) -> list[Statement]:
    def quote(start: int, end: int) -> Quote:
        return Quote(document.text[start:end], passage, start)

    rows: dict[tuple[int, int], list[int]] = {}
    for block in document.blocks:
        if block.cell:
            rows.setdefault((block.cell.table, block.cell.row), [block.start, 0])[1] = block.end
    row_quotes = {
        row: quote(*span) for row, span in rows.items() if span[1] - span[0] < LONGEST_SENTENCE
    }
    last: dict[int, Statement] = {}
    found: list[Statement] = []
    for index, block in enumerate(document.blocks):
        leads = [last[at] for at in context_blocks(document, index) if at in last]
        columns = [last[at] for at in block.column_headings if at in last]
        context = " ".join(lead.own.rpartition(": ")[2].rstrip(":") for lead in leads)
        label = "".join(f"{column.own}: " for column in columns)[-LONGEST_CONTEXT:]
        around = tuple(lead.quotes[-1] for lead in [*columns, *leads])
        cell = block.cell
        row = cell and row_quotes.get((cell.table, cell.row))
        for start, text in block_sentences(document, index):
            own = row or quote(start, start + len(text))
            said = unmarked(pattern("passage_label").sub("", text)) or text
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
    elif opens_with_pronoun(statement.own) and not statement.context:
        if opens_with_pronoun(before.own):
            return Statement(statement.own, before.context, before.quotes[:-1] + statement.quotes)
        return Statement(statement.own, before.topic() + ":", before.quotes[-1:] + statement.quotes)
    return statement


def _fields(value: Any, path: tuple[str, ...], name: str, passage: int) -> Iterator[Statement]:
    """A record's fields, each read with its path, and with the `name` of the item that has it."""
    if isinstance(value, dict):
        names = (value[key] for key in value if key.lower() in words("naming_fields"))
        name = next((own for own in names if isinstance(own, str)), name) if path else ""
        for key, inner in value.items():
            yield from _fields(inner, (*path, key[:LONGEST_CONTEXT]), name, passage)
    elif isinstance(value, list):
        for position, inner in enumerate(value):
            yield from _fields(inner, (*path, str(position)), name, passage)
    else:
        text = value if isinstance(value, str) else cell_json(value)
        *outer, key = [_NAME_JOINTS.sub(" ", key) for key in path if not key.isdecimal()] or [""]
        context = " ".join([*outer[-2:], name[:LONGEST_CONTEXT] if name != value else ""]).strip()
        for start, end in sentence_spans(text):
            own = f"{key}: " + _SHORT_MINUTES.sub(r"\1:0\2", unmarked(text[start:end]))
            quote = Quote(f"{'.'.join(path)}: {text[start:end]}", passage, None)
            yield Statement(own, context, (quote,))
