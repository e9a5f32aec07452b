"""Which earlier papers a letter, a mail, minutes or an amendment is about."""

import re
from collections import Counter
from collections.abc import Iterable

from renvoi._papers.kinds import PERIODIC, kind_named
from renvoi._text.dates import find_dates
from renvoi._text.spelling import fold, words

from .collection import Collection, Paper

_FOLLOWING_KINDS = ("amendment", "letter", "mail", "minutes", "note", "notice", "other")
_NEVER_AMENDED = ("ledger", "manual", "payslip", "receipt", "statement")
_MAX_FOLLOWER_PASSAGES = 60
_MAX_RELATED = 20
_OPENING_CHARS = 600
# What a number or a date that refers to a paper weighs. A name that two papers alone have weighs 1.
_REFERENCE = 6.0
_MIN_SURE = 1.0
_MIN_SHARE_OF_BEST = 0.75
_CAPITALISED = re.compile(r"(?<=[\w,] )[A-ZÀ-Ý]\w+")


class Ties:
    """Weighs what papers share: a number, a date, or names that few others have."""

    def __init__(self, collection: Collection) -> None:
        self._shelf = collection.shelf
        self._papers = [paper for paper in collection.papers if paper.card.kind]
        # Twelve rent receipts do not make the tenant's name a common one.
        others = [paper for paper in self._papers if paper.card.kind not in PERIODIC]
        counts = Counter(name for paper in others for name in paper.card.names)
        # The user's own name and address are on most papers, and tie none to another.
        limit = max(4, len(others) // 4)
        self._weights = {
            name: 2 / max(count, 2)
            for name, count in counts.items()
            if count <= limit and not kind_named(name)[0]
        }

    def followers(self, paper: Paper) -> list[Paper]:
        """The later papers that are likeliest to change one, oldest first."""
        later = [each for each in self._papers if _may_follow(paper, each)]
        ranked = sorted(
            later, key=lambda each: self._tie(paper, each, each.card.names) + each.card.revises
        )
        kept = set(ranked[-_MAX_RELATED:])
        return [each for each in later if each in kept]

    def followed(self, later: Paper) -> dict[Paper, bool]:
        """The earlier papers that one may change, and whether it is surely about each."""
        earlier = [paper for paper in self._papers if _may_follow(paper, later)]
        if not earlier:
            return {}
        card, text = later.card, " ".join(passage.text for passage in later.passages)
        names = {*card.names, *map(fold, _CAPITALISED.findall(text))}
        days = {day.isoformat() for day, _, _ in find_dates(f"{card.name} {text[:_OPENING_CHARS]}")}
        ties = {paper: self._tie(paper, later, names) for paper in earlier}
        for paper in earlier:
            if paper.card.date in days and paper.card.date != card.date:
                ties[paper] += _REFERENCE
        # A letter is about a contract, rather than about the earlier letters on it.
        originals = [paper for paper in earlier if paper.card.kind not in ("amendment", "letter")]
        best = max((ties[paper] for paper in originals), default=0.0)
        threshold = max(_MIN_SURE, _MIN_SHARE_OF_BEST * best)
        ranked = sorted(earlier, key=ties.__getitem__)[-_MAX_RELATED:]
        found = {paper: _is_sure(paper, later, ties[paper], threshold) for paper in ranked}
        if any(found[paper] and paper.card.kind in ("contract", "quote") for paper in found):
            # A letter on one lease says nothing of another, however alike their words.
            return {paper: True for paper in found if found[paper]}
        return found

    def _tie(self, paper: Paper, later: Paper, names: Iterable[str]) -> float:
        card = later.card
        tie = sum(
            self._weights.get(name, 0.0) for name in set(paper.card.names).intersection(names)
        )
        if self._shelf.is_declared(paper.id, later.id):
            return tie + 2 * _REFERENCE
        if not set(card.identifiers).isdisjoint(paper.card.identifiers[:1]):
            return tie + _REFERENCE
        subject = set(words(paper.card.name))
        is_reply = card.kind == paper.card.kind == "mail" and subject <= set(words(card.name))
        return tie + _REFERENCE if subject and is_reply else tie


def _is_sure(paper: Paper, later: Paper, tie: float, threshold: float) -> bool:
    """Shared names tie a letter to a contract. It takes more to tie it to a bill or a letter."""
    if later.card.kind == "minutes":
        return False
    if paper.card.kind in ("invoice", "letter", "mail", "notice", "order"):
        is_one_writer = later.card.issuer and later.card.issuer == paper.card.issuer
        return tie >= (threshold if is_one_writer else max(threshold, _REFERENCE))
    return tie >= threshold


def _numbers_another(later: Paper, paper: Paper) -> bool:
    """Whether a title gives the number of another paper than this one."""
    own, other = later.card.identifiers, paper.card.identifiers
    return bool(own and other) and own[0] in fold(later.card.name) and set(own).isdisjoint(other)


def _may_follow(paper: Paper, later: Paper) -> bool:
    is_short = later.document.passages <= _MAX_FOLLOWER_PASSAGES
    if paper is later or later.card.kind not in _FOLLOWING_KINDS or not is_short:
        return False
    if paper.card.kind in _NEVER_AMENDED or _numbers_another(later, paper):
        return False
    if paper.card.since and later.card.since:
        return paper.card.since < later.card.since
    if paper.card.kind not in _FOLLOWING_KINDS or later.card.revises:
        return True
    # Of two papers of no known kind, the short one is the notice and the long one the contract.
    return 2 * later.document.passages <= paper.document.passages
