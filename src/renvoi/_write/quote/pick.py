"""Pick the few sentences that answer a question."""

from collections.abc import Collection

from renvoi._follow.detect.question_type import AnswerKind, QuestionType
from renvoi._search.rank.definitions import heading_match
from renvoi._search.rank.variety import are_alike
from renvoi._text.sentences import leans_back
from renvoi._text.spelling import words

from .layout import fits
from .sentence_score import ScoredSnippet
from .snippets import Snippet, context_of, dangles, is_label, is_lead_in

_MAX_PICKS = 5
_MAX_ROWS = 10
_MIN_STEPS = 3
_MAX_DOCUMENTS = 3
# In the logarithm of the odds.
_MAX_LOG_ODDS_GAP = 3.5
# In characters: an answer reads on past its best sentence until it is this long.
_TARGET_CHARS = {"definition": 200, "account": 450, "method": 350, "figure": 60, "fact": 130}
_EXTRA_CHARS_IF_TIED = 150


def pick_snippets(
    scored: list[ScoredSnippet],
    question_type: QuestionType,
    *,
    said: Collection[str] = (),
    shortest: bool = False,
    is_topic: bool = False,
) -> list[Snippet]:
    """The snippets to quote, among those that are in no answer already `said`.

    A request that `is_topic` asks no question, and gets what each of the best documents says.
    """
    scored = [candidate for candidate in scored if not _was_said(candidate.snippet, said)]
    if not scored:
        return []
    best, *others = scored
    chosen = _with_context([], best.snippet, best.neighbours, said)
    if shortest:
        return chosen
    wanted: AnswerKind = "account" if said else question_type.wanted
    if is_topic and wanted != "definition":
        for other in _best_of_other_documents(best, others):
            chosen = _with_context(chosen, other.snippet, other.neighbours, said)
    elif wanted == "method" and (steps := _procedure(best)):
        return steps
    for other in _runners_up(best, others, wanted, question_type.about):
        if other.log_odds >= best.log_odds - _MAX_LOG_ODDS_GAP and not _repeats(
            other.snippet, chosen
        ):
            chosen = _with_context(chosen, other.snippet, other.neighbours, said)
    return _read_on(_fill_gaps(chosen, best.neighbours, said), best, wanted, said)


def _best_of_other_documents(
    best: ScoredSnippet, others: list[ScoredSnippet]
) -> list[ScoredSnippet]:
    firsts = {best.snippet.passage.document: best}
    for other in others:
        if other.log_odds >= best.log_odds - _MAX_LOG_ODDS_GAP and not _repeats(
            other.snippet, [best.snippet]
        ):
            firsts.setdefault(other.snippet.passage.document, other)
    return list(firsts.values())[1:_MAX_DOCUMENTS]


def _procedure(best: ScoredSnippet) -> list[Snippet]:
    """The run of steps or commands around the best snippet, in order and with no hole."""
    snippets = [each for each in best.neighbours if each.kind not in ("heading", "term")]
    commands = sum(each.kind == "code" for each in snippets)
    steps = sum(each.kind == "item" and each.text[0].isdigit() for each in snippets)
    if max(commands, steps) < _MIN_STEPS or best.snippet not in snippets:
        return []
    start = snippets.index(best.snippet)
    end = start + 1
    end += len(context_of(best.snippet, snippets)[:1]) if is_lead_in(best.snippet) else 0
    while start and fits(snippets[start - 1 : end]):
        start -= 1
    while end < len(snippets) and fits(snippets[start : end + 1]):
        end += 1
    run = snippets[start:end]
    while run[-1] != best.snippet and run[-1].kind == "text" and not run[-1].text.endswith("."):
        run.pop()
    return run


def _runners_up(
    best: ScoredSnippet, others: list[ScoredSnippet], wanted: AnswerKind, about: list[str]
) -> list[ScoredSnippet]:
    """The snippets that may be quoted beside the best."""
    if best.is_exactly_asked:
        others = [other for other in others if other.is_exactly_asked]
    if best.snippet.kind in ("row", "item", "field") or is_label(best.snippet):
        # These all look alike, and one that lacks a word of the best is about something else.
        others = [other for other in others if not other.words < best.words]
    if wanted == "definition":
        others = [other for other in others[:2] if _bears_on(other.snippet, best.snippet, about)]
    # A thing has one definition, and a third would only repeat the others.
    most = 2 if wanted == "definition" else _MAX_PICKS
    if best.snippet.kind == "row":
        most = _MAX_ROWS
    return others[: most - 1]


def _bears_on(snippet: Snippet, best: Snippet, about: list[str]) -> bool:
    """The entry of another term may use the word that is asked about, but does not define it."""
    is_entry = snippet.passage.parts[0].kind == "term"
    return (
        snippet.source == best.source or not is_entry or heading_match(snippet.passage, about) > 0
    )


def _was_said(snippet: Snippet, answers: Collection[str]) -> bool:
    line = " ".join(words(snippet.text))
    return snippet.kind != "term" and any(line in " ".join(words(answer)) for answer in answers)


def _repeats(snippet: Snippet, chosen: list[Snippet]) -> bool:
    own = set(words(snippet.text))
    return any(are_alike(own, set(words(other.text))) for other in chosen)


def _with_context(
    chosen: list[Snippet], snippet: Snippet, snippets: list[Snippet], said: Collection[str]
) -> list[Snippet]:
    """Add a snippet and as much of its context as fits. Only the first may go without any."""
    context = [other for other in context_of(snippet, snippets) if not _was_said(other, said)]
    if {other.text for other in chosen if other.kind == "term"} == {snippets[0].text}:
        context = [other for other in context if other.kind != "term"]
    # An earlier mail is never quoted without its sender and the reply to it.
    quoted = " ".join(other.text for other in chosen)
    required = [other for other in context if other.kind == "context" and other.text not in quoted]
    context = [other for other in context if other.kind != "context"]
    if chosen and not fits([*chosen, snippet, *required, *context[:1]]):
        return chosen
    chosen = [*chosen, snippet, *required]
    for other in context:
        if not fits([*chosen, other]):
            break
        chosen.append(other)
    return chosen


def _fill_gaps(
    chosen: list[Snippet], snippets: list[Snippet], said: Collection[str]
) -> list[Snippet]:
    """Quote a sentence rather than skip it between two of its paragraph."""
    for before, snippet, after in zip(snippets, snippets[1:], snippets[2:], strict=False):
        between = before in chosen and after in chosen and before.block == after.block
        if between and not _was_said(snippet, said) and fits([*chosen, snippet]):
            chosen = [*chosen, snippet]
    return chosen


def _read_on(
    chosen: list[Snippet], best: ScoredSnippet, wanted: AnswerKind, said: Collection[str]
) -> list[Snippet]:
    """Go on reading after the best sentence, while the answer is short."""
    snippets = best.neighbours
    for snippet in snippets[snippets.index(best.snippet) + 1 :]:
        stops = _was_said(snippet, said) or dangles(snippet, snippets) or is_label(snippet)
        if stops or not _goes_on(snippet, best.snippet, wanted, chosen):
            break
        chosen = _with_context(chosen, snippet, snippets, said)
        if snippet not in chosen:
            break
    return chosen


def _goes_on(snippet: Snippet, best: Snippet, wanted: AnswerKind, chosen: list[Snippet]) -> bool:
    if best.kind in ("row", "field"):
        return False
    tied = leans_back(snippet.text) or snippet.kind == "code"
    same_point = snippet.block == best.block or wanted == "account" or (wanted == "method" and tied)
    room = _TARGET_CHARS[wanted] + (_EXTRA_CHARS_IF_TIED if tied else 0)
    return same_point and fits(chosen, room)
