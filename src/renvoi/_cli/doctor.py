"""What is installed, what is missing, and how to get it. It downloads nothing."""

import platform
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from importlib.metadata import version
from typing import Literal

from .._engine import LOCAL_USER
from .._errors import ModelError, StoreError, explain
from .._models import weights
from .._read import ocr
from .._settings import Settings
from .._store import Store
from .._text.language import Wording
from .screen import location

_LIBRARY = Wording(
    "Bibliothèque : {documents} document(s), {threads} conversation(s), dans {home}",
    "Library: {documents} document(s), {threads} thread(s), in {home}",
)
_DAMAGED = Wording(
    "La bibliothèque de {home} est endommagée. Mettez ce dossier de côté et ajoutez de nouveau vos "
    "documents.",
    "The library in {home} is damaged. Move that folder aside and add your documents again.",
)
_UNFINISHED = Wording(
    "Indexation inachevée : lancez « renvoi add » sur {path}",
    'Indexing is not finished: run "renvoi add" on {path}',
)
_RERANKER = Wording("Modèle de classement : prêt, dans {cache}", "Ranking model: ready, in {cache}")
_NO_RERANKER = Wording(
    "Modèle de classement : absent. La première question télécharge {name} ({size} Mo). Hors "
    "ligne, indiquez son dossier dans RENVOI_RERANKER.",
    "Ranking model: missing. The first question downloads {name} ({size} MB). Offline, name its "
    "folder in RENVOI_RERANKER.",
)
_OCR = Wording("OCR : Tesseract, français et anglais", "OCR: Tesseract, French and English")
_NO_OCR = Wording(
    "OCR : il manque Tesseract ou une de ses langues (fra, eng), utiles aux seuls PDF numérisés. "
    "Debian, Ubuntu : apt install tesseract-ocr tesseract-ocr-fra ; macOS : brew install tesseract "
    "tesseract-lang",
    "OCR: Tesseract or one of its languages (fra, eng) is missing; only scanned PDFs need them. "
    "Debian, Ubuntu: apt install tesseract-ocr tesseract-ocr-fra; macOS: brew install tesseract "
    "tesseract-lang",
)


@dataclass(frozen=True)
class Check:
    name: str
    status: Literal["ok", "missing", "broken"]
    message: str


def checks(settings: Settings) -> Iterator[Check]:
    yield Check("renvoi", "ok", f"Renvoi {version('renvoi')}, Python {platform.python_version()}")
    try:
        yield from _library(settings)
    except StoreError as error:
        yield Check("library", "broken", explain(error, settings.lang))
    yield _reranker(settings)
    complete = len(ocr.languages()) == 2
    yield Check(
        "ocr", "ok" if complete else "missing", (_OCR if complete else _NO_OCR)(settings.lang)
    )


def _library(settings: Settings) -> Iterator[Check]:
    lang, home = settings.lang, settings.home
    with closing(Store(home)) as store:
        if not store.is_sound():
            yield Check("library", "broken", _DAMAGED(lang, home=home))
            return
        documents, threads = store.documents.all(LOCAL_USER), store.threads.all(LOCAL_USER)
        unfinished = store.documents.unfinished_additions(LOCAL_USER)
    counts = {"documents": len(documents), "threads": len(threads)}
    yield Check("library", "ok", _LIBRARY(lang, home=home, **counts))
    for url in unfinished + [document.url for document in documents if document.pending_pages]:
        yield Check("indexing", "missing", _UNFINISHED(lang, path=location(url)))


def _reranker(settings: Settings) -> Check:
    lang = settings.lang
    if not settings.reranker and not weights.is_prepared(settings):
        message = _NO_RERANKER(lang, name=weights.REPOSITORY, size=weights.DOWNLOAD_MB)
        return Check("reranker", "missing", message)
    try:
        weights.load_reranker(settings, lang)
    except ModelError as error:
        return Check("reranker", "broken", explain(error, lang))
    return Check("reranker", "ok", _RERANKER(lang, cache=settings.cache))
