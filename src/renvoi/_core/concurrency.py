"""Cancellation, and the bridges between threads and coroutines.

A turn is a plain generator. These five join it to asynchronous code:

- `in_background` runs a coroutine for a generator, with deadlines and cancellation;
- `run_detached` runs a blocking call for a coroutine, which may exit without waiting for it;
- `asyncio.to_thread` does the same for short calls, which are waited for;
- `Engine.astream` gives a turn's events to a caller's own event loop;
- `_server.jobs` queues a request's work, and runs it on a thread of its own.
"""

import asyncio
import threading
from collections.abc import Callable, Coroutine, Generator, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from renvoi._text.language import Lang

from .events import Event

_Result = TypeVar("_Result")
Steps = Generator[Event, None, _Result]
Emit = Callable[[Event], None]


class Cancelled(BaseException):
    """Unwinds a turn that nobody waits for any more."""


class Cancellation:
    """A flag that any thread may set to stop a turn."""

    def __init__(self) -> None:
        self.is_set = False
        self._lock = threading.Lock()
        self._callbacks: list[Callable[[], object]] = []

    def set(self) -> None:
        """Cancel, and call back whatever is waiting."""
        with self._lock:
            self.is_set = True
            for callback in self._callbacks:
                callback()

    @contextmanager
    def calling(self, callback: Callable[[], object]) -> Iterator[None]:
        """Have a cancellation that comes within this block call back, from its own thread."""
        with self._lock:
            if self.is_set:
                raise Cancelled
            self._callbacks.append(callback)
        try:
            yield
        finally:
            with self._lock:
                self._callbacks.remove(callback)


class Stream(Iterator[Event]):
    """The events of a turn. Any thread may `close` it, which cancels the turn."""

    def __init__(
        self,
        events: Steps[None],
        lang: Lang,
        cancellation: Cancellation,
        stop: Cancellation | None = None,
    ) -> None:
        self.lang = lang
        self._stop = stop or cancellation
        self._events = events
        self._cancellation = cancellation

    def __next__(self) -> Event:
        if not self._cancellation.is_set:
            with suppress(Cancelled):
                return next(self._events)
        raise StopIteration

    def close(self) -> None:
        """Cancel the turn."""
        self._cancellation.set()
        self._stop.set()

    def stop(self) -> None:
        """End a report now: its events go on to an answer with what it had. Cancel another turn."""
        self._stop.set()


def in_background(
    work: Callable[[Emit], Coroutine[Any, Any, _Result]], cancellation: Cancellation
) -> Steps[_Result]:
    """Run a coroutine on a thread of its own, and give the events that it emits as they come."""
    events: SimpleQueue[Event | None] = SimpleQueue()
    outcome: Future[_Result] = Future()
    own = Cancellation()

    async def run() -> _Result:
        task, loop = asyncio.current_task(), asyncio.get_running_loop()
        assert task
        with own.calling(lambda: loop.call_soon_threadsafe(task.cancel)):
            return await work(events.put)

    def main() -> None:
        try:
            outcome.set_result(asyncio.run(run()))
        except BaseException as error:
            outcome.set_exception(Cancelled() if own.is_set else error)
        events.put(None)

    with cancellation.calling(own.set):
        threading.Thread(target=main, daemon=True).start()
        try:
            yield from iter(events.get, None)
        finally:
            own.set()
    return outcome.result()


def result_of(steps: Steps[_Result]) -> _Result:
    """Run a step to its end, dropping its events, and return its result."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: _Result = end.value
            return result


async def run_detached(call: Callable[[], _Result]) -> _Result:
    """Run a blocking call on a thread of its own.

    Unlike with `asyncio.to_thread`, the loop does not wait for it to end before it closes.
    """
    outcome: Future[_Result] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)
