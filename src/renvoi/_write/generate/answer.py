"""Have a language model write an answer. Quotes stand in if it fails."""

from dataclasses import replace
from functools import partial

from renvoi._check.checker import Checker
from renvoi._check.claims import declines
from renvoi._check.evidence import EvidenceIndex
from renvoi._core.concurrency import Emit, Steps, in_background
from renvoi._core.drafts import Draft
from renvoi._core.errors import explain
from renvoi._core.events import NoticeEvent, StepEvent
from renvoi._core.types import Notice, Sentence
from renvoi._llm.errors import ChatError
from renvoi._llm.prompt import PromptInput
from renvoi._models.scorers import WordScorer
from renvoi._text.language import Bilingual
from renvoi._write.builder import AnswerBuilder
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
_QUOTES_INSTEAD = Bilingual(
    " Des citations exactes tiennent lieu de réponse.", " Exact quotes stand in for the answer."
)
_SAME_AGAIN = Bilingual(" La réponse précédente est reprise.", " The last answer is given again.")
_INCOMPLETE = Bilingual(" La réponse est incomplète.", " The answer is incomplete.")


def generate_answer(prompt_input: PromptInput, quotes: Draft, tools: WriteTools) -> Steps[Written]:
    """Make the turn's one call to the model, and check each sentence as it comes."""
    lang = prompt_input.lang
    if tools.strict and (no_checker := tools.checker.get(lang)[1]):
        # Nothing unchecked may pass for checked.
        written = yield from send_draft(quotes)
        return replace(written, notices=no_checker)

    new_checker = partial(_new_checker, prompt_input, tools)
    new_stream_checker = partial(StreamChecker, new_checker, lang, strict=tools.strict)
    reader = ReplyReader(tools.model, prompt_input, new_stream_checker, drafts=not tools.strict)
    notices = yield from in_background(
        partial(_read_reply, reader, prompt_input, tools), tools.cancellation
    )

    stream_checker = reader.stream_checker
    builder, held = stream_checker.builder, stream_checker.held
    fault = reader.fault
    if not (fault or builder.sentences or held):
        fault = ChatError("model_empty")
    declined = not fault and _declines(builder.sentences)
    has_supported = any(sentence.verdict == "supported" for sentence in builder.sentences)
    is_beside = not fault and _is_beside(builder.sentences, prompt_input, tools)
    falls_back = is_beside or (bool(fault or held) and not has_supported and not declined)
    if falls_back:
        if is_beside or (builder.has_draft and not builder.sentences):
            # A second `write` step withdraws the draft.
            builder = AnswerBuilder()
            yield StepEvent("write")
        yield from builder.append(quotes)

    if is_beside:
        notices.append(Notice("answer_beside_question", _BESIDE(lang) + _QUOTES_INSTEAD(lang)))
        return Written(builder.text, builder.sentences, notices, False, stream_checker.seconds)
    notices += _failure_notices(prompt_input, fault, held, falls_back=falls_back)
    if stream_checker.builder.sentences:
        notices += tools.checker.get(lang)[1]
    notices += stream_checker.notices
    return Written(builder.text, builder.sentences, notices, declined, stream_checker.seconds)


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


def _new_checker(prompt_input: PromptInput, tools: WriteTools) -> Checker:
    judge, _ = tools.checker.get(prompt_input.lang)
    reranker, _ = tools.reranker.get(prompt_input.lang)
    known = tools.papers_of(prompt_input.sources) if tools.papers_of else None
    index = EvidenceIndex(prompt_input.sources, reranker or WordScorer(), known)
    question = prompt_input.question if prompt_input.task == "answer" else ""
    return Checker(index, judge, prompt_input.lang, question)


def _is_beside(sentences: list[Sentence], prompt_input: PromptInput, tools: WriteTools) -> bool:
    """Whether a reply fails to answer. If it says that the answer is not known, it does answer."""
    if prompt_input.task != "answer" or any(declines(sentence.text) for sentence in sentences):
        return False
    answers_question = tools.answers_question
    if answers_question is None:
        reranker, _ = tools.reranker.get(prompt_input.lang)
        if reranker is None:
            return False
        question = prompt_input.query or prompt_input.question
        answers_question = partial(answers_by_relevance, question, reranker)
    return is_beside_the_question(sentences, prompt_input.sources, answers_question)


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
