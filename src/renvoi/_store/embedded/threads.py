"""Threads and their turns. A turn keeps its sources, so it outlives the documents it cites."""

import json
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import Any

from ..._errors import NotFoundError, UsageError
from ..._text.language import Wording
from ..._text.spelling import clean, fold, one_line, shorten
from ..._types import Answer, Citation, FollowUp, Notice, Sentence, Source, Thread
from ..passages import new_id
from .database import Database

_LONGEST_TITLE = 100
_SOME_TEXT = Wording("un texte non vide", "a text that is not empty")


class ThreadTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def append(self, owner: str, answer: Answer) -> Answer:
        """Store a turn in its thread, or in a new one if it has none."""
        now = datetime.now(UTC).isoformat(timespec="microseconds")
        with self._database.writing() as db:
            if answer.thread is None:
                answer = replace(answer, thread=new_id())
                title = _title(answer.question)
                db.execute(
                    "INSERT INTO threads VALUES (?, ?, ?, ?)", (answer.thread, owner, title, now)
                )
            elif not db.execute(
                "UPDATE threads SET updated = ? WHERE owner = ? AND id = ?",
                (now, owner, answer.thread),
            ).rowcount:
                raise NotFoundError("thread_not_found", name=answer.thread)
            db.execute(
                "INSERT INTO turns (thread, answer) VALUES (?, ?)",
                (answer.thread, json.dumps(asdict(answer))),
            )
        return answer

    def turns(self, owner: str, thread: str, *, last: int = -1) -> list[Answer]:
        with self._database.reading() as db:
            rows = db.execute(
                """SELECT answer FROM turns JOIN threads ON threads.id = thread
                WHERE owner = ? AND thread = ? ORDER BY turns.id DESC LIMIT ?""",
                (owner, clean(str(thread)), last),
            ).fetchall()
        if not rows:
            raise NotFoundError("thread_not_found", name=thread)
        return [_answer(json.loads(stored)) for (stored,) in reversed(rows)]

    def all(self, owner: str, matching: str | None = None) -> list[Thread]:
        """Latest first. Each word of `matching` must be in the title, a question or an answer."""
        with self._database.reading() as db:
            rows = db.execute(
                """SELECT id, title, updated, (SELECT count(*) FROM turns WHERE thread = threads.id)
                FROM threads WHERE owner = ? ORDER BY updated DESC""",
                (owner,),
            )
            threads = [Thread(*row) for row in rows]
            if not (wanted := set(fold(clean(matching or "")).split())):
                return threads
            missing = {thread.id: _absent(wanted, thread.title) for thread in threads}
            for thread, question, text in db.execute(
                """SELECT thread, json_extract(answer, '$.question'), json_extract(answer, '$.text')
                FROM turns JOIN threads ON threads.id = thread WHERE owner = ?""",
                (owner,),
            ):
                missing[thread] = _absent(missing[thread], f"{question}\n{text}")
        return [thread for thread in threads if not missing[thread.id]]

    def rename(self, owner: str, thread: str, title: str) -> None:
        if not (isinstance(title, str) and (title := _title(title))):
            raise UsageError("bad_argument", name="title", expected=_SOME_TEXT)
        with self._database.writing() as db:
            if not db.execute(
                "UPDATE threads SET title = ? WHERE owner = ? AND id = ?",
                (title, owner, clean(str(thread))),
            ).rowcount:
                raise NotFoundError("thread_not_found", name=thread)

    def delete(self, owner: str, thread: str) -> None:
        with self._database.writing() as db:
            if not db.execute(
                "DELETE FROM threads WHERE owner = ? AND id = ?", (owner, clean(str(thread)))
            ).rowcount:
                raise NotFoundError("thread_not_found", name=thread)


def _title(text: str) -> str:
    return shorten(one_line(text), _LONGEST_TITLE)


def _absent(words: set[str], text: str) -> set[str]:
    folded = fold(text) if words else ""
    return {word for word in words if word not in folded}


def _answer(fields: dict[str, Any]) -> Answer:
    for sentence in fields["sentences"]:
        sentence["citations"] = [Citation(**citation) for citation in sentence["citations"]]
    fields["sentences"] = [Sentence(**sentence) for sentence in fields["sentences"]]
    fields["sources"] = [Source(**source) for source in fields["sources"]]
    fields["notices"] = [Notice(**notice) for notice in fields["notices"]]
    fields["followup"] = fields["followup"] and FollowUp(**fields["followup"])
    return Answer(**fields)
