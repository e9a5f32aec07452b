"""A whole store, read out and written in."""

import json
import sqlite3
from collections.abc import Iterator, Sequence

from renvoi._core.types import Thread
from renvoi._store.interface import (
    Item,
    UnfinishedAddition,
    WholeDocument,
    WholeRecord,
    WholeThread,
)

from .documents import ENTRY, entry_in, insert_document, insert_passages, passages_in
from .records import insert_record
from .threads import insert_turn, turns_in
from .vectors import resketch


def dump(db: sqlite3.Connection) -> Iterator[Item]:
    """Yield every document, thread, record and unfinished addition."""
    for id, owner, *entry in db.execute(f"SELECT id, owner, {ENTRY} FROM documents"):
        pages = db.execute("SELECT page FROM scanned_pages WHERE document = ?", (id,))
        scanned = [page for (page,) in pages]
        row = db.execute("SELECT content FROM originals WHERE document = ?", (id,)).fetchone()
        original = row[0] if row else None
        yield WholeDocument(id, owner, entry_in(entry), passages_in(db, id), scanned, original)
    for id, owner, title, updated in db.execute("SELECT * FROM threads"):
        turns = list(turns_in(db, id).values())
        yield WholeThread(owner, Thread(id, title, updated, len(turns)), turns)
    for kind, key, expires, quoting, value in db.execute("SELECT * FROM records"):
        yield WholeRecord(kind, key, expires, json.loads(quoting), json.loads(value))
    yield from (UnfinishedAddition(*row) for row in db.execute("SELECT * FROM additions"))


def load(db: sqlite3.Connection, items: Sequence[Item]) -> None:
    """Insert the items of a dump."""
    blocks: set[int] = set()
    for item in items:
        match item:
            case WholeDocument(id, owner, entry, passages, scanned, original):
                insert_document(db, id, owner, entry, scanned, original)
                blocks |= insert_passages(db, id, entry, passages, [p.vector for p in passages])
            case WholeThread(owner, thread, turns):
                row = thread.id, owner, thread.title, thread.updated
                db.execute("INSERT INTO threads VALUES (?, ?, ?, ?)", row)
                for turn in turns:
                    insert_turn(db, turn)
            case WholeRecord():
                insert_record(db, item)
            case UnfinishedAddition():
                db.execute("INSERT OR IGNORE INTO additions VALUES (?, ?)", item)
    resketch(db, blocks)
