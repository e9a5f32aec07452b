"""A document as a run of statements: its sentences, items, fields and rows."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from renvoi._core.passage import SECTION_SEPARATOR, BlockKind, Cell, Passage
from renvoi._question.thesaurus import find_expressions
from renvoi._text.courtesies import is_courtesy
from renvoi._text.dates import is_date_word
from renvoi._text.language import ANY_FUNCTION_WORD, Lang
from renvoi._text.spelling import fold, words
from renvoi._text.terms import stem
from renvoi._write.quote.snippets import snippets_of

from .figures import Figure, FigureKind, figures_in

# « Article 4 – », "2.3", « b) »
NUMBERING = re.compile(
    r"(?:(?:article|art\.|clause|section|r[ée]solution) (?:n° ?)?(?:\d+(?:\.\d+)*|[ivx]+\b)"
    r" ?[.:–—-]?|\d\d?(?:\.\d\d?)+\.?(?= (?-i:[A-ZÀ-Ý])|$)|(?:\d\d?|[ivx]+)[.)](?= |$)"
    r"|[a-z]\)(?= |$))\s*",
    re.IGNORECASE,
)
_MAX_RUN_IN_WORDS = 4
_MAX_ITEM_CHARS = 120
# Signatures, legal footers, and the clause that says that nothing else changes.
_FORMALITY = re.compile(
    r"^(?:fait (?:a|en|le) |signe (?:a|le)\b(?!.* entre )|signed\b|lu et approuve|bon pour accord"
    r"|vu l|il a ete convenu)|^(?!entre |et ).*(?:au capital de|\b(?:siren|siret|rcs)\b)"
    r"|\b(?:autres (?:clauses|stipulations|dispositions|conditions)|other (?:terms|conditions))\b"
    r"|^(?:de|from) ?: .*@"
)


@dataclass(frozen=True, eq=False)
class Statement:
    """A span of a passage that can be quoted alone. `heading` is the nearest one above it.

    `paragraph` is the same for the statements of one block, and `order` counts from 0.
    """

    passage: Passage
    start: int
    end: int
    kind: BlockKind
    heading: str
    order: int
    paragraph: tuple[int, int]
    cells: tuple[Cell, ...] = ()
    is_cut: bool = False

    @property
    def text(self) -> str:
        """The quoted words."""
        return self.passage.text[self.start : self.end]

    @property
    def lang(self) -> Lang:
        """The language of its passage."""
        return self.passage.lang or "fr"

    @cached_property
    def folded(self) -> str:
        """Its words without accents or capitals."""
        return fold(self.text)

    @cached_property
    def stems(self) -> frozenset[str]:
        """The stems of the words that carry its meaning."""
        return stems_of(self.text, self.lang)

    @cached_property
    def figures(self) -> list[Figure]:
        """Its amounts, dates, durations and other numbers."""
        return figures_in(self.text)

    @cached_property
    def label(self) -> str:
        """What a field or a row is about: its label, or its first cell if that is a text."""
        if self.kind != "row":
            name, colon, _ = self.text.partition(":")
            return name.strip() if colon and len(name.split()) <= 2 * _MAX_RUN_IN_WORDS else ""
        if self.cells and self.cells[0].type == "text":
            return self.passage.text[self.cells[0].start : self.cells[0].end]
        return ""

    @cached_property
    def is_formality(self) -> bool:
        """Whether it only greets, signs or gives legal details."""
        return bool(_FORMALITY.search(self.folded)) or is_courtesy(self.text)

    def figures_of(self, *kinds: FigureKind) -> list[Figure]:
        """Its figures of some kinds."""
        return [figure for figure in self.figures if figure.kind in kinds]

    def cell(self, cell: Cell) -> "Statement":
        """One cell of a row, with the name of its column if the row writes it."""
        before = self.passage.text[self.start : cell.start]
        named = re.search(rf"{re.escape(cell.label)} ?: $", before) if cell.label else None
        start = self.start + named.start() if named else cell.start
        return Statement(
            self.passage, start, cell.end, "field", self.heading, self.order, self.paragraph
        )


def statements_of(passages: Iterable[Passage]) -> list[Statement]:
    """The statements of some passages, less headings, numbering and quoted mail."""
    found: list[Statement] = []
    for passage in passages:
        heading = section = passage.section.rpartition(SECTION_SEPARATOR)[2]
        block, opens_block = -1, True
        for snippet in snippets_of(passage, 0, _MAX_ITEM_CHARS):
            part = passage.parts[snippet.block]
            if snippet.kind in ("heading", "context", "comment"):
                continue
            if snippet.block != block:
                block, opens_block = snippet.block, True
                heading = heading if snippet.kind == "item" else section
            numbering = NUMBERING.match(snippet.text) if snippet.kind != "row" else None
            start = snippet.start + (numbering.end() if numbering else 0)
            text = passage.text[start : snippet.end]
            if not words(text):
                continue
            is_followed = snippet.end < part.end
            if opens_block and is_followed and _is_run_in_heading(text):
                heading = passage.text[part.start : snippet.end].rstrip(".")
            else:
                place = len(found), (passage.position, block)
                span = passage, start, snippet.end
                found.append(
                    Statement(*span, snippet.kind, heading, *place, part.cells, snippet.cut)
                )
            opens_block = False
    return found


def with_cells_apart(statements: Iterable[Statement]) -> list[Statement]:
    """Statements in which a row that is only a line of fields has become these fields.

    « Facture n° : 26-1493 ; Date : 20 octobre ; À régler le : 04/12 » is such a row.
    """
    listed = list(statements)
    tables = [_table_of(statement) for statement in listed]
    found: list[Statement] = []
    for index, statement in enumerate(listed):
        neighbours = tables[max(0, index - 1) : index] + tables[index + 1 : index + 2]
        is_alone = statement.kind == "row" and tables[index] not in neighbours
        has_values = sum(cell.type != "text" for cell in statement.cells) > 1
        if is_alone and has_values and not statement.is_formality:
            found += map(statement.cell, statement.cells)
        else:
            found.append(statement)
    return found


def stems_of(text: str, lang: Lang) -> frozenset[str]:
    """The stems of a text's words, small words and figures aside."""
    telling = (word for word in words(text) if word.isalpha() and word not in ANY_FUNCTION_WORD)
    return frozenset(
        stem(word, lang) for word in telling if len(word) > 1 and not is_date_word(word)
    )


def related_stems(text: str, lang: Lang) -> frozenset[str]:
    """The stems of the other words that the thesaurus has for those of a text."""
    return frozenset(
        synonym.stems[0]
        for expression in find_expressions(words(text), lang)
        for synonym in expression.synonyms
        if len(synonym.stems) == 1
    )


def _is_run_in_heading(text: str) -> bool:
    """Whether a paragraph's first words are its title, as in « Article 2 – Siège. Le siège… »."""
    telling = [word for word in words(text) if word not in ANY_FUNCTION_WORD]
    is_short = len(telling) < _MAX_RUN_IN_WORDS and len(text.split()) <= _MAX_RUN_IN_WORDS
    has_verb = re.search(r"\b(?:est|sont|is|are|pas|not?)\b", fold(text))
    has_name_or_value = re.search(r"[\d:]| [A-ZÀ-Ý][a-zà-ÿ]+ [A-ZÀ-Ý]", text)
    return is_short and text.endswith(".") and not (has_verb or has_name_or_value)


def _table_of(statement: Statement) -> int | None:
    return statement.passage.parts[statement.paragraph[1]].table
