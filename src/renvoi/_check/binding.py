"""Bind each figure, date or name of a claim to what the claim says it is.

A paper has many amounts, so to find the claim's among them proves little. Each place where a value
stands is a *slot*. The claim, without its value, should lead to a slot that has this value rather
than to a *rival*, which has another.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from renvoi._text.spelling import fold

from .claims import Claim
from .evidence import Evidence, EvidenceIndex
from .facts import Fact, Name, are_alternatives, facts, is_same
from .lines import SourceSentence, roots, row_text

_MAX_OWN, _MAX_RIVALS, _MAX_FACTS = 2, 3, 3
# What a word counts for, if it is not next to the value: in its sentence, or above it.
_IN_THE_LINE, _ABOVE = 0.5, 0.4
# What one point of the reranker is worth, as a share of the claim's words.
_RELEVANCE_WEIGHT = 0.05
# A rival that has this much less of the claim's words is not worth scoring.
_FAR_BEHIND = 0.2
_JOINT = re.compile(r" ?[;,(] ?(?!\d)|,? (?:et|mais|puis|ou|dont|soit|contre|and|but|or|against) ")
_BEFORE_A_FORMER_VALUE = re.compile(
    r"(?:au lieu d[eu']|et non(?: plus| pas)?(?: de| a)?|contre|auparavant|anciennement"
    r"|instead of|rather than|previously|formerly|(?:up|down) from|, not|\(was) ?(?:l[ae] |the )?$"
)
_CHANGES_FROM = re.compile(
    r"\b(?:pass|port|ramen|redui|relev|augment|baiss|report|decal|deplac|avanc|ris|rose|increas"
    r"|chang|mov|reduc|fall|go|rais|extend|cut)\w* (?:[\w']+ ){0,5}(?:de|from|du) $"
)


class Slot(NamedTuple):
    """A value of a source, with the words that say what it is: its cell, or its clause."""

    fact: Fact
    line: SourceSentence
    text: str


class ScoredSlot(NamedTuple):
    """A slot, the share of a claim's words that it has, and the reranker's score for it."""

    slot: Slot
    words: float
    relevance: float

    @property
    def fit(self) -> float:
        """Both scores as one."""
        return self.words + _RELEVANCE_WEIGHT * self.relevance


class Binding(NamedTuple):
    """A fact of a claim, its best slot with that value, and its best slot with another."""

    fact: Fact
    own: ScoredSlot | None
    rival: ScoredSlot | None

    @property
    def doubt(self) -> float:
        """By how much the rival fits better."""
        if not self.rival:
            return -1.0
        return self.rival.fit - self.own.fit if self.own else 1.0


def bind(claim: Claim, evidence: Evidence, index: EvidenceIndex) -> list[Binding]:
    """Return the bindings of a claim's facts, the most doubtful first."""
    stated = facts(claim.text, claim.lang)
    document = index.same_document(evidence.core[0].source)
    lines = [line for line in evidence.ranked if line.source in document]
    has_figures = any(fact.kind != "name" for fact in stated)
    bindings = []
    telling = [fact for fact in stated if not index.identifies(fact, document)]
    for fact in sorted(telling, key=lambda fact: fact.kind == "name")[:_MAX_FACTS]:
        slots = list(slots_for(fact, lines))
        if fact.kind == "name":
            slots = [slot for slot in slots if _is_a_person(slot.fact)]
        same = [slot for slot in slots if is_same(fact, slot.fact)]
        own = [slot for slot in same if not is_former(slot)] or same
        if fact.kind == "name" and (has_figures or not (own and _is_a_person(fact))):
            continue
        clause = clause_of(fact, claim.text, stated)
        others = [other for other in stated if other.text in clause or other.kind == "name"]
        rivals = [
            slot
            for slot in slots
            if not is_former(slot) and not any(is_same(other, slot.fact) for other in others)
        ]
        best = score_slots(fact, claim, own, index, _MAX_OWN)
        floor = best.words - _FAR_BEHIND if best else 0.0
        rival = score_slots(fact, claim, rivals, index, _MAX_RIVALS, floor)
        bindings.append(Binding(fact, best, rival))
    return sorted(bindings, key=lambda binding: -binding.doubt)


def slots_for(fact: Fact, lines: Sequence[SourceSentence]) -> Iterator[Slot]:
    """Yield the slots of these lines whose value is this fact, or could stand in its place."""
    for line in lines:
        for other in line.facts:
            if is_same(fact, other) or are_alternatives(fact, other, in_cell=bool(line.cells)):
                text = _cell_of(other, line) or clause_of(other, line.text, line.facts)
                yield Slot(other, line, text)


def score_slots(
    fact: Fact,
    claim: Claim,
    slots: Sequence[Slot],
    index: EvidenceIndex,
    limit: int,
    floor: float = 0.0,
) -> ScoredSlot | None:
    """Return the slot that a claim leads to without its fact.

    The reranker reads up to `limit` slots, of those that have a `floor` of its words.
    """
    clause = clause_of(fact, claim.text, facts(claim.text, claim.lang))
    shares = index.shares(clause.replace(fact.text, " ", 1), claim.lang)
    matched = [(words_matched(slot, shares, index), slot) for slot in slots]
    best = sorted((pair for pair in matched if pair[0] >= floor), key=lambda pair: -pair[0])[:limit]
    if not best:
        return None
    query = claim.text[: fact.start] + "…" + claim.text[fact.end :]
    texts = [f"{slot.line.heading}. {slot.text}".lstrip(". ") for _, slot in best]
    scores = index.scorer.score(query, texts)
    scored = (ScoredSlot(s, share, score) for (share, s), score in zip(best, scores, strict=True))
    return max(scored, key=lambda slot: slot.fit)


def with_value(claim: Claim, fact: Fact, slot: Slot) -> str:
    """Return a claim with a slot's value in the place of one of its facts."""
    return claim.text[: fact.start] + slot.fact.text + claim.text[fact.end :]


def is_former(slot: Slot) -> bool:
    """Whether a line only gives a value as the one that it changes: « passe de 780 à 920 € »."""
    text, fact = slot.line.text, slot.fact
    before = fold(text[max(0, fact.start - 60) : fact.start])
    if _BEFORE_A_FORMER_VALUE.search(before):
        return True
    goes_on = re.match(r"(?: [^\s\d]+){0,3}? (?:à|au|to) \W?\d", text[fact.end :])
    return bool(goes_on and _CHANGES_FROM.search(before))


def clause_of(fact: Fact, text: str, stated: Sequence[Fact]) -> str:
    """Return the part of a sentence that is about one fact, and not about the others like it."""
    start, end = 0, len(text)
    for other in stated:
        if other is fact or other == fact or not are_alternatives(fact, other):
            continue
        first, last = sorted((fact, other), key=lambda fact: fact.start)
        joints = list(_JOINT.finditer(text, first.end, last.start))
        if joints and other is first:
            start = max(start, joints[-1].end())
        elif joints:
            end = min(end, joints[-1].start())
    return text[start:end]


def _is_a_person(name: Fact) -> bool:
    """Only a first name with a surname is bound: « TTC » and « Rennes » have no rivals."""
    is_whole = isinstance(name.meaning, Name) and len(name.meaning.words) > 1
    return is_whole and name.text.split()[0].istitle()


def _cell_of(fact: Fact, line: SourceSentence) -> str:
    """A row without the other cells that hold a value of this kind, unless they name the row."""
    if len(line.cells) < 2:
        return ""
    kept, start = [], 0
    for column, cell in enumerate(line.cells):
        end = start + len(row_text((cell,)))
        values = [other for other in line.facts if end - len(cell[1]) <= other.start < end]
        is_rival = any(are_alternatives(fact, other, in_cell=True) for other in values)
        if not column or start <= fact.start < end or not is_rival:
            kept.append(cell)
        start = end + len(" ; ")
    return row_text(tuple(kept))


def words_matched(slot: Slot, shares: Mapping[str, float], index: EvidenceIndex) -> float:
    """Return the share of these word roots that a slot has, the nearest counting most."""
    line = slot.line
    weights = dict.fromkeys(index.roots_above(line), _ABOVE)
    if not line.cells:
        weights |= dict.fromkeys(line.roots, _IN_THE_LINE)
    weights |= dict.fromkeys(roots(slot.text, line.lang), 1.0)
    return sum(share * weights.get(root, 0) for root, share in shares.items())
