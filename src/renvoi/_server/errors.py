"""Every failure as a status and a body in OpenAI's shape, with a stable code."""

import re
from collections.abc import Mapping
from typing import ClassVar

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import iter_route_contexts
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from renvoi._core.errors import (
    NotFoundError,
    ReadError,
    RenvoiError,
    StoreError,
    UsageError,
    details_of,
    explain,
    language_of_error,
)
from renvoi._engine.workspace import LOCAL_USER
from renvoi._render.plain import plain_error
from renvoi._text.language import LANGUAGES, Bilingual, Lang
from renvoi._web.errors import WebError

from .logs import log_crash
from .views import without_paths

# For a route that does not answer in JSON, though it fails in JSON.
JSON_FAILURE = {
    "description": "A failure",
    "content": {"application/json": {"schema": {"$ref": "#/components/schemas/ErrorBody"}}},
}

_KINDS = {
    NotFoundError: 404,
    UsageError: 400,
    ReadError: 400,
    WebError: 502,
    StoreError: 503,
    RenvoiError: 500,
}
_STATUSES = {
    "bad_token": 401,
    "foreign_host": 403,
    "foreign_origin": 403,
    "operator_only": 403,
    "shared_document": 403,
    "no_such_route": 404,
    "response_not_found": 404,
    "wrong_method": 405,
    "file_changed": 409,
    "name_taken": 409,
    "stopped": 409,
    "audio_too_long": 413,
    "body_too_large": 413,
    "file_too_large": 413,
    "busy": 429,
    "rate_limited": 429,
    "cancelled": 499,
    "internal_error": 500,
    "ffmpeg_missing": 501,
    "synthesiser_missing": 501,
    "voice_extra_missing": 501,
    "reader_unavailable": 503,
    "whisper_unavailable": 503,
}
_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "2"},
    501: {"X-Should-Retry": "false"},
    # The official clients would otherwise put the question to a failing provider twice more.
    502: {"X-Should-Retry": "false"},
}


class RequestError(UsageError):
    """The server turns a request down."""

    _messages: ClassVar[Mapping[str, Bilingual]] = {
        "bad_token": Bilingual(
            "Le jeton manque, est incorrect ou a été révoqué. Donnez-le comme clé d'API. "
            "« renvoi serve » dit au démarrage où le trouver ; sinon, demandez-en un à qui "
            "administre ce serveur.",
            'The token is missing, wrong or revoked. Give it as the API key. "renvoi serve" says '
            "where to find it when it starts; otherwise, ask whoever runs this server for one.",
        ),
        "foreign_host": Bilingual(
            "L'en-tête Host est mal formé. Mettez-y le nom du serveur, et son port.",
            "The Host header is malformed. Put the server's name in it, and its port.",
        ),
        "foreign_origin": Bilingual(
            "Une page d'un autre site ne peut pas interroger Renvoi. Ouvrez sa propre page ; "
            "derrière un proxy, transmettez l'en-tête Host tel quel.",
            "A page from another site may not query Renvoi. Open its own page; behind a proxy, "
            "pass the Host header on unchanged.",
        ),
        "operator_only": Bilingual(
            "Cette route est réservée à l'administration. Donnez le jeton du serveur.",
            "This route is for the server's operator. Give the server's own token.",
        ),
        "no_such_route": Bilingual(
            "Il n'y a rien à cette adresse. /openapi.json énumère les routes.",
            "There is nothing at this address. /openapi.json lists the routes.",
        ),
        "wrong_method": Bilingual(
            "Cette route n'accepte pas cette méthode. /openapi.json donne les siennes.",
            "This route does not take this method. /openapi.json gives those it does.",
        ),
        "body_too_large": Bilingual(
            "La requête dépasse {limit} Mo. Envoyez-en moins à la fois.",
            "The request is over {limit} MB. Send less at a time.",
        ),
        "bad_body": Bilingual(
            "Le corps de la requête est illisible. Envoyez un objet JSON, avec l'en-tête "
            "« Content-Type: application/json ».",
            "The request's body cannot be read. Send a JSON object, with the header "
            '"Content-Type: application/json".',
        ),
        "missing_field": Bilingual(
            "Le champ « {name} » manque. Ajoutez-le.", 'The field "{name}" is missing. Add it.'
        ),
        "bad_field": Bilingual(
            "Valeur incorrecte pour « {name} ». /openapi.json donne la forme attendue.",
            'Wrong value for "{name}". /openapi.json gives the expected form.',
        ),
        "response_not_found": Bilingual(
            "La réponse « {name} » est inconnue ou oubliée. Envoyez tout l'échange dans « input ».",
            'The response "{name}" is unknown or forgotten. Send the conversation in "input".',
        ),
        "busy": Bilingual(
            "{limit} demandes attendent déjà leur tour. Réessayez dans un instant.",
            "{limit} requests are already waiting their turn. Try again in a moment.",
        ),
        "rate_limited": Bilingual(
            "Vous avez dépassé {limit} demandes en une minute. Réessayez dans {seconds} s.",
            "You have sent over {limit} requests in a minute. Try again in {seconds} s.",
        ),
        "store_unavailable": Bilingual(
            "La bibliothèque est inaccessible. Réessayez, ou prévenez qui administre ce serveur.",
            "The library cannot be used. Try again, or tell whoever runs this server.",
        ),
        "cancelled": Bilingual(
            "La demande a été interrompue. Envoyez-la de nouveau.",
            "The request was interrupted. Send it again.",
        ),
        "stopped": Bilingual(
            "La réponse a été arrêtée, et n'est pas gardée. Reposez la question pour l'obtenir.",
            "The answer was stopped, and is not kept. Ask again to get it.",
        ),
        "internal_error": Bilingual(
            "Renvoi a rencontré une erreur imprévue. Réessayez ; le journal du serveur dit où.",
            "Renvoi met an unexpected error. Try again; the server's log says where.",
        ),
    }


class Problem(BaseModel):
    """What went wrong.

    `code` is stable, `message` gives the remedy, and `param` names the field at fault.
    """

    message: str
    type: str
    code: str
    param: str | None


class ErrorBody(BaseModel):
    """The body of any failure, in OpenAI's shape."""

    error: Problem


def language(request: Request, otherwise: Lang | None = None) -> Lang:
    """The first language that the client asks for and Renvoi speaks."""
    for name in re.findall(r"(?:^|,)\s*(\w+)", request.headers.get("accept-language", "").lower()):
        if name in LANGUAGES:
            return "fr" if name == "fr" else "en"
    default: Lang = request.app.state.lang
    return otherwise or default


def is_from_page(request: Request) -> bool:
    """Whether a person will read the reply in the page, where commands and ids mean nothing."""
    return request.headers.get("x-renvoi-client") == "page"


def failure(request: Request, cause: Exception) -> tuple[int, ErrorBody]:
    """Return the status and the body that an exception stands for, and note it for the log."""
    error = _as_renvoi_error(request, cause)
    usual = next(status for kind, status in _KINDS.items() if isinstance(error, kind))
    status = _STATUSES.get(error.code, usual)
    request.state.failure = status, error
    # Its message says where the store is, and its remedy is the operator's.
    if isinstance(error, StoreError) and request.state.owner != LOCAL_USER:
        error = RequestError("store_unavailable")
    named = error.code in ("bad_argument", "bad_field", "missing_field")
    wording = plain_error if is_from_page(request) else explain
    problem = Problem(
        message=without_paths(wording(error, language(request, language_of_error(error)))),
        type=_TYPES.get(status, "invalid_request_error" if status < 500 else "server_error"),
        code=error.code,
        param=details_of(error)["name"].en if named else None,
    )
    return status, ErrorBody(error=problem)


async def refusal(request: Request, cause: Exception) -> JSONResponse:
    """Return the response to a request that raised this exception."""
    status, body = failure(request, cause)
    headers = {"Allow": _allowed_methods(request)} if status == 405 else _HEADERS.get(status)
    if isinstance(cause, RequestError) and cause.code == "rate_limited":
        headers = {"Retry-After": details_of(cause)["seconds"].en}
    return JSONResponse(body.model_dump(), status, headers)


def _allowed_methods(request: Request) -> str:
    """Return the methods that a path allows. The router names only its first route's."""
    routes = iter_route_contexts(request.app.routes)
    at_path = [route for route in routes if route.path_regex.match(request.scope["path"])]
    return ", ".join(sorted({method for route in at_path for method in route.methods or ()}))


def _as_renvoi_error(request: Request, cause: Exception) -> RenvoiError:
    match cause:
        case RenvoiError():
            return cause
        case RequestValidationError():
            first = cause.errors()[0]
            name = ".".join(map(str, first["loc"][1:]))
            if not name or first["type"] == "json_invalid":
                return RequestError("bad_body")
            missing = first["type"] == "missing"
            return RequestError("missing_field" if missing else "bad_field", name=name)
        case HTTPException():
            codes = {404: "no_such_route", 405: "wrong_method"}
            return RequestError(codes.get(cause.status_code, "bad_body"))
        case ClientDisconnect():
            return RequestError("cancelled")
    log_crash(cause, id=request.state.id)
    return RequestError("internal_error")
