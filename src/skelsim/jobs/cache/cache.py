"""The Cache class."""

import json
import time
from dataclasses import dataclass
from math import inf
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from skelsim.errors import InputError, hushed
from skelsim.jobs.cache.database import LIVE, Database
from skelsim.jobs.cache.prompts import Prompt, Reading, as_json, scope_hash
from skelsim.jobs.cache.shelves import Shelves, signs_of
from skelsim.jobs.run import require_verdict
from skelsim.model import ModelLike, as_model

# Above the verdict's 0.5, because a prompt meets several stored ones, and one wrong hit is enough.
_HIT_FROM = 0.56


@dataclass(frozen=True, slots=True)
class Hit:
    """A stored answer.

    Attributes:
        answer: What was stored.
        prompt: The prompt that it was stored for.
        same: The chance that this means the same as the prompt that was asked; 1 if it is equal.
    """

    answer: Any
    prompt: Prompt
    same: float


class Cache:
    """Answers by their prompts, served again for a prompt whose verdict is "same".

    A prompt is a text, or a list of chat messages, of which only the last user message may be
    reworded. A scope is any JSON value, and sees only its own entries. Threads can share a
    cache, and processes on one machine its file.

    Args:
        path: Its SQLite file, which is made if need be. None keeps it in memory.
        model: A loaded model, or anything that `skelsim.load` takes.
        ttl: For how many seconds after `put` an entry is served. By default, for ever.
        max_entries: Beyond this many, in all scopes, the least recently used are dropped.

    Raises:
        InputError: A setting is out of range, or the model gives no verdict.
        StorageError: The file can't be written, is not a cache, or is from a later release.

    Examples:
        >>> cache = Cache(None)
        >>> cache.put("Cancel my order.", "It is cancelled.")
        >>> cache.get("cancel my order.").answer, cache.get("Don't cancel my order.")
        ('It is cancelled.', None)
    """

    def __init__(
        self,
        path: str | Path | None = None,
        model: ModelLike = "base",
        ttl: float | None = None,
        max_entries: int | None = None,
    ) -> None:
        _seconds(ttl)
        if max_entries is not None and not (isinstance(max_entries, Integral) and max_entries > 0):
            raise InputError(f"max_entries must be a whole number from 1, not {max_entries!r}.")
        self.model, self.ttl, self.max_entries = as_model(model), ttl, max_entries
        require_verdict(self.model, "a cache", None)
        self.path = None if path in (None, ":memory:") else Path(str(path)).expanduser().resolve()
        self._database = Database(self.path)
        self._shelves = Shelves(self._database, self.model)

    def __len__(self) -> int:
        count = f"SELECT count(*) FROM entries WHERE {LIVE}"
        return self._database.execute(count, *self._times())[0][0]

    def __reduce__(self) -> tuple[Any, ...]:
        if self.path is None:
            raise InputError("a cache in memory can't be shared with a process. Give it a path.")
        return Cache, (self.path, self.model, self.ttl, self.max_entries)

    def put(
        self, prompt: Prompt, answer: Any, scope: Any = None, *, ttl: float | None = None
    ) -> None:
        """Store an answer, any JSON value, in place of any for this very prompt.

        `ttl` ends this entry's life sooner than the cache's would.
        """
        reading, content = Reading(prompt, scope), as_json(answer, "the answer")
        life, parts = min(_seconds(ttl), _seconds(self.ttl)), list(reading.parts())
        with hushed():
            signs = signs_of([text for text, _ in parts], self.model)
        with self._database.transaction() as sql:
            now = time.time()
            sql.execute("DELETE FROM entries WHERE key = ? OR expires <= ?", (reading.key, now))
            entry = sql.execute(
                "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                (reading.key, reading.scope, now, now + life, now, reading.stored, content),
            ).lastrowid
            for (text, context), own in zip(parts, signs, strict=True):
                sql.execute(
                    "INSERT INTO parts VALUES (NULL, ?, ?, ?, ?, ?)",
                    (entry, context, self.model.fingerprint, own, json.dumps(text)),
                )
            if self.max_entries:
                sql.execute(
                    "DELETE FROM entries WHERE id IN (SELECT id FROM entries ORDER BY used, id "
                    "LIMIT (SELECT max(0, entries - ?) FROM size))",
                    (int(self.max_entries),),
                )

    def get(self, prompt: Prompt, scope: Any = None) -> Hit | None:
        """The answer to this prompt, or else to one that means the same, or else None."""
        execute = self._database.execute
        for same, entry in self._answering(Reading(prompt, scope)):
            # Another process may have deleted it while the model compared.
            select = f"SELECT answer, prompt FROM entries WHERE id = ? AND {LIVE}"
            for answer, stored in execute(select, entry, *self._times()):
                if self.max_entries:
                    execute("UPDATE entries SET used = ? WHERE id = ?", time.time(), entry)
                return Hit(json.loads(answer), json.loads(stored), same)
        return None

    def delete(self, prompt: Prompt, scope: Any = None) -> int:
        """Delete every entry that `get` would serve for this prompt, and say how many."""
        reading, deleted = Reading(prompt, scope), 0
        while entries := [(entry,) for _, entry in self._answering(reading)]:
            with self._database.transaction() as sql:
                deleted += sql.executemany("DELETE FROM entries WHERE id = ?", entries).rowcount
        # It may be too old for this process's ttl, and not for another's.
        self._erase("DELETE FROM entries WHERE key = ?", reading.key)
        return deleted

    def clear(self, scope: Any = None) -> None:
        """Delete the entries of one scope; with none given, those of all scopes."""
        if scope is None:
            self._erase("DELETE FROM entries")
        else:
            self._erase("DELETE FROM entries WHERE scope = ?", scope_hash(scope))

    def close(self) -> None:
        """Let go of the file, until the next call. Nothing is lost by not closing."""
        self._database.close()
        self._shelves = Shelves(self._database, self.model)

    def _erase(self, statement: str, *values: Any) -> None:
        self._database.execute(statement, *values)
        # The write-ahead log still holds the text of what was deleted.
        self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _times(self) -> tuple[float, float]:
        """Those that `LIVE` takes."""
        now = time.time()
        return now, now - _seconds(self.ttl)

    def _answering(self, reading: Reading) -> list[tuple[float, int]]:
        """The entries that answer a prompt, each after its `same`: the best, then latest, first."""
        select = f"SELECT 1.0, id FROM entries WHERE key = ? AND {LIVE}"
        if equal := self._database.execute(select, reading.key, *self._times()):
            return equal
        with hushed():
            for text, context in reading.parts():
                if nearest := self._shelves.nearest(text, context, *self._times()):
                    return self._meaning_the_same(text, nearest)
        return []

    def _meaning_the_same(self, text: str, stored: dict[int, str]) -> list[tuple[float, int]]:
        results = self.model.compare_many([text] * len(stored), [*stored.values()], explain=False)
        judged = zip(stored, results, strict=True)
        # A warning says that the model can't read one of the two.
        read = [(result.same or 0, entry) for entry, result in judged if not result.warnings]
        return sorted(((same, entry) for same, entry in read if same >= _HIT_FROM), reverse=True)


def _seconds(ttl: float | None) -> float:
    if ttl is not None and not (isinstance(ttl, Real) and ttl > 0):
        raise InputError(f"ttl must be a number of seconds above 0, or None, not {ttl!r}.")
    return inf if ttl is None else float(ttl)
