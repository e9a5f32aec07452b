"""The write step: send an answer's text and verdicts as events, quoted or written by a model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from renvoi._core.concurrency import Cancellation, Steps
from renvoi._core.drafts import Draft
from renvoi._core.types import Notice, Sentence, Source, Usage
from renvoi._follow.step import InterpretedRequest
from renvoi._models.loader import Loader
from renvoi._models.scorers import Scorer
from renvoi._store.notices_shown import NoticesShown

from .builder import AnswerBuilder
from .select import Selection

if TYPE_CHECKING:
    from renvoi._check.features import Judge
    from renvoi._check.papers import KnownPaper
    from renvoi._llm.model import ChatModel


@dataclass(frozen=True)
class WriteTools:
    """What it takes to have a model write. `strict` leaves out the sentences that fail.

    `papers_of` gives the checker what the library knows of the documents of some sources.
    """

    model: "ChatModel"
    checker: "Loader[Judge]"
    reranker: Loader[Scorer]
    notices_shown: NoticesShown
    cancellation: Cancellation
    strict: bool
    papers_of: "Callable[[Sequence[Source]], Mapping[str, KnownPaper]] | None" = None


@dataclass(frozen=True)
class Written:
    """An answer's final text. It is `declined` if the model said that it does not know.

    It `is_by_model` unless quotes, or Renvoi's own words, stood in.
    """

    text: str
    sentences: list[Sentence]
    notices: list[Notice] = field(default_factory=list)
    declined: bool = False
    checking_seconds: float = 0.0
    is_by_model: bool = False
    usage: Usage | None = None


def write(
    request: InterpretedRequest, selection: Selection, draft: Draft, tools: WriteTools | None
) -> Steps[Written]:
    """Send the `draft` as it is or, given a model and sources, have the model answer instead."""
    if tools is None or not selection.sources:
        return (yield from send_draft(draft))

    # Imported here, as a quoted answer must load neither the model's client nor the checker.
    from .generate.answer import generate_answer
    from .generate.request import build_prompt_input

    prompt_input = build_prompt_input(request, selection, in_brief=tools.model.is_built_in)
    return (yield from generate_answer(prompt_input, selection, draft, tools))


def is_for_model(selection: Selection, model: "ChatModel | None") -> bool:
    """Whether a model is to write. The built-in one would be slow to spoil a list."""
    if model is None or not (selection.may_be_reworded and selection.sources):
        return False
    return not (model.is_built_in and selection.brief and selection.brief.are_whole)


def send_draft(draft: Draft) -> Steps[Written]:
    """Send a finished text, sentence by sentence."""
    builder = AnswerBuilder()
    yield from builder.append(draft)
    return Written(builder.text, builder.sentences)
