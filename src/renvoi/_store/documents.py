"""Documents, and the work still to do on them."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

from .._passage import Excerpt
from .._text.language import Lang
from .._types import Document
from .database import Database, new_id
from .index import insert_passages


@dataclass(frozen=True)
class Entry:
    key: str
    url: str
    title: str
    lang: Lang | None
    date: str | None
    digest: str
    stat: str | None


class Stamp(NamedTuple):
    """What tells whether a stored document is still the one on disk."""

    id: str
    digest: str
    stat: str | None


class DocumentTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(
        self, owner: str, entry: Entry, excerpts: Sequence[Excerpt], scanned: Sequence[int] = ()
    ) -> None:
        """Store a document, or replace it whole. It keeps its id."""
        with self._database.writing() as db:
            [(document,)] = db.execute(
                """INSERT INTO documents (id, owner, key, url, title, lang, date, digest, stat)
                VALUES (:id, :owner, :key, :url, :title, :lang, :date, :digest, :stat)
                ON CONFLICT (owner, key) DO UPDATE SET
                    title = :title, lang = :lang, date = :date, digest = :digest, stat = :stat
                RETURNING id""",
                {"id": new_id(), "owner": owner, **asdict(entry)},
            )
            db.execute("DELETE FROM passages WHERE document = ?", (document,))
            db.execute("DELETE FROM scanned_pages WHERE document = ?", (document,))
            insert_passages(db, document, excerpts)
            db.executemany(
                "INSERT INTO scanned_pages VALUES (?, ?)", [(document, page) for page in scanned]
            )

    def restamp(self, owner: str, document: str, stat: str) -> None:
        with self._database.writing() as db:
            db.execute(
                "UPDATE documents SET stat = ? WHERE owner = ? AND id = ?", (stat, owner, document)
            )

    def delete(self, owner: str, documents: Sequence[str]) -> None:
        with self._database.writing() as db:
            db.execute(
                "DELETE FROM documents WHERE owner = ? AND id IN (SELECT value FROM json_each(?))",
                (owner, json.dumps(documents)),
            )

    def stamp(self, owner: str, key: str) -> Stamp | None:
        with self._database.reading() as db:
            row = db.execute(
                "SELECT id, digest, stat FROM documents WHERE owner = ? AND key = ?", (owner, key)
            ).fetchone()
        return Stamp(*row) if row else None

    def all(self, owner: str) -> list[Document]:
        with self._database.reading() as db:
            rows = db.execute(
                """SELECT id, title, url, lang, date,
                    (SELECT count(*) FROM passages WHERE document = documents.id),
                    (SELECT count(*) FROM scanned_pages WHERE document = documents.id)
                FROM documents WHERE owner = ? ORDER BY url, title""",
                (owner,),
            )
            return [Document(*row) for row in rows]

    def scanned_pages(self, owner: str) -> dict[str, list[int]]:
        """The pages that await OCR, by document."""
        with self._database.reading() as db:
            rows = db.execute(
                """SELECT document, json_group_array(page) FROM scanned_pages
                CROSS JOIN documents ON id = document WHERE owner = ? GROUP BY document""",
                (owner,),
            )
            return {document: sorted(json.loads(pages)) for document, pages in rows}

    def put_page(self, owner: str, stamp: Stamp, page: int, excerpts: Sequence[Excerpt]) -> None:
        """Store what OCR read, unless another process did, or the document has changed."""
        with self._database.writing() as db:
            awaited = db.execute(
                """DELETE FROM scanned_pages WHERE page = ? AND document =
                (SELECT id FROM documents WHERE owner = ? AND id = ? AND digest = ?)""",
                (page, owner, stamp.id, stamp.digest),
            ).rowcount
            if awaited and excerpts:
                insert_passages(db, stamp.id, excerpts)
                db.execute(
                    "UPDATE documents SET lang = coalesce(lang, ?) WHERE id = ?",
                    (excerpts[0].lang, stamp.id),
                )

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
