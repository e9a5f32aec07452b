"""What a language model is given of papers: the likeliest lines, each with its value in force."""

from collections.abc import Sequence
from datetime import date

from renvoi._core.passage import Passage
from renvoi._text.language import Lang
from renvoi._write.brief import Brief, excerpts_of, is_a_listing
from renvoi._write.quote.layout import join_drafts
from renvoi._write.quote.snippets import Snippet

from .choice import Choice, breaks_a_constraint
from .compose import Composed, laid_out
from .in_force import value_in_force
from .quotes import snippets_for
from .weights import Weights

# Under this chance of being right, the closest passages are not worth a model's time.
_MIN_CONFIDENCE = 0.15
# From here, quotes are so seldom wrong that the model only words them.
_SURE = 0.85
# In log-odds, how far behind the best a rival may be.
_MAX_GAP = 3.0
_MAX_CANDIDATES, _MAX_CHARS = 3, 440


def is_worth_asking(choice: Choice) -> bool:
    """Whether quotes are only in doubt. No model can mend a month or a reference that is absent."""
    is_close = choice.confidence >= _MIN_CONFIDENCE and not breaks_a_constraint(choice.best)
    return choice.lack == "confidence" and is_close


def contenders(choice: Choice, weights: Weights, today: date) -> list[Snippet]:
    """The snippets of the candidates between which a model may choose, likeliest first.

    There are none if quotes are sure, or follow a value through its changes.
    """
    if choice.confidence >= _SURE or any(choice.succession[1:]):
        return []
    snippets: list[Snippet] = []
    rivals = [
        entry
        for entry in choice.ranking.best
        if entry.log_odds >= choice.best.log_odds - _MAX_GAP and not breaks_a_constraint(entry)
    ]
    for entry in [choice.best, *(e for e in rivals if e is not choice.best)][:_MAX_CANDIDATES]:
        in_force = value_in_force(choice.ranking, entry, weights, today).lead
        more = list(dict.fromkeys([*snippets, *snippets_for(in_force, choice.ranking)]))
        if not snippets or sum(len(snippet.text) for snippet in more) <= _MAX_CHARS:
            snippets = more
    return snippets


def brief_of(
    composed: Composed,
    rivals: Sequence[Snippet],
    passages: Sequence[Passage],
    lang: Lang,
) -> Brief:
    """The brief for an answer that quotes give. `passages` are its sources, in order."""
    leading = [each for each in composed.paragraphs if each.role != "other_time"]
    others = [each for each in composed.paragraphs if each.role == "other_time"]
    snippets = [snippet for paragraph in leading for snippet in paragraph.snippets]
    excerpts = excerpts_of([*snippets, *rivals], passages)
    dated = excerpts_of((snippet for each in others for snippet in each.snippets), passages)
    after = [laid_out(others, lang, passages)] if others else []
    return Brief(
        excerpts,
        are_sure=not rivals,
        are_whole=is_a_listing(snippets) or any(each.role == "side" for each in leading),
        outdated=frozenset(dated.keys() - excerpts.keys()),
        afterword=join_drafts([*after, *composed.missing]) if after or composed.missing else None,
    )
