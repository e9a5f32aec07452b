"""The select step: the sources of an answer and its quotes, or the reason to abstain."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from renvoi._core.concurrency import Steps
from renvoi._core.drafts import Draft, drop_failed_sentences, own_words, shorten_answer
from renvoi._core.passage import Passage
from renvoi._core.timer import StepTimer
from renvoi._core.types import Answer, FollowUp, Notice, Scope, Source
from renvoi._follow.step import InterpretedRequest
from renvoi._question.parts import asks_something
from renvoi._question.question import is_open_request, parse_question
from renvoi._search.rank.ranking import Ranking
from renvoi._search.scope import SearchScope
from renvoi._search.sources import number_sources
from renvoi._search.step import Found
from renvoi._text.language import Lang

from . import messages
from .abstentions import AbstentionReason
from .brief import Brief, excerpts_of, is_a_listing
from .key_quotes import key_quotes
from .quote.abstention import is_answered
from .quote.layout import lay_out_quotes
from .quote.pick import pick_snippets
from .quote.sentence_score import score_snippets
from .quote.snippets import Snippet

MAX_SOURCES = 5
MAX_CLOSEST = 3
# These notices stay true of an answer that is shortened or reworded.
_LASTING_NOTICES = ("snippet_only", "old_source", "undated_source")


@dataclass(frozen=True)
class Selection:
    """What an answer will be made of.

    `content` is the answer as it is given with no language model, or else why there is none.
    `scope` is where its sources were looked for. An abstention's sources are the closest passages,
    and `missing` may say what they lack. `answers_question` says whether a sentence that a model
    wrote answers from the source that it cites; by default, `generate/relevance.py` does.
    An abstention with a `brief` is only in doubt: a model may yet find the answer.
    """

    content: Draft | AbstentionReason
    scope: Scope
    followup: FollowUp | None
    sources: list[Source] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    missing: str = ""
    is_declined: bool = field(default=False, kw_only=True)
    answers_question: Callable[[str, Source], bool] | None = field(default=None, kw_only=True)
    brief: Brief | None = field(default=None, kw_only=True)

    @property
    def is_in_doubt(self) -> bool:
        """Whether quotes abstain, though the passages are close."""
        return self.brief is not None and not isinstance(self.content, Draft)

    @property
    def afterword(self) -> Draft:
        """What follows a model's answer, if anything."""
        return (self.brief and self.brief.afterword) or Draft("", [])

    @property
    def may_be_reworded(self) -> bool:
        """Whether a language model may write it: never a firm abstention, nor a computation."""
        if self.is_declined or not isinstance(self.content, Draft):
            return self.is_in_doubt
        return not any(sentence.computation for sentence in self.content.sentences)


def select_small_talk(request: InterpretedRequest, scope: SearchScope) -> Selection:
    """Reply to a greeting, thanks or a farewell."""
    lang = request.conversation.lang
    reply = own_words(messages.SMALL_TALK[request.intent](lang), lang)
    return Selection(reply, scope.name, request.followup)


def select_last_answer(request: InterpretedRequest, last: Answer, scope: SearchScope) -> Selection:
    """Take the last answer and its sources again, to shorten or reword it."""
    draft = shorten_answer(last) if request.intent == "shorter" else drop_failed_sentences(last)
    sources = [scope.library.with_version(source) for source in last.sources]
    notices = [notice for notice in last.notices if notice.code in _LASTING_NOTICES]
    return Selection(draft, last.scope, request.followup, sources, notices)


def select_quotes(
    request: InterpretedRequest,
    found: Found,
    scope: SearchScope,
    timer: StepTimer,
    *,
    for_model: bool,
) -> Steps[Selection]:
    """Choose the sentences that answer, after two tests: is it the topic, and is the answer there?

    A model gets all the relevant passages, best first. Otherwise they are numbered as cited.
    """
    lang, ranking = request.conversation.lang, found.ranking

    def abstain(reason: AbstentionReason, closest: Sequence[Passage] = ()) -> Selection:
        is_withheld = bool(scope.web and scope.web.withheld_query)
        if request.intent == "correction" and not is_withheld:
            reason = "no_other_answer"
        sources = number_sources(closest, scope, in_attachments=found.in_attachments)
        return Selection(reason, found.scope, ranking.interpretation.followup, sources)

    relevant = ranking.relevant(MAX_SOURCES)
    if not relevant:
        return abstain("off_topic")
    yield timer.start("write")
    # « Dis-m'en plus » wants whatever has not been said yet, and has no question to test.
    said = []
    if request.intent == "more":
        said = [exchange.answer for exchange in request.conversation.past]
    scored = score_snippets(ranking, relevant, found.scorer, lang, whole=bool(said))
    wants_a_fact = not said and not is_open_request(request.conversation.question)
    if not said and not is_answered(ranking, scored, lang):
        closest = [entry.passage for entry in relevant[:MAX_CLOSEST]]
        selection = abstain("not_stated", closest)
        likeliest = [each.snippet for each in scored if each.snippet.passage in closest]
        if for_model and wants_a_fact and likeliest and request.intent == "search":
            return replace(selection, brief=_brief(likeliest[:MAX_CLOSEST], closest, ranking, lang))
        return selection
    question_type = ranking.interpretation.question_type
    is_topic = "?" not in ranking.query and not asks_something(ranking.query) and not said
    snippets = pick_snippets(
        scored, question_type, said=said, shortest=request.intent == "shorter", is_topic=is_topic
    )
    if not snippets:
        return abstain("nothing_more")

    numbers = list(range(1, len(relevant) + 1))
    first_quotes = {}
    if said or not for_model:
        numbers = list(dict.fromkeys([*(snippet.source for snippet in snippets), *numbers]))
        first_quotes = {snippet.passage: snippet.text for snippet in sorted(snippets, reverse=True)}
    passages = [relevant[number - 1].passage for number in numbers]
    sources = number_sources(
        passages, scope, in_attachments=found.in_attachments, first_quotes=first_quotes
    )
    snippets = [replace(snippet, source=numbers.index(snippet.source) + 1) for snippet in snippets]
    quotes = lay_out_quotes(snippets, lang)
    selection = Selection(quotes, found.scope, ranking.interpretation.followup, sources)
    if not for_model:
        return selection
    brief = _brief(snippets, passages, ranking, lang)
    brief = replace(brief, wants_a_fact=wants_a_fact, are_sure=True)
    return replace(selection, brief=brief)


def _brief(
    snippets: Sequence[Snippet], passages: Sequence[Passage], ranking: Ranking, lang: Lang
) -> Brief:
    question = parse_question(ranking.query, lang, date.today())
    keys = key_quotes(snippets[:1], passages, question)
    return Brief(excerpts_of(snippets, passages), keys, are_whole=is_a_listing(snippets))
