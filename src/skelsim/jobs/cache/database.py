"""The cache's SQLite file: its format, and one connection that threads take turns on."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import Any
from weakref import WeakSet

from skelsim.errors import StorageError

CACHE_FORMAT = 1
# The entries that are served, given the time now, and the time before which they are too old.
LIVE = "expires > ? AND stored > ?"
_APPLICATION = int.from_bytes(b"skel")
_WAIT_SECONDS = 60


class Database:
    """path: None for one in memory."""

    def __init__(self, path: Path | None) -> None:
        self.path, self._lock = path, RLock()
        self._connection: sqlite3.Connection | None = None
        with _forking:
            _databases.add(self)
        with self.transaction() as sql:
            self._create_or_check(sql)
        # Of two processes that ask at once, one is refused, and follows the other.
        with suppress(StorageError):
            self.execute("PRAGMA journal_mode = WAL")

    def execute(self, statement: str, *values: Any) -> list[Any]:
        with self.held() as sql:
            return sql.execute(statement, values).fetchall()

    @contextmanager
    def held(self) -> Iterator[sqlite3.Connection]:
        """The connection, which no other thread gets meanwhile."""
        try:
            with self._lock:
                self._connection = self._connection or self._connect()
                yield self._connection
        except sqlite3.Error as error:
            raise StorageError(f"can't use the cache {self.path}: {error}.") from error

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """It waits for other processes'."""
        with self.held() as sql, sql:
            sql.execute("BEGIN IMMEDIATE")
            yield sql

    def close(self) -> None:
        """The file is opened again when it is next needed."""
        with self._lock:
            if self.path and self._connection:
                self._connection.close()
                self._connection = None

    def _connect(self) -> sqlite3.Connection:
        sql = sqlite3.connect(
            self.path or ":memory:", _WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        for setting in ("foreign_keys = ON", "synchronous = NORMAL", "secure_delete = ON"):
            sql.execute(f"PRAGMA {setting}")
        return sql

    def _create_or_check(self, sql: sqlite3.Connection) -> None:
        if not sql.execute("SELECT 1 FROM sqlite_master").fetchall():
            # executescript would end the transaction.
            for statement in Path(__file__).with_name("schema.sql").read_text("utf-8").split(";\n"):
                sql.execute(statement)
            sql.execute(f"PRAGMA application_id = {_APPLICATION}")
            sql.execute(f"PRAGMA user_version = {CACHE_FORMAT}")
        if sql.execute("PRAGMA application_id").fetchone() != (_APPLICATION,):
            raise StorageError(f"{self.path} is another program's database. Choose a new file.")
        if (version := sql.execute("PRAGMA user_version").fetchone()[0]) > CACHE_FORMAT:
            raise StorageError(
                f"the cache {self.path} is in format {version}, and this release reads up to "
                f"{CACHE_FORMAT}. Upgrade skelsim."
            )


_databases: WeakSet[Database] = WeakSet()
_forking, _held = RLock(), ExitStack()


def _before_fork() -> None:
    """A child that inherits an open SQLite file believes that it holds the parent's locks."""
    _held.enter_context(_forking)
    for database in _databases:
        _held.enter_context(database._lock)
        database.close()


def _after_fork() -> None:
    _held.pop_all().close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork
    )
