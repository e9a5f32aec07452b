"""Find the later paper that changed a value which a claim gives as the present one."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from renvoi._core.card import Card
from renvoi._papers.changes import states_a_change
from renvoi._papers.kinds import PERIODIC
from renvoi._papers.relations import Revision, revision_of
from renvoi._text.periods import find_periods
from renvoi._text.spelling import fold

from .binding import (
    Binding,
    ScoredSlot,
    Slot,
    is_former,
    score_slots,
    slots_for,
    with_value,
    words_matched,
)
from .claims import Claim
from .evidence import EvidenceIndex
from .facts import Fact, Number, facts, is_same
from .features import Judge, paper_pair
from .lines import SourceSentence

_PAST = re.compile(
    r"\b(?:etai(?:t|ent)|etiez|avai(?:t|ent)|(?!\w*(?:fait|trait|souhait))\w{3,}ai(?:t|ent)"
    r"|initia(?:l|le|ux|les|lement)|(?:a l'|d')origine|au (?:depart|debut)|auparavant|autrefois"
    r"|ancien(?:ne)?s?|precedent\w*|avant (?:l'avenant|la (?:hausse|revision))|a la signature"
    r"|was|were|used to|initially|original(?:ly)?|previous(?:ly)?|former(?:ly)?|at first)\b"
)
# A score of the reranker, a probability, then shares of a claim's words.
_OFF_TOPIC, _ENTAILED = -4.5, 0.7
_FITS, _SAME_WORDS, _CLEAR_LEAD = 0.3, 0.2, 0.05
_MAX_RATIO = 4
_MAX_SLOTS = 3
_MAX_LINES = 200


class Change(NamedTuple):
    """A fact of a claim, and the slot of a later paper that gives its new value."""

    fact: Fact
    slot: Slot


class Candidate(NamedTuple):
    """A slot of a later paper, and what tells whether it is about the same thing as a claim.

    `scored` and `own` say how well the claim fits the new value and the old. `entailed` is the
    probability of the claim with the new value, and `lead` is as `_lead_over_others` gives it.
    """

    change: Change
    revision: Revision | None
    names_old_value: bool
    scored: ScoredSlot
    own: ScoredSlot
    entailed: float
    lead: float


def find_change(
    claim: Claim, bindings: list[Binding], index: EvidenceIndex, judge: Judge
) -> Change | None:
    """Return what a later paper changed in a claim that an earlier one supports, if anything."""
    found = candidates(claim, bindings, index, judge)
    return next((candidate.change for candidate in found if _is_change(candidate)), None)


def candidates(
    claim: Claim, bindings: list[Binding], index: EvidenceIndex, judge: Judge
) -> Iterator[Candidate]:
    """Yield, for each fact and each later source, the slot that best fits the claim."""
    if _PAST.search(fold(claim.text)):
        return
    stated = facts(claim.text, claim.lang)
    for fact, own, _ in bindings:
        if own is None or fact.kind == "name":
            continue
        earlier = own.slot.line.source
        if is_former(own.slot):
            for slot in slots_for(fact, [own.slot.line]):
                if not is_former(slot) and not any(is_same(ours, slot.fact) for ours in stated):
                    yield Candidate(Change(fact, slot), "amends", True, own, own, 1.0, 1.0)
        for later, revision in _later_sources(earlier, index):
            if _is_dated_before(claim, fact, index.cards[later]):
                continue
            slots = [
                slot
                for slot in slots_for(fact, index.lines(later)[:_MAX_LINES])
                if _could_replace(own.slot.fact, slot.fact)
                and _may_change(slot.line, own.slot.line, revision, index.cards[later])
            ]
            current = [slot for slot in slots if not is_former(slot)]
            replaced = [s.line for s in slots if is_same(fact, s.fact) and is_former(s)]
            pool = [slot for slot in current if slot.line in replaced] or current
            best = score_slots(fact, claim, pool, index, _MAX_SLOTS)
            if best is None or any(is_same(ours, best.slot.fact) for ours in stated):
                continue
            if best.relevance < _OFF_TOPIC and not replaced:
                continue
            premise = index.premise([best.slot.line], {best.slot.line: best.slot.text})
            statement = with_value(claim, fact, best.slot)
            [judged] = judge.judge([paper_pair(premise, statement, claim, later, index)])
            lead = _lead_over_others(own.slot, best.slot, index)
            change = Change(fact, best.slot)
            yield Candidate(change, revision, bool(replaced), best, own, judged.entails, lead)


def _could_replace(old: Fact, new: Fact) -> bool:
    """A new value is of the size of the old one: an hourly rate does not revise a salary."""
    if not (isinstance(old.meaning, Number) and isinstance(new.meaning, Number)):
        return True
    sizes = [
        abs(amount.value) * (amount.unit.size if amount.unit else 1)
        for number in (old.meaning, new.meaning)
        for amount in number.readings[:1]
    ]
    return not sizes or max(sizes) <= _MAX_RATIO * min(sizes)


def _lead_over_others(old: Slot, new: Slot, index: EvidenceIndex) -> float:
    """By how much a new value's words lead back to this old one, rather than to another."""
    document = sorted(index.same_document(old.line.source))
    lines = [line for number in document for line in index.lines(number)[:_MAX_LINES]]
    shares = index.shares(new.text.replace(new.fact.text, " "), new.line.lang or "fr")
    others = [
        words_matched(slot, shares, index)
        for slot in slots_for(
            new.fact, [line for line in lines if not line.roots.isdisjoint(shares)]
        )
        if _could_replace(slot.fact, new.fact) and not is_same(old.fact, slot.fact)
    ]
    return words_matched(old, shares, index) - max(others, default=0)


def _is_change(candidate: Candidate) -> bool:
    """Whether a later value is of the same thing. A new edition says it in much the same words."""
    _, revision, names_old_value, scored, own, entailed, lead = candidate
    if names_old_value:
        return True
    if lead < 0:
        return False
    if revision == "replaces":
        return scored.fit > own.fit - _SAME_WORDS or (entailed > _ENTAILED and scored.fit > _FITS)
    return lead > _CLEAR_LEAD or scored.fit > _FITS or entailed > _ENTAILED


def _later_sources(earlier: int, index: EvidenceIndex) -> Iterator[tuple[int, Revision | None]]:
    """The sources that revise one. Pasted extracts may have no card to tell: their words must."""
    first, is_pasted = index.cards[earlier], index.sources[earlier].document is None
    for number, card in index.cards.items():
        if number in index.same_document(earlier):
            continue
        if revision := revision_of(first, card):
            yield number, revision
        elif may_revise(first, card) or (is_pasted and _may_follow(first, card)):
            yield number, None


def _is_linked(first: Card, second: Card) -> bool:
    """Whether a paper quotes another's number, or records decisions that may change any rule."""
    is_ruled = second.kind == "minutes" and first.kind in ("prices", "rules")
    return is_ruled or (
        second.revises and not set(first.identifiers).isdisjoint(second.identifiers)
    )


def may_revise(first: Card, second: Card) -> bool:
    """Whether a document of the library is worth searching for changes to another."""
    is_other = first != second and _is_linked(first, second) and _may_follow(first, second)
    return is_other or revision_of(first, second) is not None


def _may_follow(first: Card, second: Card) -> bool:
    if first.kind in PERIODIC or second.kind in PERIODIC:
        return False
    if first.since and second.since and (first.revises or not second.revises):
        return first.since < second.since
    return not first.revises


def _may_change(
    line: SourceSentence, old: SourceSentence, revision: Revision | None, card: Card
) -> bool:
    """The less the cards tell of how two papers relate, the more the line must say it changes."""
    says_so = card.revises or states_a_change(f"{line.heading} {line.text}")
    if revision is None:
        return says_so and not states_a_change(old.text)
    return revision != "may_amend" or says_so or card.kind in ("letter", "mail")


def _is_dated_before(claim: Claim, fact: Fact, later: Card) -> bool:
    """Whether a claim is about a time when a paper did not apply yet: « en 2024, le loyer… »."""
    since = later.effective or later.since
    periods = find_periods(claim.text[: fact.start] + claim.text[fact.end :])
    return bool(since) and any(
        mention.period.has_year and mention.period.first < date.fromisoformat(since or "")
        for mention in periods
    )
