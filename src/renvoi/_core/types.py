"""What the engine returns. Fields are attributes here and keys in JSON."""

from dataclasses import dataclass, field
from typing import Literal

from renvoi._text.language import Lang

Scope = Literal["documents", "web", "both"]
Verdict = Literal["supported", "partial", "unsupported", "contradicted", "unchecked"]

SCOPES: tuple[Scope, ...] = ("documents", "web", "both")
FAILED: tuple[Verdict, ...] = ("partial", "unsupported", "contradicted")


@dataclass(frozen=True)
class Source:
    """A numbered passage. `section` holds the headings above it, joined by ` › `.

    `label` tells its document from look-alikes: « Bulletin de paie, novembre 2025 ».
    `version` names the content that its document had. `last_read`, an ISO time in UTC, is set if
    the document's file could not be reached, to see whether it had changed.
    """

    number: int
    kind: Literal["document", "web"]
    document: str | None
    title: str
    url: str
    page: int | None
    lang: Lang | None
    date: str | None
    text: str
    cited: bool
    section: str = ""
    version: str | None = None
    last_read: str | None = None
    label: str = ""


@dataclass(frozen=True)
class Citation:
    """A span of a source: `source.text[start:end] == quote`."""

    source: int
    quote: str
    start: int
    end: int
    repaired: bool = False


@dataclass(frozen=True)
class ComputedGroup:
    """The result for one category or period, over `count` rows. `text` is `value` with its unit."""

    label: str
    value: str
    text: str
    count: int


@dataclass(frozen=True)
class Computation:
    """How a figure was computed from `count` rows of a table, or from as many papers.

    `plan` says it in words. `result` is a decimal number with a point, or an ISO date for `first`
    and `last`. `rows` has the cells of the first 2,000 of those rows, under `columns`, of which
    `numeric` tells the columns of numbers. The `groups` of a series follow one another in time.
    """

    operation: str
    plan: str
    count: int
    result: str
    unit: str
    columns: list[str]
    numeric: list[bool]
    rows: list[list[str]]
    groups: list[ComputedGroup]
    is_series: bool


@dataclass(frozen=True)
class Sentence:
    """A span of an answer, markers included: `answer.text[start:end] == text`.

    `computation` is only set on a sentence that states or claims a computed result.
    """

    text: str
    start: int
    end: int
    verdict: Verdict
    reason: str
    citations: list[Citation]
    computation: Computation | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class FollowUp:
    """How a request leans on its thread. `word` is None for an ellipsis."""

    word: str | None
    subject: str
    query: str
    reminder: str


@dataclass(frozen=True)
class Notice:
    """A warning that goes with an answer. `code` is stable."""

    code: str
    message: str


@dataclass(frozen=True)
class Usage:
    """The tokens of a language model's call, by its own count. `cached` ones are of the prompt."""

    prompt: int
    cached: int
    completion: int


@dataclass(frozen=True)
class Answer:
    """One turn. `text` is Markdown with `[n]` markers; `timings` are in seconds, by step.

    `withheld_query` was not sent to the web, as it holds private words. The user may approve it.
    `usage` is None unless a language model was asked to write, and told its counts.
    """

    thread: str | None
    question: str
    lang: Lang
    scope: Scope
    text: str
    abstained: bool
    followup: FollowUp | None
    sentences: list[Sentence]
    sources: list[Source]
    notices: list[Notice]
    timings: dict[str, float]
    withheld_query: str | None = field(default=None, kw_only=True)
    usage: Usage | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Document:
    """An entry of the library. `pending_pages` counts its scanned pages that await OCR.

    A `shared` one belongs to the library that every user of a server reads. `label` is as a
    source's.
    """

    id: str
    title: str
    url: str
    lang: Lang | None
    date: str | None
    passages: int
    pending_pages: int
    shared: bool = field(default=False, kw_only=True)
    label: str = field(default="", kw_only=True)


@dataclass(frozen=True)
class Thread:
    """A stored conversation, titled by its first question. `updated` is an ISO time in UTC."""

    id: str
    title: str
    updated: str
    turns: int


@dataclass(frozen=True)
class Failure:
    """A file that could not be indexed, in whole or in part."""

    path: str
    code: str
    message: str


@dataclass(frozen=True)
class LeftOut:
    """A file, or a part of one, that is not indexed though nothing failed."""

    path: str
    code: str
    message: str


@dataclass(frozen=True)
class AddReport:
    """What adding did, by path (or by URL or title, for documents given as text).

    `removed` names the files that are gone: they no longer answer, and past answers keep them.
    `left_out` names the parts of the files just read that are not indexed, such as struck text.
    `why_ignored` gives the cause for each of the `ignored` files.
    """

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    failed: list[Failure] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    why_ignored: list[LeftOut] = field(default_factory=list)
