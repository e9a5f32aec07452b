"""Inference for a request, which waits its turn and usually lasts only while the client waits."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from typing import TypeVar, Unpack

from fastapi import Request

from renvoi._core.errors import errors_in
from renvoi._core.events import Event
from renvoi._engine.workspace import AskOptions, Workspace
from renvoi._follow.conversation import MAX_QUESTION_CHARS, validate_question
from renvoi._text.language import LANGUAGES, Lang, detect

from .errors import RequestError
from .jobs import Job
from .request_log import note_answer
from .views import for_client

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class _TurnStarted:
    """What a turn's job reports before its events: the request is valid, in this language."""

    lang: Lang
    stop: Callable[[], None]


def workspace_of(request: Request) -> Workspace:
    """Return the workspace of the request's user. Routes reach no data in any other way."""
    workspace: Workspace = request.app.state.workspace_for(request.state.owner)
    return workspace


async def infer(request: Request, function: Callable[[], _Result]) -> _Result:
    """The result of a call that runs a model. The request's body must have been read."""
    result: _Result = await Job(request, request.app.state.turns, lambda job: function()).get()
    return result


async def turn(
    request: Request,
    workspace: Workspace,
    question: str,
    base: str = "",
    *,
    outlives: bool = False,
    **options: Unpack[AskOptions],
) -> "Events":
    """Queue a turn, and return its events once it has started, fit to be shown.

    A wrong request raises here, before any event. Unless it `outlives` its client, the turn is
    cancelled when that one leaves. `within` must hold ids that are known to be the user's.
    """
    # A refusal need not wait in the queue.
    question_lang = detect(question[:MAX_QUESTION_CHARS]) or workspace.settings.lang
    with errors_in(
        next((lang for lang in LANGUAGES if lang == options.get("lang")), question_lang)
    ):
        validate_question(question)

    def produce(job: Job) -> Event:
        stream = workspace.stream(question, **options)
        job.on_cancel(stream.close)
        job.put(_TurnStarted(stream.lang, stream.stop))
        for event in stream:
            if event.kind == "answer":
                return for_client(event, base)
            job.put(for_client(event, base))
        raise RequestError("cancelled")

    job = Job(request, request.app.state.turns, produce, outlives=outlives)
    try:
        started = await _next_report(job)
    except asyncio.CancelledError:
        job.cancel()
        raise
    assert isinstance(started, _TurnStarted)  # `produce` puts it first
    return Events(request, job, started)


async def _next_report(job: Job) -> _TurnStarted | Event:
    report: _TurnStarted | Event = await job.get()
    return report


class Events(AsyncIterator[Event]):
    """The events of a turn that has started, up to its answer. `lang` is the turn's language."""

    def __init__(self, request: Request, job: Job, started: _TurnStarted) -> None:
        self.lang, self.stop = started.lang, started.stop
        self._request = request
        self._job = job
        self._ended = False

    def cancel(self) -> None:
        """Cancel the turn, unless it has ended."""
        if not self._ended:
            self._job.cancel()

    async def __anext__(self) -> Event:
        if self._ended:
            raise StopAsyncIteration
        event = await _next_report(self._job)
        assert not isinstance(event, _TurnStarted)  # a turn starts only once
        if event.kind == "answer":
            self._ended = True
            note_answer(self._request, event.answer)
        return event
