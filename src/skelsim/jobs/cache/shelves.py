"""A lookup's shortlist: the stored parts with the same context and the nearest vectors."""

import json
from array import array
from collections.abc import Iterable, Iterator
from hashlib import sha256

import numpy as np

from skelsim.jobs.cache.database import LIVE, Database
from skelsim.jobs.signs import Signs, packed
from skelsim.model import Model
from skelsim.model.batching import batches
from skelsim.text.words import word_keys

# So many parts are taken by their signs, and ranked against the whole vector of the query.
_ROUGH_PARTS = 64
# The model compares at most so many, and none that is this much less near than the nearest.
_COMPARED_PARTS, _MARGIN = 3, 0.15
# A smaller shelf is as quickly read again.
_KEPT_SHELVES, _SMALLEST_KEPT = 256, 64
_DIGITS_WEIGHT = 0.04


def sketches(texts: list[str], model: Model) -> np.ndarray:
    """Each text's vector, then 64 signs that are a hash of its words with digits.

    Among thousands of prompts from one template, a vector can't tell order 1234 from order 4321.
    """
    digits = ([key for key in word_keys(text) if any(map(str.isdigit, key))] for text in texts)
    hashes = b"".join(sha256(json.dumps(sorted(keys)).encode()).digest()[:8] for keys in digits)
    bits = np.unpackbits(np.frombuffer(hashes, np.uint8)).reshape(-1, 64)
    return np.hstack([model.encode(texts), (2.0 * bits - 1) * _DIGITS_WEIGHT], dtype=np.float32)


class Shelf:
    """The signs of one context's parts. Some may be gone: only the database knows."""

    def __init__(self) -> None:
        self.ids, self.signs, self.first_size = array("q"), Signs(), 0

    def ranked(self, sketch: np.ndarray) -> Iterator[tuple[int, float]]:
        """Places, and how near each is, up to 1: the nearest first, and the later of two as near.

        If more are wanted, it starts again, with a wider choice.
        """
        count = _ROUGH_PARTS
        while True:
            places = self.signs.nearest(sketch, count)[::-1]
            bits = np.unpackbits(self.signs.at(places).view(np.uint8), axis=1, count=len(sketch))
            near = (2 * np.einsum("pd,d->p", bits, sketch) - sketch.sum()) / np.abs(sketch).sum()
            yield from ((places[i], near[i]) for i in np.argsort(-near, kind="stable"))
            if len(places) < count:
                return
            count *= 4


class Shelves:
    """The shelves that this process has used lately, kept up with every process's writes."""

    def __init__(self, database: Database, model: Model) -> None:
        self._database, self._model = database, model
        self._kept: dict[bytes, Shelf] = {}

    def nearest(self, text: str, context: bytes, *times: float) -> dict[int, str]:
        """Texts by their entries, among those that are `LIVE` at these times."""
        found: dict[int, str] = {}
        least = -np.inf
        select = "SELECT entry, text FROM parts JOIN entries ON entry = entries.id"
        # The file may have been replaced since the shelf was read.
        select += f" WHERE parts.id = ? AND context = ? AND {LIVE}"
        with self._database.held() as sql:
            shelf = self._current(context)
            for place, near in shelf.ranked(*sketches([text], self._model)) if shelf.ids else ():
                if len(found) == _COMPARED_PARTS or near < least:
                    break
                if live := sql.execute(select, (shelf.ids[place], context, *times)).fetchone():
                    found[live[0]] = json.loads(live[1])
                    least = max(least, near - _MARGIN)
                else:
                    shelf.signs.hide(place)
        return found

    def _current(self, context: bytes) -> Shelf:
        shelf = self._kept.pop(context, None)
        # Reading it anew whenever it has doubled rids it of the parts that are gone.
        if shelf is None or len(shelf.ids) > 2 * shelf.first_size:
            shelf = Shelf()
        if signs := self._signs(context, shelf.ids[-1] if shelf.ids else 0):
            shelf.signs.add(np.frombuffer(b"".join(signs.values()), "<u8").reshape(len(signs), -1))
            shelf.ids.extend(signs)
        shelf.first_size = shelf.first_size or len(shelf.ids)
        if len(shelf.ids) >= _SMALLEST_KEPT:
            self._kept[context] = shelf
        if len(self._kept) > _KEPT_SHELVES:
            del self._kept[next(iter(self._kept))]
        return shelf

    def _signs(self, context: bytes, after: int) -> dict[int, bytes]:
        """By their parts' ids. Another model's are made anew, and stored in their place."""
        ours = self._model.fingerprint
        select = "SELECT id, CASE model WHEN ? THEN signs ELSE text END FROM parts"
        select += " WHERE context = ? AND id > ? ORDER BY id"
        signs = dict(self._database.execute(select, ours, context, after))
        if stale := {part: json.loads(own) for part, own in signs.items() if isinstance(own, str)}:
            signs.update(zip(stale, signs_of(stale.values(), self._model), strict=True))
            with self._database.transaction() as sql:
                changes = ((ours, signs[part], part) for part in stale)
                sql.executemany("UPDATE parts SET model = ?, signs = ? WHERE id = ?", changes)
        return signs


def signs_of(texts: Iterable[str], model: Model) -> list[bytes]:
    """Each text's signs, as they are stored."""
    return [own.tobytes() for batch in batches(texts) for own in packed(sketches(batch, model))]
