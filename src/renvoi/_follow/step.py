"""The follow step: what a request asks for, given its thread."""

from dataclasses import dataclass, replace

from renvoi._core.types import FollowUp
from renvoi._question.shorthand import spell_out

from .conversation import Conversation
from .detect.intent import REWORK, Intent, intent_of
from .grammar.parsed_text import ParsedText
from .resolve.interpret import Interpretation, interpret, parse


@dataclass(frozen=True)
class InterpretedRequest:
    """A request with its intent, and the queries that it may stand for, likeliest first."""

    conversation: Conversation
    parsed: ParsedText
    intent: Intent
    interpretations: list[Interpretation]

    @property
    def followup(self) -> FollowUp | None:
        """How the likeliest interpretation leans on the thread, if it does."""
        return self.interpretations[0].followup


def follow(conversation: Conversation) -> InterpretedRequest:
    """Work out a request's intent and subject, by rules and with no model.

    After a question on Haiti, « Raconte-moi l'histoire de ce pays » gets the intent `search` and
    the query « Raconte-moi l'histoire d'Haïti ».
    """
    question, lang = spell_out(conversation.question), conversation.lang
    past = [replace(turn, question=spell_out(turn.question)) for turn in conversation.past]
    interpretations = interpret(question, past, lang, conversation.subject)
    parsed = parse(question, lang)
    intent = intent_of(parsed)
    if intent in REWORK and intent != "correction" and not interpretations[0].followup:
        # There is no answer to work on, so « Résume » is about the documents.
        intent = "overview" if intent == "shorter" else "search"
    return InterpretedRequest(conversation, parsed, intent, interpretations)
