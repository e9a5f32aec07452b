"""Passages and their lexical index."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import replace

from ..._passage import Passage
from ..interface import SHARED, Phrase, Within
from ..passages import passage_of, stemmed
from .database import Database

# Of `passages p` and `documents d`.
COLUMNS = """p.*, d.title, d.url, d.date,
    (SELECT vector FROM vectors WHERE passage = p.id) AS vector"""
VISIBLE = f"d.owner IN (:owner, '{SHARED}')"
IN_SCOPE = f"{VISIBLE} AND (:within IS NULL OR d.id IN (SELECT value FROM json_each(:within)))"
_BM25 = "bm25(terms, 1.5, 2.0, 1.0, 1.0)"


class PassageIndex:
    def __init__(self, database: Database) -> None:
        self._database = database

    def search(
        self,
        owner: str,
        phrases: Sequence[Phrase],
        *,
        within: Within,
        limit: int,
        requiring: Sequence[str] = (),
        opening: Sequence[str] = (),
    ) -> list[Passage]:
        groups = [phrases, *([(word,)] for word in requiring)]
        conditions = [_any_of(group) for group in groups if group]
        match = " AND ".join(conditions + [f"opens : {_any_of([(word,)])}" for word in opening])
        if not match:
            return []
        with self._database.reading() as db:
            rows = db.execute(
                f"""SELECT p.id, -{_BM25} AS score FROM terms
                CROSS JOIN passages p ON p.id = terms.rowid
                CROSS JOIN documents d ON d.id = p.document AND {IN_SCOPE}
                WHERE terms MATCH :match ORDER BY score DESC, d.key, p.position LIMIT :limit""",
                scope(owner, within) | {"match": match, "limit": limit},
            )
            scores = dict(rows.fetchall())
            found = by_id(db, list(scores), owner, None)
            return [replace(one, match=s) for one, s in zip(found, scores.values(), strict=True)]

    def first(self, owner: str, *, within: Within, limit: int) -> list[Passage]:
        source = "documents d" if within is None else "json_each(:within) CROSS JOIN documents d"
        chosen = "" if within is None else "AND d.id = value"
        with self._database.reading() as db:
            rows = db.execute(
                f"""SELECT p.id FROM {source} CROSS JOIN passages p ON p.document = d.id
                WHERE {VISIBLE} {chosen} ORDER BY d.owner, d.key, p.position LIMIT :limit""",
                scope(owner, within) | {"limit": limit},
            )
            return by_id(db, [id for (id,) in rows], owner, None)


def scope(owner: str, within: Within) -> dict[str, object]:
    """The parameters of `IN_SCOPE`."""
    return {"owner": owner, "within": None if within is None else json.dumps(list(within))}


def by_id(db: sqlite3.Connection, ids: list[int], owner: str, within: Within) -> list[Passage]:
    """Those of these passages that are in scope, in the order given."""
    rows = db.execute(
        f"""SELECT {COLUMNS} FROM json_each(:ids) ids CROSS JOIN passages p ON p.id = ids.value
        CROSS JOIN documents d ON d.id = p.document WHERE {IN_SCOPE} ORDER BY ids.key""",
        scope(owner, within) | {"ids": json.dumps(ids)},
    )
    return list(map(passage_in, rows))


def passage_in(row: sqlite3.Row) -> Passage:
    return passage_of(dict(row) | {"parts": json.loads(row["parts"])})


def _any_of(phrases: Sequence[Phrase]) -> str:
    quoted = ('"' + phrase.replace('"', '""') + '"' for phrase in stemmed(phrases))
    return f"({' OR '.join(quoted)})"
