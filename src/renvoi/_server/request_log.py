"""Note each request, once it has ended, in the log and in the metrics."""

import logging
import secrets
import time
from collections.abc import Mapping

from fastapi import Request
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from renvoi._core.errors import RenvoiError
from renvoi._core.types import Answer

from .logs import log

# Machines and the page call these again and again.
_ROUTINE = ("health", "metrics", "page_file", "get_status", "list_documents", "library_summary")
_NO_REPLY = 499


def note_steps(request: Request, timings: Mapping[str, float]) -> None:
    """Keep the seconds that these steps took, for the request's log line and the metrics."""
    request.state.steps |= {step: round(s, 4) for step, s in timings.items() if step != "total"}


def note_answer(request: Request, answer: Answer, *, verified: bool = False) -> None:
    """Keep an answer's timings and notices for the log, and count it in the metrics."""
    note_steps(request, answer.timings)
    request.state.notices = [notice.code for notice in answer.notices]
    request.app.state.metrics.answer(answer, verified=verified)


class RequestLog:
    """The middleware that gives each request an id, then logs and counts it.

    A request goes by its route's name: its path and its query hold ids, searches and names.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request, began, status = Request(scope), time.perf_counter(), _NO_REPLY
        state = request.state
        state.id, state.steps, state.notices = secrets.token_hex(8), {}, []
        state.owner = state.failure = None

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message)["X-Request-Id"] = state.id
            await send(message)

        try:
            await self._app(scope, receive, sending)
        finally:
            _note(request, status, time.perf_counter() - began)


def _note(request: Request, status: int, seconds: float) -> None:
    state, metrics = request.state, request.app.state.metrics
    route = getattr(request.scope.get("route"), "name", "")
    error: RenvoiError | None
    # A stream fails after its status has gone.
    meant, error = state.failure or (status, None)
    code = error.code if error else ""
    metrics.request(route, status, code, seconds)
    metrics.steps(state.steps)
    if route in _ROUTINE and not error:
        return
    fields = {
        "id": state.id,
        "user": state.owner,
        "route": route,
        "status": status,
        "code": code,
        "seconds": round(seconds, 4),
        "steps": state.steps,
        "notices": state.notices,
    }
    level = logging.ERROR if meant >= 500 else logging.INFO
    log("request", level, error, **{name: value for name, value in fields.items() if value})
