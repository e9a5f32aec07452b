"""Servers that speak OpenAI's protocol, each of which tells its window in its own way."""

from collections.abc import AsyncGenerator
from typing import Any

from . import ollama
from .backend import TEMPERATURE, Backend, Delta, Message, first_number
from .faults import ChatError, unknown_model
from .link import Link, at, items

_LLAMA_CPP, _VLLM = "llama.cpp", "vLLM"
_WINDOW_FIELDS = ("max_model_len", "max_context_length", "context_length", "context_window")


class OpenAI(Backend):
    async def stream(
        self, link: Link, messages: list[Message], room: int
    ) -> AsyncGenerator[Delta, None]:
        request = {"model": self.model, "messages": messages, "stream": True, **self.options}
        if "max_tokens" in request:
            request["max_tokens"] = room
        async for chunk in link.objects(f"{link.config.url}/chat/completions", request):
            choice = at(chunk, "choices", 0)
            ending = str(at(choice, "finish_reason") or "")
            yield _delta(at(choice, "delta") or at(choice, "message"))
            if ending in ("error", "content_filter", "abort"):
                raise ChatError("model_failed", cause=ending)
            yield Delta("", ending="length" if ending == "model_length" else ending)

    async def count(self, link: Link, text: str) -> int:
        if self.server == _LLAMA_CPP:
            request = {"model": self.model, "content": text}
            if tokens := items(
                await link.offered(f"{link.config.root}/tokenize", request), "tokens"
            ):
                return len(tokens)
        return await super().count(link, text)


def _delta(delta: Any) -> Delta:
    reasons = bool(at(delta, "reasoning_content") or at(delta, "reasoning"))
    content = at(delta, "content")
    if not isinstance(content, list):
        return Delta(str(content or ""), reasons)
    texts = [str(at(part, "text") or "") for part in content if at(part, "type") == "text"]
    return Delta("".join(texts), reasons or len(texts) < len(content))


async def probe(link: Link) -> Backend:
    config = link.config
    listed = items(await link.offered(f"{config.url}/models"), "data")
    entries = {str(at(entry, "id")): entry for entry in listed}
    if not config.name and len(entries) != 1:
        # If the list could not be had, this says why.
        await link.json(f"{config.url}/models")
        raise unknown_model("", list(entries))
    model = config.name or next(iter(entries))
    backend = OpenAI(
        server="OpenAI",
        model=model,
        models=list(entries),
        window=first_number(at(entries, model, name) for name in _WINDOW_FIELDS),
        options={"max_tokens": 0, "temperature": TEMPERATURE},
    )
    if at(listed, 0, "owned_by") == "vllm":
        backend.server = _VLLM
    elif backend.window is None and not config.is_hosted:
        # Ollama cuts silently what comes through this protocol.
        if "version" in await link.offered(f"{config.root}/api/version"):
            return await ollama.probe(link)
        await _ask_local_server(link, backend)
    if backend.server in (_LLAMA_CPP, _VLLM):
        backend.options["chat_template_kwargs"] = {"enable_thinking": False}
    return backend


async def _ask_local_server(link: Link, backend: Backend) -> None:
    """The window of llama.cpp and LM Studio is the one that the model was loaded with."""
    root = link.config.root
    properties = await link.offered(f"{root}/props")
    if "default_generation_settings" in properties:
        backend.server, backend.separates = _LLAMA_CPP, True
        backend.window = first_number([at(properties, "default_generation_settings", "n_ctx")])
        return
    for entry in items(await link.offered(f"{root}/api/v1/models"), "models"):
        for loaded in items(entry, "loaded_instances"):
            if backend.model in (at(entry, "key"), at(loaded, "id")):
                backend.server = "LM Studio"
                backend.window = first_number([at(loaded, "config", "context_length")])
