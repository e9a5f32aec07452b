"""Up to schema 1, an upload was a file, `uploads/<digest of its name>/<name>`."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from ..passages import UPLOADS
from .database import Database


def adopt(database: Database, folder: Path) -> None:
    """Move such files into the store. One that is no document's stays, being nowhere else."""
    for file in list(folder.glob("*/*")):
        name = os.fsencode(file.name)
        if file.parent.name == hashlib.sha256(name).hexdigest()[:24]:
            # Another process may be doing the same.
            with suppress(OSError):
                _adopt(database, file, quote(name))
    with suppress(OSError):
        folder.rmdir()


def _adopt(database: Database, file: Path, name: str) -> None:
    content = file.read_bytes()
    fields = {
        "url": UPLOADS + name,
        "end": f"/uploads/{file.parent.name}/{name}",
        "digest": hashlib.sha256(content).hexdigest(),
    }
    with database.writing() as db:
        for (document,) in db.execute(
            """UPDATE OR IGNORE documents SET key = :url, url = :url, stat = NULL
            WHERE digest = :digest AND substr(url, -length(:end)) = :end RETURNING id""",
            fields,
        ).fetchall():
            db.execute("REPLACE INTO originals VALUES (?, ?)", (document, content))
        is_kept = db.execute(
            "SELECT 1 FROM documents WHERE digest = :digest AND url = :url", fields
        ).fetchone()
    if is_kept:
        file.unlink()
        file.parent.rmdir()
