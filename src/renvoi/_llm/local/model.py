"""The built-in writer, as a turn uses it."""

import asyncio
import hashlib
import json
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from renvoi._core.concurrency import run_detached
from renvoi._llm.backend import Backend, Delta, Message
from renvoi._llm.budget import Prompt
from renvoi._llm.config import ModelConfig
from renvoi._llm.errors import ChatError
from renvoi._llm.http_client import ModelHttpClient, at
from renvoi._llm.model import ChatModel
from renvoi._llm.openai import LLAMA_CPP, OpenAI
from renvoi._llm.prompt import PromptInput
from renvoi._models.loader import Status
from renvoi._text.language import Lang

from . import prompt
from .errors import WriterError
from .runtime import runtime_of

_WINDOW = 2560
_MAX_FACT_TOKENS = 160
_MAX_JSON_TOKENS = 120
_LONGEST_READING_S = 600
# Left alone, the model declines too many questions that quotes answer rightly.
_BIAS_AGAINST_DECLINING = -1.0
# Reading again this few tokens costs less than saving them.
_WORTH_SAVING = 32


class BuiltInModel(ChatModel):
    """A model that runs on this machine's own cores, for one turn at a time."""

    is_built_in = True

    def __init__(self, config: ModelConfig, cache: Path) -> None:
        assert config.origin
        super().__init__(replace(config, late_system_message=False))
        self.runtime = runtime_of(config.origin, cache, config.window or _WINDOW)
        options = {"max_tokens": 0, "temperature": 0, "stream_options": {"include_usage": True}}
        options["chat_template_kwargs"] = {"enable_thinking": False}
        self._own = OpenAI(LLAMA_CPP, "local", [], self.runtime.window, True, options=options)
        self.unopened = False
        self._is_starting = False

    def status(self) -> Status:
        """Return how far the model is from being ready."""
        status = self.runtime.status()
        is_loading = self._is_starting and status.state in ("missing", "ready")
        return Status("preparing") if is_loading else status

    def start(self, lang: Lang, on_ready: Callable[[], None] = lambda: None) -> None:
        """Fetch and load the model in the background, so that no question waits for it."""

        async def load() -> None:
            try:
                with suppress(ChatError):
                    async with self.session(lang, lambda _: None):
                        on_ready()
            finally:
                self._is_starting = False

        self._is_starting = True
        self.runtime.forget_failure()
        threading.Thread(target=lambda: asyncio.run(load()), daemon=True).start()

    @asynccontextmanager
    async def session(
        self, lang: Lang, on_step: Callable[[str], None]
    ) -> AsyncIterator[ModelHttpClient]:
        """Have the model to oneself. `on_step` is told of each wait, then that it is over."""
        waits = []

        def wait(step: str) -> None:
            waits.append(step)
            on_step(step)

        if not self.runtime.is_running:
            wait("load")
        async with self.runtime.line.turn(lambda: None if waits else wait("queue")):
            process = await run_detached(partial(self.runtime.start, lang))
            config = replace(self.config, url=process.url, key=process.key, socket=process.socket)
            async with aclosing(ModelHttpClient(config)) as client:
                if not process.has_read_opening:
                    await self._read_opening(client)
                    process.has_read_opening = True
                if waits:
                    on_step("write")
                yield client

    async def backend(self, client: ModelHttpClient) -> Backend:
        """Return what is known of the model, which needs no probe."""
        return self._own

    async def call(
        self, client: ModelHttpClient, prompt_input: PromptInput, take: Callable[[Delta], None]
    ) -> None:
        """Stream the reply to `take`."""
        try:
            await super().call(client, prompt_input, take)
        except ChatError as fault:
            if fault.code in ("model_cut", "model_unreachable"):
                raise WriterError("writer_stopped") from None
            raise

    async def fill_in(self, client: ModelHttpClient, messages: list[Message], schema: Any) -> Any:
        """Return the model's reply as JSON, which a grammar holds to a schema; or None."""
        reply = await self._complete(client, messages, _MAX_JSON_TOKENS, json_schema=schema)
        try:
            return json.loads(at(reply, "choices", 0, "message", "content") or "")
        except ValueError:
            return None

    async def _prompt(
        self, client: ModelHttpClient, backend: Backend, prompt_input: PromptInput
    ) -> Prompt:
        """The thread is left out, as reading it again would take longer than the answer."""
        if not prompt_input.wants_a_fact:
            history = prompt_input.history[-1:] if prompt_input.task == "more" else []
            return await super()._prompt(client, backend, replace(prompt_input, history=history))
        messages = [*prompt.OPENING, Message(role="user", content=prompt.request(prompt_input))]
        size = await self._count(client, backend, "\n".join(each["content"] for each in messages))
        bias = {"logit_bias": [[prompt.NO_ANSWER_START, _BIAS_AGAINST_DECLINING]]}
        return Prompt(messages, size, _MAX_FACT_TOKENS, {} if prompt_input.is_in_doubt else bias)

    async def _read_opening(self, client: ModelHttpClient) -> None:
        """Put the fixed opening of prompts in the model's cache, from the disk if it was saved.

        What is saved holds no word of a user.
        """
        slot = f"{client.config.root}/slots/0?action="
        file = self.runtime.file.stat()
        identity = repr((str(self.runtime.file), file.st_size, file.st_mtime_ns)).encode()
        saved = {"filename": f"{hashlib.sha256(identity).hexdigest()[:12]}.bin"}
        with suppress(ChatError):
            await client.json(slot + "restore", saved)
        with suppress(ChatError):
            reply = await self._complete(client, [*prompt.OPENING, {"role": "user", "content": ""}])
            if (at(reply, "timings", "prompt_n") or 0) > _WORTH_SAVING:
                await client.json(slot + "save", saved)

    async def _complete(
        self, client: ModelHttpClient, messages: list[Message], room: int = 1, **fields: object
    ) -> dict[str, Any]:
        request = {**self._own.options, "messages": messages, "max_tokens": room, **fields}
        del request["stream_options"]
        url = f"{client.config.url}/chat/completions"
        return await client.json(url, request, seconds=_LONGEST_READING_S)
