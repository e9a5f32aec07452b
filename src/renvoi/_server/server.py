"""Uvicorn, set up so that it logs no request's line, and stops as the signal asks."""

import asyncio
import logging
import signal
import socket
from contextlib import suppress
from types import FrameType

import uvicorn

from renvoi._engine.services import Services

from . import limits
from .app import create_app
from .logs import log

# For the requests that were just cancelled to say so.
_LAST_WORDS_S = 1
# A cancelled turn ends with its step, and a model must not be running when Python exits.
_LAST_INFERENCE_S = 3


class Server(uvicorn.Server):
    """The HTTP server.

    On SIGTERM, the requests under way get time to end. On any other stop, they are cancelled.
    """

    def __init__(self, services: Services) -> None:
        self.app = create_app(services)
        self._drain_s = 0
        config = uvicorn.Config(
            self.app,
            # A request's line may hold a search or a file's name.
            access_log=False,
            log_config=None,
            server_header=False,
            ws="none",
        )
        super().__init__(config)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Start to stop, with time for the requests under way if the signal is SIGTERM."""
        self._drain_s = limits.DRAIN_S if sig == signal.SIGTERM else 0
        super().handle_exit(sig, frame)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        """Start to listen, and log it."""
        # Asyncio leaves this off on a socket that it did not make, and each reply then lags 40 ms.
        for listener in sockets or []:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        await super().startup(sockets)
        log("started", logging.INFO, version=self.app.version)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Let the requests drain, cancel the rest, and wait briefly for their threads."""
        log("stopping", logging.INFO, requests=len(self.server_state.tasks))
        self.config.timeout_graceful_shutdown = self._drain_s + _LAST_WORDS_S
        queues = self.app.state.turns, self.app.state.uploads
        for queue in queues:
            asyncio.get_running_loop().call_later(self._drain_s, queue.close)
        drained_at = asyncio.get_running_loop().time() + self._drain_s
        await super().shutdown(sockets)
        # A turn that its client has left holds no request, and gets the same time to end.
        deadline = max(drained_at, asyncio.get_running_loop().time()) + _LAST_INFERENCE_S
        with suppress(TimeoutError):
            async with asyncio.timeout_at(deadline):
                while any(queue.running for queue in queues) and not self.force_exit:
                    await asyncio.sleep(0.05)
        log("stopped", logging.INFO)
