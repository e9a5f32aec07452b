"""The schema, as a list of migrations. Its length is the schema version.

A released migration never changes: append another. That includes a change to the terms of the
index, which must be rebuilt from `passages`.
"""

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        # `key` identifies a document to its owner: its URL, or a digest when it has none.
        # `stat` is null unless the document was read from a file.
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
    ),
)
