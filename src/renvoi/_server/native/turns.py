"""Find a turn again by its id, follow it, or stop it."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Path, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from renvoi._server.errors import JSON_FAILURE, ErrorBody
from renvoi._server.sse import event_stream
from renvoi._server.views import base_of
from renvoi._server.work import workspace_of

from .bodies import TURN_ID, Question
from .display import turn_of
from .errors import AbsentError
from .events import AnswerEvent, Event
from .running import RunningTurn, State
from .selection import Selection, Selections

router = APIRouter(prefix="/turns")

_Id = Annotated[str, Path(pattern=TURN_ID)]
_EVENTS = """Server-sent events. Each is named after its `kind`, and its data is one of these \
objects. The last is `answer`, or `error` if the turn fails on the way. Skip unknown kinds."""


class _EventStream(StreamingResponse):
    """A response of server-sent events, as the OpenAPI document lists it."""

    media_type = "text/event-stream"


# The options of a route that sends a turn's events.
STREAMED: dict[str, Any] = {
    "response_class": _EventStream,
    "responses": {
        200: {"model": Event | ErrorBody, "description": _EVENTS},
        "default": JSON_FAILURE,
    },
}


@dataclass(frozen=True)
class TurnStatus:
    """Where a turn stands. Until stored, it has its `request`, and a first one no `thread`."""

    id: str
    state: State
    thread: str | None
    request: Question | None = None
    selection: Selection | None = None


@router.get("/{id}")
async def get_turn(request: Request, id: _Id) -> TurnStatus:
    """Whether a turn is running, stored, stopped or failed."""
    if running := unstored_turns(request).get(id):
        return await status_of(request, id, running)
    thread, _ = await _place_of(request, id)
    return TurnStatus(id, "stored", thread)


@router.get("/{id}/events", **STREAMED)
async def follow_turn(request: Request, id: _Id) -> StreamingResponse:
    """A turn's events from the first, then as they come. A stored turn has only its `answer`."""
    if running := unstored_turns(request).get(id):
        return stream_of(request, running.events())
    return await stored_stream(request, id)


@router.post("/{id}/stop")
async def stop_turn(request: Request, id: _Id) -> TurnStatus:
    """Stop a turn. Its state is then `stopped` and it will never be stored, or it is too late.

    A report that has begun is `stored`, with what it had found.
    """
    if running := unstored_turns(request).get(id):
        await running.stop(keeps_report=True)
        return await status_of(request, id, running)
    return await get_turn(request, id)


@router.delete("/{id}", status_code=204)
async def forget_turn(request: Request, id: _Id) -> None:
    """Stop a turn and drop it from the list. A stored one goes only with its thread."""
    if running := unstored_turns(request).get(id):
        await running.stop()
    else:
        await _place_of(request, id)
    unstored_turns(request).pop(id, None)


def unstored_turns(request: Request) -> dict[str, RunningTurn]:
    """Return the user's turns that are under way, stopped or failed, by id."""
    turns: dict[str, RunningTurn] = request.app.state.running.of(request.state.owner)
    return turns


async def status_of(request: Request, id: str, turn: RunningTurn) -> TurnStatus:
    """Return where an unstored turn stands."""
    question, selections = turn.question, Selections(workspace_of(request))
    selection = await run_in_threadpool(selections.describe, question.within, question.folder)
    return TurnStatus(id, turn.state, turn.thread, question, selection)


def stream_of(request: Request, events: AsyncIterator[Event]) -> StreamingResponse:
    """Return the response that sends a turn's events."""
    return event_stream(request, ((event.kind, event) async for event in events))


async def stored_stream(request: Request, id: str) -> StreamingResponse:
    """Return the response that sends a stored turn as its one event."""
    thread, position = await _place_of(request, id)
    workspace = workspace_of(request)

    def read() -> AnswerEvent:
        answers, note = workspace.thread(thread), workspace.turn_notes.of_thread(thread)[position]
        turn = turn_of(answers[position], base_of(request), answers[:position])
        selection = Selections(workspace).describe(note.within, note.folder)
        return AnswerEvent(turn.answer, turn.display, selection)

    answer = await run_in_threadpool(read)

    async def events() -> AsyncIterator[Event]:
        yield answer

    return stream_of(request, events())


async def _place_of(request: Request, id: str) -> tuple[str, int]:
    if place := await run_in_threadpool(workspace_of(request).turn_notes.place_of, id):
        return place
    raise AbsentError("turn_not_found")
