"""What this server can do just now, and the download of its models."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Any, Literal

from fastapi import APIRouter, HTTPException, Request

from renvoi._core.errors import explain
from renvoi._core.types import Scope
from renvoi._engine.workspace import LOCAL_USER, Workspace
from renvoi._llm.local.origin import Published
from renvoi._llm.local.process import is_installed
from renvoi._models.loader import Loader, State
from renvoi._models.loader import Status as ModelStatus
from renvoi._render.plain import plain_error
from renvoi._server import limits
from renvoi._server.errors import is_from_page, language
from renvoi._server.views import without_paths
from renvoi._server.work import workspace_of
from renvoi._store.users import user_of
from renvoi._voice.errors import VoiceError
from renvoi._voice.synthesis import synthesiser
from renvoi._voice.transcriber import Transcriber

router = APIRouter()

ModelName = Literal["reranker", "embedder", "checker", "whisper"]


@dataclass(frozen=True)
class LocalModel:
    """A model that runs on the server, and how far it is from being ready.

    `downloaded` is in megabytes, like its size. If it has `failed`, `message` says why.
    """

    name: str
    state: State
    megabytes: int
    downloaded: float
    message: str | None


@dataclass(frozen=True)
class Voice:
    """The dictation model. `cannot_hear` and `cannot_speak` say what to install, if anything."""

    model: LocalModel
    cannot_hear: str | None
    cannot_speak: str | None


@dataclass(frozen=True)
class Writer:
    """The built-in writer. While its model is `preparing`, `downloaded` follows the conversion.

    `kept_megabytes` stay on disk. Only the operator `may_switch` it on or off.
    """

    model: LocalModel
    kept_megabytes: int
    may_switch: bool


@dataclass(frozen=True)
class Status:
    """What the server can do just now.

    `web` says whether it may be searched. With no `chat_model`, answers are made of quotes.

    `web_recipients` would receive a question, and `scope` is the default one. `user` is the name
    that the token was made for. The operator has none. There is no `writer` if a server's model
    is set up, or if that extra is not installed.
    """

    version: str
    web: bool
    web_recipients: str | None
    scope: Scope
    chat_model: bool
    models: list[LocalModel]
    upload_megabytes: int
    voice: Voice
    user: str | None
    writer: Writer | None


@router.get("/status")
def get_status(request: Request) -> Status:
    """What is set up, and how far the models' downloads have come. It loads nothing."""
    workspace = workspace_of(request)
    return Status(
        version=version("renvoi"),
        web=workspace.settings.web,
        web_recipients=workspace.services.web_recipients(),
        scope=workspace.settings.scope,
        chat_model=workspace.services.llm is not None,
        models=[_model(request, loader) for loader in _loaders(workspace).values()],
        upload_megabytes=limits.UPLOAD_MB,
        voice=Voice(
            model=_model(request, request.app.state.transcriber.loader),
            cannot_hear=_what_to_install(request, Transcriber.check),
            cannot_speak=_what_to_install(
                request, lambda: synthesiser(workspace.settings.home, language(request))
            ),
        ),
        user=user_of(request.state.owner),
        writer=_writer(request, workspace),
    )


@router.post("/models/{name}/download", status_code=202)
def download_model(request: Request, name: ModelName) -> LocalModel:
    """Start fetching a model now, in place of when it is first needed. `/api/status` follows it."""
    workspace = workspace_of(request)
    if name == "whisper":
        Transcriber.check()
    loaders = {**_loaders(workspace), "whisper": request.app.state.transcriber.loader}
    if not (loader := loaders.get(name)):
        raise HTTPException(404)
    loader.fetch(language(request))
    return _model(request, loader)


def _loaders(workspace: Workspace) -> dict[str, Loader[Any]]:
    loaders: dict[str, Loader[Any]] = {"reranker": workspace.services.reranker}
    if workspace.settings.vectors:
        loaders["embedder"] = workspace.services.vectors.embedder
    loaders["checker"] = workspace.services.checker
    return loaders


def _what_to_install(request: Request, check: Callable[[], object]) -> str | None:
    """Return the message that says what to install for a voice check to pass, if anything."""
    try:
        check()
    except VoiceError as error:
        return explain(error, language(request))
    return None


def _writer(request: Request, workspace: Workspace) -> Writer | None:
    if not (is_installed() and workspace.services.writer):
        return None
    runtime, status = workspace.services.writer.runtime, workspace.services.writer.status()
    size = kept = round(status.size / 1e6)
    if isinstance(runtime.origin, Published):
        size, kept = runtime.origin.megabytes, runtime.origin.kept_megabytes
    model = _described(request, "writer", size, status)
    if status.size:
        model = replace(model, downloaded=round(status.downloaded_bytes / 1e6, 1))
    return Writer(model, kept, may_switch=workspace.owner == LOCAL_USER)


def _model(request: Request, loader: Loader[object]) -> LocalModel:
    return _described(request, loader.weights.name, loader.weights.megabytes, loader.status())


def _described(request: Request, name: str, size: int, status: ModelStatus) -> LocalModel:
    state, downloaded, failure, _ = status
    wording = plain_error if is_from_page(request) else explain
    message = without_paths(wording(failure, language(request))) if failure else None
    done = size if state in ("preparing", "ready") else min(size, round(downloaded / 1e6, 1))
    return LocalModel(name=name, state=state, megabytes=size, downloaded=done, message=message)
