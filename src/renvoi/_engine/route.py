"""The route step: which kind of answer a request gets."""

from dataclasses import dataclass

from renvoi._core.drafts import drop_failed_sentences
from renvoi._core.types import Answer
from renvoi._follow.detect.intent import SMALL_TALK
from renvoi._follow.step import InterpretedRequest
from renvoi._reports.request import ReportRequest, report_request
from renvoi._search.library import LibrarySearch
from renvoi._search.scope import SearchScope
from renvoi._text.terms import keywords
from renvoi._write.abstentions import AbstentionReason


@dataclass(frozen=True)
class SmallTalk:
    """Reply to a greeting, thanks or a farewell."""


@dataclass(frozen=True)
class Rework:
    """Shorten or reword the last answer."""

    last: Answer


@dataclass(frozen=True)
class Report:
    """Sum up, compare or list whole documents; or search, if the request names none."""

    asked: ReportRequest


@dataclass(frozen=True)
class Search:
    """Look for passages that answer."""


@dataclass(frozen=True)
class Abstain:
    """Say that there is no answer, without searching."""

    reason: AbstentionReason


Route = SmallTalk | Rework | Report | Search | Abstain


def route(request: InterpretedRequest, scope: SearchScope) -> Route:
    """Return the first kind of answer that suits a request."""
    if request.intent in SMALL_TALK:
        return SmallTalk()
    if request.intent == "correction" and not request.followup:
        return Abstain("no_subject")
    asked = report_request(request) if scope.attachments or scope.name != "web" else None
    if asked and (scope.attachments or scope.library.first(1)):
        return Report(asked)
    last = request.conversation.last_answer
    if request.intent in ("shorter", "rewrite") and last and _can_rework(last, scope.library):
        return Rework(last)
    if scope.name == "documents" and not (scope.attachments or scope.library.first(1)):
        return Abstain("no_documents")
    # « Qu'est-ce que Node.js ? » only looks like a question on a file.
    has_name = any(map(request.parsed.is_name, range(len(request.parsed))))
    if request.intent == "overview" and not has_name:
        return Abstain("no_subject")
    if not keywords(request.interpretations[0].query, request.conversation.lang):
        return Abstain("no_subject")
    return Search()


def _can_rework(last: Answer, library: LibrarySearch) -> bool:
    """An answer that failed as a whole, or whose files have changed, is searched for again."""
    has_content = bool(last.sources and drop_failed_sentences(last).text)
    return has_content and library.may_repeat(last.sources)
