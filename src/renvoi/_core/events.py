"""The stream of one turn. Every interface is a view of these events."""

from dataclasses import dataclass
from typing import Literal

from .types import Answer, FollowUp, Notice, Sentence, Source

# These notices are sent before anything leaves the machine, and the others at the end.
EARLY_NOTICES = ("model_hosted", "web_providers")


@dataclass(frozen=True)
class StepEvent:
    """A step starts: `follow`, `search`, `rank` or `write`.

    A second `write` withdraws all the text and the verdicts sent so far. Between the two, a turn
    may wait for the built-in writer to `load`, or in its `queue`.
    """

    step: str
    kind: Literal["step"] = "step"


@dataclass(frozen=True)
class ProgressEvent:
    """A report starts to search for a sub-question, or to write its section.

    So far it has begun `searches` searches, which gave `findings` answers.
    """

    step: Literal["search", "write"]
    question: str
    searches: int
    findings: int
    kind: Literal["progress"] = "progress"


@dataclass(frozen=True)
class FollowUpEvent:
    """The request was read as a follow-up."""

    followup: FollowUp
    kind: Literal["follow-up"] = "follow-up"


@dataclass(frozen=True)
class SourcesEvent:
    """The numbered sources, before any text. Only the final answer says which are cited.

    If a model is about to write, `quote` is the best quote as plain text, to show meanwhile.
    """

    sources: list[Source]
    kind: Literal["sources"] = "sources"
    quote: str = ""


@dataclass(frozen=True)
class TextEvent:
    """The next piece of the draft."""

    text: str
    kind: Literal["text"] = "text"


@dataclass(frozen=True)
class VerdictEvent:
    """A sentence in its final form.

    The answer's text is every `before`, each followed by its sentence's text. So far, they take
    the place of the first `drafted` characters of the draft.
    """

    sentence: Sentence
    before: str
    drafted: int
    kind: Literal["verdict"] = "verdict"


@dataclass(frozen=True)
class NoticeEvent:
    """Something that the user should know about the turn."""

    notice: Notice
    kind: Literal["notice"] = "notice"


@dataclass(frozen=True)
class AnswerEvent:
    """The last event of a turn, sent once the turn is stored."""

    answer: Answer
    kind: Literal["answer"] = "answer"


Event = (
    StepEvent
    | ProgressEvent
    | FollowUpEvent
    | SourcesEvent
    | TextEvent
    | VerdictEvent
    | NoticeEvent
    | AnswerEvent
)
