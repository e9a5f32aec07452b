"""Try the configured model, as a turn would."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from renvoi._core.types import Source
from renvoi._text.language import Bilingual, Lang
from renvoi._text.spelling import one_line, shorten

from .backend import Backend, Delta
from .config import ModelConfig
from .local.model import BuiltInModel
from .local.origin import Published
from .local.process import check_machine
from .model import ChatModel
from .prompt import PromptInput

_WORKS = Bilingual(
    "Modèle de langue : {model} répond, sur {url} ({server}), avec une fenêtre de {window} jetons.",
    "Language model: {model} answers, at {url} ({server}), with a window of {window} tokens.",
)
_UNLISTED = Bilingual(
    " Ce nom n'est pourtant pas parmi ceux du serveur : {known}.",
    " Yet that name is not among those of the server: {known}.",
)
_ASSUMED = Bilingual(
    " Le serveur ne dit pas la sienne : indiquez-la dans RENVOI_MODEL_CONTEXT.",
    " The server does not tell its own: give it in RENVOI_MODEL_CONTEXT.",
)
_WRITER_WORKS = Bilingual(
    "Modèle de langue : {name} répond, dans Renvoi. Cœurs : {threads} ; instructions "
    "vectorielles : {features} ; GPU : {gpus}. Fichier : {file}",
    "Language model: {name} answers, inside Renvoi. Cores: {threads}; vector instructions: "
    "{features}; GPU: {gpus}. File: {file}",
)
_WRITER_MISSING = Bilingual(
    "Modèle de langue : {name} sera téléchargé à la première question.",
    "Language model: {name} will be downloaded at the first question.",
)
_WRITER_SIZE = Bilingual(
    " {size} Mo à télécharger, dont il restera {kept} sur le disque.",
    " {size} MB to download, of which {kept} stay on disk.",
)
_NO_FEATURE, _NO_GPU = Bilingual("aucune", "none"), Bilingual("aucun", "none")
_SOURCE = Source(
    number=1,
    kind="document",
    document=None,
    title="Test",
    url="",
    page=None,
    lang="en",
    date=None,
    text="The test passed.",
    cited=False,
)
_PROMPT_INPUT = PromptInput(
    task="answer",
    question="Did it pass?",
    lang="en",
    sources=[_SOURCE],
    reminder="",
    last="",
    history=[],
)


class _AnsweredError(Exception):
    """Stops the trial call at the first word, which shows that the model works."""


def diagnose(config: ModelConfig, lang: Lang) -> str:
    """Return a line that says which model answers, or raise a `ChatError`."""
    return asyncio.run(_diagnose(ChatModel(config), lang))


def diagnose_writer(config: ModelConfig, cache: Path, lang: Lang) -> tuple[bool, str]:
    """Return whether the built-in writer is at hand, and a line on it. Nothing is downloaded."""
    check_machine()
    model = BuiltInModel(config, cache)
    origin, file = model.runtime.origin, model.runtime.file
    if not (isinstance(origin, Path) or file.is_file()):
        message = _WRITER_MISSING(lang, name=origin.name)
        if isinstance(origin, Published):
            message += _WRITER_SIZE(lang, size=origin.megabytes, kept=origin.kept_megabytes)
        return False, message
    asyncio.run(_try(model, replace(_PROMPT_INPUT, wants_a_fact=True)))
    process = model.runtime.start(lang)
    return True, _WRITER_WORKS(
        lang,
        name=origin.name,
        threads=process.threads,
        features=", ".join(process.features) or _NO_FEATURE,
        gpus=", ".join(process.gpus) or _NO_GPU,
        file=file,
    )


async def _try(model: ChatModel, prompt_input: PromptInput) -> Backend:
    def take(_: Delta) -> None:
        raise _AnsweredError

    async with model.session(prompt_input.lang, lambda _: None) as client:
        backend = await model.backend(client)
        with suppress(_AnsweredError):
            await model.call(client, prompt_input, take)
    return backend


async def _diagnose(model: ChatModel, lang: Lang) -> str:
    config, backend = model.config, await _try(model, _PROMPT_INPUT)
    details = {"model": backend.model, "server": backend.server, "window": model.window(backend)}
    message = _WORKS(lang, url=config.url, **details)
    # Some servers answer with the model that they have, whichever is asked for.
    if backend.models and {backend.model, f"{backend.model}:latest"}.isdisjoint(backend.models):
        message += _UNLISTED(lang, known=shorten(one_line(", ".join(backend.models)), 400))
    if not config.window and not backend.window:
        message += _ASSUMED(lang)
    return message
