"""The snippets that may answer, each with what a reader sees around it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property

from renvoi._core.passage import SECTION_SEPARATOR, Part, Passage
from renvoi._question.values import ValueKind, values_in
from renvoi._search.papers.matching import Wording
from renvoi._text.date_order import with_dates_in_letters
from renvoi._text.headings import states_a_figure, without_numbering
from renvoi._text.identifiers import find_identifiers
from renvoi._text.language import Lang
from renvoi._text.periods import Period, periods_and_spans
from renvoi._text.sentences import leans_back
from renvoi._write.quote.lists import items_after, lead_ins
from renvoi._write.quote.snippets import Snippet, snippets_of

# From a passage and a step, 1 or -1, to the next or the previous passage of its paper.
Adjacent = Callable[[Passage, int], Passage | None]

_MAX_ITEMS_CHARS = 240
_MAX_ITEM_CHARS = 90
_MAX_TITLE_WORDS = 6
_CLAUSE_NUMBER = re.compile(r"\d{1,2}(?:(?:\.\d+)+\.?|[.)]) (?=\w)")


class Reading:
    """A passage cut into snippets, with those of the next or previous one if a list runs over.

    Until an answer numbers its sources, a snippet's `source` is the position of its passage.
    """

    def __init__(self, passage: Passage, adjacent: Adjacent) -> None:
        self.passage = passage
        self.own = _snippets(passage)
        self.snippets = _opening_before(self.own, adjacent) + self.own
        self.snippets += _items_beyond(self.own, adjacent)
        self.lead_ins = lead_ins(self.snippets)
        self.heading = passage.heading.partition(SECTION_SEPARATOR)[2].split(SECTION_SEPARATOR)[-1]
        self.wording = Wording(f"{passage.section} {passage.text}", passage.lang or "fr")


class Candidate:
    """A snippet of a paper. `neighbours` are all those of its reading, in order.

    One that opens a list stands for the list, and has its `items`. An item has its `lead_in`.
    """

    def __init__(self, snippet: Snippet, reading: Reading) -> None:
        self.snippet = snippet
        self.neighbours = reading.snippets
        self.passage = reading.passage
        self.document = self.passage.document
        self.whole = reading.wording
        self.lang: Lang = self.whole.lang
        self.items = items_after(snippet, self.neighbours)
        self.lead_in = reading.lead_ins.get(snippet)
        self.own = Wording(snippet.text, self.lang)
        self._heading = reading.heading
        self._values: dict[ValueKind, set[str]] = {}

    @property
    def part(self) -> Part:
        """The block that it is cut from."""
        return self.passage.parts[self.snippet.block]

    @cached_property
    def heading(self) -> str:
        """The title that opens its paragraph, or else the last heading above it."""
        first = next(other for other in self.neighbours if other.is_beside(self.snippet))
        return first.text.rstrip(".") if _is_run_in_title(first) else self._heading

    @cached_property
    def before(self) -> Snippet | None:
        """The sentence before it in its paragraph."""
        index = self.neighbours.index(self.snippet)
        previous = self.neighbours[index - 1]
        is_first = not index or not previous.is_beside(self.snippet) or _is_run_in_title(previous)
        return None if is_first else previous

    @property
    def after(self) -> list[Snippet]:
        """The sentences after it in its paragraph."""
        later = self.neighbours[self.neighbours.index(self.snippet) + 1 :]
        return [other for other in later if other.is_beside(self.snippet)]

    @property
    def is_envelope(self) -> bool:
        """Whether it is the sender, recipient and subject of a mail."""
        card = self.passage.card
        return (
            bool(card and card.kind == "mail")
            and self.snippet.kind == "row"
            and "@" in self.snippet.text
        )

    @property
    def quoted(self) -> Snippet:
        """Its snippet, less the number of its clause unless it is an item of a list."""
        return self.snippet if self.lead_in else _unnumbered(self.snippet)

    @cached_property
    def in_context(self) -> str:
        """Its text, with its heading and with what it introduces or leans on."""
        texts = [f"{self.heading}." if self.heading and self.snippet.kind != "heading" else ""]
        if self.lead_in and self.lead_in.kind != "heading":
            texts.append(self.lead_in.text)
        if self.before and leans_back(self.snippet.text):
            texts.append(self.before.text)
        items = " ; ".join(item.text for item in self.items)[:_MAX_ITEMS_CHARS]
        return " ".join(filter(None, [*texts, _unnumbered(self.snippet).text, items]))

    @cached_property
    def context(self) -> Wording:
        """The words of `in_context`."""
        return Wording(self.in_context, self.lang)

    @cached_property
    def paragraph(self) -> Wording:
        """The words of its whole block."""
        return Wording(self.passage.text[self.part.start : self.part.end], self.lang)

    @cached_property
    def label(self) -> Wording | None:
        """What names a field or a row: its label, or its first cell."""
        cells = self.part.cells
        if not cells:
            return None
        if self.snippet.kind == "field":
            return Wording(cells[0].label, self.lang)
        names = [self.passage.text[cell.start : cell.end] for cell in cells if cell.type == "text"]
        return Wording(names[0], self.lang) if names else None

    @cached_property
    def periods(self) -> list[Period]:
        """The periods that it names, or else that its heading names."""
        month_first = bool(self.passage.card and self.passage.card.month_first)
        text = with_dates_in_letters(self.snippet.text, month_first=month_first)
        return periods_and_spans(text) or periods_and_spans(self.heading)

    @cached_property
    def identifiers(self) -> list[str]:
        """The codes that it or its heading holds."""
        return find_identifiers(self.in_context)

    def values(self, kind: ValueKind) -> set[str]:
        """The values of one kind that it gives."""
        if kind not in self._values:
            items = [] if self.snippet.kind == "heading" else self.items
            text = " ; ".join(snippet.text for snippet in [self.quoted, *items])
            self._values[kind] = values_in(text, kind)
        return self._values[kind]


def candidates_of(passages: Iterable[Passage], adjacent: Adjacent) -> list[Candidate]:
    """The snippets of these passages that say something."""
    readings = (Reading(passage, adjacent) for passage in passages)
    found = (Candidate(snippet, reading) for reading in readings for snippet in reading.own)
    return list(filter(_says_something, found))


def _says_something(candidate: Candidate) -> bool:
    """Most headings only name a topic, but that of an invoice gives its number."""
    text, kind = candidate.snippet.text, candidate.snippet.kind
    if kind == "heading":
        return bool(candidate.items or states_a_figure(text) or find_identifiers(text))
    return kind not in ("term", "context") and not _is_run_in_title(candidate.snippet)


def _snippets(passage: Passage) -> list[Snippet]:
    return snippets_of(passage, passage.position, _MAX_ITEM_CHARS)


def _opening_before(own: list[Snippet], adjacent: Adjacent) -> list[Snippet]:
    """The start of a list that a page break, or the length of a passage, has cut."""
    is_open = own and (own[0].kind == "item" or own[0].text[:1].islower())
    if not is_open or not (previous := adjacent(own[0].passage, -1)):
        return []
    return _snippets(previous) if previous.section == own[0].passage.section else []


def _items_beyond(own: list[Snippet], adjacent: Adjacent) -> list[Snippet]:
    is_open = own and (own[-1].kind == "item" or own[-1].text.endswith((":", ";")))
    if not is_open or not (following := adjacent(own[0].passage, 1)):
        return []
    return _snippets(following) if following.section == own[0].passage.section else []


def _is_run_in_title(snippet: Snippet) -> bool:
    """Whether a snippet is the « Article 5 – Équipement. » that opens its paragraph."""
    part = snippet.passage.parts[snippet.block]
    if snippet.start != part.start or snippet.end == part.end:
        return False
    title = without_numbering(snippet.text)
    is_short = len(title.split()) <= _MAX_TITLE_WORDS and not re.search(r"\d", title)
    is_numbered = title != snippet.text
    return is_short and (is_numbered or (len(title.split()) <= 2 and snippet.kind != "row"))


def _unnumbered(snippet: Snippet) -> Snippet:
    number = _CLAUSE_NUMBER.match(snippet.text) if snippet.kind in ("text", "item") else None
    if number is None:
        return snippet
    return replace(snippet, start=snippet.start + number.end(), kind="text")
