"""Small records, such as the server's tokens."""

import json

from ..interface import Record
from .database import Database


class RecordTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, kind: str, key: str, value: Record) -> None:
        with self._database.writing() as db:
            db.execute("REPLACE INTO records VALUES (?, ?, ?)", (kind, key, json.dumps(value)))

    def get(self, kind: str, key: str) -> Record | None:
        with self._database.reading() as db:
            row = db.execute(
                "SELECT value FROM records WHERE kind = ? AND key = ?", (kind, key)
            ).fetchone()
        return json.loads(row[0]) if row else None

    def all(self, kind: str) -> dict[str, Record]:
        with self._database.reading() as db:
            rows = db.execute("SELECT key, value FROM records WHERE kind = ?", (kind,))
            return {key: json.loads(value) for key, value in rows}

    def delete(self, kind: str, key: str) -> bool:
        with self._database.writing() as db:
            done = db.execute("DELETE FROM records WHERE kind = ? AND key = ?", (kind, key))
            return bool(done.rowcount)
