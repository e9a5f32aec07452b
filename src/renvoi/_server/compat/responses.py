"""The Responses API: OpenAI's, and Perplexity's, which lists its sources in another way."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import asdict
from itertools import count
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from pydantic import BaseModel, BeforeValidator, Field

from renvoi._core.errors import StoreError
from renvoi._follow.conversation import REMEMBERED_TURNS
from renvoi._server import sse
from renvoi._server.errors import RequestError, failure
from renvoi._server.limits import Several
from renvoi._server.work import workspace_of
from renvoi._store.responses import ResponseStore, StoredResponse
from renvoi._text.spelling import clean

from .asking import (
    MAX_PAST_MESSAGE_CHARS,
    Asking,
    Filters,
    Flag,
    Message,
    Search,
    is_from_perplexity,
    reply_to,
)
from .attachments import split_message
from .reply import Reply, as_search_result

_Json = dict[str, Any]
_Keep = Callable[[str], Awaitable[None]]

# Perplexity's client has no type for these.
_OPENAI_EVENTS = ("content_part.", "output_text.annotation.")

router = APIRouter()


class ToolFilters(Filters):
    """Filters on the web search tool."""

    allowed_domains: Several[str] | None = None


class Tool(BaseModel):
    """A tool that the client offers. Only a web search is heeded."""

    type: str = ""
    filters: ToolFilters | None = None


def _as_messages(given: object) -> object:
    return [Message.of("user", given)] if isinstance(given, str) else given


class ResponseRequest(Asking):
    """A request to the Responses API. Any other field is ignored."""

    input: Annotated[
        Several[Message],
        Field(min_length=1, examples=["Qui a créé Debian ?"]),
        BeforeValidator(_as_messages, str | list[Message]),
    ]
    instructions: str | None = None
    previous_response_id: str | None = None
    store: Flag | None = None
    tools: Several[Tool] | None = None
    preset: str | None = None


@router.post("/v1/agent", include_in_schema=False)
@router.post("/v1/responses", responses=sse.WHOLE_OR_STREAMED)
async def responses(request: Request, body: ResponseRequest) -> Response:
    """Answer the last user message of `input`, which may go on from `previous_response_id`."""
    store, previous = workspace_of(request).responses, body.previous_response_id
    earlier = await run_in_threadpool(store.get, previous) if previous else StoredResponse([], [])
    if earlier is None:
        raise RequestError("response_not_found", name=previous)
    system = [Message.of("system", body.instructions)] if body.instructions else []
    given, referred = await run_in_threadpool(_resolve_references, body.input, store)
    messages = [*system, *(Message.of(*said) for said in earlier.messages), *given]
    reply = await reply_to(request, body, messages, _search(body.tools or []))

    async def keep(name: str) -> None:
        if body.store is not False:
            recent = _recent_messages([*messages, Message.of("assistant", reply.text)])
            cited = filter(None, (source.document for source in reply.sources + reply.closest))
            quoted = {*earlier.documents, *referred, *cited}
            # On a full disk the answer is still given. Going on from it is then refused.
            with suppress(StoreError):
                await run_in_threadpool(store.put, name, StoredResponse(recent, sorted(quoted)))

    events = _Response(reply, previous, bool(body.preset) or is_from_perplexity(request)).events(
        keep
    )
    if body.stream:
        return sse.event_stream(request, _number_events(request, events))
    return JSONResponse([event async for event in events][-1]["response"])


def _recent_messages(messages: list[Message]) -> list[tuple[str, str]]:
    recent = [message for message in messages if message.role in ("user", "assistant")][
        -2 * REMEMBERED_TURNS :
    ]
    texts = [
        split_message(message.text).typed if message.role == "user" else message.text
        for message in recent
    ]
    return [
        (message.role, clean(text[:MAX_PAST_MESSAGE_CHARS]))
        for message, text in zip(recent, texts, strict=True)
    ]


def _resolve_references(
    items: list[Message], store: ResponseStore
) -> tuple[list[Message], set[str]]:
    """Put an earlier reply in place of each reference to it. Also return what these quote."""
    messages, documents = [], set[str]()
    for item in items:
        is_reference = item.type == "item_reference" or (item.type is None and not item.role)
        if is_reference and item.id and item.id.startswith("msg_"):
            kept = store.get(item.id.replace("msg_", "resp_", 1))
            if kept is None:
                raise RequestError("response_not_found", name=item.id)
            messages.append(Message.of(*kept.messages[-1]))
            documents.update(kept.documents)
        elif not is_reference:
            messages.append(item)
    return messages, documents


def _search(tools: list[Tool]) -> Search:
    tool = next((tool for tool in tools if tool.type.startswith("web_search")), None)
    filters = (tool and tool.filters) or ToolFilters()
    domains = [*(filters.allowed_domains or []), *(filters.search_domain_filter or [])]
    return Search(True if tool else None, domains, filters.search_recency_filter)


async def _number_events(
    request: Request, events: AsyncIterator[_Json]
) -> AsyncIterator[sse.Message]:
    numbers = count()
    try:
        async for event in events:
            yield event["type"], event | {"sequence_number": next(numbers)}
    except Exception as error:
        # The event's own fields are flat, but OpenAI's client raises only on an `error` key.
        body = failure(request, error)[1].model_dump()
        yield "error", body["error"] | body | {"type": "error", "sequence_number": next(numbers)}


class _Response:
    """A reply in the shape of a response. Its output is a search, if any, then a message."""

    def __init__(self, reply: Reply, previous: str | None, for_perplexity: bool) -> None:
        self._reply = reply
        self._previous = previous
        self._for_perplexity = for_perplexity
        self._key = secrets.token_hex(12)
        self._output: list[_Json] = []

    async def events(self, keep: _Keep) -> AsyncIterator[_Json]:
        """Yield the events of the response. `keep` stores it, just before the last."""
        async for event in self._all_events(keep):
            if not (self._for_perplexity and event["type"].startswith(_OPENAI_EVENTS)):
                yield event | {"type": f"response.{event['type']}"}

    async def _all_events(self, keep: _Keep) -> AsyncIterator[_Json]:
        yield self._state_event("created", "in_progress")
        yield self._state_event("in_progress", "in_progress")
        writing = False
        async for piece in self._reply.pieces():
            steps: list[_Json] = []
            if not piece:
                steps += self._search_begins()
            elif not writing:
                steps += self._search_ends()
                steps += self._message_begins()
                writing = True
            if piece:
                steps.append(self._text_event("output_text.delta", delta=piece, logprobs=[]))
            for event in steps:
                yield event
        for event in self._message_ends():
            yield event
        await keep(f"resp_{self._key}")
        yield self._state_event("completed", "completed")

    def _search_begins(self) -> Iterator[_Json]:
        if not self._for_perplexity:
            yield self._item_added(self._search_call("in_progress"))
            yield self._search_event("in_progress")
            yield self._search_event("searching")

    def _search_ends(self) -> Iterator[_Json]:
        if not self._reply.searches:
            return
        if self._for_perplexity:
            results = [
                as_search_result(source) | {"id": source.number} for source in self._reply.sources
            ]
            item = {"type": "search_results", "queries": [self._reply.query], "results": results}
            yield {"type": "reasoning.search_results", "results": results}
            yield self._item_added(item)
            yield self._item_done(item)
        else:
            yield self._search_event("completed")
            yield self._item_done(self._search_call("completed"))

    def _message_begins(self) -> Iterator[_Json]:
        yield self._item_added(self._message("in_progress", []))
        yield self._text_event("content_part.added", part=_part("", []))

    def _message_ends(self) -> Iterator[_Json]:
        notes = [{"type": "url_citation", **asdict(link)} for link in self._reply.links]
        part = _part(self._reply.text, notes)
        for n, note in enumerate(notes):
            yield self._text_event(
                "output_text.annotation.added", annotation=note, annotation_index=n
            )
        yield self._text_event("output_text.done", text=self._reply.text, logprobs=[])
        yield self._text_event("content_part.done", part=part)
        yield self._item_done(self._message("completed", [part]))

    def _state_event(self, kind: str, status: str) -> _Json:
        response = {
            "id": f"resp_{self._key}",
            "object": "response",
            "created_at": self._reply.created,
            "model": self._reply.model,
            "status": status,
            "error": None,
            "incomplete_details": None,
            "previous_response_id": self._previous,
            "output": list(self._output),
            "tools": [],
            "tool_choice": "auto",
            "parallel_tool_calls": False,
            "usage": self._usage() if status == "completed" else None,
        }
        return {"type": kind, "response": response}

    def _usage(self) -> _Json:
        usage = self._reply.usage
        return {
            "input_tokens": usage.prompt,
            "output_tokens": usage.completion,
            "total_tokens": usage.prompt + usage.completion,
            "input_tokens_details": {"cached_tokens": usage.cached, "cache_write_tokens": 0},
            "output_tokens_details": {"reasoning_tokens": 0},
        }

    def _search_call(self, status: str) -> _Json:
        query = self._reply.query
        sources = [{"type": "url", "url": source.url} for source in self._reply.sources]
        action = {"type": "search", "query": query, "queries": [query], "sources": sources}
        name = f"ws_{self._key}"
        return {"type": "web_search_call", "id": name, "status": status, "action": action}

    def _message(self, status: str, content: list[_Json]) -> _Json:
        item = {"type": "message", "id": f"msg_{self._key}", "role": "assistant"}
        return {**item, "status": status, "content": content}

    def _item_added(self, item: _Json) -> _Json:
        return {"type": "output_item.added", "output_index": len(self._output), "item": item}

    def _item_done(self, item: _Json) -> _Json:
        self._output.append(item)
        return {"type": "output_item.done", "output_index": len(self._output) - 1, "item": item}

    def _search_event(self, step: str) -> _Json:
        return {"type": f"web_search_call.{step}", "output_index": 0, "item_id": f"ws_{self._key}"}

    def _text_event(self, kind: str, **fields: object) -> _Json:
        place = {"item_id": f"msg_{self._key}", "output_index": len(self._output)}
        return {"type": kind, **place, "content_index": 0, **fields}


def _part(text: str, annotations: list[_Json]) -> _Json:
    return {"type": "output_text", "text": text, "annotations": annotations, "logprobs": []}
