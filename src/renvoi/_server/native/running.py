"""The turns that have an id and are not stored: under way, stopped or failed.

They belong to the server. A client may leave one, and come back to its events. Only the event loop
touches them, but for `RunningTurn.begin_storing`.
"""

import asyncio
import threading
import time
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from typing import Literal

from renvoi._core.concurrency import Cancelled
from renvoi._core.errors import RenvoiError
from renvoi._server.errors import RequestError
from renvoi._server.logs import log_crash

from .bodies import Question
from .events import Event

State = Literal["running", "stored", "stopped", "failed"]
Start = Callable[["RunningTurn"], Awaitable[AsyncGenerator[Event, None]]]

# How long, and how many for each user, the turns that ended with no answer are remembered.
_ENDED_LIFETIME_S = 24 * 3600
_MAX_ENDED = 20


class RunningTurn:
    """One turn, with its events so far. `thread` is that of its answer, once it has one.

    `cut_short` is set on a report under way, and has it answer with what it has.
    """

    def __init__(self, question: Question, start: Start, on_stored: Callable[[], object]) -> None:
        self.question, self.thread, self.asked_at = question, question.thread, time.time()
        self.state: State = "running"
        self.cut_short: Callable[[], None] | None = None
        self._events: list[Event] = []
        self._error: RenvoiError | None = None
        self._has_started = self._is_storing = self._is_stopped = False
        self._news = asyncio.Event()
        self._lock = threading.Lock()
        self._on_stored = on_stored
        self._task = asyncio.create_task(self._run(start))
        self._task.add_done_callback(self._end)

    async def wait_for_start(self) -> None:
        """Return once the turn has left the queue, or raise why it was refused."""
        while self.state == "running" and not self._has_started:
            await self._news.wait()
        if self._error and not self._has_started:
            raise self._error

    async def events(self) -> AsyncIterator[Event]:
        """Yield the events so far, then those to come. A failure or a stop is raised."""
        position = 0
        while self.state == "running" or position < len(self._events):
            if position < len(self._events):
                position += 1
                yield self._events[position - 1]
            else:
                await self._news.wait()
        if self._error:
            raise self._error

    def begin_storing(self) -> None:
        """Pass the point after which the turn cannot be stopped, or unwind it if it has been."""
        with self._lock:
            if self._is_stopped:
                raise Cancelled
            self._is_storing = True

    async def stop(self, *, keeps_report: bool = False) -> None:
        """Stop the turn, unless it is being stored, and wait until its state says which."""
        with self._lock:
            if keeps_report and self.cut_short:
                self.cut_short()
            elif self.state == "running" and not self._is_storing:
                self._is_stopped = True
                self._task.cancel()
        while self.state == "running":
            await self._news.wait()

    async def _run(self, start: Start) -> None:
        async with aclosing(await start(self)) as events:
            self._has_started = True
            self._wake()
            async for event in events:
                self._events.append(event)
                if event.kind == "answer":
                    self.thread = event.answer.thread
                self._wake()

    def _end(self, task: "asyncio.Task[None]") -> None:
        error = RequestError("stopped") if task.cancelled() else task.exception()
        self.cut_short = None
        if error is None:
            self.state = "stored"
            self._on_stored()
        else:
            if not isinstance(error, RenvoiError):
                log_crash(error)
                error = RequestError("internal_error")
            self.state = "stopped" if task.cancelled() else "failed"
            # Its passages must not outlast the removal of their documents.
            self._error, self._events = error, []
        self._wake()

    def _wake(self) -> None:
        self._news.set()
        self._news = asyncio.Event()


class RunningTurns:
    """The unstored turns of every user, by id."""

    def __init__(self) -> None:
        self._by_owner: dict[str, dict[str, RunningTurn]] = {}

    def of(self, owner: str) -> dict[str, RunningTurn]:
        """Return an owner's turns, oldest first. Deleting one from the result forgets it."""
        turns = self._by_owner.setdefault(owner, {})
        ended = [id for id, turn in turns.items() if turn.state != "running"]
        for rank, id in enumerate(reversed(ended)):
            if rank >= _MAX_ENDED or time.time() - turns[id].asked_at > _ENDED_LIFETIME_S:
                del turns[id]
        return turns

    def start(self, owner: str, id: str, question: Question, start: Start) -> RunningTurn:
        """Start a turn, unless one with this id is under way, and return it."""
        turns = self.of(owner)
        if id not in turns or turns[id].state != "running":
            turns.pop(id, None)
            turns[id] = RunningTurn(question, start, lambda: turns.pop(id, None))
        return turns[id]
