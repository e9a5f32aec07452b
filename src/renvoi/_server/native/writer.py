"""Turn the built-in writer on or off, for the whole server."""

from fastapi import APIRouter, HTTPException, Request

from renvoi._engine.services import Services
from renvoi._engine.workspace import LOCAL_USER
from renvoi._server.errors import RequestError, language
from renvoi._server.work import workspace_of

router = APIRouter()


@router.put("/writer", status_code=204)
def turn_writer_on(request: Request) -> None:
    """Fetch the built-in writer, and then have it write answers. `/api/status` follows it."""
    _services(request).turn_writer_on(language(request))


@router.delete("/writer", status_code=204)
def turn_writer_off(request: Request) -> None:
    """Go back to quotes. The writer's file is kept."""
    _services(request).turn_writer_off()


def _services(request: Request) -> Services:
    if request.state.owner != LOCAL_USER:
        raise RequestError("operator_only")
    services = workspace_of(request).services
    if services.writer is None:
        raise HTTPException(404)
    return services
