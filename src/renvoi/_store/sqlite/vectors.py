"""The passages' vectors. Their sketches are rewritten in the transaction that changes them."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from renvoi._core.passage import Passage
from renvoi._store.interface import SHARED, Phrase, Within
from renvoi._store.passages import NO_VECTOR, is_same

from .database import Database
from .index import COLUMNS, IN_SCOPE, VISIBLE, by_id, passage_in, scope

if TYPE_CHECKING:
    from .sketches import Sketch

# The passage ids in a sketch. Stored sketches depend on it.
BLOCK = 4096
_SHORTLIST = 400


class VectorTable:
    """The `Vectors` of the embedded store. Sketches choose those to compare exactly."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._sketches: dict[int, Sketch] = {}

    def lacking(self, owner: str, *, within: Within, limit: int) -> list[Passage]:
        with self._database.reading() as db:
            rows = db.execute(
                f"""SELECT {COLUMNS} FROM documents d INDEXED BY documents_lacking
                CROSS JOIN passages p ON p.document = d.id WHERE d.lacking > 0 AND {IN_SCOPE}
                AND NOT EXISTS (SELECT 1 FROM vectors WHERE passage = p.id) LIMIT :limit""",
                scope(owner, within) | {"limit": limit},
            )
            return list(map(passage_in, rows))

    def count_lacking(self, owner: str, *, within: Within) -> int:
        with self._database.reading() as db:
            [(count,)] = db.execute(
                f"""SELECT total(lacking) FROM documents d INDEXED BY documents_lacking
                WHERE lacking > 0 AND {IN_SCOPE}""",
                scope(owner, within),
            )
        return int(count)

    def put(self, owner: str, passages: Sequence[Passage]) -> None:
        with self._database.writing() as db:
            blocks = set()
            for passage in passages:
                row = db.execute(
                    f"""SELECT {COLUMNS} FROM passages p JOIN documents d ON d.id = p.document
                    WHERE p.document = :id AND p.position = :position AND {VISIBLE}""",
                    {"owner": owner, "id": passage.document, "position": passage.position},
                ).fetchone()
                awaited = row and not row["vector"] and is_same(passage_in(row), passage)
                if awaited and passage.vector:
                    db.execute("INSERT INTO vectors VALUES (?, ?)", (row["id"], passage.vector))
                    db.execute(
                        "UPDATE documents SET lacking = lacking - 1 WHERE id = ?",
                        (passage.document,),
                    )
                    blocks.add(row["id"] // BLOCK)
            resketch(db, blocks)

    def nearest(
        self, owner: str, vector: bytes, phrases: Sequence[Phrase], *, within: Within, limit: int
    ) -> list[Passage]:
        # Imported late, for the cold start: they load NumPy.
        from renvoi._store.cosine import closest

        from .sketches import shortlist

        with self._database.reading() as db:
            count = max(_SHORTLIST, 4 * limit)
            likely = shortlist(self._current(db), vector, (owner, SHARED), within, count)
            rows = db.execute(
                """SELECT passage, vector FROM vectors
                WHERE passage IN (SELECT value FROM json_each(?))""",
                (json.dumps(likely),),
            ).fetchall()
            best = closest(vector, [row["vector"] for row in rows], limit)
            return by_id(db, [rows[n]["passage"] for n in best], owner, within)

    def _current(self, db: sqlite3.Connection) -> Iterable["Sketch"]:
        """Return the sketches. Only those that some process has rewritten are read again."""
        # Imported late, for the cold start: it loads NumPy.
        from .sketches import Sketch

        known = self._sketches
        select = "SELECT mean, labels, signs FROM sketches WHERE serial = ?"
        self._sketches = current = {
            serial: known.get(serial) or Sketch(*db.execute(select, (serial,)).fetchone())
            for (serial,) in db.execute("SELECT serial FROM sketches ORDER BY block").fetchall()
        }
        return current.values()


def resketch(db: sqlite3.Connection, blocks: Iterable[int]) -> None:
    """Rewrite the sketches of these blocks, from their vectors as they now are."""
    for block in blocks:
        # Imported late, and only if there is a block: it loads NumPy.
        from .sketches import sketch

        db.execute("DELETE FROM sketches WHERE block = ?", (block,))
        # A cached document is labelled with no owner, so that only its id finds it.
        if rows := db.execute(
            """SELECT passage, CASE state WHEN 'library' THEN owner ELSE '' END, document, vector
            FROM vectors
            CROSS JOIN passages p ON p.id = passage CROSS JOIN documents d ON d.id = document
            WHERE passage >= ? AND passage < ? AND vector != ?""",
            (block * BLOCK, (block + 1) * BLOCK, NO_VECTOR),
        ).fetchall():
            db.execute("INSERT INTO sketches VALUES (NULL, ?, ?, ?, ?)", (block, *sketch(rows)))
