"""Connections to SQLite: one that writes, and as many as are needed to read meanwhile."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from filelock import FileLock

from ..._errors import StoreError
from .schema import MIGRATIONS

WAIT_FOR_WRITER_S = 120
_PRAGMAS = ("foreign_keys = ON", "secure_delete = ON", "synchronous = FULL")


class Database:
    def __init__(self, path: Path | None) -> None:
        """With no path, the database is in memory."""
        self.path = path
        self._writing = threading.RLock()
        self._pool = threading.Lock()
        self._idle: list[sqlite3.Connection] = []
        self.is_closed = False
        with self._translating():
            if path:
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._writer = self._connect()
            try:
                self._open()
            except BaseException:
                self._writer.close()
                raise

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A snapshot."""
        with self._reader() if self.path else self.writer() as db, db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self.writer() as db, db:
            db.execute("BEGIN IMMEDIATE")
            # A newer Renvoi may have migrated the store since it was opened.
            self._version()
            yield db

    @contextmanager
    def writer(self) -> Iterator[sqlite3.Connection]:
        """The connection that writes, outside any transaction."""
        with self._writing, self._translating():
            if self.is_closed:
                raise StoreError("store_closed")
            yield self._writer

    def close(self) -> None:
        with self._writing, self._pool:
            self.is_closed = True
            while self._idle:
                self._idle.pop().close()
            self._writer.close()

    @contextmanager
    def _reader(self) -> Iterator[sqlite3.Connection]:
        with self._translating():
            with self._pool:
                if self.is_closed:
                    raise StoreError("store_closed")
                db = self._idle.pop() if self._idle else self._connect()
            try:
                yield db
            finally:
                with self._pool:
                    if self.is_closed:
                        db.close()
                    else:
                        self._idle.append(db)

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(
            self.path or ":memory:",
            timeout=WAIT_FOR_WRITER_S,
            isolation_level=None,
            check_same_thread=False,
        )
        db.row_factory = sqlite3.Row
        return db

    def _open(self) -> None:
        version = self._version()
        for pragma in _PRAGMAS:
            self._writer.execute(f"PRAGMA {pragma}")
        if version == len(MIGRATIONS):
            return
        # SQLite does not wait its turn to change the journal mode.
        with FileLock(self.path.with_suffix(".lock")) if self.path else nullcontext():
            self._writer.execute("PRAGMA journal_mode = WAL")
            with self.writing() as db:
                for migration in MIGRATIONS[self._version() :]:
                    for statement in migration:
                        db.execute(statement)
                db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _version(self) -> int:
        version: int = self._writer.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            raise StoreError("store_too_new", path=self.path)
        return version

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise StoreError("store_unavailable", path=self.path, cause=error) from error
