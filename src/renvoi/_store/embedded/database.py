"""One SQLite connection, shared safely between threads and with other processes."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from filelock import FileLock

from ..._errors import StoreError
from .schema import MIGRATIONS

_WAIT_FOR_WRITER_S = 120


class Database:
    def __init__(self, path: Path | None) -> None:
        """With no path, the database is in memory."""
        self._path = path
        self._lock = threading.RLock()
        self._closed = False
        with self._translating():
            if path:
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._db = sqlite3.connect(
                path or ":memory:",
                timeout=_WAIT_FOR_WRITER_S,
                isolation_level=None,
                check_same_thread=False,
            )
            self._db.row_factory = sqlite3.Row
            try:
                self._open()
            except BaseException:
                self._db.close()
                raise

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._transaction("BEGIN IMMEDIATE")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._db.close()

    def _open(self) -> None:
        self._db.execute("PRAGMA foreign_keys = ON")
        self._db.execute("PRAGMA secure_delete = ON")
        if self._version() == len(MIGRATIONS):
            return
        # SQLite does not wait its turn to change the journal mode.
        with FileLock(self._path.with_suffix(".lock")) if self._path else nullcontext():
            self._db.execute("PRAGMA journal_mode = WAL")
            with self.writing() as db:
                for migration in MIGRATIONS[self._version() :]:
                    for statement in migration:
                        db.execute(statement)
                db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _version(self) -> int:
        version: int = self._db.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            raise StoreError("store_too_new", path=self._path)
        return version

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with self._lock, self._translating():
            if self._closed:
                raise StoreError("store_closed")
            with self._db:
                self._db.execute(begin)
                yield self._db

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise StoreError("store_unavailable", path=self._path, cause=error) from error
