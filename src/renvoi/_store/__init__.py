"""The embedded store. All SQL lives here, and every call says whose data it touches."""

from pathlib import Path

from .database import Database
from .documents import DocumentTable, Entry, Stamp
from .index import PassageIndex
from .threads import ThreadTable

__all__ = ["Entry", "Stamp", "Store"]


class Store:
    def __init__(self, home: Path | None) -> None:
        """With no home, the store is in memory and lasts until it is closed."""
        self._database = Database(home and home / "renvoi.db")
        self.documents = DocumentTable(self._database)
        self.passages = PassageIndex(self._database)
        self.threads = ThreadTable(self._database)

    def is_sound(self) -> bool:
        with self._database.reading() as db:
            return bool(db.execute("PRAGMA quick_check").fetchone()[0] == "ok")

    def close(self) -> None:
        self._database.close()
