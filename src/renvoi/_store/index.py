"""Passages and their lexical index."""

import json
import sqlite3
from collections.abc import Sequence
from pathlib import PurePosixPath
from urllib.parse import quote, unquote

from .._passage import Excerpt, Part, Passage
from .._text.language import LANGUAGES
from .._text.spelling import clean
from .._text.terms import stem, terms
from .database import Database

# Folded words that must follow one another; most phrases are a single word.
Phrase = tuple[str, ...]

_COLUMNS = "p.*, d.title, d.url, d.date"
_IN_SCOPE = """d.id = p.document AND d.owner = :owner
    AND (:within IS NULL OR d.id IN (SELECT value FROM json_each(:within)))"""
_BM25 = "bm25(terms, 1.5, 2.0, 1.0, 1.0)"


class PassageIndex:
    def __init__(self, database: Database) -> None:
        self._database = database

    def search(
        self,
        owner: str,
        phrases: Sequence[Phrase],
        *,
        within: Sequence[str] | None,
        limit: int,
        requiring: Sequence[str] = (),
        opening: Sequence[str] = (),
    ) -> list[Passage]:
        """The best passages that hold any of the phrases and all the words in `requiring`.

        With `opening`, only those that come first under a heading with all these words.
        """
        groups = [phrases, *([(word,)] for word in requiring)]
        conditions = [_any_of(group) for group in groups if group]
        match = " AND ".join(conditions + [f"opens : {_any_of([(word,)])}" for word in opening])
        if not match:
            return []
        return self._select(
            f"""SELECT {_COLUMNS} FROM (
                SELECT p.id, {_BM25} AS score FROM terms
                CROSS JOIN passages p ON p.id = terms.rowid CROSS JOIN documents d ON {_IN_SCOPE}
                WHERE terms MATCH :match ORDER BY score, d.key, p.position LIMIT :limit
            ) best JOIN passages p ON p.id = best.id JOIN documents d ON d.id = p.document
            ORDER BY score, d.key, p.position""",
            owner,
            within,
            match=match,
            limit=limit,
        )

    def first(self, owner: str, *, within: Sequence[str] | None, limit: int) -> list[Passage]:
        """The first passages of the scope, in reading order."""
        source = "documents d" if within is None else "json_each(:within) CROSS JOIN documents d"
        chosen = "" if within is None else "AND d.id = value"
        return self._select(
            f"""SELECT {_COLUMNS} FROM {source} CROSS JOIN passages p
            WHERE {_IN_SCOPE} {chosen} ORDER BY d.key, p.position LIMIT :limit""",
            owner,
            within,
            limit=limit,
        )

    def _select(
        self, statement: str, owner: str, within: Sequence[str] | None, **values: object
    ) -> list[Passage]:
        scope = {"owner": owner, "within": None if within is None else json.dumps(within)}
        with self._database.reading() as db:
            return [_passage(row) for row in db.execute(statement, scope | values)]


def insert_passages(db: sqlite3.Connection, document: str, excerpts: Sequence[Excerpt]) -> None:
    title, url, stat, start = db.execute(
        """SELECT title, url, stat, (SELECT count(*) FROM passages WHERE document = documents.id)
        FROM documents WHERE id = ?""",
        (document,),
    ).fetchone()
    # People also know a file by its name.
    file_name = clean(PurePosixPath(unquote(url)).stem) if stat else title
    names = title if file_name.casefold() in title.casefold() else f"{title} {file_name}"
    for position, excerpt in enumerate(excerpts, start):
        place = excerpt.section, excerpt.opens, excerpt.anchor, excerpt.page, excerpt.lang
        row = db.execute(
            """INSERT INTO passages
            (document, position, text, parts, section, opens, anchor, page, lang)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            (document, position, excerpt.text, json.dumps(excerpt.parts), *place),
        ).lastrowid
        columns = (names, excerpt.section, excerpt.opens, excerpt.text)
        db.execute(
            "INSERT INTO terms (rowid, title, section, opens, body) VALUES (?, ?, ?, ?, ?)",
            (row, *(" ".join(terms(column, excerpt.lang or "fr")) for column in columns)),
        )


def _any_of(phrases: Sequence[Phrase]) -> str:
    """Each passage is stemmed in its own language, so each phrase is sought in both."""
    stemmed = (
        " ".join(stem(word, lang) for word in phrase) for phrase in phrases for lang in LANGUAGES
    )
    quoted = ('"' + phrase.replace('"', '""') + '"' for phrase in dict.fromkeys(stemmed))
    return f"({' OR '.join(quoted)})"


def _passage(row: sqlite3.Row) -> Passage:
    fragment = f"page={row['page']}" if row["page"] else quote(row["anchor"])
    linkable = fragment and row["url"] and "#" not in row["url"]
    return Passage(
        text=row["text"],
        parts=tuple(Part(*part) for part in json.loads(row["parts"])),
        section=row["section"],
        opens=row["opens"],
        anchor=row["anchor"],
        page=row["page"],
        lang=row["lang"],
        document=row["document"],
        position=row["position"],
        title=row["title"],
        url=f"{row['url']}#{fragment}" if linkable else row["url"],
        date=row["date"],
    )
