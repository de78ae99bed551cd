"""The words of some statements side by side, and how each stands to a word of a claim."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from skelsim.jobs.check.statements import Statement
from skelsim.model import Model
from skelsim.model.word_vectors import word_vectors
from skelsim.runtime.arrays import norms, unit
from skelsim.runtime.clues import Entry
from skelsim.text.analysis import Text
from skelsim.text.lexicon import LEXICON
from skelsim.text.likeness import stem
from skelsim.text.values import Value


class Window:
    """Arrays with an item for each of the statements' terms.

    places: its statement's number, and its position there. owners: those numbers alone.
    stems: their hashes. roots: the thesaurus' number of each, or -1.
    weights: how telling it is: about 1 for a noun. directions: its unit vector.
    """

    def __init__(self, statements: Sequence[Statement], model: Model) -> None:
        self.statements, self.model = statements, model
        terms = [own.terms or range(len(own.text.keys)) for own in self.statements]
        self.places = [(number, at) for number, own in enumerate(terms) for at in own]
        self._index = {place: index for index, place in enumerate(self.places)}
        self.owners = np.array([number for number, _ in self.places])
        self.starts = np.flatnonzero(np.diff(self.owners, prepend=-1))
        said = [(statements[number], at) for number, at in self.places]
        self.forms = [own.text.forms[at] for own, at in said]
        self.keys = [own.text.keys[at] for own, at in said]
        self.stems = np.array([hash(stem(key)) for key in self.keys])
        self.stances = np.array([own.stances[at] for own, at in said])
        self.negations = np.array([at in own.negating for own, at in said])
        self.capitals = np.array([form[0].isupper() for form in self.forms])
        vectors = word_vectors(model, self.keys)
        self.weights, self.directions = np.maximum(norms(vectors), 1e-3), unit(vectors)
        self.entries: list[Entry] = list(map(model._runtime.reader.entry, self.keys))  # type: ignore[union-attr]
        self.roots = np.array([entry.root for entry in self.entries])

    @cached_property
    def written_out(self) -> dict[str, tuple[int, Sequence[int]]]:
        """By its short form, the statement and the positions of a compound or a name in full."""
        found = enumerate(_short_forms(statement.text) for statement in self.statements)
        return {short: (number, positions) for number, own in found for short, positions in own}

    @cached_property
    def values(self) -> list[tuple[Value, list[int]]]:
        """Each value, with its terms."""
        found = enumerate(statement.text.values for statement in self.statements)
        values = [(value, self.terms_of(number, value)) for number, own in found for value in own]
        return [(value, terms) for value, terms in values if terms]

    @cached_property
    def extents(self) -> np.ndarray:
        """(2, terms): the first and the last term of the value that each is part of, or itself."""
        extents = np.tile(np.arange(len(self.keys)), (2, 1))
        for _, terms in self.values:
            extents[0, terms], extents[1, terms] = terms[0], terms[-1]
        return extents

    def touch(self, marked: np.ndarray) -> np.ndarray:
        """Whether each term stands right beside a marked one, with no word between."""
        adjacent = np.diff([at for _, at in self.places]) == 1
        return np.pad(adjacent & marked[1:], (0, 1)) | np.pad(adjacent & marked[:-1], (1, 0))

    def is_passive(self, term: int) -> bool:
        number, at = self.places[term]
        return self.statements[number].text.keys[at + 1 : at + 2] == ("by",)

    def terms_of(self, number: int, value: Value) -> list[int]:
        return self.terms_at(number, range(value.start, value.end))

    def terms_at(self, number: int, positions: Sequence[int]) -> list[int]:
        places = ((number, at) for at in positions)
        return [self._index[place] for place in places if place in self._index]


def _short_forms(text: Text) -> Iterator[tuple[str, Sequence[int]]]:
    """Of "take out", "takeout"; of "New Zealand", "NZ"; of "Ohio", "OH"."""
    keys, forms, listed = text.keys, text.forms, LEXICON.entry("check.short_forms")
    for first, second in pairwise(text.words):
        if keys[second].isalpha():
            yield keys[first] + keys[second], (first, second)
    run: list[int] = []
    for at, form in enumerate([*forms, "end"]):
        if form[0].isupper() and (at or text.content[:1] == [0]):
            run.append(at)
            if form in listed:
                yield listed[form], [at]
        elif run and form not in ("of", "and", ".", "-"):
            yield "".join(forms[at][0] for at in run) if len(run) > 1 else "", run
            run = []
