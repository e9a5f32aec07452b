"""The application: the routes behind the guard."""

from functools import partial
from importlib.metadata import version
from typing import Literal

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from renvoi._engine.services import Services
from renvoi._engine.workspace import Workspace
from renvoi._voice.transcriber import Transcriber

from . import compat, limits, metrics, native, passes
from .access import Access
from .catalogue import Catalogues
from .errors import ErrorBody, refusal
from .guard import Guard
from .jobs import Queue
from .native.running import RunningTurns
from .openapi import complete_document
from .request_log import RequestLog


class Health(BaseModel):
    """The sign that the server is up."""

    status: Literal["ok"]


def create_app(services: Services) -> FastAPI:
    """Return the application, with its routes, its queues and its middleware."""
    app = FastAPI(
        title="Renvoi",
        version=version("renvoi"),
        responses={"default": {"model": ErrorBody, "description": "A failure"}},
        # These two pages would load from a third party.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        # The guard answers for any other exception.
        exception_handlers={RequestValidationError: refusal, HTTPException: refusal},
    )
    # Routes have only `work.workspace_of`, which is their user's.
    app.state.workspace_for, app.state.lang = partial(Workspace, services), services.settings.lang
    app.state.access = Access(services.settings, services.store)
    app.state.indexing = {}
    app.state.running, app.state.catalogues = RunningTurns(), Catalogues()
    app.state.turns = Queue(limits.TURNS_IN_FLIGHT, each=limits.TURNS_IN_FLIGHT)
    app.state.uploads = Queue(limits.UPLOADS_IN_FLIGHT, each=1)
    app.state.metrics = metrics.Metrics({"turns": app.state.turns, "uploads": app.state.uploads})
    app.state.transcriber = Transcriber(services.settings)
    app.add_middleware(Guard, access=app.state.access)
    app.add_middleware(RequestLog)

    @app.get("/health", openapi_extra={"security": []})
    async def health() -> Health:
        """Answers as long as the server is up. It needs no token, and loads no model."""
        return Health(status="ok")

    app.include_router(metrics.router)
    app.include_router(passes.router)
    app.include_router(compat.router)
    app.include_router(native.router)
    app.openapi = partial(complete_document, app.openapi)  # type: ignore[method-assign]
    return app
