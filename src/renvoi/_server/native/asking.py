"""Ask a question, or check an answer from elsewhere."""

from collections.abc import AsyncGenerator
from dataclasses import replace
from functools import partial

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from renvoi._core.errors import NotFoundError
from renvoi._core.types import Answer
from renvoi._server.request_log import note_answer
from renvoi._server.views import base_of
from renvoi._server.work import infer, turn, workspace_of
from renvoi._store.turn_notes import TurnNote

from .bodies import Claims, Limited, Question
from .display import Turn, turn_of
from .events import AnswerEvent, Event, with_display
from .running import RunningTurn
from .selection import Selections, selected_ids
from .turns import STREAMED, stored_stream, stream_of, unstored_turns

router = APIRouter()

_NOT_OPTIONS = {"question", "id", "quotes", *Limited.model_fields}


@router.post("/ask", **STREAMED)
async def ask(request: Request, body: Question) -> StreamingResponse:
    """Run one turn and store it.

    With an `id`, it goes on if the connection closes, and the same id again gives the same turn.
    With none, closing the connection cancels it, and nothing is stored.
    """
    if body.id is None:
        return stream_of(request, await _start(request, body, None))
    running = unstored_turns(request).get(body.id)
    if running is None or running.state != "running":
        if await run_in_threadpool(workspace_of(request).turn_notes.place_of, body.id):
            return await stored_stream(request, body.id)
        start = partial(_start, request, body)
        running = request.app.state.running.start(request.state.owner, body.id, body, start)
    await running.wait_for_start()
    return stream_of(request, running.events())


@router.post("/verify")
async def verify(request: Request, body: Claims) -> Turn:
    """Check each sentence of a text against its sources, and repair its markers. Stores nothing."""
    workspace = workspace_of(request)

    def checked() -> Turn:
        options = body.model_dump(exclude=set(Limited.model_fields))
        answer = workspace.verify(**options, within=selected_ids(workspace, body))
        return turn_of(answer, base_of(request))

    result = await infer(request, checked)
    note_answer(request, result.answer, verified=True)
    return result


async def _start(
    request: Request, body: Question, running: RunningTurn | None
) -> AsyncGenerator[Event, None]:
    """Queue a turn, and return its events once it has started. Closing them cancels it."""
    workspace = workspace_of(request)

    def append(answer: Answer) -> Answer:
        if running:
            running.begin_storing()
        return workspace.turn_notes.append(answer, TurnNote(body.id, body.within, body.folder))

    def finish(answer: Answer) -> AnswerEvent:
        try:
            earlier = workspace.thread(body.thread)[:-1] if body.thread else []
        except NotFoundError:
            earlier = []
        shown = turn_of(answer, base_of(request), earlier)
        selection = Selections(workspace).describe(body.within, body.folder)
        return AnswerEvent(shown.answer, shown.display, selection)

    services = workspace.services.without_model() if body.quotes else workspace.services
    events = await turn(
        request,
        replace(workspace, services=services, append_turn=append),
        body.question,
        outlives=running is not None,
        within=await run_in_threadpool(selected_ids, workspace, body),
        **body.model_dump(exclude=_NOT_OPTIONS, exclude_defaults=True),
    )

    async def displayed() -> AsyncGenerator[Event, None]:
        try:
            async for event in with_display(events, events.lang, finish):
                if running and event.kind == "progress":
                    running.cut_short = events.stop
                yield event
        finally:
            events.cancel()

    return displayed()
