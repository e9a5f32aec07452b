"""From a client's messages to a turn."""

from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from typing import Annotated, NamedTuple, Self
from urllib.parse import quote

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, BeforeValidator, Field, WithJsonSchema

from renvoi._core.drafts import own_words
from renvoi._core.events import Event, VerdictEvent
from renvoi._core.types import Notice, Scope
from renvoi._engine.workspace import Workspace
from renvoi._follow.conversation import MAX_QUESTION_CHARS
from renvoi._server.errors import language
from renvoi._server.limits import Several
from renvoi._server.views import ATTACHMENTS, base_of
from renvoi._server.work import turn, workspace_of
from renvoi._text.language import LANGUAGES, Bilingual, Lang
from renvoi._web.query import Recency
from renvoi._write.messages import ScopeHints

from . import chores
from .attachments import split_message
from .reply import Reply
from .text import as_said, scope_of

_MODEL = "renvoi"
_RESEARCH_MODEL = "renvoi-research"
_CHORES_MODEL = "renvoi-tasks"
_WEB_MODELS: dict[str, Scope] = {
    "renvoi-web": "web",
    "renvoi-both": "both",
    "renvoi-research-web": "web",
}
# A turn reads no further, with room for the marks that are taken out first.
MAX_PAST_MESSAGE_CHARS = 2 * MAX_QUESTION_CHARS
# These clients choose a scope by the model's name.
_SCOPE_HINTS = ScopeHints(
    web=Bilingual("modèle `renvoi-web`", "model `renvoi-web`"),
    both=Bilingual("modèle `renvoi-both`", "model `renvoi-both`"),
)
_TEXT_PARTS = ("text", "input_text", "output_text")
_ATTACHMENT = Bilingual(
    "Une pièce jointe n'a pas été lue, car le message n'en donne pas le texte. Joignez-la comme "
    "texte, ou ajoutez le fichier à la bibliothèque de Renvoi.",
    "An attachment was not read, as the message does not give its text. Attach it as text, or add "
    "the file to Renvoi's library.",
)
_UNNAMED_FILE = Bilingual("Pièce jointe", "Attachment")
_FILE_ALONE = Bilingual("De quoi parle ce document ?", "What is this document about?")


# Some clients send 0 or "true".
Flag = Annotated[bool, WithJsonSchema({"type": ["boolean", "number", "string"]})]


class Part(BaseModel):
    """One part of a message's content. Only text is read."""

    type: str = "text"
    text: str | None = None


def _as_parts(content: object) -> object:
    return [Part(text=content)] if isinstance(content, str | None) else content


class Message(BaseModel):
    """A message of the conversation.

    Only the text of `user` and `assistant` messages bears on the answer.
    """

    role: str = ""
    type: str | None = None
    id: str | None = None
    content: Annotated[
        Several[Part], Field(max_length=50), BeforeValidator(_as_parts, str | list[Part] | None)
    ] = []

    @classmethod
    def of(cls, role: str, text: str) -> Self:
        """Return a message that holds one text."""
        return cls(role=role, content=[Part(text=text)])

    @property
    def text(self) -> str:
        """The text of all its parts."""
        return "\n".join(part.text for part in self.content if part.text)


class Filters(BaseModel):
    """Filters on a web search. A domain that starts with `-` is left out."""

    search_domain_filter: Several[str] | None = None
    search_recency_filter: Recency | None = None


class Asking(BaseModel):
    """The fields that chat completions and the Responses API share."""

    model: str | None = None
    stream: Flag | None = None
    language_preference: str | None = None


class Search(NamedTuple):
    """What a request says of the web. `wanted` is None if it says nothing."""

    wanted: bool | None
    domains: list[str]
    recency: Recency | None


def model_names(workspace: Workspace) -> list[str]:
    """Return the model names that a client may choose from."""
    web_models = _WEB_MODELS if workspace.settings.web else ()
    return [_MODEL, _RESEARCH_MODEL, *web_models, _CHORES_MODEL]


def is_from_perplexity(request: Request) -> bool:
    """Whether a request comes from a client of Perplexity.

    Its clients and OpenAI's share routes, but each chokes on a few of the other's fields.
    """
    sender = request.headers.get("user-agent", "").lower()
    return "perplexity" in sender or request.scope["path"] in ("/v1/sonar", "/v1/agent")


async def reply_to(
    request: Request, body: Asking, messages: list[Message], search: Search
) -> Reply:
    """Start the turn. A wrong request raises here, while a status can still say so."""
    workspace = workspace_of(request)
    model = body.model if body.model in (_CHORES_MODEL, _RESEARCH_MODEL, *_WEB_MODELS) else _MODEL
    asked = [index for index, message in enumerate(messages) if message.role == "user"]
    last = messages[asked[-1]] if asked else Message()
    written = last.text
    current = split_message(written)
    system = next((m.text for m in messages if m.role in ("system", "developer")), "")
    named = model == _CHORES_MODEL or request.headers.get("x-openwebui-task", "").isidentifier()
    if named or chores.is_chore(system, current.typed):
        result = chores.answer_chore(
            f"{system}\n{written}", _typed_text(messages[asked[0]]) if asked else ""
        )
        return Reply(model, language(request), "", _events_of_text(request, result))

    attachments = await run_in_threadpool(_attachments, messages, language(request))
    question = current.typed
    if current.attachments and not question:
        question = _FILE_ALONE(language(request))
    preference = (body.language_preference or "")[:2].lower()

    events = await turn(
        request,
        replace(workspace, scope_hints=_SCOPE_HINTS),
        question,
        base_of(request),
        # Lazy, so that the turn's own thread does the work.
        history=_history(messages[: asked[-1]] if asked else []),
        lang=preference if preference in LANGUAGES else None,
        scope=_scope(workspace, model, search),
        domains=search.domains,
        recency=search.recency,
        attachments=attachments,
        research=model.startswith(_RESEARCH_MODEL),
    )
    unread = current.names_files and not attachments
    unread = unread or any(part.type not in _TEXT_PARTS for part in last.content)
    notices = [Notice("attachment_ignored", _ATTACHMENT(events.lang))] if unread else []
    return Reply(model, events.lang, question, events, notices)


def _scope(workspace: Workspace, model: str, search: Search) -> Scope | None:
    if search.wanted is False:
        return "documents"
    if model in _WEB_MODELS:
        return _WEB_MODELS[model]
    filtered = search.domains or search.recency
    if filtered and workspace.settings.web:
        return "web"
    # With the web off, `both` answers from the documents and says so.
    return "both" if filtered or search.wanted else None


def _typed_text(message: Message) -> str:
    return split_message(message.text).typed


def _attachments(messages: list[Message], lang: Lang) -> list[dict[str, str]]:
    """The files of every message but the assistant's: clients send them again at each turn."""
    files = []
    for message in messages:
        if message.role != "assistant":
            for title, text in split_message(message.text).attachments:
                name = title or _UNNAMED_FILE(lang)
                files.append({"title": name, "url": ATTACHMENTS + quote(name), "text": text})
    return files


def _history(messages: list[Message]) -> Iterator[dict[str, object]]:
    """Yield the messages as a turn's history. A question's scope is the one its reply shows."""
    for message, following in zip(messages, [*messages[1:], Message()], strict=False):
        if message.role == "assistant":
            yield {"role": "assistant", "content": as_said(message.text[:MAX_PAST_MESSAGE_CHARS])}
        else:
            scope = scope_of(following.text) if following.role == "assistant" else None
            yield {
                "role": message.role,
                "content": _typed_text(message)[:MAX_PAST_MESSAGE_CHARS],
                "scope": scope,
            }


async def _events_of_text(request: Request, text: str) -> AsyncIterator[Event]:
    _, [sentence] = own_words(text, language(request))
    yield VerdictEvent(sentence, "", len(text))
