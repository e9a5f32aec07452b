"""Measure a claim against the evidence that some sources have for it."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Protocol

from renvoi._models.judgement import Judgement
from renvoi._papers.changes import states_a_change
from renvoi._text.language import Lang, detect
from renvoi._text.periods import find_periods

from .binding import Binding, bind, with_value
from .blend import Signals
from .claims import Claim
from .clauses import clauses
from .evidence import Evidence, EvidenceIndex
from .facts import Date, Fact, Number, facts, is_same, is_stated
from .lines import SourceSentence, roots
from .ownership import swapped_names
from .parties import Mismatch
from .polarity import is_negative, rules_out
from .wording import as_it_stands, overstatement, without_now

# Shared words say nothing of a translation, which is given those of an average claim.
_USUAL_WORDS, _USUAL_WORD_PAIRS = 0.65, 0.3
_MAX_LOG_ODDS = 5.0
_MAX_FACTS, _MAX_MISSING = 4, 2
# A rival that fits worse than this is not worth asking the model about.
_CLOSE_RIVAL = -0.12
_MIN_WORDS_MARGIN, _MIN_RELEVANCE_MARGIN = -0.05, -0.5


class Judge(Protocol):
    """A model that says whether a premise entails a claim."""

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        """Return one judgement for each pair of premise and claim."""


class CachedJudge:
    """A judge that is asked nothing twice: other sources often give the same evidence."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._known: dict[tuple[str, str], Judgement] = {}

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        """Judge the pairs that are new, and recall the others."""
        new = [pair for pair in dict.fromkeys(pairs) if pair not in self._known]
        self._known.update(zip(new, self._judge.judge(new), strict=True))
        return [self._known[pair] for pair in pairs]


class Clause(NamedTuple):
    """One statement of a claim, the probability that it is entailed, and its evidence."""

    text: str
    entailed: float
    lines: list[SourceSentence]


@dataclass(frozen=True)
class ClaimFeatures:
    """All that is measured of a claim against its evidence.

    `narrow` and `wide` judge the core of the evidence and all of it, which is the `passage`.
    """

    evidence: Evidence
    passage: str
    lang: Lang
    narrow: Judgement
    wide: Judgement
    missing: list[Fact]
    overstated: str | None
    bindings: list[Binding]
    mismatch: Mismatch | None
    signals: Signals

    @property
    def denied(self) -> float:
        """How surely both the narrow and the wide evidence contradict the claim."""
        return min(self.narrow.contradicts, self.wide.contradicts)


def examine(claim: Claim, evidence: Evidence, index: EvidenceIndex, judge: Judge) -> ClaimFeatures:
    """Run the models on a claim and its evidence, and count what the two share."""
    bindings = bind(claim, evidence, index) if evidence.in_paper else []
    core = index.premise(evidence.core, _cells_to_read(bindings))
    passage = index.premise(evidence.wide)
    pairs_to_judge = [(core, claim.text), (passage, claim.text)]
    if evidence.in_paper:
        source = evidence.core[0].source
        pairs_to_judge = [
            paper_pair(text, claim.text, claim, source, index) for text in (core, passage)
        ]
    narrow, wide = judge.judge(pairs_to_judge)
    if claim.denies:
        narrow, wide = _reversed(narrow), _reversed(wide)
    lang = detect(passage) or claim.lang
    stated = facts(claim.text, claim.lang)
    missing = [] if claim.denies else _missing(stated, evidence, index, lang)
    missing += [
        fact for fact in _other_ceilings(bindings) if fact not in missing and not claim.denies
    ]
    names = sum(fact.kind == "name" for fact in missing)
    own = roots(claim.text, claim.lang)
    shared = len(set(own) & set(roots(passage, lang))) / max(1, len(set(own)))
    pairs = len(set(pairwise(own)) & set(pairwise(roots(core, lang)))) / max(1, len(set(own)) - 1)
    entailment = _clipped_log_odds(max(narrow.entails, wide.entails))
    overstated = overstatement(claim.text, core)
    values = [found.own for found in bindings if found.own and found.fact.kind != "name"]
    best = evidence.core[0]
    denied = rules_out(best, index.shares(claim.text, claim.lang))
    denying = is_negative(claim.text) != claim.denies
    mismatch = swapped_names(claim.text, stated, best.text)
    if evidence.in_paper:
        mismatch = index.parties(best.source).other_agent(claim.text, best.text) or mismatch
    signals = Signals(
        entailment=entailment,
        likely_entailment=max(0, entailment),
        narrow_entailment=_clipped_log_odds(narrow.entails),
        contradiction=_log_odds(narrow.contradicts),
        wide_contradiction=_log_odds(wide.contradicts),
        early_match=(narrow.early_match + wide.early_match) / 2,
        late_match=(narrow.late_match + wide.late_match) / 2,
        relevance=index.scorer.score(claim.text, [passage])[0],
        words=shared if lang == claim.lang else _USUAL_WORDS,
        word_pairs=pairs if lang == claim.lang else _USUAL_WORD_PAIRS,
        facts=min(_MAX_FACTS, len(stated)),
        missing_figures=math.sqrt(min(_MAX_MISSING, len(missing) - names)),
        missing_names=math.sqrt(min(_MAX_MISSING, names)),
        overstates=overstated is not None,
        has_value=bool(values),
        value_entailment=entailment if values else 0,
        value_contradiction=_log_odds(narrow.contradicts) if values else 0,
        value_words=min((value.words for value in values), default=0),
        **_rival_margins(claim, bindings, narrow, index, judge),
        excluded=denied and not denying and not values,
        both_negative=denied and denying,
        other_party=bool(mismatch and mismatch.is_absent),
        swapped_parties=bool(mismatch and not mismatch.is_absent),
        answers_question=claim.is_reply,
    )
    return ClaimFeatures(
        evidence, passage, lang, narrow, wide, missing, overstated, bindings, mismatch, signals
    )


def paper_pair(
    premise: str, statement: str, claim: Claim, source: int, index: EvidenceIndex
) -> tuple[str, str]:
    """Return a paper's words and a statement, as the model best reads them.

    The model does not know who « le Preneur » is, nor that a paper in force speaks of today.
    """
    premise = index.parties(source).in_words_of(statement, premise)
    if not states_a_change(statement):
        premise = as_it_stands(premise, keep_dates=bool(find_periods(statement)))
    names = [
        fact.text
        for fact in facts(claim.text, claim.lang)
        if index.introduces(fact, source) and not is_stated(fact, premise, claim.lang)
    ]
    return ". ".join([*names, premise]), without_now(statement)


def _cells_to_read(bindings: list[Binding]) -> dict[SourceSentence, str]:
    """The model mixes up the cells of a row, so it is only shown the one that the claim names."""
    slots = [found.own.slot for found in bindings if found.own and found.fact.kind != "name"]
    lines = [slot.line for slot in slots]
    return {s.line: s.text for s in slots if s.line.cells and lines.count(s.line) == 1}


def _reversed(judgement: Judgement) -> Judgement:
    """« Non » is right if the evidence contradicts what the question puts forward."""
    return judgement._replace(entails=judgement.contradicts, contradicts=judgement.entails)


def _missing(
    stated: list[Fact], evidence: Evidence, index: EvidenceIndex, lang: Lang
) -> list[Fact]:
    """A figure may be anywhere in the passage, but a name that is merely near has another role.

    A paper names its parties and its period once, for all its lines.
    """
    core, passage = index.premise(evidence.core), index.premise(evidence.wide)
    missing = [f for f in stated if not is_stated(f, core if f.kind == "name" else passage, lang)]
    if not evidence.in_paper:
        return missing
    number = evidence.core[0].source
    card, found = index.cards[number], [fact for line in evidence.wide for fact in line.facts]
    whole = "\n".join([index.document_text(number), *card.covers, card.since or ""])
    has_figure = any(fact.kind != "name" and fact not in missing for fact in stated)

    def is_background(fact: Fact) -> bool:
        is_period = isinstance(fact.meaning, Date) and not fact.meaning.readings[0].day
        is_somewhere = fact.kind == "name" or (is_period and has_figure)
        return index.introduces(fact, number) or (is_somewhere and is_stated(fact, whole, lang))

    return [
        fact
        for fact in missing
        if not is_background(fact) and not any(is_same(fact, other) for other in found)
    ]


def _other_ceilings(bindings: list[Binding]) -> list[Fact]:
    """« Jusqu'à 18 € » is true of 14 € in prose, but misstates a paper's ceiling."""
    unstated = [binding.fact for binding in bindings if not binding.own]
    return [f for f in unstated if isinstance(f.meaning, Number) and f.meaning.bound == "under"]


def _rival_margins(
    claim: Claim, bindings: list[Binding], narrow: Judgement, index: EvidenceIndex, judge: Judge
) -> dict[str, float]:
    """By how much the strongest rival beats the claim's own value, from 0 if it is far behind."""
    words = relevance = entailment = wins = 0.0
    for binding in bindings:
        fact, own, rival = binding
        if own and rival:
            words = max(0, rival.words - own.words - _MIN_WORDS_MARGIN)
            relevance = max(0, rival.relevance - own.relevance - _MIN_RELEVANCE_MARGIN)
            if binding.doubt > _CLOSE_RIVAL:
                premise = index.premise([rival.slot.line], {rival.slot.line: rival.slot.text})
                statement = with_value(claim, fact, rival.slot)
                pair = paper_pair(premise, statement, claim, rival.slot.line.source, index)
                [swapped] = judge.judge([pair])
                margin = _log_odds(swapped.entails) - _log_odds(narrow.entails)
                entailment = max(0, min(_MAX_LOG_ODDS, margin + 1))
                wins = swapped.entails if binding.doubt > 0 else 0.0
            break
    return {
        "rival_words": words,
        "rival_relevance": relevance,
        "rival_entailment": entailment,
        "rival_wins": wins,
    }


def examine_clauses(
    claim: Claim, passage: str, numbers: Collection[int], index: EvidenceIndex, judge: Judge
) -> list[Clause]:
    """Each clause against its own evidence and, failing that, against the whole claim's."""
    parts = clauses(claim.text)
    context = f"{claim.context} {claim.text}"
    lines = [index.evidence(Claim(part, claim.lang, context), numbers).core for part in parts]
    first = judge.judge(
        [(index.premise(own), part) for part, own in zip(parts, lines, strict=True)]
    )
    found = []
    for part, own, judged in zip(parts, lines, first, strict=True):
        second = judge.judge([(passage, part)])[0] if judged.entails < 0.5 else judged
        found.append(Clause(part, max(judged.entails, second.entails), own))
    return found


def _clipped_log_odds(probability: float) -> float:
    return max(-_MAX_LOG_ODDS, min(_MAX_LOG_ODDS, _log_odds(probability)))


def _log_odds(probability: float) -> float:
    return math.log((probability + 1e-4) / (1 - probability + 1e-4))
