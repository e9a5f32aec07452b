"""The file behind a document, and the pages of a PDF or a photo."""

from functools import partial
from pathlib import PurePosixPath
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import FileResponse, PlainTextResponse
from pydantic import BeforeValidator, Field

from renvoi._core.errors import ReadError, explain
from renvoi._core.types import Document
from renvoi._engine.workspace import Workspace
from renvoi._library.files import content_of
from renvoi._library.reading import digest_of
from renvoi._library.uploads import Uploads
from renvoi._read import is_picture, workers
from renvoi._read.files import decode
from renvoi._read.limits import picture_allowance
from renvoi._server.errors import language
from renvoi._server.folders import name_of
from renvoi._server.highlights import PageImage, page_image, photo_image
from renvoi._server.views import documents_by_id
from renvoi._server.work import workspace_of

from .bodies import Strict
from .errors import AbsentError, LibraryError

router = APIRouter(prefix="/documents/{id}")

_MAX_PASSAGE_LENGTH, _MAX_QUOTES = 10_000, 100
# Any other format is a download.
_SHOWN = {
    ".pdf": "application/pdf",
    **dict.fromkeys([".html", ".htm", ".xhtml"], "text/html; charset=utf-8"),
    **dict.fromkeys(["", ".txt", ".text", ".rst", ".md", ".markdown"], "text/plain; charset=utf-8"),
}
# A sandboxed file has an origin of its own, and runs no script. This one loads nothing either.
_INERT = (
    "sandbox allow-downloads; default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_ANY_FILE = {"*/*": {"schema": {"type": "string", "format": "binary"}}}
_TEXT = {"text/plain": {"schema": {"type": "string"}}}
_Version = Annotated[
    str | None,
    Query(max_length=100, description="A source's `version`. Any other version is then refused."),
]


def _no_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("an offset is a number")
    return value


_Offset = Annotated[int, BeforeValidator(_no_boolean)]


class Highlight(Strict):
    """What to highlight on a page."""

    passage: str = Field("", max_length=_MAX_PASSAGE_LENGTH, description="A source's `text`.")
    quotes: Annotated[
        list[tuple[_Offset, _Offset]], Field(max_length=_MAX_QUOTES, fail_fast=True)
    ] = Field([], description="The `start` and `end` of citations in it.")


@router.get("/version", status_code=204)
def check_version(request: Request, id: str, version: _Version = None) -> None:
    """Succeeds if the document is still the version that an answer cited. Else, `file_changed`."""
    _document(workspace_of(request), id, version)


@router.get(
    "/file",
    response_class=Response,
    responses={
        200: {"content": _ANY_FILE},
        409: {"content": _TEXT, "description": "It has changed"},
    },
)
def get_file(request: Request, id: str, version: _Version = None) -> Response:
    """The document's file, in a sandbox. With no file, the text that was indexed."""
    workspace = workspace_of(request)
    try:
        document = _document(workspace, id, version)
    except LibraryError as error:
        # A person has followed a link, and will read this as it is.
        return PlainTextResponse(explain(error, language(request)), status_code=409)
    name = name_of(document)
    kind = _SHOWN.get(PurePosixPath(name).suffix.lower())
    saved_as = f'filename="{name}"' if quote(name) == name else f"filename*=utf-8''{quote(name)}"
    headers = {
        "Content-Type": kind or "application/octet-stream",
        "Content-Disposition": f"{'inline' if kind else 'attachment'}; {saved_as}",
        "Content-Security-Policy": _INERT,
        "X-DNS-Prefetch-Control": "off",
    }
    is_text = bool(kind and kind.startswith("text/"))
    if copy := workspace.uploads.copy(document):
        return Response(_in_utf8(copy) if is_text else copy, headers=headers)
    if (file := workspace.uploads.file(document)) and file.path.is_file():
        if is_text:
            return Response(_in_utf8(content_of(file.path)), headers=headers)
        return FileResponse(file.path, headers=headers)
    warning = [explain(AbsentError("file_gone"), language(request))] if file else []
    texts = [*warning, document.title, *workspace.uploads.passages(document)]
    return PlainTextResponse("\n\n".join(texts))


@router.post("/pages/{page}")
def draw_page(
    request: Request, id: str, page: int, body: Highlight, version: _Version = None
) -> PageImage:
    """A page of a PDF or a photo as an image, with the places of a passage and its quotes.

    Pages start at 1. It fails with `file_gone` or `file_changed` unless the file is the one that
    was indexed, and that `version` names.
    """
    workspace = workspace_of(request)
    document = _document(workspace, id, version)
    name = name_of(document).lower()
    has_pages = name.endswith(".pdf") or is_picture(name)
    if has_pages and (data := _indexed(workspace.uploads, document)):
        parts = workspace.uploads.parts(document, body.passage, page) if body.passage else ()
        to_image = photo_image if is_picture(name) else page_image
        draw = partial(to_image, data, page, body.passage, body.quotes, parts)
        if image := workers.run(draw, picture_allowance(len(data)), awaited=True):
            return image
    raise AbsentError("page_not_found", page=page)


def _document(workspace: Workspace, id: str, version: str | None) -> Document:
    """A document of the library, which must still be at this version if one is given."""
    if not version:
        return documents_by_id(workspace, [id])[0]
    standing = workspace.uploads.standing(id, version)
    if standing.status == "gone":
        raise AbsentError("file_gone")
    [document] = documents_by_id(workspace, [standing.document])
    if standing.status == "changed":
        raise LibraryError("file_changed")
    return document


def _in_utf8(data: bytes) -> bytes:
    """A text file as the readers decoded it, since a browser would guess otherwise."""
    try:
        return decode(data).encode(errors="replace")
    except ReadError:
        return data


def _indexed(holdings: Uploads, document: Document) -> bytes | None:
    if (copy := holdings.copy(document)) or not (file := holdings.file(document)):
        return copy
    if not file.path.is_file():
        raise AbsentError("file_gone")
    if digest_of(data := content_of(file.path)) != file.digest:
        raise LibraryError("file_changed")
    return data
