"""The file behind a document, and the pages of a PDF."""

import hashlib
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, PlainTextResponse
from pydantic import Field

from ..._engine import Engine
from ..._errors import explain
from ..._library.files import content_of
from ..._library.places import to_path
from ..._store import Stamp
from ..._types import Document
from ..errors import language
from ..views import documents_by_id
from ..work import engine_of
from .asking import Strict
from .errors import AbsentError, LibraryError
from .highlights import PageImage, page_image
from .uploads import name_of

router = APIRouter(prefix="/documents/{id}")

_LONGEST_PASSAGE, _MOST_QUOTES = 10_000, 100
# Any other format is a download.
_SHOWN = {
    ".pdf": "application/pdf",
    **dict.fromkeys([".html", ".htm", ".xhtml"], "text/html"),
    **dict.fromkeys(["", ".txt", ".text", ".rst", ".md", ".markdown"], "text/plain; charset=utf-8"),
}
# A sandboxed file has an origin of its own, and runs no script. This one loads nothing either.
_INERT = (
    "sandbox allow-downloads; default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_ANY_FILE = {"*/*": {"schema": {"type": "string", "format": "binary"}}}


class Highlight(Strict):
    passage: str = Field("", max_length=_LONGEST_PASSAGE, description="A source's `text`.")
    quotes: Annotated[list[tuple[int, int]], Field(max_length=_MOST_QUOTES, fail_fast=True)] = (
        Field([], description="The `start` and `end` of citations in it.")
    )


@router.get("/file", response_class=Response, responses={200: {"content": _ANY_FILE}})
def get_file(request: Request, id: str) -> Response:
    """The document's file as it now is, in a sandbox. With no file, the text that was indexed."""
    engine = engine_of(request)
    [document] = documents_by_id(engine, [id])
    file = to_path(document.url) if _stamp(engine, document) else None
    if file and file.is_file():
        kind = _SHOWN.get(Path(name_of(document)).suffix.lower())
        headers = {"Content-Type": kind or "application/octet-stream"}
        return FileResponse(
            file,
            headers={**headers, "Content-Security-Policy": _INERT, "X-DNS-Prefetch-Control": "off"},
            filename=name_of(document),
            content_disposition_type="inline" if kind else "attachment",
        )
    passages = engine._store.passages.first(engine._owner, within=[id], limit=document.passages)
    warning = [explain(AbsentError("file_gone"), language(request))] if file else []
    return PlainTextResponse("\n\n".join([*warning, document.title, *(p.text for p in passages)]))


@router.post("/pages/{page}")
def draw_page(request: Request, id: str, page: int, body: Highlight) -> PageImage:
    """A page of a PDF as an image, with the places of a passage and its quotes. Pages start at 1.

    It fails with `file_gone` or `file_changed` unless the file is the one that was indexed.
    """
    engine = engine_of(request)
    [document] = documents_by_id(engine, [id])
    stamp = _stamp(engine, document)
    if not stamp or not document.url.lower().endswith(".pdf"):
        raise AbsentError("page_not_found", page=page)
    if not (file := to_path(document.url)).is_file():
        raise AbsentError("file_gone")
    if hashlib.sha256(data := content_of(file)).hexdigest() != stamp.digest:
        raise LibraryError("file_changed")
    return page_image(data, page, body.passage, body.quotes)


def _stamp(engine: Engine, document: Document) -> Stamp | None:
    """None unless Renvoi itself read the file: a text that was given may claim any URL."""
    stamp = engine._store.documents.stamp(engine._owner, document.url)
    return stamp if stamp and stamp.stat and document.url.startswith("file:") else None
