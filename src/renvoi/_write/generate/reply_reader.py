"""Have the model write a turn, while its finished sentences are checked."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple

from renvoi._core.concurrency import Emit, run_detached
from renvoi._core.events import StepEvent
from renvoi._core.types import Usage
from renvoi._llm.backend import Backend, Delta
from renvoi._llm.errors import ChatError, ReasoningError
from renvoi._llm.http_client import ModelHttpClient
from renvoi._llm.local.prompt import NO_ANSWER
from renvoi._llm.loops import Repeats
from renvoi._llm.model import ChatModel
from renvoi._llm.prompt import PromptInput, is_echo
from renvoi._llm.reasoning import ReasoningFilter
from renvoi._text.spelling import clean
from renvoi._text.splitter import Piece, Splitter

from .stream_checker import StreamChecker
from .tidy import is_finished

# In characters. A reply includes its reasoning.
_MAX_ANSWER_LENGTH, _MAX_REPLY_LENGTH = 6000, 60_000


class _QueuedPiece(NamedTuple):
    """A piece that waits for its check, and the text that came `before` it."""

    stream_checker: StreamChecker
    before: str
    piece: Piece
    is_kept: bool


class ReplyReader:
    """Reads a model's reply as it streams, and has each finished piece checked.

    After `write`, `stream_checker` holds the answer, and `fault` what cut it short.
    """

    def __init__(
        self,
        model: ChatModel,
        prompt_input: PromptInput,
        new_stream_checker: Callable[[], StreamChecker],
        *,
        drafts: bool,
    ) -> None:
        self.fault: ChatError | None = None
        self.usage: Usage | None = None
        self._model = model
        self._prompt_input = prompt_input
        self._new_stream_checker = new_stream_checker
        self._drafts = drafts
        self._received = 0
        self._has_reasoned = False
        self._start()

    async def write(
        self, emit: Emit, on_hosted: Callable[[str], None], *, checker_at_hand: bool
    ) -> None:
        """Call the model, and `emit` the draft and the verdicts until the reply ends.

        `on_hosted` is given the model's host, before anything is sent, if it is beyond this
        network.
        """
        self._emit = emit
        self._queue: asyncio.Queue[_QueuedPiece | None] = asyncio.Queue()
        model, lang = self._model, self._prompt_input.lang
        try:
            async with model.session(lang, lambda step: emit(StepEvent(step))) as client:
                if model.is_built_in:
                    # Each takes every core, and is slowed far more by sharing them than by waiting.
                    await self._read(client, on_hosted)
                    await self._check(checker_at_hand=False)
                    return
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._check(checker_at_hand))
                    await self._read(client, on_hosted)
        except ChatError as fault:
            self.fault = fault

    @property
    def has_no_answer(self) -> bool:
        """Whether the reply is the sign that the built-in writer gives to decline."""
        return self._prompt_input.wants_a_fact and self._text.startswith(NO_ANSWER)

    def _start(self) -> None:
        self.stream_checker = self._new_stream_checker()
        self._splitter, self._repeats = Splitter(), Repeats()
        self._text, self._shown, self._position = "", 0, 0

    async def _read(self, client: ModelHttpClient, on_hosted: Callable[[str], None]) -> None:
        model = self._model
        self._filter = ReasoningFilter(model.unopened)
        try:
            backend = await model.backend(client)
            if backend.host_elsewhere or model.config.is_hosted:
                on_hosted(backend.host_elsewhere or model.config.host)
            if backend.separates and model.unopened is None:
                self._filter.apart()
            try:
                await model.call(client, self._prompt_input, self._take)
                model.unopened = bool(self._filter.unopened)
            finally:
                self._learn(backend)
        except ChatError as fault:
            self.fault = fault
            if fault.code == "model_too_long" and self._has_reasoned and not self._text:
                self.fault = ReasoningError(fault.code)
        self._show(self._filter.finish(whole=not self.fault))
        last = self._splitter.finish()
        self._submit([piece for piece in last if not self.fault or is_finished(piece)])
        self._queue.put_nowait(None)

    def _learn(self, backend: Backend) -> None:
        """Keep for the next turns what this reply has shown of the model's reasoning."""
        separated = backend.separates
        if self._has_reasoned or self._filter.unopened:
            backend.note_reasoning()
        if backend.separates and not separated:
            self._model.unopened = None

    def _take(self, delta: Delta) -> None:
        self.usage = delta.usage or self.usage
        if delta.reasons:
            self._has_reasoned = True
            self._filter.apart()
        text = self._filter.feed(delta.text)
        if self._filter.withdrawn:
            self._filter.withdrawn = False
            self._start()
            self._emit(StepEvent("write"))
        self._show(text)
        self._received += len(delta.text)
        if self._repeats.stutters(delta.text) or self._repeats.is_looping:
            raise ChatError("model_loop")
        if len(self._text) >= _MAX_ANSWER_LENGTH or self._received > _MAX_REPLY_LENGTH:
            raise ChatError("model_too_long")

    def _show(self, text: str) -> None:
        text = clean(text if self._text else text.lstrip())[: _MAX_ANSWER_LENGTH - len(self._text)]
        self._text += text
        may_decline = self._prompt_input.wants_a_fact and NO_ANSWER.startswith(self._text)
        if may_decline or self.has_no_answer:
            return
        text, self._shown = self._text[self._shown :], len(self._text)
        if text and self._drafts:
            self._emit(self.stream_checker.builder.draft(text))
        self._submit(self._splitter.feed(text))

    def _submit(self, pieces: list[Piece]) -> None:
        for piece in pieces:
            before, self._position = self._text[self._position : piece.start], piece.end
            is_kept = piece.kind != "aside" and self._repeats.is_new(piece)
            is_kept = is_kept and not is_echo(piece.text, self._prompt_input)
            self._queue.put_nowait(_QueuedPiece(self.stream_checker, before, piece, is_kept))

    async def _check(self, checker_at_hand: bool) -> None:
        # The checker loads while the server reads the prompt. A download waits for a sentence to
        # check, and unlike a load, may be left behind by a program that exits.
        if checker_at_hand:
            await asyncio.to_thread(lambda: self.stream_checker.checker)
        while item := await self._queue.get():
            await run_detached(lambda: self.stream_checker.checker)
            stream_checker, before, piece, is_kept = item
            is_kept = is_kept and stream_checker is self.stream_checker
            sentence = await asyncio.to_thread(stream_checker.check, piece) if is_kept else None
            if stream_checker is self.stream_checker:
                for event in stream_checker.lay_out(before, piece, sentence):
                    self._emit(event)
