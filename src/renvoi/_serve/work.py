"""Inference for a request: off the event loop, so many at a time, and only while the client waits.

Each job has a thread, and keeps its place until that thread ends: a client that asks and leaves
again and again cannot pile up work.
"""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any, TypeVar, Unpack

from fastapi import Request

from .._engine import AskOptions, Engine
from .._events import Event
from .._text.language import Lang
from . import limits
from .errors import RequestError
from .views import documents_by_id, shown

_Result = TypeVar("_Result")


def engine_of(request: Request) -> Engine:
    engine: Engine = request.app.state.engine
    return engine


async def infer(request: Request, function: Callable[[], _Result]) -> _Result:
    """The result of a call that runs a model. The request's body must have been read."""
    result: _Result = await _Job(request, lambda job: function()).get()
    return result


async def turn(
    request: Request, question: str, base: str = "", **options: Unpack[AskOptions]
) -> "Events":
    """The events of a turn, fit to be shown. A wrong request raises here, before any event."""
    engine = engine_of(request)

    def produce(job: _Job) -> Event:
        if isinstance(within := options.get("within"), list):
            documents_by_id(engine, within)
        stream = engine.stream(question, **options)
        job.on_cancel(stream.close)
        job.put(stream.lang)
        for event in stream:
            if event.kind == "answer":
                return shown(event, base)
            job.put(shown(event, base))
        raise RequestError("cancelled")

    job = _Job(request, produce)
    return Events(job, await job.get())


class Events(AsyncIterator[Event]):
    def __init__(self, job: "_Job", lang: Lang) -> None:
        self.lang = lang
        self._job = job
        self._ended = False

    async def __anext__(self) -> Event:
        if self._ended:
            raise StopAsyncIteration
        event: Event = await self._job.get()
        self._ended = event.kind == "answer"
        return event


class Jobs:
    """The jobs whose thread is running. Only the event loop touches it."""

    def __init__(self) -> None:
        self.running: set[_Job] = set()

    def cancel(self) -> None:
        for job in self.running:
            job.cancel()


class _Job:
    def __init__(self, request: Request, produce: Callable[["_Job"], object]) -> None:
        self._jobs: Jobs = request.app.state.jobs
        if len(self._jobs.running) >= limits.TURNS_IN_FLIGHT:
            raise RequestError("busy", limit=limits.TURNS_IN_FLIGHT)
        self._loop = asyncio.get_running_loop()
        self._results: asyncio.Queue[Any] = asyncio.Queue()
        self._cancelled = False
        self._stop: Callable[[], None] = lambda: None
        # A daemon, so that a model's download does not hold up Ctrl-C.
        threading.Thread(target=self._run, args=[produce], daemon=True).start()
        self._jobs.running.add(self)
        self._watcher = asyncio.create_task(self._watch(request))

    async def get(self) -> Any:
        result = await self._results.get()
        if isinstance(result, Exception):
            raise result
        return result

    def put(self, result: object) -> None:
        self._on_loop(self._results.put_nowait, result)

    def on_cancel(self, stop: Callable[[], None]) -> None:
        self._stop = stop
        if self._cancelled:
            stop()

    def cancel(self) -> None:
        self._cancelled = True
        self._results.put_nowait(RequestError("cancelled"))
        self._stop()

    def _run(self, produce: Callable[["_Job"], object]) -> None:
        try:
            last = produce(self)
        except Exception as error:
            last = error
        self._on_loop(self._end, last)

    def _end(self, last: object) -> None:
        """The place is free before the last result is out, so the client's next request has it."""
        self._watcher.cancel()
        self._jobs.running.remove(self)
        self._results.put_nowait(last)

    async def _watch(self, request: Request) -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        self.cancel()

    def _on_loop(self, function: Callable[..., None], *arguments: object) -> None:
        # The loop is closed if the server stopped first.
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(function, *arguments)
