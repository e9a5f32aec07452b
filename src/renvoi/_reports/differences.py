"""What differs between two versions of a text, whatever was moved, renumbered or laid out again."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from renvoi._text.dates import with_dates_spelt
from renvoi._text.language import ANY_FUNCTION_WORD, Lang
from renvoi._text.spelling import fold, words, wordset

from .figures import number_of
from .statements import NUMBERING, Statement, related_stems

# In the order in which they are shown. `value`: a figure, a date, a name or a negation differs.
DifferenceKind = Literal["value", "added", "removed", "wording"]

_MIN_LIKENESS = 0.38
_RELATED = 0.6
# A word that is in more statements than this does not help to find the one that matches.
_MAX_POSTINGS = 40
_MAX_COMPARED = 12
_TOKEN = re.compile(r"(?P<number>\d+(?:[ ,.]\d{3}(?!\d))*(?:[.,]\d+)?)|[^\W\d_]+|[%€$£<>]")
_REFERENCE = re.compile(r"\b(article|clause|section|paragraphe?) \d\d?(?:\.\d\d?)*\b")
_SAME_WORDS = {"euros": "€", "euro": "€", "eur": "€"}
_NEGATIONS = wordset("""
    ne n pas jamais aucun aucune sans interdit interdite interdits not no never without cannot t
    prohibited
""")


class Difference(NamedTuple):
    """A statement as it was and as it is. One of the two is missing if it was added or removed."""

    kind: DifferenceKind
    old: Statement | None
    new: Statement | None


def differences(olds: Sequence[Statement], news: Sequence[Statement]) -> list[Difference]:
    """The differences between two runs of statements, in the order of the later one."""
    before, after = _Version(olds), _Version(news)
    gone, come = before.missing_from(after), after.missing_from(before)
    pairs = _pair(gone, come)
    found = []
    for new in come:
        old = pairs.get(new)
        if old is None:
            if not before.holds(after.tokens[new]):
                found.append(Difference("added", None, new))
        elif not (before.holds(after.tokens[new]) and after.holds(before.tokens[old])):
            found.append(Difference("value" if _changes_meaning(old, new) else "wording", old, new))
    paired = set(pairs.values())
    for old in gone:
        if old not in paired and not after.holds(before.tokens[old]):
            found.append(Difference("removed", old, None))
    return found + _items_moved(before, after)


def share_in_common(olds: Sequence[Statement], news: Sequence[Statement]) -> float:
    """The share of the shorter text's statements that the other has too."""
    first, second = ({each.folded for each in statements} for statements in (olds, news))
    return len(first & second) / (min(len(first), len(second)) or 1)


class _Version:
    """The words of one version, with no punctuation, numbering or names of columns."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self.tokens = {each: tokens for each in statements if (tokens := _tokens_of(each))}
        # A short sentence is read as a heading if a paragraph goes on after it.
        headings = {(each.heading, each.lang) for each in statements}
        self._keys = {*self.tokens.values(), *(_tokens_in(*heading) for heading in headings)}
        run = [token for tokens in self.tokens.values() for token in tokens]
        self._triples = set(zip(run, run[1:], run[2:], strict=False))
        self._text = f" {' '.join(run)} "

    def missing_from(self, other: "_Version") -> list[Statement]:
        """Its statements that the other version does not have as they are."""
        spare = Counter(other.tokens.values())
        missing = []
        for statement, tokens in self.tokens.items():
            spare[tokens] -= 1
            if spare[tokens] < 0:
                missing.append(statement)
        return missing

    def holds(self, tokens: tuple[str, ...]) -> bool:
        """Whether it has these words in a row, be they cut into other sentences or items."""
        if tokens in self._keys:
            return True
        triples = zip(tokens, tokens[1:], tokens[2:], strict=False)
        return self._triples.issuperset(triples) and f" {' '.join(tokens)} " in self._text

    def lead_ins(self) -> dict[tuple[str, ...], list[tuple[Statement, Statement]]]:
        """For the words of each item of a list, the item and the line that opens that list."""
        found, lead_in = defaultdict(list), None
        for statement, tokens in self.tokens.items():
            if statement.kind != "item":
                lead_in = statement if statement.text.endswith(":") else None
            elif lead_in:
                found[tokens].append((statement, lead_in))
        return found


def _tokens_of(statement: Statement) -> tuple[str, ...]:
    text = statement.text
    if statement.kind == "row" and statement.cells:
        text = " ; ".join(statement.passage.text[cell.start : cell.end] for cell in statement.cells)
    return _tokens_in(text, statement.lang)


def _tokens_in(text: str, lang: Lang) -> tuple[str, ...]:
    if numbering := NUMBERING.match(text):
        text = text[numbering.end() :]
    folded = _REFERENCE.sub(r"\1", fold(with_dates_spelt(text, lang)))
    return tuple(
        repr(number_of(found[0])) if found["number"] else _SAME_WORDS.get(found[0], found[0])
        for found in _TOKEN.finditer(folded)
    )


def _pair(gone: list[Statement], come: list[Statement]) -> dict[Statement, Statement]:
    """For each new statement, the old one that it rewrites. The likeliest pairs are made first."""
    postings: defaultdict[str, list[Statement]] = defaultdict(list)
    for old in gone:
        for stem in old.stems:
            postings[stem].append(old)

    weights = defaultdict(
        lambda: 1.0, {stem: 1 / (1 + math.log(len(olds)) / 2) for stem, olds in postings.items()}
    )
    weight = weights.__getitem__
    totals = {each: sum(map(weight, each.stems)) for each in (*gone, *come)}
    kinds = {each: {figure.kind for figure in each.figures} for each in (*gone, *come)}
    scored = []
    for new in come:
        related = related_stems(new.text, new.lang) - new.stems
        rarest = sorted(new.stems, key=lambda stem: (len(postings.get(stem, ())), stem))
        hits = Counter(old for stem in rarest for old in postings.get(stem, ())[:_MAX_POSTINGS])
        for old, _ in hits.most_common(_MAX_COMPARED):
            shared = sum(map(weight, old.stems & new.stems))
            shared += _RELATED * sum(map(weight, old.stems & related))
            score = 2 * shared / (totals[old] + totals[new])
            if kinds[old] and kinds[old] == kinds[new]:
                score += 0.15
            if old.kind == new.kind == "row":
                score += 0.5 if fold(old.label) == fold(new.label) else -0.5
            if score >= _MIN_LIKENESS:
                scored.append((score + (0.01 if old.heading == new.heading else 0.0), new, old))
    pairs: dict[Statement, Statement] = {}
    taken = set()
    for _, new, old in sorted(scored, key=lambda entry: -entry[0]):
        if new not in pairs and old not in taken:
            pairs[new] = old
            taken.add(old)
    return pairs


def _items_moved(before: _Version, after: _Version) -> list[Difference]:
    """An item that goes from the list of what is covered to that of what is not is a change."""
    found, earlier = [], before.lead_ins()
    for tokens, places in after.lead_ins().items():
        if len(places) == len(earlier.get(tokens, ())) == 1:
            (old, old_lead), (new, new_lead) = earlier[tokens][0], places[0]
            was, now = before.tokens[old_lead], after.tokens[new_lead]
            if was != now and after.holds(was) and before.holds(now):
                found += [Difference("removed", old, None), Difference("added", None, new)]
    return found


def _changes_meaning(old: Statement, new: Statement) -> bool:
    def marks(statement: Statement) -> tuple[object, ...]:
        names = set(map(fold, re.findall(r"(?<=[\w,.:] )[A-ZÀ-Ý][\w-]+", statement.text)))
        is_negative = not _NEGATIONS.isdisjoint(words(statement.text))
        return set(statement.figures), names - ANY_FUNCTION_WORD, is_negative

    return marks(old) != marks(new)
