"""What is installed, what is missing, and how to get it. It downloads nothing."""

import platform
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from renvoi._core.errors import ModelError, RenvoiError, explain
from renvoi._core.settings import Settings
from renvoi._engine.workspace import LOCAL_USER
from renvoi._llm.config import model_config
from renvoi._models.catalogue import CHECKER, EMBEDDER, RERANKER
from renvoi._models.weights import Weights
from renvoi._read import ocr
from renvoi._store import SqliteStore, open_store
from renvoi._text.language import LANGUAGES, Bilingual

from .screen import location

Status = Literal["ok", "missing", "broken"]

_LIBRARY = Bilingual(
    "Bibliothèque : {documents} document(s), {threads} conversation(s), dans {home}",
    "Library: {documents} document(s), {threads} thread(s), in {home}",
)
_DAMAGED = Bilingual(
    "La bibliothèque de {home} est endommagée. Mettez-la de côté, puis lancez « renvoi restore » "
    "ou ajoutez de nouveau vos documents.",
    'The library in {home} is damaged. Move it aside, then run "renvoi restore" or add your '
    "documents again.",
)
_NO_VECTORS = Bilingual(
    "Recherche par le sens : {count} passage(s) en attente. « renvoi add » les prépare.",
    'Search by meaning: {count} passage(s) to go. "renvoi add" prepares them.',
)
_TRACES = Bilingual(
    "Des traces d'une suppression restent à effacer. Attendez la fin des sauvegardes, ou libérez "
    "de l'espace disque, puis relancez « renvoi doctor ».",
    "Traces of a deletion are still to be erased. Let backups end, or free some disk space, then "
    'run "renvoi doctor" again.',
)
_UNFINISHED = Bilingual(
    "Indexation inachevée : lancez « renvoi add » sur {path}",
    'Indexing is not finished: run "renvoi add" on {path}',
)
_MODEL = Bilingual("{role} : prêt, dans {cache}", "{role}: ready, in {cache}")
_NO_MODEL = Bilingual(
    "{role} : absent. {name} ({size} Mo) sera téléchargé au premier besoin. Hors ligne, indiquez "
    "son dossier dans {variable}.",
    "{role}: missing. {name} ({size} MB) will be downloaded when first needed. Offline, name its "
    "folder in {variable}.",
)
_WEB = Bilingual("Web : les recherches vont à {names}", "Web: searches go to {names}")
_NO_WEB = Bilingual("Web : désactivé (RENVOI_WEB=off)", "Web: off (RENVOI_WEB=off)")
_NO_CHAT_MODEL = Bilingual(
    "Modèle de langue : aucun, les réponses sont des citations. Pour en utiliser un, réglez "
    "RENVOI_MODEL=local, ou RENVOI_MODEL et RENVOI_MODEL_URL pour un serveur.",
    "Language model: none, so answers are quotes. To use one, set RENVOI_MODEL=local, or "
    "RENVOI_MODEL and RENVOI_MODEL_URL for a server.",
)
_OCR = Bilingual("OCR : Tesseract, français et anglais", "OCR: Tesseract, French and English")
_NO_OCR = Bilingual(
    "OCR : il manque Tesseract ou une de ses langues (fra, eng), utiles aux seuls PDF numérisés. "
    "Debian, Ubuntu : apt install tesseract-ocr tesseract-ocr-fra ; macOS : brew install tesseract "
    "tesseract-lang",
    "OCR: Tesseract or one of its languages (fra, eng) is missing; only scanned PDFs need them. "
    "Debian, Ubuntu: apt install tesseract-ocr tesseract-ocr-fra; macOS: brew install tesseract "
    "tesseract-lang",
)
_VOICES = Bilingual("Lecture à voix haute : {names}", "Reading aloud: {names}")
_FFMPEG = Bilingual("Formats audio : ffmpeg", "Audio formats: ffmpeg")


@dataclass(frozen=True)
class Check:
    """One line of `renvoi doctor`: what was looked at, how it is, and what to do."""

    name: str
    status: Status
    message: str


def checks(settings: Settings) -> Iterator[Check]:
    """Yield a check for each part of the installation."""
    yield Check("renvoi", "ok", f"Renvoi {version('renvoi')}, Python {platform.python_version()}")
    try:
        yield from _library(settings)
    except RenvoiError as error:
        yield Check("library", "broken", explain(error, settings.lang))
    yield from (_check_model(weights, settings) for weights in (RERANKER, CHECKER))
    if settings.vectors:
        yield _check_model(EMBEDDER, settings)
    yield _check_chat_model(settings)
    yield _check_web(settings)
    complete = len(ocr.languages()) == 2
    yield Check(
        "ocr", "ok" if complete else "missing", (_OCR if complete else _NO_OCR)(settings.lang)
    )
    yield from _check_voice(settings)


def _check_voice(settings: Settings) -> Iterator[Check]:
    # Imported late, for the cold start: voice loads NumPy.
    from renvoi._voice.audio import ffmpeg
    from renvoi._voice.errors import VoiceError
    from renvoi._voice.synthesis import synthesiser
    from renvoi._voice.transcriber import Transcriber

    lang = settings.lang

    def dictation() -> Check:
        Transcriber.check()
        return _check_model(Transcriber(settings).loader.weights, settings)

    def speech() -> Check:
        found = {code: synthesiser(settings.home, code) for code in LANGUAGES}
        names = ", ".join(f"{Path(used.program).stem} ({code})" for code, used in found.items())
        return Check("speech", "ok", _VOICES(lang, names=names))

    def formats() -> Check:
        ffmpeg()
        return Check("ffmpeg", "ok", _FFMPEG(lang))

    for name, check in {"whisper": dictation, "speech": speech, "ffmpeg": formats}.items():
        try:
            yield check()
        except RenvoiError as error:
            status: Status = "missing" if isinstance(error, VoiceError) else "broken"
            yield Check(name, status, explain(error, lang))


def _library(settings: Settings) -> Iterator[Check]:
    lang = settings.lang
    with closing(open_store(settings)) as store:
        if not store.is_sound():
            yield Check("library", "broken", _DAMAGED(lang, home=store.name))
            return
        documents, threads = store.documents.all(LOCAL_USER), store.threads.all(LOCAL_USER)
        counts = {"documents": len(documents), "threads": len(threads)}
        yield Check("library", "ok", _LIBRARY(lang, home=store.name, **counts))
        unfinished = store.documents.unfinished_additions(LOCAL_USER)
        for url in unfinished + [document.url for document in documents if document.pending_pages]:
            yield Check("indexing", "missing", _UNFINISHED(lang, path=location(url)))
        if settings.vectors and (count := store.vectors.count_lacking(LOCAL_USER, within=None)):
            yield Check("vectors", "missing", _NO_VECTORS(lang, count=count))
        if isinstance(store, SqliteStore) and store.is_purge_due():
            yield Check("deletion", "missing", _TRACES(lang))


def _check_chat_model(settings: Settings) -> Check:
    lang = settings.lang
    try:
        if not (config := model_config(settings)):
            return Check("model", "ok", _NO_CHAT_MODEL(lang))
        # Imported late, for the cold start: it loads the HTTP client.
        from renvoi._llm.diagnosis import diagnose, diagnose_writer

        if config.origin:
            is_ready, message = diagnose_writer(config, settings.cache, lang)
            return Check("model", "ok" if is_ready else "missing", message)
        return Check("model", "ok", diagnose(config, lang))
    except RenvoiError as error:
        return Check("model", "broken", explain(error, lang))


def _check_web(settings: Settings) -> Check:
    """Return the check of the web settings. It contacts nobody."""
    try:
        if not settings.web:
            return Check("web", "ok", _NO_WEB(settings.lang))
        # Imported late, for the cold start: it loads the HTTP client.
        from renvoi._web.client import Web

        return Check("web", "ok", _WEB(settings.lang, names=Web(settings).recipients))
    except RenvoiError as error:
        return Check("web", "broken", explain(error, settings.lang))


def _check_model(weights: Weights[object], settings: Settings) -> Check:
    lang, role = settings.lang, weights.role(settings.lang).capitalize()
    if not weights.is_at_hand(settings):
        origin = {"name": weights.repository, "size": weights.megabytes}
        message = _NO_MODEL(lang, role=role, variable=f"RENVOI_{weights.name.upper()}", **origin)
        return Check(weights.name, "missing", message)
    try:
        weights.load(settings, lang)
    except ModelError as error:
        return Check(weights.name, "broken", explain(error, lang))
    return Check(weights.name, "ok", _MODEL(lang, role=role, cache=settings.cache))
