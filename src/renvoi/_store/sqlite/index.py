"""Passages and their lexical index."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import replace

from renvoi._core.passage import Passage
from renvoi._store.interface import SHARED, Phrase, Within
from renvoi._store.passages import passage_of, stem_phrases

from .database import Database

# Of `passages p` and `documents d`.
COLUMNS = """p.*, d.title, d.url, d.date, d.card,
    (SELECT vector FROM vectors WHERE passage = p.id) AS vector"""
VISIBLE = f"d.owner IN (:owner, '{SHARED}')"
# The `+` keeps SQLite from the index on states, which nearly every document would match.
_IN_LIBRARY = "+d.state = 'library'"
IN_SCOPE = f"""{VISIBLE} AND CASE WHEN :within IS NULL THEN {_IN_LIBRARY}
    ELSE d.id IN (SELECT value FROM json_each(:within)) END"""
_BM25 = "bm25(terms, 1.5, 2.0, 1.0, 1.0)"
_MATCHES = "SELECT 1 FROM terms WHERE terms MATCH :match"
# In a scope of more passages than `_EXACT`, only about `_SCORED` matches get a score.
_EXACT, _SCORED = 20_000, 4_000

_Values = dict[str, object]


class PassageIndex:
    """The `Passages` of the embedded store, ranked by BM25 in FTS5."""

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
        values = scope(owner, within) | {"match": match, "limit": limit}
        with self._database.reading() as db:
            if not _is_over(db, _MATCHES, values, _SCORED):
                scores = _best(db, values)
            elif not _is_over(db, in_scope := _passages(within), values, _EXACT):
                scores = _best(db, values, among=in_scope)
            else:
                scores = _best_of_many(db, values, match, phrases, limit)
            found = by_id(db, list(scores), owner, within)
            return [
                replace(passage, match=score)
                for passage, score in zip(found, scores.values(), strict=True)
            ]

    def first(self, owner: str, *, within: Within, limit: int) -> list[Passage]:
        with self._database.reading() as db:
            rows = db.execute(
                f"{_passages(within)} ORDER BY d.owner, d.key, p.position LIMIT :limit",
                scope(owner, within) | {"limit": limit},
            )
            return by_id(db, [id for (id,) in rows], owner, within)


def scope(owner: str, within: Within) -> _Values:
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
    """Return the passage in a row of `COLUMNS`."""
    return passage_of(dict(row) | {name: json.loads(row[name]) for name in ("parts", "card")})


def _passages(within: Within) -> str:
    """A query for the ids of the passages in scope."""
    source = "documents d" if within is None else "json_each(:within) CROSS JOIN documents d"
    chosen = f"AND {_IN_LIBRARY}" if within is None else "AND d.id = value"
    return f"""SELECT p.id FROM {source} CROSS JOIN passages p ON p.document = d.id
        WHERE {VISIBLE} {chosen}"""


def _is_over(db: sqlite3.Connection, query: str, values: _Values, count: int) -> bool:
    return bool(db.execute(f"{query} LIMIT 1 OFFSET {count}", values).fetchall())


def _best(
    db: sqlite3.Connection, values: _Values, among: str | None = None, most: int = -1
) -> dict[int, float]:
    """Scores by passage, best first. Only the `most` best of the store are checked for scope."""
    # The `+` keeps FTS5 from running the whole search again for each id.
    chosen = f"AND +rowid IN ({among})" if among else ""
    rows = db.execute(
        f"""SELECT p.id, score FROM (
            SELECT rowid, -{_BM25} AS score FROM terms WHERE terms MATCH :match {chosen}
            ORDER BY score DESC LIMIT {most}
        ) scored CROSS JOIN passages p ON p.id = scored.rowid
        CROSS JOIN documents d ON d.id = p.document AND {IN_SCOPE}
        ORDER BY score DESC, d.key, p.position LIMIT :limit""",
        values,
    )
    return dict(rows.fetchall())


def _best_of_many(
    db: sqlite3.Connection, values: _Values, match: str, phrases: Sequence[Phrase], limit: int
) -> dict[int, float]:
    # Imported late, for the cold start: it loads NumPy.
    from .pruning import weightiest

    likely = {"likely": json.dumps(weightiest(db, match, _quoted(phrases), _SCORED, 2 * limit))}
    scores = _best(db, values | likely, "SELECT value FROM json_each(:likely)", _SCORED)
    # The weightiest may be other people's.
    return scores if len(scores) == limit else _best(db, values)


def _any_of(phrases: Sequence[Phrase]) -> str:
    return f"({' OR '.join(_quoted(phrases))})"


def _quoted(phrases: Sequence[Phrase]) -> list[str]:
    return ['"' + phrase.replace('"', '""') + '"' for phrase in stem_phrases(phrases)]
