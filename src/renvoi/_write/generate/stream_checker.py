"""Check the pieces of a reply, and lay out those that are kept."""

import re
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

from renvoi._check.checker import Checker
from renvoi._check.claims import states_a_fact
from renvoi._core.events import Event
from renvoi._core.reasons import NO_CLAIM
from renvoi._core.types import FAILED, Notice, Sentence
from renvoi._text.language import Lang
from renvoi._text.splitter import Piece
from renvoi._write.builder import AnswerBuilder

from .tidy import closed_block, inert, is_fenced, with_plain_markers

_MAX_LABEL_WORDS = 5


class StreamChecker:
    """Checks a model's reply piece by piece, and builds the answer.

    In `strict` mode no draft is shown, and `held` counts the failed sentences that were left out.
    """

    def __init__(self, new_checker: Callable[[], Checker], lang: Lang, *, strict: bool) -> None:
        self.builder = AnswerBuilder()
        self.notices: list[Notice] = []
        self.held = 0
        self.seconds = 0.0
        self._new_checker = new_checker
        self._lang = lang
        self._strict = strict
        self._gap = ""
        self._after_listing = False

    @cached_property
    def checker(self) -> Checker:
        """The checker, loaded when first needed."""
        return self._new_checker()

    def check(self, piece: Piece) -> Sentence | None:
        """Return a piece as a checked sentence, or None to leave it out."""
        text = closed_block(piece.text) if is_fenced(piece) else with_plain_markers(piece.text)
        if not text:
            return None
        if piece.kind == "heading" and _is_label(text):
            return Sentence(
                text=inert(text, in_table=True),
                start=0,
                end=0,
                verdict="unchecked",
                reason=NO_CLAIM(self._lang),
                citations=[],
            )
        checker, began = self.checker, time.perf_counter()
        checked = checker.check(replace(piece, text=text), len(self.builder.sentences) + 1)
        self.seconds += time.perf_counter() - began
        if self._strict and checked.verdict in FAILED:
            self.held += 1
            return None
        self.notices += checked.notices
        if not is_fenced(piece):
            text = inert(checked.text, in_table=piece.kind != "sentence")
        return Sentence(
            text=text,
            start=0,
            end=0,
            verdict=checked.verdict,
            reason=checked.reason,
            citations=checked.citations,
        )

    def lay_out(self, before: str, piece: Piece, sentence: Sentence | None) -> Iterator[Event]:
        """Add a checked piece to the answer, and yield its events.

        A piece that is left out hands its bullet or its paragraph to the next on its line.
        """
        self._gap = _join_gaps(self._gap, before)
        if sentence is None:
            return
        gap, self._gap = self._gap, ""
        if is_fenced(piece) or self._after_listing:
            gap = "\n\n" + ("" if is_fenced(piece) else gap.rpartition("\n")[2].lstrip())
        self._after_listing = is_fenced(piece)
        if not self.builder.text:
            gap = gap.rpartition("\n")[2].lstrip()
        if self._strict:
            yield from self.builder.write(gap, sentence)
        else:
            yield self.builder.settle(gap, sentence, piece.end)


def _is_label(heading: str) -> bool:
    """Whether a heading only labels: any other, or one with a marker, is checked."""
    if states_a_fact(heading):
        return False
    cells = heading.split("|")
    return not re.search(r"\d", heading) and all(len(c.split()) <= _MAX_LABEL_WORDS for c in cells)


def _join_gaps(left_over: str, gap: str) -> str:
    if "\n" not in gap:
        return left_over or gap
    # The rule of a table comes before its first row, and must outlive it.
    breaks = max(left_over.rpartition("\n")[0], gap.rpartition("\n")[0], key=len)
    _, _, opening = gap.rpartition("\n")
    return f"{breaks}\n{opening}" if left_over.count("\n") > 1 else gap
