"""A report as it is written: Markdown in which each quote is a sentence with its exact citation."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from renvoi._core.drafts import Draft
from renvoi._core.passage import Passage
from renvoi._core.reasons import EXACT_QUOTE, NO_CLAIM
from renvoi._core.types import Citation, Sentence, Verdict
from renvoi._text.language import Bilingual, Lang
from renvoi._text.markdown import inline
from renvoi._text.spelling import shorten

from .statements import Statement

_MAX_LABEL_CHARS = 90
_MAX_HEADING_CHARS = 50
_WORKED_OUT = Bilingual("calculé d'après les passages cités", "worked out from the cited passages")


class Entry(NamedTuple):
    """A quote, after a caption in Renvoi's own words that may be empty."""

    statement: Statement
    caption: str = ""


class Page:
    """The text, sentences and cited passages of a report.

    A text ends with its last sentence, so a table must be followed by a remark.
    """

    def __init__(self, lang: Lang) -> None:
        self.lang = lang
        self.text = ""
        self.sentences: list[Sentence] = []
        self._numbers: dict[Passage, int] = {}

    @property
    def passages(self) -> list[Passage]:
        """The sources, in the order of their numbers."""
        return list(self._numbers)

    def draft(self) -> Draft:
        """The finished text."""
        return Draft(self.text, self.sentences)

    def name(self, passage: Passage) -> int:
        """Make a passage a source, and return its number.

        A document that is only named must be one too, so that removing it erases its name.
        """
        return self._numbers.setdefault(passage, len(self._numbers) + 1)

    def remark(self, words: str) -> None:
        """Add a paragraph in Renvoi's own words."""
        self.paragraph()
        self._add(f"*{words}*", "unchecked", NO_CLAIM(self.lang), [])

    def paragraph(self) -> None:
        """Start a paragraph, a list or a table."""
        if self.text and not self.text.endswith("\n\n"):
            self.text += "\n\n"

    def item(self, entries: Sequence[Entry], opening: str = "- ") -> None:
        """Add an item to a list."""
        self._start_line(opening)
        self._quote(entries)

    def worked_out_item(self, working: str, statements: Sequence[Statement]) -> None:
        """Add an item that opens with a result of Renvoi's, and quotes what it comes from."""
        self._start_line("- ")
        citations = [self._citation(statement) for statement in statements]
        quotes = map(_written, statements, citations)
        self._add(" ".join([working, *quotes]), "supported", _WORKED_OUT(self.lang), citations)

    def table(
        self,
        header: Sequence[str],
        rows: Sequence[tuple[str, Sequence[Sequence[Entry]]]],
        empty: str,
    ) -> None:
        """Add a table. Each row has a name, then the quotes of each cell, or else says `empty`."""
        self.paragraph()
        self.text += f"| {' | '.join(map(_in_cell, header))} |\n|{' --- |' * len(header)}"
        for name, cells in rows:
            self.text += f"\n| {_in_cell(f'*{name}*' if name else '')} |"
            for entries in cells:
                self.text += " " if entries else f" *{empty}*"
                self._quote(entries, is_cell=True)
                self.text += " |"

    def _start_line(self, opening: str) -> None:
        self.text += opening if not self.text or self.text.endswith("\n") else f"\n{opening}"

    def _quote(self, entries: Sequence[Entry], *, is_cell: bool = False) -> None:
        for position, (whole, caption) in enumerate(entries):
            statement = _without_first_column_name(whole)
            citation = self._citation(statement)
            before, written = f"*{caption}* " if caption else "", _written(statement, citation)
            if is_cell:
                before, written = _in_cell(before), _in_cell(written)
            self.text += f" {before}" if position else before
            self._add(written, "supported", EXACT_QUOTE(self.lang), [citation])

    def _citation(self, statement: Statement) -> Citation:
        number = self.name(statement.passage)
        return Citation(number, statement.text, statement.start, statement.end)

    def _add(self, text: str, verdict: Verdict, reason: str, citations: list[Citation]) -> None:
        start = len(self.text)
        self.text += text
        self.sentences.append(Sentence(text, start, len(self.text), verdict, reason, citations))


def short_label(label: str, limit: int = _MAX_LABEL_CHARS) -> str:
    """A document's label or a heading, cut short, as Markdown that stays text."""
    return inline(shorten(label, limit))


def heading_label(heading: str) -> str:
    """A heading as a caption. Its bare number is dropped, as it would pass for that of an item."""
    return short_label(re.sub(r"^\d[\d.]* +(?=\w)", "", heading), _MAX_HEADING_CHARS)


def _without_first_column_name(statement: Statement) -> Statement:
    """« Poste : Total TTC ; Prix : 5 € » reads as well without « Poste : »."""
    is_labelled_row = statement.kind == "row" and statement.label and len(statement.cells) > 1
    if is_labelled_row and statement.start < statement.cells[0].start < statement.end:
        return (
            statement
            if statement.is_formality
            else replace(statement, start=statement.cells[0].start)
        )
    return statement


def _written(statement: Statement, citation: Citation) -> str:
    return f"{inline(statement.text)}{' …' if statement.is_cut else ''} [{citation.source}]"


def _in_cell(markdown: str) -> str:
    return markdown.replace("|", "\\|")
