"""The schema, as a list of migrations. Its length is the schema version.

A released migration never changes: append another. That includes a change to the terms of the
index, which must be rebuilt from `passages`.
"""

from pathlib import Path

from renvoi._core.errors import StoreError

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        # `key` identifies a document to its owner: its URL, or a digest when it has none.
        # `stat` is null unless the document was read from a file.
        # `lacking` counts the passages that have no vector.
        """CREATE TABLE documents (
            id TEXT PRIMARY KEY,
            owner TEXT NOT NULL,
            key TEXT NOT NULL,
            url TEXT NOT NULL,
            title TEXT NOT NULL,
            lang TEXT,
            date TEXT,
            digest TEXT NOT NULL,
            stat TEXT,
            passages INTEGER NOT NULL DEFAULT 0,
            lacking INTEGER NOT NULL DEFAULT 0,
            UNIQUE (owner, key)
        )""",
        """CREATE TABLE passages (
            id INTEGER PRIMARY KEY,
            document TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
            position INTEGER NOT NULL,
            text TEXT NOT NULL,
            parts TEXT NOT NULL,
            section TEXT NOT NULL,
            opens TEXT NOT NULL,
            anchor TEXT NOT NULL,
            page INTEGER,
            lang TEXT,
            UNIQUE (document, position)
        )""",
        """CREATE VIRTUAL TABLE terms USING fts5(
            title, section, opens, body, tokenize = "ascii tokenchars '+#'"
        )""",
        """CREATE TRIGGER passage_deleted AFTER DELETE ON passages BEGIN
            DELETE FROM terms WHERE rowid = old.id;
        END""",
        """CREATE TABLE scanned_pages (
            document TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
            page INTEGER NOT NULL,
            PRIMARY KEY (document, page)
        )""",
        # A row stands from the start of an addition to its end, and so outlives a kill.
        """CREATE TABLE additions (
            owner TEXT NOT NULL,
            url TEXT NOT NULL,
            PRIMARY KEY (owner, url)
        )""",
        """CREATE TABLE threads (
            id TEXT PRIMARY KEY,
            owner TEXT NOT NULL,
            title TEXT NOT NULL,
            updated TEXT NOT NULL
        )""",
        """CREATE TABLE turns (
            id INTEGER PRIMARY KEY,
            thread TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
            answer TEXT NOT NULL
        )""",
        "CREATE INDEX turns_by_thread ON turns (thread)",
        "CREATE INDEX documents_lacking ON documents (owner, id, lacking) WHERE lacking > 0",
        "CREATE INDEX documents_by_digest ON documents (digest)",
        """CREATE TABLE vectors (
            passage INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
            vector BLOB NOT NULL
        )""",
        # A serial is never used again, so a process can tell that its copy of a sketch is old.
        """CREATE TABLE sketches (
            serial INTEGER PRIMARY KEY AUTOINCREMENT,
            block INTEGER NOT NULL UNIQUE,
            mean BLOB NOT NULL,
            labels BLOB NOT NULL,
            signs BLOB NOT NULL
        )""",
        """CREATE TABLE originals (
            document TEXT PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
            content BLOB NOT NULL
        )""",
        """CREATE TABLE records (
            kind TEXT NOT NULL,
            key TEXT NOT NULL,
            expires REAL,
            quoting TEXT NOT NULL,
            value TEXT NOT NULL,
            PRIMARY KEY (kind, key)
        )""",
        "CREATE INDEX records_by_expiry ON records (expires)",
        # The documents that a turn has among its sources.
        """CREATE TABLE quotes (
            turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
            document TEXT NOT NULL,
            PRIMARY KEY (turn, document)
        ) WITHOUT ROWID""",
        "CREATE INDEX quotes_by_document ON quotes (document)",
        # A row stands from a deletion until the files are rid of its traces.
        "CREATE TABLE purges (id INTEGER PRIMARY KEY AUTOINCREMENT, of_terms INTEGER NOT NULL)",
    ),
    # The first released schema bears the number 2.
    (),
    (
        # See `Entry`.
        "ALTER TABLE documents ADD state TEXT NOT NULL DEFAULT 'library'",
        "ALTER TABLE documents ADD reader INTEGER NOT NULL DEFAULT 1",
        "ALTER TABLE documents ADD read_at REAL",
        "CREATE INDEX documents_by_state ON documents (state)",
        "CREATE INDEX documents_by_reader ON documents (reader)",
    ),
    # A `Card`, as JSON.
    ("ALTER TABLE documents ADD card TEXT NOT NULL DEFAULT 'null'",),
)


def pending_migrations(version: int, path: Path | None) -> tuple[tuple[str, ...], ...]:
    """The migrations that a store lacks. Version 1 was never released, and has no way up."""
    if version == 1:
        raise StoreError("store_too_old", path=path)
    return MIGRATIONS[version:]
