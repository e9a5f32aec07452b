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
from . import limits
from .errors import RequestError
from .views import documents_by_id, shown

_Result = TypeVar("_Result")


def engine_of(request: Request) -> Engine:
    engine: Engine = request.app.state.engine
    return engine


async def infer(request: Request, function: Callable[[], _Result]) -> _Result:
    """The result of a call that runs a model. The request's body must have been read."""
    result: _Result = await _Job(request, lambda job: job.put(function())).get()
    return result


async def turn(
    request: Request, question: str, base: str = "", **options: Unpack[AskOptions]
) -> AsyncIterator[Event]:
    """The events of a turn, fit to be shown. A wrong request raises here, before any event."""
    engine = engine_of(request)

    def produce(job: _Job) -> None:
        if isinstance(within := options.get("within"), list):
            documents_by_id(engine, within)
        stream = engine.stream(question, **options)
        job.on_cancel(stream.close)
        job.put(None)
        for event in stream:
            job.put(shown(event, base))

    async def events() -> AsyncIterator[Event]:
        while True:
            event = await job.get()
            yield event
            if event.kind == "answer":
                return

    job = _Job(request, produce)
    await job.get()
    return events()


class Jobs:
    """The jobs whose thread is running. Only the event loop touches it."""

    def __init__(self) -> None:
        self.running: set[_Job] = set()

    def cancel(self) -> None:
        for job in self.running:
            job.cancel()


class _Job:
    def __init__(self, request: Request, produce: Callable[["_Job"], None]) -> None:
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

    def _run(self, produce: Callable[["_Job"], None]) -> None:
        try:
            produce(self)
        except Exception as error:
            self.put(error)
        finally:
            self._on_loop(self._end)

    def _end(self) -> None:
        self._watcher.cancel()
        self._jobs.running.remove(self)

    async def _watch(self, request: Request) -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        self.cancel()

    def _on_loop(self, function: Callable[..., None], *arguments: object) -> None:
        # The loop is closed if the server stopped first.
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(function, *arguments)
