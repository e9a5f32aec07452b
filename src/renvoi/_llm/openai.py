"""Servers that speak OpenAI's protocol, each of which tells its window in its own way."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from typing import Any
from urllib.parse import urlencode

from renvoi._core.types import Usage

from . import ollama
from .backend import TEMPERATURE, Backend, Delta, Message, first_number, usage_of
from .config import is_ollama_cloud
from .errors import ChatError, unknown_model
from .http_client import ModelHttpClient, at, items

LLAMA_CPP, _VLLM, _LM_STUDIO = "llama.cpp", "vLLM", "LM Studio"
_USAGE_WAIT_S = 0.5
_WINDOW_FIELDS = ("max_model_len", "max_context_length", "context_length", "context_window")


class OpenAI(Backend):
    """A model on a server that speaks OpenAI's protocol."""

    async def stream(
        self, client: ModelHttpClient, messages: list[Message], room: int
    ) -> AsyncGenerator[Delta, None]:
        """Yield the pieces of a reply from `/chat/completions`."""
        request = {"model": self.model, "messages": messages, "stream": True, **self.options}
        for name in request.keys() & {"max_tokens", "max_completion_tokens"}:
            request[name] = room
        url = f"{client.config.url}/chat/completions"
        async with aclosing(client.objects(url, request)) as chunks:
            async for chunk in chunks:
                choice = at(chunk, "choices", 0)
                ending = str(at(choice, "finish_reason") or "")
                yield _delta(at(choice, "delta") or at(choice, "message"))
                if ending in ("error", "content_filter", "abort"):
                    raise ChatError("model_failed", cause=ending)
                if ending:
                    usage = _usage(chunk) or await _usage_to_come(chunks)
                    ending = "length" if ending == "model_length" else ending
                    yield Delta("", ending=ending, usage=usage)

    async def count(self, client: ModelHttpClient, text: str) -> int:
        """Return the number of tokens in a text: exact from llama.cpp, else an estimate."""
        if self.server == LLAMA_CPP:
            request = {"model": self.model, "content": text}
            reply = await client.optional_json(f"{client.config.root}/tokenize", request)
            if tokens := items(reply, "tokens"):
                return len(tokens)
        return await super().count(client, text)


def _usage(chunk: Any) -> Usage | None:
    told = at(chunk, "usage")
    cached = at(told, "prompt_tokens_details", "cached_tokens")
    return usage_of(at(told, "prompt_tokens"), cached, at(told, "completion_tokens"))


async def _usage_to_come(chunks: AsyncIterator[dict[str, Any]]) -> Usage | None:
    """Most servers send the counts just after the end. The reply is whole without them."""
    with suppress(TimeoutError, ChatError):
        async with asyncio.timeout(_USAGE_WAIT_S):
            return _usage(await anext(chunks, None))
    return None


def _delta(delta: Any) -> Delta:
    reasons = bool(at(delta, "reasoning_content") or at(delta, "reasoning"))
    content = at(delta, "content")
    if not isinstance(content, list):
        return Delta(str(content or ""), reasons)
    texts = [str(at(part, "text") or "") for part in content if at(part, "type") == "text"]
    return Delta("".join(texts), reasons or len(texts) < len(content))


async def probe(client: ModelHttpClient) -> Backend:
    """Find out which server this is, and the window of the configured model."""
    config = client.config
    listed = items(await client.optional_json(f"{config.url}/models"), "data")
    entries = {str(at(entry, "id")): entry for entry in listed}
    if not config.name and len(entries) != 1:
        # If the list could not be had, this says why.
        await client.json(f"{config.url}/models")
        raise unknown_model("", list(entries))
    model = config.name or next(iter(entries))
    backend = OpenAI(
        server="OpenAI",
        model=model,
        models=list(entries),
        window=first_number(at(entries, model, name) for name in _WINDOW_FIELDS),
        options={
            "max_tokens": 0,
            "temperature": TEMPERATURE,
            "stream_options": {"include_usage": True},
        },
    )
    if at(listed, 0, "owned_by") == "vllm":
        backend.server = _VLLM
    elif backend.window is None:
        # Ollama cuts silently what comes through this protocol. Each of its models has a tag.
        may_be_ollama = not config.is_hosted or any(":" in name for name in entries)
        if may_be_ollama and "version" in await client.optional_json(f"{config.root}/api/version"):
            return await ollama.probe(client)
        if at(entries, model, "owned_by") == "library":
            # It is Ollama all the same, behind a proxy that lets only this protocol through.
            backend.server = ollama.NAME
        elif not config.is_hosted:
            await _ask_local_server(client, backend)
    if is_ollama_cloud(model) and not config.is_hosted:
        backend.host_elsewhere = ollama.CLOUD_HOST
    if backend.server == _LM_STUDIO:
        backend.options["reasoning_effort"] = "none"
    if backend.server in (LLAMA_CPP, _VLLM):
        backend.options["chat_template_kwargs"] = {"enable_thinking": False}
    return backend


async def _ask_local_server(client: ModelHttpClient, backend: Backend) -> None:
    """Learn from llama.cpp or LM Studio the window that the model was loaded with."""
    root = client.config.root
    properties = await client.optional_json(f"{root}/props")
    if "default_generation_settings" in properties:
        backend.server, backend.separates = LLAMA_CPP, True
        if not at(properties, "default_generation_settings", "n_ctx"):
            # A router has a window for each model, which it loads before it tells.
            with suppress(ChatError):
                properties = await client.json(
                    f"{root}/props?{urlencode({'model': backend.model})}"
                )
        backend.window = first_number([at(properties, "default_generation_settings", "n_ctx")])
        return
    for entry in items(await client.optional_json(f"{root}/api/v1/models"), "models"):
        if backend.model == at(entry, "key"):
            backend.server = _LM_STUDIO
        for loaded in items(entry, "loaded_instances"):
            if backend.model in (at(entry, "key"), at(loaded, "id")):
                backend.server = _LM_STUDIO
                backend.window = first_number([at(loaded, "config", "context_length")])
