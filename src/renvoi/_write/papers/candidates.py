"""The snippets that may answer, each with what a reader sees around it."""

from collections.abc import Iterable
from functools import cached_property

from renvoi._core.passage import SECTION_SEPARATOR, Part, Passage
from renvoi._question.values import ValueKind, values_in
from renvoi._search.papers.matching import Wording
from renvoi._text.headings import states_a_figure
from renvoi._text.identifiers import find_identifiers
from renvoi._text.language import Lang
from renvoi._text.periods import Period, find_periods
from renvoi._text.sentences import leans_back
from renvoi._write.quote.lists import items_after, lead_in_of
from renvoi._write.quote.snippets import Snippet, snippets_of

_MAX_ITEMS_CHARS = 240


class Candidate:
    """A snippet of a paper. `neighbours` are all those of its passage, in order.

    One that opens a list stands for the list, and has its `items`. An item has its `lead_in`.
    """

    def __init__(self, snippet: Snippet, neighbours: list[Snippet], whole: Wording) -> None:
        self.snippet = snippet
        self.neighbours = neighbours
        self.passage: Passage = snippet.passage
        self.document = self.passage.document
        self.lang: Lang = whole.lang
        self.items = items_after(snippet, neighbours)
        self.lead_in = lead_in_of(snippet, neighbours)
        self.own = Wording(snippet.text, self.lang)
        self.whole = whole
        self._values: dict[ValueKind, set[str]] = {}

    @property
    def part(self) -> Part:
        """The block that it is cut from."""
        return self.passage.parts[self.snippet.block]

    @cached_property
    def heading(self) -> str:
        """The last heading above it, unless that is the name of its paper."""
        return self.passage.heading.partition(SECTION_SEPARATOR)[2].rpartition(SECTION_SEPARATOR)[2]

    @cached_property
    def before(self) -> Snippet | None:
        """The sentence before it in its paragraph."""
        index = self.neighbours.index(self.snippet)
        is_first = not index or self.neighbours[index - 1].block != self.snippet.block
        return None if is_first else self.neighbours[index - 1]

    @cached_property
    def in_context(self) -> str:
        """Its text, with its heading and with what it introduces or leans on."""
        texts = [f"{self.heading}." if self.heading and self.snippet.kind != "heading" else ""]
        if self.lead_in and self.lead_in.kind != "heading":
            texts.append(self.lead_in.text)
        if self.before and leans_back(self.snippet.text):
            texts.append(self.before.text)
        items = " ; ".join(item.text for item in self.items)[:_MAX_ITEMS_CHARS]
        return " ".join(filter(None, [*texts, self.snippet.text, items]))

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
        mentions = find_periods(self.snippet.text) or find_periods(self.heading)
        return [mention.period for mention in mentions]

    @cached_property
    def identifiers(self) -> list[str]:
        """The codes that it or its heading holds."""
        return find_identifiers(self.in_context)

    def values(self, kind: ValueKind) -> set[str]:
        """The values of one kind that it gives."""
        if kind not in self._values:
            text = " ; ".join(snippet.text for snippet in [self.snippet, *self.items])
            self._values[kind] = values_in(text, kind)
        return self._values[kind]


def candidates_of(passages: Iterable[Passage]) -> list[Candidate]:
    """The snippets of these passages that say something."""
    candidates: list[Candidate] = []
    for passage in passages:
        snippets = snippets_of(passage, source=0)
        whole = Wording(f"{passage.section} {passage.text}", passage.lang or "fr")
        found = (Candidate(snippet, snippets, whole) for snippet in snippets)
        candidates += filter(_says_something, found)
    return candidates


def _says_something(candidate: Candidate) -> bool:
    """Most headings only name a topic, but that of an invoice gives its number."""
    snippet = candidate.snippet
    if snippet.kind == "heading":
        return bool(
            candidate.items or states_a_figure(snippet.text) or find_identifiers(snippet.text)
        )
    return snippet.kind not in ("term", "context")
