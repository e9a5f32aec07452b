"""The part of the library that a turn is limited to: some documents, or a folder."""

from dataclasses import dataclass

from renvoi._engine.workspace import Workspace
from renvoi._server.folders import Folders
from renvoi._server.views import documents_by_id

from .bodies import Limited
from .errors import AbsentError

_MAX_NAMES = 3


@dataclass(frozen=True)
class Selection:
    """A request's `within` and `folder`, with the first few `names` of what they stand for.

    `removed` counts the documents, or the folder, that are no longer in the library.
    """

    within: list[str] | None
    folder: str | None
    names: list[str]
    removed: int


def selected_ids(workspace: Workspace, limits: Limited) -> list[str] | None:
    """Return the ids of the documents to look in, or None for the whole library."""
    ids = limits.within
    if ids and limits.ignore_missing:
        if not (ids := [document.id for document in workspace.documents(ids)]):
            raise AbsentError("selection_gone")
    elif ids:
        documents_by_id(workspace, ids)
    if limits.folder is None:
        return ids
    folders = Folders(workspace.documents())
    if limits.folder not in folders:
        raise AbsentError("folder_gone")
    in_folder = folders.documents_under(limits.folder)
    return in_folder if ids is None else sorted(set(ids) & set(in_folder))


class Selections:
    """Describes the limits of a thread's turns, and reads the library once for all of them."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._folders: Folders | None = None

    def describe(self, within: list[str] | None, folder: str | None) -> Selection | None:
        """Return a selection as it stands now, or None for the whole library."""
        if within is not None:
            documents = self._workspace.documents(within)
            names = [document.label for document in documents[:_MAX_NAMES]]
            return Selection(within, folder, names, len(set(within)) - len(documents))
        if folder is None:
            return None
        if self._folders is None:
            self._folders = Folders(self._workspace.documents())
        if folder not in self._folders:
            return Selection(None, folder, [], 1)
        return Selection(None, folder, [self._folders.name(folder)], 0)
