"""What a language model is given of papers: the likeliest lines, each with its value in force."""

from collections.abc import Sequence
from datetime import date

from renvoi._core.passage import Passage
from renvoi._text.language import Lang
from renvoi._write.brief import Brief, excerpts_of, is_a_listing
from renvoi._write.key_quotes import KeyQuote, key_quotes
from renvoi._write.quote.layout import join_drafts

from .choice import Choice, breaks_a_constraint
from .compose import Composed, laid_out
from .in_force import value_in_force
from .quotes import snippets_for
from .ranking import Ranked
from .weights import Weights

# Under this chance of being right, the closest passages are not worth a model's time.
_MIN_CONFIDENCE = 0.2
# From here, quotes are so seldom wrong that the model only words them.
_SURE = 0.85
# In log-odds, how far behind the best a rival may be.
_MAX_GAP = 2.0
_MAX_CANDIDATES, _MAX_CHARS = 3, 440


def brief_of(
    composed: Composed, choices: Sequence[Choice], passages: Sequence[Passage], lang: Lang
) -> Brief:
    """The brief for an answer that quotes give. `passages` are its sources, in order."""
    leading = [each for each in composed.paragraphs if each.role != "other_time"]
    others = [each for each in composed.paragraphs if each.role == "other_time"]
    snippets = [snippet for paragraph in leading for snippet in paragraph.snippets]
    excerpts = excerpts_of(snippets, passages)
    dated = excerpts_of((snippet for each in others for snippet in each.snippets), passages)
    after = [laid_out(others, lang, passages)] if others else []
    return Brief(
        excerpts,
        [key for choice in choices for key in _key_quotes(choice.lead, choice, passages)],
        is_of_papers=True,
        are_sure=len(choices) > 1 or bool(others) or choices[0].confidence >= _SURE,
        are_whole=is_a_listing(snippets) or any(each.role == "side" for each in leading),
        outdated=frozenset(dated.keys() - excerpts.keys()),
        afterword=join_drafts([*after, *composed.missing]) if after or composed.missing else None,
    )


def contenders(choice: Choice, weights: Weights, today: date) -> list[Ranked]:
    """The likeliest candidates where quotes are in doubt, each with its value in force.

    There are none if they are far off. No model can mend a month or a reference that is absent.
    """
    if choice.confidence < _MIN_CONFIDENCE or breaks_a_constraint(choice.best):
        return []
    rivals = [
        entry
        for entry in choice.ranking.best
        if entry.log_odds >= choice.best.log_odds - _MAX_GAP
        and not (entry is choice.best or breaks_a_constraint(entry))
    ]
    entries = [choice.best, *rivals][:_MAX_CANDIDATES]
    return [value_in_force(choice.ranking, entry, weights, today).lead for entry in entries]


def brief_in_doubt(choice: Choice, entries: Sequence[Ranked], passages: Sequence[Passage]) -> Brief:
    """The brief for a question that quotes decline. `entries` are its contenders."""
    snippets = snippets_for(entries[0], choice.ranking)
    are_whole = is_a_listing(snippets)
    for entry in entries[1:]:
        more = list(dict.fromkeys([*snippets, *snippets_for(entry, choice.ranking)]))
        if sum(len(snippet.text) for snippet in more) <= _MAX_CHARS:
            snippets = more
    keys = _key_quotes(entries[0], choice, passages)
    return Brief(excerpts_of(snippets, passages), keys, is_of_papers=True, are_whole=are_whole)


def _key_quotes(entry: Ranked, choice: Choice, passages: Sequence[Passage]) -> list[KeyQuote]:
    """A candidate, and the sentences that qualify it. Those before it only set the scene."""
    first, *others = snippets_for(entry, choice.ranking)
    later = [snippet for snippet in others if snippet > first]
    return key_quotes([first, *later], passages, choice.ranking.question)
