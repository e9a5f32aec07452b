"""A turn's stream: its events, and what it takes to draw them as they come."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from typing import Literal

from renvoi._core import events as core
from renvoi._core.types import Answer, Sentence, Source
from renvoi._render.nodes import Node, nodes_of
from renvoi._text.language import Lang
from renvoi._voice.spoken import Narrator, Utterance

from .display import Display, Evidence, evidence_of
from .selection import Selection

# A draft is laid out again once it has grown by this many characters, and by this share.
_GROWTH, _GROWTH_SHARE = 40, 0.05


@dataclass(frozen=True)
class VerdictEvent:
    """A sentence in its final form.

    The answer's text is every `before`, each followed by its sentence's text. So far, they take
    the place of the first `drafted` code points of the draft. `spoken` is what a voice says of
    it; the answer's `display.spoken` starts with all of these.
    """

    sentence: Sentence
    before: str
    drafted: int
    evidence: Evidence
    spoken: list[Utterance]
    kind: Literal["verdict"] = "verdict"


@dataclass(frozen=True)
class LayoutEvent:
    """All that has been written so far: the final sentences, then the rest of the draft."""

    nodes: list[Node]
    kind: Literal["layout"] = "layout"


@dataclass(frozen=True)
class AnswerEvent:
    """The last event of a turn, sent once the turn is stored. `selection` is its limit, if any."""

    answer: Answer
    display: Display
    selection: Selection | None
    kind: Literal["answer"] = "answer"


Event = (
    core.StepEvent
    | core.ProgressEvent
    | core.FollowUpEvent
    | core.SourcesEvent
    | core.TextEvent
    | VerdictEvent
    | LayoutEvent
    | core.NoticeEvent
    | AnswerEvent
)


async def with_display(
    events: AsyncIterator[core.Event], lang: Lang, finish: Callable[[Answer], AnswerEvent]
) -> AsyncIterator[Event]:
    """Yield a turn's events, with the layouts, evidence and speech that a client needs."""
    sources: list[Source] = []
    writing, narrator = _TextSoFar(), Narrator(sources, lang)
    async for event in events:
        if event.kind == "answer":
            yield await asyncio.to_thread(finish, event.answer)
        elif event.kind == "verdict":
            evidence = evidence_of(event.sentence, sources)
            spoken = narrator.say(event.sentence, event.before)
            yield VerdictEvent(event.sentence, event.before, event.drafted, evidence, spoken)
            writing.settle(event)
            yield await asyncio.to_thread(writing.layout)
        else:
            yield event
        if event.kind == "sources":
            sources, narrator = event.sources, Narrator(event.sources, lang)
        elif event.kind == "step" and event.step == "write":
            writing, narrator = _TextSoFar(), Narrator(sources, lang)
        elif event.kind == "text" and writing.add_draft(event.text):
            yield await asyncio.to_thread(writing.layout)


class _TextSoFar:
    """The text so far: its final sentences, and the draft that follows them."""

    def __init__(self) -> None:
        self._draft = self._final = ""
        self._sentences: list[Sentence] = []
        self._drafted = self._laid_out = 0

    def add_draft(self, text: str) -> bool:
        """Take more of the draft, and say whether a layout is due."""
        self._draft += text
        return len(self._draft) > self._laid_out * (1 + _GROWTH_SHARE) + _GROWTH

    def settle(self, event: core.VerdictEvent) -> None:
        """Take a sentence in its final form, in place of its part of the draft."""
        self._final += event.before + event.sentence.text
        self._sentences.append(event.sentence)
        self._drafted = event.drafted

    def layout(self) -> LayoutEvent:
        """Return the text so far as nodes."""
        self._laid_out = len(self._draft)
        return LayoutEvent(nodes_of(self._final + self._draft[self._drafted :], self._sentences))
