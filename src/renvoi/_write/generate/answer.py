"""Have a language model write an answer. Quotes stand in if it fails."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial

from renvoi._check.checker import Checker
from renvoi._check.claims import declines
from renvoi._check.evidence import EvidenceIndex
from renvoi._core.concurrency import Emit, Steps, in_background
from renvoi._core.drafts import Draft, own_words
from renvoi._core.errors import explain
from renvoi._core.events import Event, NoticeEvent, StepEvent
from renvoi._core.types import Notice, Sentence, Source
from renvoi._llm.errors import ChatError
from renvoi._llm.prompt import PromptInput
from renvoi._models.scorers import WordScorer
from renvoi._text.language import Bilingual
from renvoi._write import messages
from renvoi._write.builder import AnswerBuilder
from renvoi._write.select import Selection
from renvoi._write.step import WriteTools, Written, send_draft

from .relevance import answers_by_relevance, is_beside_the_question
from .reply_reader import ReplyReader
from .stream_checker import StreamChecker

_HOSTED = Bilingual(
    "Ce modèle est hébergé : {host} reçoit vos questions, la conversation et les passages trouvés. "
    "Pour qu'ils restent chez vous, utilisez un modèle local, ou aucun.",
    "This model is hosted: {host} receives your questions, the thread and the passages found. To "
    "keep them with you, use a local model, or none.",
)
_HELD = Bilingual(
    "Mode strict : {n} phrase{s} retirée{s}, faute de confirmation par les sources. Sans ce mode, "
    "tout s'affiche, avec les raisons.",
    "Strict mode: {n} sentence{s} held back, which the sources do not confirm. Without it, all "
    "is shown, with the reasons.",
)
_BESIDE = Bilingual(
    "Ce que le modèle a écrit ne répondait pas à la question.",
    "What the model wrote did not answer the question.",
)
_NOT_CONFIRMED = Bilingual(
    "Le modèle n'a rien écrit que les sources confirment en entier.",
    "The model wrote nothing that the sources wholly confirm.",
)
_QUOTES_INSTEAD = Bilingual(
    " Des citations exactes tiennent lieu de réponse.", " Exact quotes stand in for the answer."
)
_SAME_AGAIN = Bilingual(" La réponse précédente est reprise.", " The last answer is given again.")
_INCOMPLETE = Bilingual(" La réponse est incomplète.", " The answer is incomplete.")


def generate_answer(
    prompt_input: PromptInput, selection: Selection, quotes: Draft, tools: WriteTools
) -> Steps[Written]:
    """Make the turn's one call to the model, and check each sentence as it comes.

    `quotes` is the answer with no model, which is an abstention if they are in doubt.
    """
    lang = prompt_input.lang
    # Such a reply is only kept if all of it is supported, so its verdicts wait for its end.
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
        notices, withheld = yield from _withholding(reading, drafts_too=tools.strict)
        written = yield from _conclude_trial(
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
    declined = not fault and _declines(builder.sentences)
    has_supported = any(sentence.verdict == "supported" for sentence in builder.sentences)
    is_beside = not fault and _is_beside(builder.sentences, prompt_input, selection, tools)
    falls_back = is_beside or (bool(fault or held) and not has_supported and not declined)
    if falls_back:
        if is_beside or (builder.has_draft and not builder.sentences):
            # A second `write` step withdraws the draft.
            builder = AnswerBuilder()
            yield StepEvent("write")
        yield from builder.append(quotes)
    elif not declined:
        yield from _add_afterword(builder, selection)

    if is_beside:
        notice = Notice("answer_beside_question", _BESIDE(lang) + _QUOTES_INSTEAD(lang))
        return Written(builder.text, builder.sentences, [notice])
    notices = _failure_notices(prompt_input, fault, held, falls_back=falls_back)
    if stream_checker.builder.sentences:
        notices += tools.checker.get(lang)[1]
    notices += stream_checker.notices
    return Written(builder.text, builder.sentences, notices, declined, is_by_model=not falls_back)


def _withholding(
    reading: Steps[list[Notice]], *, drafts_too: bool
) -> Steps[tuple[list[Notice], list[Event]]]:
    """Pass on a reply's events but its verdicts, which are returned with its notices."""
    withheld: list[Event] = []
    with closing(reading):
        while True:
            try:
                event = next(reading)
            except StopIteration as end:
                return end.value, withheld
            if event.kind == "step":
                withheld = []
            if event.kind == "verdict" or (drafts_too and event.kind == "text"):
                withheld.append(event)
            else:
                yield event


def _conclude_trial(
    reader: ReplyReader,
    withheld: list[Event],
    prompt_input: PromptInput,
    selection: Selection,
    quotes: Draft,
    tools: WriteTools,
) -> Steps[Written]:
    """Keep a reply only if it is supported and answers. Else give what no model would have."""
    lang, stream_checker = prompt_input.lang, reader.stream_checker
    builder = stream_checker.builder
    verdicts = {sentence.verdict for sentence in builder.sentences}
    is_sound = verdicts == {"supported"} and not (reader.fault or stream_checker.held)
    if is_sound and not _is_beside(builder.sentences, prompt_input, selection, tools):
        yield from withheld
        yield from _add_afterword(builder, selection)
        return Written(builder.text, builder.sentences, stream_checker.notices, is_by_model=True)

    if builder.has_draft:
        yield StepEvent("write")
    declined = reader.has_no_answer or _declines(builder.sentences)
    if (
        declined
        and not selection.is_in_doubt
        and not (selection.brief and selection.brief.are_sure)
    ):
        written = yield from send_draft(own_words(messages.NOT_STATED(lang), lang))
        return replace(written, declined=True)
    notices = []
    instead = "" if selection.is_in_doubt else _QUOTES_INSTEAD(lang)
    if reader.fault:
        notices.append(Notice(reader.fault.code, explain(reader.fault, lang) + instead))
    elif instead and is_sound:
        notices.append(Notice("answer_beside_question", _BESIDE(lang) + instead))
    elif instead:
        notices.append(Notice("answer_not_confirmed", _NOT_CONFIRMED(lang) + instead))
    written = yield from send_draft(quotes)
    return replace(written, notices=notices)


def _add_afterword(builder: AnswerBuilder, selection: Selection) -> Iterator[Event]:
    if selection.brief and selection.brief.afterword:
        yield from builder.append(selection.brief.afterword)


async def _read_reply(
    reader: ReplyReader, prompt_input: PromptInput, tools: WriteTools, emit: Emit
) -> list[Notice]:
    """Run the call. A hosted model is named before it receives anything, the first time."""
    notices = []

    def on_hosted(host: str) -> None:
        if tools.notices_shown.first_time(f"model {host}"):
            notices.append(Notice("model_hosted", _HOSTED(prompt_input.lang, host=host)))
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


def _is_beside(
    sentences: list[Sentence], prompt_input: PromptInput, selection: Selection, tools: WriteTools
) -> bool:
    """Whether a reply fails to answer. If it says that the answer is not known, it does answer."""
    if prompt_input.task != "answer" or any(declines(sentence.text) for sentence in sentences):
        return False
    answers_question = selection.answers_question
    if answers_question is None:
        reranker, _ = tools.reranker.get(prompt_input.lang)
        if reranker is None:
            return False
        question = prompt_input.query or prompt_input.question
        answers_question = partial(answers_by_relevance, question, reranker)
    return is_beside_the_question(sentences, selection.sources, answers_question)


def _declines(sentences: list[Sentence]) -> bool:
    """Whether a reply claims nothing, and says that the answer is not known."""
    claims_nothing = all(sentence.verdict == "unchecked" for sentence in sentences)
    return claims_nothing and any(declines(sentence.text) for sentence in sentences)


def _failure_notices(
    prompt_input: PromptInput, fault: ChatError | None, held: int, *, falls_back: bool
) -> list[Notice]:
    """Say what cut the reply short, what strict mode left out, and what is given instead."""
    lang, instead = prompt_input.lang, ""
    if falls_back:
        instead = (_SAME_AGAIN if prompt_input.task == "rework" else _QUOTES_INSTEAD)(lang)
    notices = []
    if fault:
        notices.append(Notice(fault.code, explain(fault, lang) + (instead or _INCOMPLETE(lang))))
    if held:
        message = _HELD(lang, n=held, s="s" if held > 1 else "")
        notices.append(Notice("sentences_held", message if fault else message + instead))
    return notices
