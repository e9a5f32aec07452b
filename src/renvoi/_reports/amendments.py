"""What later papers change in an earlier one, statement by statement."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from typing import NamedTuple

from renvoi._papers.changes import FROM_NOW_ON, concerns_others, states_a_change, states_no_change
from renvoi._papers.dating import stated_start
from renvoi._papers.kinds import PERIODIC
from renvoi._text.dates import find_dates
from renvoi._text.spelling import fold, words

from .collection import Collection, Paper
from .figures import Figure
from .statements import NUMBERING, Statement, related_stems, stems_of
from .ties import Ties

# How well two statements must match: if a paper surely follows the other up, if it only names its
# issuer, and if it does neither.
_MIN_SURE, _MIN_NAMED, _MIN_POSSIBLE = 2.4, 4.1, 4.7
_MAX_STATEMENTS = 3000
_MAX_RATIO = 2.1
_MAX_DAYS_MOVED = 200
_MAX_DAYS_PAST = 45
_ARTICLE = re.compile(r"\b(?:article|clause|section|paragraphe?) (\d+)")
# « à compter du 1er avril » dates a change, and is not its value.
_FROM_A_DATE = re.compile(
    rf"\b(?:{FROM_NOW_ON}|des le|(?:effective|beginning|starting|as of)\b)|^from \w+ \d"
)
_OTHERWISE = re.compile(
    r"\bne \w+ (?:\w+ ){0,4}que (?:le )?\d|\b(?:report|reajust|port)e(?:nt|r)?\b|\b(?:instead"
    r"|becomes)\b"
    r"|\bs'etablira\b|\bsera (?:factur|compt)|\b(?:agreed|accepted|accepte)\b"
)
_FROM_TO = re.compile(
    r"\b(?:de|from) (?:[€$£]\d[\d,.]*|\d[\d ,.]*(?:[€$£]|euros)) (?:ht |ttc )?(?:a|to) [€$£]?\d"
)
_STAY = re.compile(r"\b(?:du|from) \d.{0,24} (?:au|to) \d")
_YEARLY = re.compile(r"chaque annee|(?:each|every) year")
_PREAMBLE = re.compile(
    r"^(?:entre|between|made on|dated|pour l[ea] \w+ :|l[ea] \w+ :)|convien"
    r"|convenu(?:e?s)? (?:ce|de)"
    r"|ce qui suit|agree as|it takes effect|in full force|\brecours (?:admin|contentieux|gracieux)"
)
_DENIED = re.compile(r"\b(?:refuse|rejete|pas retenu|n'est decide|turned down|rejected|propose)")


@dataclass(frozen=True)
class Amendment:
    """A statement of a later paper, with the statement and figure that it changes, if known."""

    new: Statement
    paper: Paper
    old: Statement | None = None
    figure: Figure | None = None

    def is_to_come(self, today: date) -> bool:
        """Whether it only applies from a later day."""
        start = stated_start(self.new.text)
        return (start.isoformat() if start else self.paper.card.effective or "") > today.isoformat()


# A figure of an earlier paper.
_Place = tuple[Paper, Statement, Figure]


class _Match(NamedTuple):
    """An earlier statement that a later one may change. `margin` is its score to spare."""

    margin: float
    old: Statement
    figure: Figure


class Amendments:
    """Finds what later papers change in each paper of a collection."""

    def __init__(self, collection: Collection) -> None:
        self._ties = Ties(collection)
        self._followed = cache(self._ties.followed)
        self.of = cache(self._of)
        self.made_by = cache(self._made_by)
        self._stem_counts = cache(_stem_counts)

    def unexplained(self, paper: Paper) -> list[Paper]:
        """The later papers that are about one and announce a change that could not be placed."""
        return [
            later
            for later in self._ties.followers(paper)
            if self._followed(later).get(paper)
            and not self.made_by(later).get(paper)
            and any(each.figures and _presents_a_change(each) for each in later.statements)
        ]

    def by_statement(self, paper: Paper, today: date) -> dict[int, list[Amendment]]:
        """By the `order` of each changed statement, each figure's last change, and one to come."""
        latest = {
            (each.old.order, each.figure, each.is_to_come(today)): each
            for each in self.of(paper)
            if each.old
        }
        found = defaultdict(list)
        for (order, _, _), amendment in latest.items():
            found[order].append(amendment)
        return dict(found)

    def _of(self, paper: Paper) -> list[Amendment]:
        """The amendments to a paper, and those to these amendments, the latest last."""
        found: list[Amendment] = []
        for later in self._ties.followers(paper):
            made = self.made_by(later)
            found += made.get(paper, []) + [
                replace(first, new=second.new, paper=later)
                for first in found
                for second in made.get(first.paper, [])
                if second.old is first.new
            ]
        return list(dict.fromkeys(found))

    def _made_by(self, later: Paper) -> dict[Paper, list[Amendment]]:
        """What a paper changes in each earlier one. A change goes where it suits best."""
        followed = self._followed(later)
        is_amendment = later.card.kind == "amendment"
        announced = {each.paragraph for each in later.statements if _presents_a_change(each)}
        news = list(filter(_may_change, later.statements))
        winners: dict[_Place, tuple[float, Statement]] = {}
        # A statement that loses its best match to another one tries again, among those left.
        trying = [each for each in news if each.figures]
        for _ in range(2):
            taken, matched = set(winners), []
            for new in trying:
                is_announced = is_amendment or new.paragraph in announced
                for match, paper in self._best_matches(
                    new, later, taken, is_announced=is_announced
                ):
                    matched.append(new)
                    place = paper, match.old, match.figure
                    if match.margin > winners.get(place, (-1.0, new))[0]:
                        winners[place] = match.margin, new
            paired = {new for _, new in winners.values()}
            trying = [new for new in dict.fromkeys(matched) if new not in paired]
        found: defaultdict[Paper, list[Amendment]] = defaultdict(list)
        for (paper, old, figure), (_, new) in winners.items():
            found[paper].append(Amendment(new, later, old, figure))
        for new in (each for each in news if each not in paired):
            if is_amendment or (states_a_change(new.text) and new.figures):
                for paper in (each for each in followed if followed[each]):
                    found[paper].append(Amendment(new, later))
        return dict(found)

    def _best_matches(
        self, new: Statement, later: Paper, taken: set[_Place], *, is_announced: bool
    ) -> list[tuple[_Match, Paper]]:
        """What a statement changes, in all the papers that its own follows."""
        followed = self._followed(later)
        matches = [
            (match, paper)
            for paper, is_sure in followed.items()
            if is_sure or _presents_a_change(new)
            for match in self._matches(new, later, paper, taken, is_announced=is_announced)
        ]
        matches.sort(key=lambda entry: -entry[0].margin)
        # Of two contracts that a paper names, one sentence changes only one.
        firsts = {paper.card.kind: paper for _, paper in reversed(matches) if followed[paper]}
        kept = [(match, paper) for match, paper in matches if paper in firsts.values()]
        for best, _ in matches[:1]:
            # Bills that repeat one sentence are all changed by what changes it.
            kept += [
                (best._replace(old=old), paper)
                for paper in followed
                for old in paper.statements[:_MAX_STATEMENTS]
                if old.text == best.old.text and (old is best.old or paper.card.kind in PERIODIC)
            ]
        return kept

    def _matches(
        self, new: Statement, later: Paper, paper: Paper, taken: set[_Place], *, is_announced: bool
    ) -> list[_Match]:
        """The statement that a later one suits best and, if that has two values, a second."""
        is_sure = self._followed(later)[paper]
        is_expected = is_sure and is_announced
        matcher = _Matcher(new, self._stem_counts(paper), is_sure=is_expected)
        needed = _MIN_SURE if is_expected else _MIN_POSSIBLE
        issuer = words(paper.card.issuer)[:2]
        if not is_expected and issuer and set(issuer) <= set(later.opening_wording.words):
            needed = _MIN_NAMED
        scored = [
            (score, old, before, after)
            for old in paper.statements[:_MAX_STATEMENTS]
            if old.figures and not old.is_formality
            for score, before, after in matcher.scores(old)
            if score >= needed and (paper, old, before) not in taken
        ]
        matches, used = list[_Match](), set()
        for score, old, before, after in sorted(scored, key=lambda entry: -entry[0]):
            is_second = is_sure and after not in used and score >= needed + 0.5
            if not matches or (is_second and after.kind in ("amount", "percent", "monthly")):
                matches.append(_Match(score - needed, old, before))
                used.add(after)
        return matches


def _stem_counts(paper: Paper) -> Counter[str]:
    return Counter(stem for each in paper.statements[:_MAX_STATEMENTS] for stem in each.stems)


def _may_change(new: Statement) -> bool:
    is_prose = new.kind in ("text", "item") and new.text.rstrip('»" ').endswith((".", "!", ";"))
    if new.is_formality or not is_prose or _DENIED.search(new.folded):
        return False
    if (
        _PREAMBLE.search(new.folded)
        or "preambule" in fold(new.heading)
        or concerns_others(new.text)
    ):
        return False
    return not states_no_change(new.text) or bool(states_a_change(new.text) and new.figures)


def _presents_a_change(new: Statement) -> bool:
    return states_a_change(new.text) or bool(
        _FROM_A_DATE.search(new.folded) or _OTHERWISE.search(new.folded)
    )


class _Matcher:
    """Scores how well the figures of earlier statements suit those of one later statement."""

    def __init__(self, new: Statement, counts: Counter[str], *, is_sure: bool) -> None:
        self._new, self._counts, self._is_sure = new, counts, is_sure
        self._related = related_stems(new.text, new.lang)
        if NUMBERING.match(new.heading):
            self._related |= stems_of(new.heading, new.lang)
        self._articles = set(_ARTICLE.findall(new.folded))
        self._values = [figure for figure in new.figures if figure.kind != "number"] or new.figures
        is_a_start = _FROM_A_DATE.search(new.folded) or new.figures_of("amount", "percent")
        self._is_a_change = _presents_a_change(new)
        if is_a_start or not self._is_a_change:
            self._values = [each for each in self._values if each.kind != "date"]
        # « passe de 287,40 € à 312,60 € » names the old value.
        self._former = new.figures_of("amount")[:1] if _FROM_TO.search(new.folded) else []

    def scores(self, old: Statement) -> list[tuple[float, Figure, Figure]]:
        """Each figure that may have been changed, with its new value and a score.

        The score is higher for rare shared words, for close values, and for a named article.
        """
        pairs = [
            (before, after)
            for after in self._values
            if not _is_among(after, old.figures) and after not in self._former
            for before in old.figures
            if before.kind == after.kind
            and (before.kind != "date" or self._may_move(old, before, after))
        ]
        if self._former:
            return [
                (_MIN_POSSIBLE + self._shared(old), *pair)
                for pair in pairs
                if pair[0] in self._former
            ]
        shared = self._shared(old) if pairs else 0.0
        is_said = self._is_sure and old.kind in ("text", "item") and self._is_a_change
        return [(self._score(shared, *pair, is_said_to_change=is_said), *pair) for pair in pairs]

    def _may_move(self, old: Statement, before: Figure, after: Figure) -> bool:
        """A yearly date does not move, nor does one long past; and a stay remains a stay."""
        if _YEARLY.search(old.folded) or (
            _STAY.search(self._new.folded) and not _STAY.search(old.folded)
        ):
            return False
        card, days = self._new.passage.card, find_dates(old.text)
        if before.value == after.value or not (card and card.date and days):
            return True
        return (date.fromisoformat(card.date) - days[-1].day).days <= _MAX_DAYS_PAST

    def _score(
        self, shared: float, before: Figure, after: Figure, *, is_said_to_change: bool
    ) -> float:
        closeness = _closeness(before, after)
        if before.kind == "number":
            return shared * (0.6 if closeness else 0.4)
        if not closeness and before.kind != "monthly":
            return shared if self._is_sure and before.kind in ("duration", "phone") else shared / 3
        if not (shared or self._is_sure):
            return 0.0
        if before.kind == "date":
            shared *= 0.4 + 0.6 * closeness
        # A paper has many amounts, and few dates or rates.
        is_rare = before.kind in ("date", "monthly", "percent")
        if is_said_to_change and before.kind in ("amount", "percent"):
            # A value that is said to change by a few per cent needs no word in common.
            return shared + 2 * closeness**2 + (1.3 if is_rare else 0.75)
        return shared + closeness / 2 + (2.3 if is_rare else 1.5)

    def _shared(self, old: Statement) -> float:
        shared = sum(map(self._weight, old.stems))
        shared += sum(map(self._weight, stems_of(old.heading, old.lang) - old.stems)) / 2
        number = re.match(r"\D{0,10}(\d+)", old.heading)
        return shared + (1.5 if self._is_sure and number and number[1] in self._articles else 0.0)

    def _weight(self, stem: str) -> float:
        rarity = 1.6 / (1 + math.log(self._counts[stem] or 1))
        if stem in self._new.stems:
            return rarity
        return 0.6 * rarity if stem in self._related else 0.0


def _is_among(figure: Figure, others: list[Figure]) -> bool:
    if figure.kind == "date":
        return any(
            other[:2] == figure[:2]
            and (other.unit == figure.unit or not (other.unit and figure.unit))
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
