"""Documents, and the work still to do on them."""

import json
import sqlite3
import time
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from renvoi._core.card import card_from_json
from renvoi._core.passage import Excerpt, Passage
from renvoi._core.types import Document
from renvoi._store.interface import SHARED, Entry, Stamp, State, Within
from renvoi._store.passages import entry_to_store, index_columns, new_id, vectors_for

from .database import Database
from .index import COLUMNS, IN_SCOPE, VISIBLE, passage_in, scope
from .purge import purge
from .records import drop_records_quoting
from .threads import redact
from .vectors import BLOCK, resketch

ENTRY = "key, url, title, lang, date, digest, stat, state, reader, read_at, card"
_STAMPS = f"SELECT id, owner, passages, {ENTRY} FROM documents d"


class DocumentTable:
    """The `Documents` of the embedded store."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def put(
        self,
        owner: str,
        entry: Entry,
        excerpts: Sequence[Excerpt],
        scanned: Sequence[int] = (),
        original: bytes | None = None,
        *,
        replacing: Stamp | None = None,
    ) -> bool:
        with self._database.writing() as db:
            known = _stamp(db, owner, entry.key)
            if not (stored := entry_to_store(entry, known, replacing)):
                return False
            document = known.id if known else new_id()
            vectors = vectors_for(stored, excerpts, passages_in(db, document))
            blocks = _drop(db, document)
            insert_document(db, document, owner, stored, scanned, original)
            resketch(db, blocks | insert_passages(db, document, stored, excerpts, vectors))
            if stored.state == "retired":
                # The files are rid of its text when the store is closed.
                db.execute("INSERT INTO purges VALUES (NULL, TRUE)")
        return True

    def restamp(self, owner: str, document: str, stat: str | None) -> None:
        with self._database.writing() as db:
            db.execute(
                "UPDATE documents SET stat = ?, read_at = ? WHERE owner = ? AND id = ?",
                (stat, time.time(), owner, document),
            )

    def forget(self, owner: str, documents: Sequence[str]) -> None:
        # Most calls find nothing, and need not wait for the writer.
        unquoted = """SELECT id FROM documents WHERE state = 'retired' AND +owner = ?
            AND id IN (SELECT value FROM json_each(?))
            AND NOT EXISTS (SELECT 1 FROM quotes WHERE document = id)"""
        values = owner, json.dumps(documents)
        with self._database.reading() as db:
            if not db.execute(unquoted, values).fetchall():
                return
        with self._database.writing() as db:
            drop_records_quoting(db, [id for (id,) in db.execute(unquoted, values)])
            db.execute(f"DELETE FROM documents WHERE id IN ({unquoted})", values)

    def delete(self, owner: str, documents: Sequence[str]) -> None:
        with self._database.writing() as db:
            rows = db.execute(
                """SELECT id, digest FROM documents
                WHERE +owner = ? AND id IN (SELECT value FROM json_each(?))""",
                (owner, json.dumps(documents)),
            ).fetchall()
            if not rows:
                return
            resketch(db, {block for document, _ in rows for block in _drop(db, document)})
            twin = """SELECT min(id) FROM documents
                WHERE digest = ? AND +owner = ? AND +state = 'library'"""
            redact(db, {id: db.execute(twin, (digest, owner)).fetchone()[0] for id, digest in rows})
            drop_records_quoting(db, [document for document, _ in rows])
            db.execute("INSERT INTO purges VALUES (NULL, TRUE)")
        purge(self._database)

    def stamp(self, owner: str, key: str) -> Stamp | None:
        with self._database.reading() as db:
            return _stamp(db, owner, key)

    def stamps(self, owner: str, root: str) -> dict[str, Stamp]:
        with self._database.reading() as db:
            # `0` is the character after `/`.
            rows = db.execute(
                f"""{_STAMPS} WHERE owner = :owner
                AND key >= :folder AND key < :folder || '0'
                AND (key = :root OR key >= :folder || '/')""",
                {"owner": owner, "root": root, "folder": root.rstrip("/")},
            )
            return {row["key"]: _stamp_in(row) for row in rows}

    def select(
        self,
        owner: str,
        *,
        ids: Sequence[str] | None = None,
        states: Sequence[State] | None = None,
        digest: str | None = None,
        reader_below: int | None = None,
    ) -> list[Stamp]:
        conditions = [f"+{VISIBLE}"]
        if ids is not None:
            conditions.append("id IN (SELECT value FROM json_each(:ids))")
        if states is not None:
            conditions.append("state IN (SELECT value FROM json_each(:states))")
        if digest is not None:
            conditions.append("digest = :digest")
        if reader_below is not None:
            conditions.append("reader < :reader")
        values = {"owner": owner, "digest": digest, "reader": reader_below}
        values |= {"ids": json.dumps(ids), "states": json.dumps(states)}
        with self._database.reading() as db:
            rows = db.execute(f"{_STAMPS} WHERE {' AND '.join(conditions)}", values)
            return list(map(_stamp_in, rows))

    def all(self, owner: str, within: Within = None) -> list[Document]:
        with self._database.reading() as db:
            rows = db.execute(
                f"""SELECT id, title, url, lang, date, passages,
                    (SELECT count(*) FROM scanned_pages WHERE document = d.id), owner,
                    coalesce(json_extract(card, '$.label'), title)
                FROM documents d WHERE {IN_SCOPE} ORDER BY url, title""",
                scope(owner, within),
            )
            return [
                Document(*fields, shared=whose == SHARED, label=label)
                for *fields, whose, label in rows
            ]

    def original(self, owner: str, document: str) -> bytes | None:
        with self._database.reading() as db:
            row = db.execute(
                f"""SELECT content FROM originals JOIN documents d ON d.id = document
                WHERE document = :id AND {VISIBLE}""",
                {"owner": owner, "id": document},
            ).fetchone()
        return row[0] if row else None

    def scanned_pages(self, owner: str, within: Within = None) -> dict[str, list[int]]:
        with self._database.reading() as db:
            rows = db.execute(
                f"""SELECT document, json_group_array(page) FROM scanned_pages
                CROSS JOIN documents d ON id = document WHERE {IN_SCOPE} GROUP BY document""",
                scope(owner, within),
            )
            return {document: sorted(json.loads(pages)) for document, pages in rows}

    def put_page(self, owner: str, stamp: Stamp, page: int, excerpts: Sequence[Excerpt]) -> None:
        with self._database.writing() as db:
            awaited = db.execute(
                """DELETE FROM scanned_pages WHERE page = ? AND document =
                (SELECT id FROM documents WHERE owner = ? AND id = ? AND digest = ?)""",
                (page, owner, stamp.id, stamp.entry.digest),
            ).rowcount
            if awaited and excerpts:
                db.execute(
                    "UPDATE documents SET lang = coalesce(lang, ?) WHERE id = ?",
                    (excerpts[0].lang, stamp.id),
                )
                [row] = db.execute(f"SELECT {ENTRY} FROM documents WHERE id = ?", (stamp.id,))
                insert_passages(db, stamp.id, entry_in(row), excerpts, [None] * len(excerpts))

    def begin_addition(self, owner: str, url: str) -> None:
        with self._database.writing() as db:
            db.execute("INSERT OR IGNORE INTO additions VALUES (?, ?)", (owner, url))

    def end_addition(self, owner: str, url: str) -> None:
        with self._database.writing() as db:
            db.execute("DELETE FROM additions WHERE owner = ? AND url = ?", (owner, url))

    def unfinished_additions(self, owner: str) -> list[str]:
        with self._database.reading() as db:
            return [
                url for (url,) in db.execute("SELECT url FROM additions WHERE owner=?", [owner])
            ]


def passages_in(db: sqlite3.Connection, document: str) -> list[Passage]:
    """Return a document's passages, in reading order."""
    rows = db.execute(
        f"""SELECT {COLUMNS} FROM documents d JOIN passages p ON p.document = d.id
        WHERE d.id = ? ORDER BY position""",
        (document,),
    )
    return list(map(passage_in, rows))


def insert_document(
    db: sqlite3.Connection,
    document: str,
    owner: str,
    entry: Entry,
    scanned: Sequence[int],
    original: bytes | None,
) -> None:
    """Insert a document with no passage yet, its scanned pages and its original."""
    fields = asdict(entry)
    db.execute(
        f"""INSERT INTO documents (id, owner, {ENTRY})
        VALUES (:id, :owner, :key, :url, :title, :lang, :date, :digest, :stat,
            :state, :reader, :read_at, :card)""",
        fields | {"id": document, "owner": owner, "card": json.dumps(fields["card"])},
    )
    db.executemany("INSERT INTO scanned_pages VALUES (?, ?)", [(document, n) for n in scanned])
    if original is not None:
        db.execute("INSERT INTO originals VALUES (?, ?)", (document, original))


def insert_passages(
    db: sqlite3.Connection,
    document: str,
    entry: Entry,
    excerpts: Sequence[Excerpt],
    vectors: Sequence[bytes | None],
) -> set[int]:
    """Append to a document. The blocks returned must be sketched again."""
    [(start,)] = db.execute("SELECT passages FROM documents WHERE id = ?", (document,))
    db.execute(
        """UPDATE documents SET passages = passages + :count, lacking = lacking + :lacking
        WHERE id = :id""",
        {"id": document, "count": len(excerpts), "lacking": vectors.count(None)},
    )
    [(first,)] = db.execute("SELECT coalesce(max(id), 0) + 1 FROM passages")
    db.executemany(
        "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (
                *(first + n, document, start + n, excerpt.text, json.dumps(excerpt.parts)),
                *(excerpt.section, excerpt.opens, excerpt.anchor, excerpt.page, excerpt.lang),
            )
            for n, excerpt in enumerate(excerpts)
        ),
    )
    db.executemany(
        "INSERT INTO terms (rowid, title, section, opens, body) VALUES (?, ?, ?, ?, ?)",
        ((id, *columns) for id, columns in enumerate(index_columns(entry, excerpts), first)),
    )
    known = [(id, vector) for id, vector in enumerate(vectors, first) if vector]
    db.executemany("INSERT INTO vectors VALUES (?, ?)", known)
    return {id // BLOCK for id, _ in known}


def entry_in(columns: Sequence[Any]) -> Entry:
    """Return the entry in the columns of `ENTRY`."""
    fields: list[Any] = [*columns[:-1], card_from_json(json.loads(columns[-1]))]
    return Entry(*fields)


def _stamp(db: sqlite3.Connection, owner: str, key: str) -> Stamp | None:
    row = db.execute(f"{_STAMPS} WHERE owner = ? AND key = ?", (owner, key)).fetchone()
    return _stamp_in(row) if row else None


def _stamp_in(row: sqlite3.Row) -> Stamp:
    id, owner, passages, *entry = row
    return Stamp(id, owner, entry_in(entry), passages)


def _drop(db: sqlite3.Connection, document: str) -> set[int]:
    """Delete a document and all that hangs from it. The blocks returned must be sketched again."""
    rows = db.execute(
        "SELECT DISTINCT id / ? FROM passages JOIN vectors ON passage = id WHERE document = ?",
        (BLOCK, document),
    ).fetchall()
    db.execute("DELETE FROM documents WHERE id = ?", (document,))
    return {block for (block,) in rows}
