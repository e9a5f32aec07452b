"""Chat completions, with OpenAI's annotations and Perplexity's lists of sources."""

import secrets
from collections.abc import AsyncIterator
from dataclasses import asdict, dataclass, field
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from renvoi._server import sse
from renvoi._server.limits import Several

from .asking import Asking, Filters, Flag, Message, Search, is_from_perplexity, reply_to
from .reply import Reply, as_search_result

router = APIRouter()

_CHUNK = "chat.completion.chunk"


class StreamOptions(BaseModel):
    """What a stream carries besides the answer."""

    include_usage: Flag | None = None


class ChatRequest(Filters, Asking):
    """A request for a chat completion. Any other field is ignored."""

    messages: Several[Message] = Field(
        min_length=1, examples=[[{"role": "user", "content": "Qui a créé Debian ?"}]]
    )
    stream_options: StreamOptions | None = None
    stream_mode: str | None = None
    disable_search: Flag | None = None
    web_search_options: dict[str, object] | None = None


@router.post("/v1/sonar", include_in_schema=False)
@router.post("/chat/completions", responses=sse.WHOLE_OR_STREAMED)
@router.post("/v1/chat/completions", responses=sse.WHOLE_OR_STREAMED)
async def chat_completions(request: Request, body: ChatRequest) -> Response:
    """Answer the last user message, which may lean on the earlier ones. Nothing is stored."""
    wanted: bool | None = None
    if body.disable_search:
        wanted = False
    elif body.web_search_options is not None:
        wanted = True
    search = Search(wanted, body.search_domain_filter or [], body.search_recency_filter)
    completion = _Completion(await reply_to(request, body, body.messages, search))
    if not body.stream:
        return JSONResponse(await completion.whole())
    if body.stream_mode or is_from_perplexity(request):
        chunks = completion.for_perplexity(concise=body.stream_mode == "concise")
    else:
        chunks = completion.for_openai(
            bool(body.stream_options and body.stream_options.include_usage)
        )
    return sse.event_stream(request, _with_done_event(chunks))


@dataclass
class _Completion:
    """A reply in the shape of a chat completion."""

    reply: Reply
    id: str = field(default_factory=lambda: f"chatcmpl-{secrets.token_hex(12)}")

    async def whole(self) -> dict[str, Any]:
        """Wait for the end of the turn, and return the completion as one object."""
        async for _ in self.reply.pieces():
            pass
        message = _assistant_message(self.reply.text) | self._annotations()
        return self._last("chat.completion", message=message, delta=_assistant_message("")) | {
            "usage": self._usage()
        }

    async def for_openai(self, with_usage: bool) -> AsyncIterator[dict[str, Any]]:
        """Yield the chunks that OpenAI's clients expect."""
        yield self._object(_CHUNK, delta=_assistant_message(""))
        async for piece in self.reply.pieces():
            if piece:
                yield self._object(_CHUNK, delta={"content": piece})
        # OpenAI's stream helper cannot join annotations from several chunks.
        yield self._last(_CHUNK, delta=self._annotations())
        if with_usage:
            yield self._object(_CHUNK) | self._sources() | {"choices": [], "usage": self._usage()}

    async def for_perplexity(self, *, concise: bool) -> AsyncIterator[dict[str, Any]]:
        """Yield the chunks that Perplexity's clients expect.

        Each chunk repeats the text so far and the sources, unless the mode is concise.
        """
        async for piece in self.reply.pieces():
            if concise and piece and piece == self.reply.text:
                empty = {"delta": _assistant_message(""), "message": _assistant_message("")}
                yield self._object("chat.reasoning.done", **empty) | self._sources()
            if piece:
                so_far = _assistant_message("" if concise else self.reply.text)
                chunk = self._object(_CHUNK, delta=_assistant_message(piece), message=so_far)
                yield chunk if concise else chunk | self._sources()
        kind = "chat.completion.done" if concise else _CHUNK
        delta = _assistant_message("") | self._annotations()
        yield self._last(kind, delta=delta, message=_assistant_message(self.reply.text)) | {
            "usage": self._usage()
        }

    def _usage(self) -> dict[str, Any]:
        usage = self.reply.usage
        return {
            "prompt_tokens": usage.prompt,
            "completion_tokens": usage.completion,
            "total_tokens": usage.prompt + usage.completion,
            "prompt_tokens_details": {"cached_tokens": usage.cached},
            "cost": dict.fromkeys(("input_tokens_cost", "output_tokens_cost", "total_cost"), 0),
        }

    def _object(self, kind: str, **choice: object) -> dict[str, Any]:
        return {
            "id": self.id,
            "object": kind,
            "created": self.reply.created,
            "model": self.reply.model,
            "choices": [{"index": 0, "finish_reason": None, **choice}],
        }

    def _last(self, kind: str, **choice: object) -> dict[str, Any]:
        return self._object(kind, finish_reason="stop", **choice) | self._sources()

    def _annotations(self) -> dict[str, Any]:
        links = self.reply.links
        return {
            "annotations": [
                {"type": "url_citation", "url_citation": asdict(link)} for link in links
            ]
        }

    def _sources(self) -> dict[str, Any]:
        results = [
            as_search_result(source) | {"source": "web" if source.kind == "web" else "attachment"}
            for source in self.reply.sources
        ]
        return {"citations": [found["url"] for found in results], "search_results": results}


def _assistant_message(text: str) -> dict[str, Any]:
    return {"role": "assistant", "content": text}


async def _with_done_event(chunks: AsyncIterator[dict[str, Any]]) -> AsyncIterator[sse.Message]:
    async for chunk in chunks:
        yield None, chunk
    yield None, "[DONE]"
