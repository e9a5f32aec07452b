"""The library: list it, upload to it, remove from it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass, field
from typing import Annotated

from fastapi import APIRouter, FastAPI, Query, Request

from ..._types import Document, Failure
from ..errors import language
from ..views import documents_by_id, shown
from ..work import engine_of
from .uploads import IfExists, Outcome, Uploads, file_name, name_of

_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
_NAME = "The file's name, whose suffix gives its format."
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
    documents: list[LibraryDocument]
    indexing: list[Indexing]


@dataclass(frozen=True)
class Uploaded:
    """`failures` says why the file failed, or which of its parts did.

    After a failure, `document` is the version from before, if there is one.
    """

    outcome: Outcome
    document: LibraryDocument | None
    failures: list[Failure]


@dataclass(frozen=True)
class _Queue:
    """Files are indexed one at a time, so that questions keep their share of the processor."""

    waiting: list[Indexing] = field(default_factory=list)
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.indexing = _Queue()
    yield


router = APIRouter(prefix="/documents", lifespan=_lifespan)


@router.get("")
def list_documents(request: Request) -> Library:
    """The documents, and the progress of the uploads that are being indexed."""
    uploads = Uploads(engine_of(request))
    documents = [_listed(document, uploads) for document in engine_of(request).documents()]
    return Library(documents, list(request.app.state.indexing.waiting))


@router.post("", openapi_extra={"requestBody": {"required": True, "content": _FILE}})
async def upload_document(
    request: Request,
    name: Annotated[str, Query(max_length=1000, description=_NAME)],
    if_exists: Annotated[IfExists, Query(description=_IF_EXISTS)] = "refuse",
) -> Uploaded:
    """Keep a copy of the file that is the request's body, and answer once it is indexed.

    Once the whole file has arrived, indexing goes on even if the client leaves.
    """
    engine, queue = engine_of(request), request.app.state.indexing
    uploads, job = Uploads(engine), Indexing(file_name(name), "wait", 0, 0)

    def progress(step: str, done: int, total: int) -> None:
        job.step, job.done, job.total = step, done, total

    with uploads.landing() as arrived:
        with arrived.open("wb") as file:
            async for chunk in request.stream():
                await asyncio.to_thread(file.write, chunk)
        queue.waiting.append(job)
        try:
            async with queue.turn:
                progress("read", 0, 1)
                stored = await asyncio.to_thread(
                    uploads.store, arrived, job.name, if_exists, language(request), progress
                )
        finally:
            queue.waiting.remove(job)
    documents = await asyncio.to_thread(engine.documents)
    document = next((_listed(one, uploads) for one in documents if one.url == stored.url), None)
    return Uploaded(stored.outcome, document, stored.failures)


@router.delete("/{id}", status_code=204)
def remove_document(request: Request, id: str) -> None:
    """Drop a document. An upload's copy is deleted with it, and no other file ever is."""
    engine = engine_of(request)
    [document] = documents_by_id(engine, [id])
    engine._store.documents.delete(engine._owner, [id])
    Uploads(engine).remove(document)


def _listed(document: Document, uploads: Uploads) -> LibraryDocument:
    name, uploaded = name_of(document), uploads.holds(document)
    return LibraryDocument(**asdict(shown(document)), name=name, uploaded=uploaded)
