"""The library: list it, upload to it, remove from it."""

import time
from dataclasses import asdict, dataclass, replace
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool

from renvoi._core.types import Document, Failure, LeftOut
from renvoi._library.uploads import SharedError
from renvoi._render.plain import plain_message
from renvoi._server.errors import RequestError, is_from_page, language
from renvoi._server.folders import is_upload, name_of
from renvoi._server.jobs import Job
from renvoi._server.request_log import note_steps
from renvoi._server.views import documents_by_id, for_client
from renvoi._server.work import workspace_of

from .uploads import IfExists, Outcome, Stored, file_name, folder_path, landing, store

router = APIRouter(prefix="/documents")

MAX_IDS = 200
_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
_NAME = "The file's name, whose suffix gives its format."
_FOLDER = "The folders to list it under, such as `Factures/2025`."
_IF_EXISTS = "What to do if a different file was uploaded under this name. `refuse` gives a 409."


@dataclass(frozen=True)
class LibraryDocument(Document):
    """`name` is its file's, if it has one. If it was `uploaded`, Renvoi keeps a copy of it."""

    name: str
    uploaded: bool


@dataclass(eq=False)
class Indexing:
    """An upload under way. `step` is `wait`, `read`, or `ocr` with `done` pages out of `total`."""

    name: str
    step: str
    done: int
    total: int


@dataclass(frozen=True)
class Library:
    """A user's documents, and their uploads under way."""

    documents: list[LibraryDocument]
    indexing: list[Indexing]


@dataclass(frozen=True)
class Uploaded:
    """What became of an upload. `failures` says why it failed, or which of its parts did.

    `left_out` names what is not indexed though nothing failed, such as struck text.
    After a failure, `document` is the version from before, if there is one.
    """

    outcome: Outcome
    document: LibraryDocument | None
    failures: list[Failure]
    left_out: list[LeftOut]


@router.get("")
def list_documents(request: Request) -> Library:
    """The user's documents and the shared ones, and the progress of the user's uploads."""
    documents = [listed(document) for document in workspace_of(request).documents()]
    return Library(documents, uploads_under_way(request))


@router.post("", openapi_extra={"requestBody": {"required": True, "content": _FILE}})
async def upload_document(
    request: Request,
    name: Annotated[str, Query(max_length=1000, description=_NAME)],
    if_exists: Annotated[IfExists, Query(description=_IF_EXISTS)] = "refuse",
    folder: Annotated[str, Query(max_length=1000, description=_FOLDER)] = "",
) -> Uploaded:
    """Keep a copy of the file that is the request's body, and answer once it can be searched.

    Once the whole file has arrived, indexing goes on even if the client leaves. Its vectors come
    later, in the background.
    """
    workspace, state = workspace_of(request), request.app.state
    indexing = Indexing(folder_path(folder) + file_name(name), "wait", 0, 0)
    state.uploads.check_room(request.state.owner)

    def index(job: Job) -> Stored:
        def progress(step: str, done: int, total: int) -> None:
            if job.is_cancelled:
                raise RequestError("cancelled")
            indexing.step, indexing.done, indexing.total = step, done, total

        progress("read", 0, 1)
        began, lang = time.perf_counter(), language(request)
        file.seek(0)
        stored = store(workspace.uploads, file.read(), indexing.name, if_exists, lang, progress)
        note_steps(request, {"read": time.perf_counter() - began})
        workspace.services.vectors.fill_later(job.owner)
        return stored

    with landing() as file:
        async for chunk in request.stream():
            await run_in_threadpool(file.write, chunk)
        state.indexing[indexing] = request.state.owner
        try:
            stored: Stored = await Job(request, state.uploads, index, outlives=True).get()
        finally:
            del state.indexing[indexing]
    documents = await run_in_threadpool(workspace.documents)
    document = next((listed(known) for known in documents if known.url == stored.url), None)
    failures, lang = stored.failures, language(request)
    if is_from_page(request):
        failures = [replace(f, message=plain_message(f.code, f.message, lang)) for f in failures]
    return Uploaded(stored.outcome, document, failures, stored.left_out)


@router.delete("", status_code=204)
def remove_documents(
    request: Request,
    id: Annotated[list[str], Query(max_length=MAX_IDS)],
    ignore_missing: bool = False,
) -> None:
    """Drop all of these documents or none. It takes little longer than to drop one.

    With `ignore_missing`, an id that is not in the library does not hold up the others.
    """
    workspace = workspace_of(request)
    documents = workspace.documents(id) if ignore_missing else documents_by_id(workspace, id)
    if any(document.shared for document in documents):
        raise SharedError("shared_document")
    workspace.remove_documents(documents)


@router.delete("/{id}", status_code=204)
def remove_document(request: Request, id: str) -> None:
    """Drop a document, unless it is shared. An upload's copy goes too, and no file ever does."""
    remove_documents(request, [id])


def uploads_under_way(request: Request) -> list[Indexing]:
    """Return the user's uploads that are waiting or being read."""
    under_way = request.app.state.indexing.copy()
    return [upload for upload, owner in under_way.items() if owner == request.state.owner]


def listed(document: Document) -> LibraryDocument:
    """Return a document as a client sees it."""
    name, uploaded = name_of(document), is_upload(document)
    return LibraryDocument(**asdict(for_client(document)), name=name, uploaded=uploaded)
