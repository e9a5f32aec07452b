"""Uvicorn, set up so that it logs no request and stops at once."""

import socket

import uvicorn

from .._engine import Engine
from .app import create_app

_GRACE_S = 1


class Server(uvicorn.Server):
    def __init__(self, engine: Engine) -> None:
        self.app = create_app(engine)
        config = uvicorn.Config(
            self.app,
            # A request's line may hold a search or a file's name.
            access_log=False,
            log_config=None,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=_GRACE_S,
        )
        super().__init__(config)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.app.state.jobs.cancel()
        await super().shutdown(sockets)
