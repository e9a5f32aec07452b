"""From a client's messages to a turn."""

from collections.abc import AsyncIterator
from typing import Annotated, NamedTuple, Self

from fastapi import Request
from pydantic import BaseModel, BeforeValidator, Field, WithJsonSchema

from ..._conversation import LONGEST_QUESTION
from ..._engine import Engine
from ..._events import Event, VerdictEvent
from ..._text.language import LANGUAGES, Wording
from ..._types import Notice, Scope
from ..._web.query import Recency
from ..._write.compose import remark
from ..errors import language
from ..limits import Several
from ..views import base_of
from ..work import engine_of, turn
from . import chores
from .reply import Reply
from .text import as_said

_MODEL = "renvoi"
_CHORES_MODEL = "renvoi-tasks"
_WEB_MODELS: dict[str, Scope] = {"renvoi-web": "web", "renvoi-both": "both"}
# The engine reads no further, with room for the marks that are taken out first.
LONGEST_PAST = 2 * LONGEST_QUESTION
_TEXT_PARTS = ("text", "input_text", "output_text")
_ATTACHMENT = Wording(
    "Les pièces jointes d'un message ne sont pas lues. Ajoutez le fichier à la bibliothèque de "
    "Renvoi.",
    "A message's attachments are not read. Add the file to Renvoi's library.",
)


# Some clients send 0 or "true".
Flag = Annotated[bool, WithJsonSchema({"type": ["boolean", "number", "string"]})]


class Part(BaseModel):
    type: str = "text"
    text: str | None = None


def _as_parts(content: object) -> object:
    return [Part(text=content)] if isinstance(content, str | None) else content


class Message(BaseModel):
    """Only the text of `user` and `assistant` messages bears on the answer."""

    role: str = ""
    content: Annotated[
        Several[Part], Field(max_length=50), BeforeValidator(_as_parts, str | list[Part] | None)
    ] = []

    @classmethod
    def of(cls, role: str, text: str) -> Self:
        return cls(role=role, content=[Part(text=text)])

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.content if part.text)


class Filters(BaseModel):
    """They bear on the web. A domain that starts with `-` is left out."""

    search_domain_filter: Several[str] | None = None
    search_recency_filter: Recency | None = None


class Asking(BaseModel):
    model: str | None = None
    stream: Flag | None = None
    language_preference: str | None = None


class Search(NamedTuple):
    """What a request says of the web. `wanted` is None if it says nothing."""

    wanted: bool | None
    domains: list[str]
    recency: Recency | None


def model_names(engine: Engine) -> list[str]:
    return [_MODEL, *(_WEB_MODELS if engine._settings.web else ()), _CHORES_MODEL]


def is_perplexitys(request: Request) -> bool:
    """Its clients and OpenAI's share routes, but each chokes on a few of the other's fields."""
    sender = request.headers.get("user-agent", "").lower()
    return "perplexity" in sender or request.scope["path"] in ("/v1/sonar", "/v1/agent")


async def reply_to(
    request: Request, body: Asking, messages: list[Message], search: Search
) -> Reply:
    """Start the turn. A wrong request raises here, while a status can still say so."""
    engine = engine_of(request)
    model = body.model if body.model in (_CHORES_MODEL, *_WEB_MODELS) else _MODEL
    asked = [index for index, message in enumerate(messages) if message.role == "user"]
    last = messages[asked[-1]] if asked else Message()
    written = last.text
    system = next((m.text for m in messages if m.role in ("system", "developer")), "")
    named = model == _CHORES_MODEL or request.headers.get("x-openwebui-task", "").isidentifier()
    if named or chores.is_chore(system, written):
        result = chores.done(f"{system}\n{written}", _words(messages[asked[0]]) if asked else "")
        return Reply(model, language(request), "", _saying(request, result))

    question = _words(last)
    preference = (body.language_preference or "")[:2].lower()

    events = await turn(
        request,
        question,
        base_of(request),
        # Lazy, so that the turn's own thread does the work.
        history=map(_entry, messages[: asked[-1]] if asked else []),
        lang=preference if preference in LANGUAGES else None,
        scope=_scope(engine, model, search),
        domains=search.domains,
        recency=search.recency,
    )
    attached = question != written or any(part.type not in _TEXT_PARTS for part in last.content)
    notices = [Notice("attachment_ignored", _ATTACHMENT(events.lang))] if attached else []
    return Reply(model, events.lang, question, events, notices)


def _scope(engine: Engine, model: str, search: Search) -> Scope | None:
    if search.wanted is False:
        return "documents"
    if model in _WEB_MODELS:
        return _WEB_MODELS[model]
    filtered = search.domains or search.recency
    if filtered and engine._settings.web:
        return "web"
    # With the web off, `both` answers from the documents and says so.
    return "both" if filtered or search.wanted else None


def _words(message: Message) -> str:
    return chores.without_context(message.text)


def _entry(message: Message) -> dict[str, str]:
    text = _words(message)[:LONGEST_PAST]
    return {"role": message.role, "content": as_said(text) if message.role == "assistant" else text}


async def _saying(request: Request, text: str) -> AsyncIterator[Event]:
    _, [sentence] = remark(text, language(request))
    yield VerdictEvent(sentence, "", len(text))
