"""What later papers change in an earlier one, statement by statement."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from renvoi._papers.changes import states_a_change, states_no_change
from renvoi._papers.kinds import PERIODIC
from renvoi._text.dates import find_dates
from renvoi._text.spelling import fold

from .collection import Collection, Paper
from .figures import Figure
from .statements import NUMBERING, Statement, related_stems, stems_of

# How well two statements must match, if one paper surely follows the other up, and if it only may.
_MIN_SURE, _MIN_POSSIBLE = 2.2, 4.2
# A paper is about the earlier ones with which it shares nearly as much as with any.
_MIN_SHARE_OF_BEST = 0.75
_REFERENCE_WEIGHT = 6.0
_MAX_FOLLOWERS = 12
_MAX_FOLLOWER_PASSAGES = 60
_MAX_STATEMENTS = 3000
_MAX_RATIO = 2.1
_MAX_DAYS_MOVED = 130
_FOLLOWING_KINDS = ("amendment", "letter", "mail", "minutes", "note", "notice", "other")
_ARTICLE = re.compile(r"\b(?:article|clause|section|paragraphe?) (\d+)")
# « à compter du 1er avril » dates a change, and is not its value.
_FROM_A_DATE = re.compile(
    r"\b(?:a (?:compter|partir) d|des le|(?:from|effective|beginning|starting|as of)\b)"
)
_DENIED = re.compile(r"\b(?:refuse|rejete|pas retenu|n'est decide|turned down|rejected|propose)")


@dataclass(frozen=True)
class Amendment:
    """A statement of a later paper, and the one that it overrides, if that was found."""

    new: Statement
    paper: Paper
    old: Statement | None


class Amendments:
    """Finds the papers that follow another up, and what they change in it."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._papers = [paper for paper in collection.papers if paper.card.kind]
        self._name_counts = Counter(name for paper in self._papers for name in paper.card.names)
        self.of = cache(self._of)
        self.followed_by = cache(self._followed_by)
        self._ties = cache(self._ties_of)

    def in_force(self, paper: Paper) -> dict[Statement, Amendment]:
        """For each statement of a paper that was overridden, the last amendment to it."""
        return {each.old: each for each in self.of(paper) if each.old}

    def _followed_by(self, later: Paper) -> list[Paper]:
        """The earlier papers that one is surely about."""
        ties = self._ties(later)
        best = max((tie for paper, tie in ties.items() if _can_be_amended(paper)), default=0.0)
        return [
            paper
            for paper, tie in ties.items()
            if tie >= max(_MIN_SHARE_OF_BEST * best, 1.0) and _can_be_amended(paper)
        ]

    def _of(self, paper: Paper) -> list[Amendment]:
        """The amendments to a paper, the latest last."""
        followers = [later for later in self._papers if _may_follow(paper, later)]
        followers.sort(key=lambda later: self._tie(paper, later, later.card.names) + later.card.revises)
        kept = set(followers[-_MAX_FOLLOWERS:])
        found: list[Amendment] = []
        for later in (each for each in self._papers if each in kept):
            is_sure = paper in self.followed_by(later)
            # A letter on one lease says nothing of another lease, however alike their words.
            rivals = [other for other in self.followed_by(later) if _are_rivals(other, paper)]
            if is_sure or not rivals or later.card.kind == "minutes":
                found += _amendments(paper, later, is_sure=is_sure)
        return found

    def _ties_of(self, later: Paper) -> dict[Paper, float]:
        """How much a paper shares with each earlier one: rare names, a number, or its date."""
        card = later.card
        earlier = [paper for paper in self._papers if _may_follow(paper, later)]
        if not earlier:
            return {}
        text = " ".join(passage.text for passage in later.passages)
        cited_days = {day.isoformat() for day, _, _ in find_dates(f"{card.name} {text[:600]}")}
        names = {*card.names, *map(fold, re.findall(r"(?<=[\w,] )[A-ZÀ-Ý]\w+", text))}
        ties = {paper: self._tie(paper, later, names) for paper in earlier}
        for paper in earlier:
            if paper.card.date in cited_days and paper.card.date != card.date:
                ties[paper] += _REFERENCE_WEIGHT
        return ties

    def _tie(self, paper: Paper, later: Paper, names: Iterable[str]) -> float:
        card = later.card
        tie = sum(2 / self._name_counts[name] for name in set(paper.card.names).intersection(names))
        if self._collection.shelf.is_declared(paper.id, later.id):
            return tie + 2 * _REFERENCE_WEIGHT
        if not set(card.identifiers).isdisjoint(paper.card.identifiers[:1]):
            return tie + _REFERENCE_WEIGHT
        is_numbered = card.identifiers and card.identifiers[0] in fold(card.name)
        # Its title gives the number of another paper.
        return tie / 4 if is_numbered and paper.card.identifiers else tie


def _may_follow(paper: Paper, later: Paper) -> bool:
    is_short = later.document.passages <= _MAX_FOLLOWER_PASSAGES
    if paper is later or later.card.kind not in _FOLLOWING_KINDS or not is_short:
        return False
    if paper.card.kind in ("ledger", "payslip", "receipt", "manual"):
        return False
    if paper.card.since and later.card.since:
        return paper.card.since < later.card.since
    if paper.card.kind not in _FOLLOWING_KINDS or later.card.revises:
        return True
    # Of two papers of no known kind, the short one is the notice and the long one the contract.
    return 2 * later.document.passages < paper.document.passages


def _can_be_amended(paper: Paper) -> bool:
    return paper.card.kind not in (*PERIODIC, "amendment")


def _are_rivals(first: Paper, second: Paper) -> bool:
    return first.card.kind == second.card.kind and first.card.kind in ("contract", "quote")


def _amendments(paper: Paper, later: Paper, *, is_sure: bool) -> list[Amendment]:
    """Pair each change of a later paper with the statement that it suits best."""
    olds = [each for each in paper.statements[:_MAX_STATEMENTS] if not each.is_formality]
    counts = Counter(stem for old in olds for stem in old.stems)
    olds = [old for old in olds if old.figures]
    is_amendment = is_sure and later.card.kind == "amendment"
    found = []
    for new in later.statements:
        if not _may_change(new, is_sure=is_sure):
            continue
        matcher = _Matcher(new, counts, is_sure=is_sure)
        scores = {old: matcher.score(old) for old in olds}
        best = max(scores, key=scores.__getitem__, default=None)
        if best and scores[best] >= (_MIN_SURE if is_sure else _MIN_POSSIBLE):
            found.append(Amendment(new, later, best))
            if second := matcher.second_overridden(best, scores):
                found.append(Amendment(new, later, second))
        elif is_amendment or (is_sure and states_a_change(new.text) and new.figures):
            if not _is_preamble(new):
                found.append(Amendment(new, later, None))
    return found


def _may_change(new: Statement, *, is_sure: bool) -> bool:
    is_prose = new.kind in ("text", "item") and new.text.rstrip('»" ').endswith((".", "!", ";"))
    if new.is_formality or not is_prose or _DENIED.search(new.folded):
        return False
    if states_no_change(new.text) and not (states_a_change(new.text) and new.figures):
        return False
    return is_sure or bool(new.figures and _presents_a_change(new))


def _presents_a_change(new: Statement) -> bool:
    extra = r"\bne \w+ (?:\w+ ){0,3}que l|\b(?:report|reajust|port)e(?:nt|r)?\b|as late as|instead"
    return states_a_change(new.text) or bool(re.search(extra, new.folded))


def _is_preamble(new: Statement) -> bool:
    preamble = r"^(?:entre|between|made on|dated)\b|convien|convenu|agree as|takes effect|in full force"
    return bool(re.search(preamble, new.folded)) or "preambule" in fold(new.heading)


class _Matcher:
    """Scores how well earlier statements suit one later statement."""

    def __init__(self, new: Statement, counts: Counter[str], *, is_sure: bool) -> None:
        self._new, self._counts, self._is_sure = new, counts, is_sure
        self._related = related_stems(new.text, new.lang)
        self._around = stems_of(new.heading, new.lang) if NUMBERING.match(new.heading) else set()
        self._articles = set(_ARTICLE.findall(new.folded))
        self._values = [figure for figure in new.figures if figure.kind != "number"] or new.figures
        if _FROM_A_DATE.search(new.folded) or new.figures_of("amount", "percent"):
            self._values = [each for each in self._values if each.kind != "date"]

    def score(self, old: Statement) -> float:
        """More for rare shared words, close values and a named article; 0 without a new value."""
        pairs = self._rival_values(old)
        if not pairs:
            return 0.0
        is_close = any(_are_close(before, after) for before, after in pairs)
        score = sum(self._weight(stem) for stem in old.stems)
        score += sum(self._weight(stem) for stem in stems_of(old.heading, old.lang) - old.stems) / 2
        number = re.match(r"\D{0,10}(\d+)", old.heading)
        if self._is_sure and number and number[1] in self._articles:
            score += 1.5
        if not is_close:
            is_free = all(before.kind in ("duration", "phone", "monthly") for before, _ in pairs)
            return score if is_free and self._is_sure else score / 3
        if any(figure in self._values for figure, _ in pairs):
            # « passe de 287,40 € à 312,60 € » names the old value.
            score += 3
        is_specific = any(before.kind != "number" for before, _ in pairs)
        if is_specific and (score or (self._is_sure and _presents_a_change(self._new))):
            score += 1.5 + (0.8 if pairs[0][0].kind in ("date", "monthly", "percent") else 0.0)
        return score + max(_closeness(before, after) for before, after in pairs) / 2

    def second_overridden(self, best: Statement, scores: dict[Statement, float]) -> Statement | None:
        """Another statement that is changed too, as the later one has a second value for it."""
        taken = {
            max(self._values, key=lambda after: _closeness(before, after))
            for before, _ in self._rival_values(best)
        }
        for old in sorted(scores, key=scores.__getitem__, reverse=True)[1:3]:
            pairs = [pair for pair in self._rival_values(old) if pair[1] not in taken]
            if scores[old] >= _MIN_SURE + 0.8 and any(_are_close(*pair) for pair in pairs):
                return old
        return None

    def _rival_values(self, old: Statement) -> list[tuple[Figure, Figure]]:
        fresh = [after for after in self._values if not _is_among(after, old.figures)]
        return [
            (before, after) for before in old.figures for after in fresh if before.kind == after.kind
        ]

    def _weight(self, stem: str) -> float:
        rarity = 1.6 / (1 + math.log(self._counts[stem] or 1))
        if stem in self._new.stems:
            return rarity
        return 0.6 * rarity if stem in self._related or stem in self._around else 0.0


def _is_among(figure: Figure, others: list[Figure]) -> bool:
    if figure.kind == "date":
        return any(
            other[:2] == figure[:2] and (other.unit == figure.unit or not (other.unit and figure.unit))
            for other in others
        )
    return figure in others


def _closeness(before: Figure, after: Figure) -> float:
    """From 0 for unrelated values to 1 for equal ones."""
    if before.kind != after.kind or not (before.value and after.value):
        return 0.0
    if before.kind == "date":
        days = abs(after.value - before.value)
        if before.unit and after.unit:
            days = abs(after.value - before.value + 366 * (int(after.unit) - int(before.unit)))
        # A term is extended by whole years.
        days = 0 if before.value == after.value else days
        return max(0.0, 1 - days / _MAX_DAYS_MOVED)
    if before.kind == "duration" and before.unit != after.unit:
        return 0.0
    ratio = max(before.value, after.value) / min(before.value, after.value)
    return max(0.0, (_MAX_RATIO - ratio) / (_MAX_RATIO - 1))


def _are_close(before: Figure, after: Figure) -> bool:
    return before.kind == after.kind == "monthly" or _closeness(before, after) > 0
