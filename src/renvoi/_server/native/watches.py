"""The state of the watched folders and mailboxes. No request can add one, or change one."""

from dataclasses import dataclass

from fastapi import APIRouter, Request

from renvoi._server.work import workspace_of
from renvoi._watch.states import WatchState, watch_states

router = APIRouter(prefix="/library")


@dataclass(frozen=True)
class WatchList:
    """A user's watches, each by its last name. Only whoever runs the server has any."""

    watches: list[WatchState]


@router.get("/watches")
def list_watches(request: Request) -> WatchList:
    """How each watched folder and mailbox is doing."""
    workspace = workspace_of(request)
    return WatchList(list(watch_states(workspace.watches, workspace.settings.home).values()))
