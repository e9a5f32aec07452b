"""The configured model: what is learnt of its server, and the one call of a turn."""

import asyncio
import re
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace
from functools import partial

from renvoi._text.language import Lang

from . import ollama, openai
from .backend import Backend, Delta, Message
from .budget import Prompt, fit
from .config import ModelConfig
from .errors import ChatError, unknown_model
from .http_client import ModelHttpClient
from .prompt import PromptInput

# For a server that does not tell. A local one may cut silently, where a hosted one refuses.
_LOCAL_WINDOW, _HOSTED_WINDOW = 4096, 16_384
_AFTER_AN_OVERFLOW = 0.6
_COUNTS_KEPT = 2000

# A laptop may have to load the model, then read a whole thread at this pace.
_FIRST_WORD_S, _TOKENS_A_SECOND = 60, 20
_NEXT_WORD_S = 30
_WHOLE_REPLY_S = 600
_MAX_WAIT_S = 10


class ChatModel:
    """The language model that writes answers. It may serve several turns at once."""

    # Whether it runs in Renvoi, on the cores that the checker needs too.
    is_built_in = False

    def __init__(self, config: ModelConfig) -> None:
        self.config = config
        # Whether its reasoning comes with no opening tag; None until a reply has shown it.
        self.unopened: bool | None = None
        self._backend: Backend | None = None
        self._proven_window: int | None = None
        self._has_system_role = True
        self._counts: dict[int, int] = {}

    @asynccontextmanager
    async def session(
        self, lang: Lang, on_step: Callable[[str], None]
    ) -> AsyncIterator[ModelHttpClient]:
        """Give the connections of one turn. `on_step` would be told of any wait for them."""
        async with aclosing(ModelHttpClient(self.config)) as client:
            yield client

    async def backend(self, client: ModelHttpClient) -> Backend:
        """Return what is known of the server, which is probed on first use."""
        if backend := self._backend:
            return backend
        backend = await (ollama.probe(client) if self.config.is_ollama else openai.probe(client))
        self._backend, self._counts = backend, {}
        return backend

    def window(self, backend: Backend) -> int:
        """Return the smallest known context window, in tokens, or a safe default."""
        known = filter(None, (self.config.window, backend.window, self._proven_window))
        may_cut = not self.config.is_hosted or backend.server == ollama.NAME
        return min(known, default=_LOCAL_WINDOW if may_cut else _HOSTED_WINDOW)

    async def call(
        self, client: ModelHttpClient, prompt_input: PromptInput, take: Callable[[Delta], None]
    ) -> None:
        """Stream the reply to `take`. A request that is refused may be mended and sent again."""
        backend = await self.backend(client)
        try:
            await self._call(client, backend, prompt_input, take)
        except ChatError as fault:
            if fault.code not in ("model_loop", "model_too_long"):
                # The server may come back with another model or window.
                self._backend = self._proven_window = None
            if fault.code == "model_unknown":
                raise unknown_model(backend.model, backend.models) from None
            raise

    async def _call(
        self,
        client: ModelHttpClient,
        backend: Backend,
        prompt_input: PromptInput,
        take: Callable[[Delta], None],
    ) -> None:
        tried: set[str] = set()
        while True:
            prompt, started = await self._prompt(client, backend, prompt_input), False
            try:
                async with aclosing(self._stream_in_time(client, backend, prompt)) as deltas:
                    async for delta in deltas:
                        started = True
                        take(delta)
                return
            except ChatError as fault:
                if started or not await self._mend(fault, backend, prompt, tried):
                    raise

    async def _prompt(
        self, client: ModelHttpClient, backend: Backend, prompt_input: PromptInput
    ) -> Prompt:
        count, late = partial(self._count, client, backend), self.config.late_system_message
        prompt = await fit(
            prompt_input,
            self.window(backend),
            count,
            late_system_message=late,
            reasons=backend.reasons,
        )
        if self._has_system_role:
            return prompt
        system, first, *rest = prompt.messages
        joined = Message(role="user", content=f"{system['content']}\n\n{first['content']}")
        return prompt._replace(messages=[joined, *rest])

    async def _count(self, client: ModelHttpClient, backend: Backend, text: str) -> int:
        if len(self._counts) > _COUNTS_KEPT:
            self._counts = {}
        counts = self._counts
        if hash(text) not in counts:
            counts[hash(text)] = await backend.count(client, text)
        return counts[hash(text)]

    async def _stream_in_time(
        self, client: ModelHttpClient, backend: Backend, prompt: Prompt
    ) -> AsyncGenerator[Delta, None]:
        """The deltas that carry something, each within its deadline."""
        timeout, now = self.config.timeout, asyncio.get_running_loop().time
        seconds = timeout or _FIRST_WORD_S + prompt.size // _TOKENS_A_SECOND
        deadline, last_moment = now() + seconds, now() + seconds + _WHOLE_REPLY_S
        if prompt.options:
            backend = replace(backend, options={**backend.options, **prompt.options})
        async with aclosing(backend.stream(client, prompt.messages, prompt.room)) as deltas:
            while True:
                try:
                    async with asyncio.timeout_at(deadline):
                        delta = await anext(deltas, None)
                except TimeoutError:
                    raise ChatError("model_stalled", seconds=seconds) from None
                if delta is None:
                    raise ChatError("model_cut")
                if any(delta):
                    yield delta
                    seconds = timeout or _NEXT_WORD_S
                    deadline = now() + seconds
                if delta.ending == "length" or now() > last_moment:
                    raise ChatError("model_too_long")
                if delta.ending:
                    return

    async def _mend(
        self, fault: ChatError, backend: Backend, prompt: Prompt, tried: set[str]
    ) -> bool:
        """Apply a remedy to a refused request, and return whether to send it again.

        Each remedy is tried once, and lasts: no one request suits every server.
        """
        refused = [name for name in backend.options if re.search(rf"\b{name}\b", fault.body)]
        if fault.code == "model_failed" and refused:
            backend.options = {k: v for k, v in backend.options.items() if k not in refused}
            if "max_tokens" in refused and "max_completion_tokens" in fault.body:
                backend.options["max_completion_tokens"] = 0
            return True
        if fault.code in tried:
            return False
        tried.add(fault.code)
        if fault.code == "model_overflow":
            told = fault.window if fault.window and fault.window < self.window(backend) else None
            self._proven_window = told or int((prompt.size + prompt.room) * _AFTER_AN_OVERFLOW)
        elif fault.refuses_system_role and self._has_system_role:
            self._has_system_role = False
        elif fault.wait is not None and fault.wait <= _MAX_WAIT_S:
            await asyncio.sleep(fault.wait)
        else:
            return False
        return True
