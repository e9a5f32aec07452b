"""The words of an abstention: why there is no answer, and what the user can try."""

from collections.abc import Callable
from typing import Literal

from renvoi._core.types import Scope
from renvoi._search.scope import SearchScope
from renvoi._text.language import Lang

from . import messages
from .messages import ScopeHints

# `off_topic`: no passage is on the subject. `not_stated`: some are, but none answers.
AbstentionReason = Literal[
    "no_documents", "no_subject", "off_topic", "not_stated", "nothing_more", "no_other_answer"
]

_PLAIN_MESSAGES = {
    "no_subject": messages.NO_SUBJECT,
    "nothing_more": messages.NOTHING_MORE,
    "no_other_answer": messages.NO_OTHER_ANSWER,
}


def abstention_text(
    reason: AbstentionReason,
    searched: Scope,
    scope: SearchScope,
    lang: Lang,
    hints: ScopeHints,
    recipients: Callable[[], str | None],
    missing: str = "",
) -> str:
    """Say why there is no answer. A search that could not be made is not one that found nothing."""
    if reason in _PLAIN_MESSAGES:
        return _PLAIN_MESSAGES[reason](lang)
    if reason == "no_documents":
        text = messages.NO_DOCUMENTS(lang)
        if names := recipients():
            text += " " + messages.CHOOSE_THE_WEB(lang, how=hints.web(lang), recipients=names)
        return text
    if scope.web and scope.web.is_incomplete:
        return messages.SEARCH_INCOMPLETE(lang)
    if scope.web and scope.web.withheld_query and searched == "web":
        return messages.NOT_SENT(lang)
    message = messages.NOT_STATED if reason == "not_stated" else messages.NOTHING_FOUND[searched]
    text = missing or message(lang)
    if scope.could_widen:
        text += " " + messages.WIDER[searched](lang, how=hints.both(lang))
    return text
