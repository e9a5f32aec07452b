"""Stored conversations."""

from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from renvoi._core.errors import NotFoundError
from renvoi._core.types import Thread
from renvoi._render import files
from renvoi._render.plain import plain_answer
from renvoi._server.errors import JSON_FAILURE
from renvoi._server.views import base_of, for_client
from renvoi._server.work import infer, workspace_of
from renvoi._store.turn_notes import TurnNote
from renvoi._store.turns import missing_words, wanted_words
from renvoi._text.spelling import WORD

from .bodies import Strict
from .display import Turn, turn_of
from .selection import Selection, Selections
from .turns import TurnStatus, status_of, unstored_turns

router = APIRouter(prefix="/threads")

_WORDS_IN_FILE_NAME = 10
_EXPORTED: dict[int | str, dict[str, Any]] = {
    200: {"content": {name: {"schema": {"type": "string"}} for name in files.MEDIA_TYPES.values()}},
    "default": JSON_FAILURE,
}
_MATCHING = "Words that its title, questions and answers must hold, whatever the case and accents."


@dataclass(frozen=True)
class ThreadList:
    """The stored threads, and the turns that are running, stopped or failed. Latest first."""

    threads: list[Thread]
    unfinished: list[TurnStatus]


@dataclass(frozen=True)
class StoredTurn(Turn):
    """A turn of a thread, with its client's `id` and its limit, if it had them."""

    id: str | None
    selection: Selection | None


@dataclass(frozen=True)
class WholeThread:
    """A thread with all its turns, and those that are running, stopped or failed."""

    id: str
    title: str
    updated: str
    turns: list[StoredTurn]
    unfinished: list[TurnStatus]


class Title(Strict):
    """A thread's new title."""

    title: str


@router.get("")
async def list_threads(
    request: Request, q: Annotated[str, Query(max_length=500, description=_MATCHING)] = ""
) -> ThreadList:
    """The stored threads, latest first, and the turns that are not stored."""
    # These are read first, so that a turn which ends meanwhile is in one list at least.
    unfinished = [
        await status_of(request, id, turn)
        for id, turn in reversed(list(unstored_turns(request).items()))
        if not missing_words(wanted_words(q), turn.question.question)
    ]
    return ThreadList(await run_in_threadpool(workspace_of(request).threads, q), unfinished)


@router.get("/{id}")
async def get_thread(request: Request, id: str) -> WholeThread:
    """A thread with all its turns."""
    unfinished = [
        await status_of(request, turn_id, turn)
        for turn_id, turn in list(unstored_turns(request).items())
        if turn.thread == id
    ]
    thread = await run_in_threadpool(_thread, request, id)
    turns = await run_in_threadpool(_stored_turns, request, id)
    stored = {turn.id for turn in turns}
    unfinished = [status for status in unfinished if status.id not in stored]
    return WholeThread(thread.id, thread.title, thread.updated, turns, unfinished)


@router.patch("/{id}")
def rename_thread(request: Request, id: str, body: Title) -> Thread:
    """Give a thread a title, which is cut to 100 characters."""
    workspace_of(request).rename_thread(id, body.title)
    return _thread(request, id)


@router.delete("/{id}", status_code=204)
async def delete_thread(request: Request, id: str) -> None:
    """Delete a thread, with the passages that it kept. Its running turns are stopped."""
    unstored = unstored_turns(request)
    for turn_id, turn in list(unstored.items()):
        if turn.thread == id:
            await turn.stop()
            unstored.pop(turn_id, None)
    await run_in_threadpool(workspace_of(request).delete_thread, id)


@router.get("/{id}/export", response_class=Response, responses=_EXPORTED)
async def export_thread(
    request: Request,
    id: str,
    format: files.Format = "md",
    turn: Annotated[int | None, Query(ge=1, description="Only this turn, counted from 1.")] = None,
) -> Response:
    """A thread as a file, with its citations and verdicts; or only its tables, or its deadlines."""

    def exported() -> Response:
        title = _thread(request, id).title
        answers = for_client(
            files.one_turn(workspace_of(request).thread(id), turn), base_of(request)
        )
        words = WORD.findall(answers[0].question if turn else title)
        name = "-".join(words[:_WORDS_IN_FILE_NAME]) or id
        content = files.render(list(map(plain_answer, answers)), format, "" if turn else title)
        headers = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name)}.{format}"}
        return Response(content, media_type=files.MEDIA_TYPES[format], headers=headers)

    # Typesetting is work for the processor, so it waits in line with the turns.
    return await (run_in_threadpool(exported) if format == "md" else infer(request, exported))


def _stored_turns(request: Request, thread: str) -> list[StoredTurn]:
    workspace, turns = workspace_of(request), []
    answers, notes = workspace.thread(thread), workspace.turn_notes.of_thread(thread)
    selections = Selections(workspace)
    for position, answer in enumerate(answers):
        turn = turn_of(answer, base_of(request), answers[:position])
        note = notes.get(position, TurnNote())
        selection = selections.describe(note.within, note.folder)
        turns.append(StoredTurn(turn.answer, turn.display, note.id, selection))
    return turns


def _thread(request: Request, id: str) -> Thread:
    for thread in workspace_of(request).threads():
        if thread.id == id:
            return thread
    raise NotFoundError("thread_not_found", name=id)
