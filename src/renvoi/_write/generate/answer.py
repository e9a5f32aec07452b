"""Have a language model write an answer. Quotes stand in if it fails."""

from dataclasses import replace
from functools import partial

from renvoi._check.checker import Checker
from renvoi._check.evidence import EvidenceIndex
from renvoi._core.concurrency import Emit, Steps, in_background
from renvoi._core.drafts import Draft
from renvoi._core.events import NoticeEvent, StepEvent
from renvoi._core.types import Notice, Source
from renvoi._llm.errors import ChatError
from renvoi._llm.prompt import PromptInput
from renvoi._models.scorers import WordScorer
from renvoi._write.builder import AnswerBuilder
from renvoi._write.select import Selection
from renvoi._write.step import WriteTools, Written, send_draft

from .notices import BESIDE, HOSTED, QUOTES_INSTEAD, failure_notices
from .relevance import is_beside_in_turn, only_declines
from .reply_reader import ReplyReader
from .stream_checker import StreamChecker
from .trial import conclude_trial, withholding


def generate_answer(
    prompt_input: PromptInput, selection: Selection, quotes: Draft, tools: WriteTools
) -> Steps[Written]:
    """Make the turn's one call to the model, and check each sentence as it comes.

    `quotes` is the answer with no model, which is an abstention if they are in doubt.
    """
    lang = prompt_input.lang
    is_on_trial = selection.is_in_doubt or (tools.model.is_built_in and prompt_input.wants_a_fact)
    is_unchecked = is_on_trial and tools.checker.status().state == "failed"
    if (tools.strict or is_unchecked) and (no_checker := tools.checker.get(lang)[1]):
        # Nothing unchecked may pass for checked.
        written = yield from send_draft(quotes)
        return replace(written, notices=no_checker)

    new_checker = partial(_new_checker, prompt_input, selection.sources, tools)
    new_stream_checker = partial(StreamChecker, new_checker, lang, strict=tools.strict)
    reader = ReplyReader(tools.model, prompt_input, new_stream_checker, drafts=not tools.strict)
    reading = in_background(partial(_read_reply, reader, prompt_input, tools), tools.cancellation)
    if is_on_trial:
        notices, withheld = yield from withholding(reading, drafts_too=tools.strict)
        written = yield from conclude_trial(
            reader, withheld, prompt_input, selection, quotes, tools
        )
    else:
        notices = yield from reading
        written = yield from _conclude(reader, prompt_input, selection, quotes, tools)
    return replace(
        written,
        notices=notices + written.notices,
        checking_seconds=reader.stream_checker.seconds,
        usage=reader.usage,
    )


def _conclude(
    reader: ReplyReader,
    prompt_input: PromptInput,
    selection: Selection,
    quotes: Draft,
    tools: WriteTools,
) -> Steps[Written]:
    """Keep a reply with its verdicts. Quotes follow it if it broke off, or replace it."""
    lang, stream_checker = prompt_input.lang, reader.stream_checker
    builder, held = stream_checker.builder, stream_checker.held
    fault = reader.fault
    if not (fault or builder.sentences or held):
        fault = ChatError("model_empty")
    declined = not fault and only_declines(builder.sentences)
    has_supported = any(sentence.verdict == "supported" for sentence in builder.sentences)
    is_beside = not fault and is_beside_in_turn(builder.sentences, prompt_input, selection, tools)
    falls_back = is_beside or (bool(fault or held) and not has_supported and not declined)
    if falls_back:
        if is_beside or (builder.has_draft and not builder.sentences):
            # A second `write` step withdraws the draft.
            builder = AnswerBuilder()
            yield StepEvent("write")
        yield from builder.append(quotes)
    elif not declined:
        yield from builder.append(selection.afterword)

    if is_beside:
        notice = Notice("answer_beside_question", BESIDE(lang) + QUOTES_INSTEAD(lang))
        return Written(builder.text, builder.sentences, [notice])
    notices = failure_notices(prompt_input, fault, held, falls_back=falls_back)
    if stream_checker.builder.sentences:
        notices += tools.checker.get(lang)[1]
    notices += stream_checker.notices
    return Written(builder.text, builder.sentences, notices, declined, is_by_model=not falls_back)


async def _read_reply(
    reader: ReplyReader, prompt_input: PromptInput, tools: WriteTools, emit: Emit
) -> list[Notice]:
    """Run the call. A hosted model is named before it receives anything, the first time."""
    notices = []

    def on_hosted(host: str) -> None:
        if tools.notices_shown.first_time(f"model {host}"):
            notices.append(Notice("model_hosted", HOSTED(prompt_input.lang, host=host)))
            emit(NoticeEvent(notices[-1]))

    await reader.write(emit, on_hosted, checker_at_hand=tools.checker.status().state == "ready")
    return notices


def _new_checker(prompt_input: PromptInput, sources: list[Source], tools: WriteTools) -> Checker:
    judge, _ = tools.checker.get(prompt_input.lang)
    reranker, _ = tools.reranker.get(prompt_input.lang)
    known = tools.papers_of(sources) if tools.papers_of else None
    index = EvidenceIndex(sources, reranker or WordScorer(), known)
    question = prompt_input.question if prompt_input.task == "answer" else ""
    return Checker(index, judge, prompt_input.lang, question)
