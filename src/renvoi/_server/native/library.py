"""Browse the library a page at a time, and see or correct what replaces what."""

from dataclasses import asdict, dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request
from pydantic import StrictBool

from renvoi._server.catalogue import Catalogue, Paper
from renvoi._server.folders import common_start
from renvoi._server.views import documents_by_id
from renvoi._server.work import workspace_of
from renvoi._text.language import ANY_FUNCTION_WORD
from renvoi._text.spelling import fold

from .bodies import Strict
from .documents import MAX_IDS, Indexing, LibraryDocument, listed, uploads_under_way
from .errors import AbsentError, LibraryError

router = APIRouter(prefix="/library")

_MAX_LINKS = 20
_Words = Annotated[
    str, Query(max_length=500, description="Words of a label, title or path, or a date.")
]
_Id = Annotated[str, Query(max_length=100)]
_Count = Annotated[int, Query(ge=0, le=10**6)]


@dataclass(frozen=True)
class Summary:
    """How many documents a user has, and their uploads under way."""

    documents: int
    indexing: list[Indexing]


@dataclass(frozen=True)
class FolderRow:
    """A folder. `documents` counts those of its subfolders too."""

    id: str
    name: str
    documents: int
    kind: Literal["folder"] = "folder"


@dataclass(frozen=True)
class GroupRow:
    """Look-alikes, such as twelve payslips, with the dates of the first and the last."""

    id: str
    name: str
    documents: int
    first: str | None
    last: str | None
    kind: Literal["group"] = "group"


@dataclass(frozen=True)
class DocumentRow(LibraryDocument):
    """A document. `path` names the folders above it."""

    path: str
    kind: Literal["document"] = "document"


@dataclass(frozen=True)
class LibraryPage:
    """Some of the `total` rows of a view of the library, which stand for so many `documents`."""

    trail: list[FolderRow]
    rows: list[FolderRow | GroupRow | DocumentRow]
    total: int
    documents: int


@dataclass(frozen=True)
class Named:
    """A document, by its id, its label and its file's name."""

    id: str
    label: str
    name: str


@dataclass(frozen=True)
class RevisionLink:
    """What a later document does to an earlier one. `none` is always `declared` by the user."""

    earlier: Named
    later: Named
    revision: Literal["replaces", "amends", "none"]
    declared: bool


@dataclass(frozen=True)
class RevisionList:
    """The links of some documents."""

    revisions: list[RevisionLink]


class Correction(Strict):
    """Whether the later document replaces the earlier one."""

    replaces: StrictBool


@router.get("/summary")
def library_summary(request: Request) -> Summary:
    """How many documents there are, and the progress of the user's uploads."""
    return Summary(len(workspace_of(request).documents()), uploads_under_way(request))


@router.get("")
def browse_library(
    request: Request,
    folder: _Id = "",
    group: _Id = "",
    q: _Words = "",
    flat: Annotated[bool, Query(description="Only documents, with those of subfolders.")] = False,
    id: Annotated[list[str], Query(max_length=MAX_IDS, description="Only these.")] = [],  # noqa: B006
    offset: _Count = 0,
    limit: _Count = 50,
) -> LibraryPage:
    """A folder's subfolders, groups and documents; or the documents of a group, or that match."""
    catalogue, place = _catalogue(request), folder or None
    if place and place not in catalogue.folders:
        raise AbsentError("folder_gone")
    subfolders: list[str] = []
    if group or flat or id or q.strip():
        papers = catalogue.matching(q, place) if q.strip() else catalogue.under(place)
        if id:
            papers = [paper for paper in papers if paper.document.id in id]
        if group:
            papers = _in_group(catalogue, place, group, papers)
        groups, documents = [[paper] for paper in papers], len(papers)
    else:
        subfolders, groups = catalogue.folders.children(place), catalogue.groups(place)
        documents = len(catalogue.under(place))
    entries: list[str | list[Paper]] = [*subfolders, *groups]
    rows = [_row(catalogue, entry) for entry in entries[offset : offset + limit]]
    trail = [_folder_row(catalogue, above) for above in catalogue.folders.trail(place)]
    return LibraryPage(trail, rows, len(entries), documents)


@router.get("/revisions")
def list_revisions(
    request: Request, id: Annotated[list[str], Query(max_length=MAX_IDS)]
) -> RevisionList:
    """What these documents replace or amend, and what replaces or amends them."""
    catalogue = _catalogue(request)
    wanted = [document for document in dict.fromkeys(id) if document in catalogue.papers]
    revisions: dict[tuple[str, str], Literal["replaces", "amends", "none"]] = {}
    for document in wanted:
        for earlier, later, revision in catalogue.revisions.links(document)[:_MAX_LINKS]:
            revisions[earlier, later] = revision
    declared = workspace_of(request).revisions.all()
    for pair, replaces in declared.items():
        if not set(pair).isdisjoint(wanted) and all(side in catalogue.papers for side in pair):
            revisions[pair] = "replaces" if replaces else "none"

    def named(id: str) -> Named:
        document = listed(catalogue.papers[id].document)
        return Named(id, document.label, document.name)

    return RevisionList(
        [
            RevisionLink(named(earlier), named(later), revision, (earlier, later) in declared)
            for (earlier, later), revision in revisions.items()
        ]
    )


@router.put("/revisions/{earlier}/{later}", status_code=204)
def declare_revision(request: Request, earlier: str, later: str, body: Correction) -> None:
    """Say that a document replaces another, or that it does not, whatever their words say."""
    workspace = workspace_of(request)
    documents_by_id(workspace, [earlier, later])
    if earlier == later:
        raise LibraryError("replaces_itself")
    workspace.revisions.declare(earlier, later, body.replaces)
    links = _catalogue(request).revisions.links(earlier) if body.replaces else []
    # The cards had it the other way round, and both cannot hold.
    if any(link.earlier == later for link in links):
        workspace.revisions.declare(later, earlier, replaces=False)


@router.delete("/revisions/{earlier}/{later}", status_code=204)
def forget_revision(request: Request, earlier: str, later: str) -> None:
    """Take a correction back."""
    workspace = workspace_of(request)
    documents_by_id(workspace, [earlier, later])
    workspace.revisions.forget(earlier, later)


def _catalogue(request: Request) -> Catalogue:
    catalogue: Catalogue = request.app.state.catalogues.of(workspace_of(request))
    return catalogue


def _in_group(
    catalogue: Catalogue, folder: str | None, member: str, papers: list[Paper]
) -> list[Paper]:
    """Those of these papers that are in the same group as a document, in the group's order."""
    kept = set(papers)
    for group in catalogue.groups(folder):
        if any(paper.document.id == member for paper in group):
            return [paper for paper in group if paper in kept]
    raise AbsentError("folder_gone")


def _row(catalogue: Catalogue, entry: str | list[Paper]) -> FolderRow | GroupRow | DocumentRow:
    if isinstance(entry, str):
        return _folder_row(catalogue, entry)
    document = entry[0].document
    if len(entry) == 1:
        return DocumentRow(**asdict(listed(document)), path=catalogue.folders.path(document.id))
    dates = sorted(paper.document.date for paper in entry if paper.document.date)
    first, last = (dates[0], dates[-1]) if dates else (None, None)
    return GroupRow(document.id, _group_name(entry), len(entry), first, last)


def _folder_row(catalogue: Catalogue, id: str) -> FolderRow:
    return FolderRow(id, catalogue.folders.name(id), len(catalogue.folders.documents_under(id)))


def _group_name(group: list[Paper]) -> str:
    """The words that start every label, and the issuer."""
    shared = common_start([paper.document.label.split() for paper in group])
    while shared and (fold(shared[-1]) in ANY_FUNCTION_WORD or len(shared[-1]) <= len("n°")):
        shared.pop()
    name = " ".join(shared).rstrip(",") or group[0].document.label
    issuer = group[0].card.issuer if group[0].card else ""
    return name if fold(issuer) in fold(name) else f"{name}, {issuer}"
