"""The embedded store, on SQLite. All SQL lives here."""

from pathlib import Path

from .database import Database
from .documents import DocumentTable
from .index import PassageIndex
from .records import RecordTable
from .threads import ThreadTable
from .vectors import VectorTable


class Store:
    def __init__(self, home: Path | None) -> None:
        """With no home, the store is in memory and lasts until it is closed."""
        self._database = Database(home and home / "renvoi.db")
        self.documents = DocumentTable(self._database)
        self.passages = PassageIndex(self._database)
        self.vectors = VectorTable(self._database)
        self.threads = ThreadTable(self._database)
        self.records = RecordTable(self._database)

    def owners(self) -> list[str]:
        with self._database.reading() as db:
            rows = db.execute("SELECT owner FROM documents UNION SELECT owner FROM threads")
            return sorted(owner for (owner,) in rows)

    def ping(self) -> None:
        with self._database.reading() as db:
            db.execute("SELECT 1 FROM documents LIMIT 1").fetchall()

    def is_sound(self) -> bool:
        with self._database.reading() as db:
            return bool(db.execute("PRAGMA quick_check").fetchone()[0] == "ok")

    def close(self) -> None:
        self._database.close()
