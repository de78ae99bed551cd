"""A source as users give it, read once as statements; and the part that may bear on a claim."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from math import log
from typing import Any

from skelsim.documents import Document, plain_document
from skelsim.errors import InputError
from skelsim.jobs.check.evidence import Window
from skelsim.jobs.check.reading import read_fields, read_prose, thinking
from skelsim.jobs.check.results import Quote
from skelsim.jobs.check.statements import Statement
from skelsim.model import Model
from skelsim.tables.cells import cell_json, cell_text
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

# A record's text is its JSON. A passage that has no blocks is still to be read.
Passages = tuple[Document, ...]


def given_passages(source: Any, name: str) -> Passages:
    """The passages of a source, which errors call `name`; none if it has no text."""
    if isinstance(source, str):
        source = as_json(source) or source
    is_list = isinstance(source, Iterable) and not isinstance(source, str | bytes | Mapping)
    # A pydantic model, such as LangChain's Document, iterates over its fields.
    if not is_list or any(hasattr(source, field) for field in _TEXT_FIELDS):
        source = [source]
    try:
        passages = tuple(_passage(passage, name) for passage in source)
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
    if isinstance(passage, str | Document):
        return Document(passage) if isinstance(passage, str) else passage
    for field in _TEXT_FIELDS:
        if isinstance(text := getattr(passage, field, None), str):
            return Document(text)
    if isinstance(passage, Mapping):
        # Beside fields that may state facts, a "text" is only one field of a record.
        own = [passage[field] for field in _TEXT_FIELDS if isinstance(passage.get(field), str)]
        others = passage.keys() - {*_TEXT_FIELDS, "id", "metadata", "score", "source", "type"}
        record = {cell_text(key): passage[key] for key in passage}
        return Document(own[0] if own and not others else cell_json(record) if record else "")
    raise InputError(
        f"{name} is missing or is not text, a list of passages or a record: it has {passage!r:.40}."
    )


class Source:
    """Safe to share among threads. texts: the passages', with blanks for an answer's thinking."""

    def __init__(self, passages: Passages, model: Model) -> None:
        self.model, given = model, [passage.text for passage in passages]
        self.texts = [text.removeprefix(thinking(text)).rjust(len(text), "\n") for text in given]
        self.statements: list[Statement] = []
        for number, (passage, text) in enumerate(zip(passages, self.texts, strict=True)):
            if record := as_json(text):
                self.statements += read_fields(record, (), "", number)
            else:
                is_read = passage.blocks and text == passage.text
                self.statements += read_prose(passage if is_read else plain_document(text), number)
        # A source of nothing but marks, or of empty fields, still has something to quote.
        whole = " ".join(self.texts).strip()[:100] or "\N{OBJECT REPLACEMENT CHARACTER}"
        self.statements = self.statements or [Statement(whole, "", (Quote("", 0, 0),))]
        keys = (statement.text.keys for statement in self.statements)
        self._sizes = [sum(5 if key[0].isdigit() else 1 for key in own) for own in keys]

    def window(self, claim: Statement) -> Window:
        """All of a short source; of a long one, the statements with most of the claim's words."""
        if sum(self._sizes[:_WINDOW_WORDS]) < _WINDOW_WORDS:
            return self._whole
        merits: Counter[int] = Counter({0: 0})
        for stem in dict.fromkeys(claim.text.stems[i] for i in claim.terms):
            places = self._places.get(stem, [])
            rarity = log(1 + len(self.statements) / max(len(places), 1))
            merits.update(dict.fromkeys(places[:_COMMON], rarity))
        chosen = [place for place, _ in merits.most_common(_MOST_SHORTLISTED)]
        while sum(self._sizes[place] for place in chosen[:-1]) >= _WINDOW_WORDS:
            chosen.pop()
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
