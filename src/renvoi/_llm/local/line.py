"""The line in which turns wait for a model that writes one answer at a time."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from contextlib import asynccontextmanager


class Line:
    """First come, first served. Each turn has an event loop of its own, and may leave."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._tickets: list[Future[None]] = []

    @asynccontextmanager
    async def turn(self, on_wait: Callable[[], None]) -> AsyncIterator[None]:
        """Wait for those who came first, if any, and tell `on_wait` so."""
        ticket: Future[None] = Future()
        # A ticket that runs cannot be cancelled, so it can always be called.
        ticket.set_running_or_notify_cancel()
        with self._lock:
            self._tickets.append(ticket)
            is_first = len(self._tickets) == 1
            if is_first:
                ticket.set_result(None)
        try:
            if not is_first:
                on_wait()
                await asyncio.wrap_future(ticket)
            yield
        finally:
            with self._lock:
                self._tickets.remove(ticket)
                if self._tickets and not self._tickets[0].done():
                    self._tickets[0].set_result(None)
