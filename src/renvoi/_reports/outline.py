"""The summary of a long text: its parts in order, each by a sentence of its own."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from renvoi._core.passage import SECTION_SEPARATOR, Passage
from renvoi._text.sentences import leans_back
from renvoi._text.spelling import words, wordset

from .page import Entry, heading_label
from .statements import Statement, statements_of

_MAX_PARTS = 16
_STRETCHES = 7
_PASSAGES_READ = 3
_MIN_SENTENCE_CHARS = 30
_MAX_SENTENCE_CHARS = 330
# What a line takes beside its heading and its sentence: its number, signs and marker.
_LINE_CHARS = 16
_NOT_A_SUMMARY = wordset("""
    copyright copies licence license permission isbn http https www voir consultez reportez see
""")


class Outline(NamedTuple):
    """The lines of a summary, and how many parts the text has under its headings, if it has any."""

    entries: list[Entry]
    parts: int


def outline_of(passages: Sequence[Passage], room: int) -> Outline:
    """Lines that take about `room` characters, spread evenly from a text's start to its end."""
    parts = parts_of(passages)
    count = len(parts) if parts[0][0] or len(parts) > _STRETCHES else 0
    if len(parts) == 1:
        return Outline(_sentences_of(statements_of(passages), room), 0)
    shown = _evenly(parts, max(2, min(_MAX_PARTS, room // 80)))
    entries: list[Entry] = []
    for position, (heading, own) in enumerate(shown):
        allowance = room // (len(shown) - position) - _LINE_CHARS
        if entry := _entry_for(heading, own[:_PASSAGES_READ], allowance):
            entries.append(entry)
            room -= len(entry.caption) + len(entry.statement.text) + _LINE_CHARS
    return Outline(entries, count or sum(bool(heading) for heading, _ in parts))


def parts_of(passages: Sequence[Passage]) -> list[tuple[str, list[Passage]]]:
    """A text under the first level of headings that divides it, or else in equal stretches."""
    paths = {passage: passage.section.split(SECTION_SEPARATOR) for passage in passages}
    for depth in range(max(map(len, paths.values()))):
        grouped = groupby(passages, key=lambda passage: paths[passage][: depth + 1])
        parts = [(path[-1], list(own)) for path, own in grouped]
        if len(parts) > 1 and max(len(own) for _, own in parts) <= 0.8 * len(passages):
            return parts
    size = (
        math.ceil(len(passages) / _STRETCHES) if len(passages) > _PASSAGES_READ else len(passages)
    )
    return [("", list(passages[start : start + size])) for start in range(0, len(passages), size)]


def _evenly(parts: list[tuple[str, list[Passage]]], count: int) -> list[tuple[str, list[Passage]]]:
    if len(parts) <= count:
        return parts
    return [parts[round(n * (len(parts) - 1) / (count - 1))] for n in range(count)]


def _entry_for(heading: str, passages: list[Passage], allowance: int) -> Entry | None:
    """A part's most telling sentence that fits, or else its heading alone."""
    caption = heading_label(heading) if heading != passages[0].title else ""
    statements = statements_of(passages)
    ranked = _by_centrality(statements)
    fitting = [each for each in ranked if len(each.text) + len(caption) <= allowance]
    caption = f"{caption} —" if caption else ""
    if fitting:
        return Entry(fitting[0], caption)
    first = passages[0]
    for part in first.parts:
        if caption and part.kind == "heading" and first.text[part.start : part.end] == heading:
            number = re.match(r"(?:\d[\d.]* +(?=\w))?", heading)
            start = part.start + (number.end() if number else 0)
            return Entry(
                _cut(Statement(first, start, part.end, "heading", "", 0, (0, 0)), allowance)
            )
    if chosen := ranked or statements:
        return Entry(_cut(chosen[0], allowance - len(caption)), caption)
    return None


def _cut(statement: Statement, limit: int) -> Statement:
    if len(statement.text) <= limit:
        return statement
    head = statement.text[: max(limit, _MIN_SENTENCE_CHARS)]
    end = statement.start + len(head.rpartition(" ")[0] or head)
    return Statement(
        statement.passage, statement.start, end, "text", "", 0, statement.paragraph, is_cut=True
    )


def _sentences_of(statements: list[Statement], room: int) -> list[Entry]:
    """The most telling sentences of a short text, in their order."""
    kept: list[Statement] = []
    for statement in (_by_centrality(statements) or statements)[:_STRETCHES]:
        room -= len(statement.text) + _LINE_CHARS
        if kept and room < 0:
            break
        kept.append(statement)
    return [Entry(statement) for statement in sorted(kept, key=lambda each: each.order)]


def _by_centrality(statements: list[Statement]) -> list[Statement]:
    """The sentences that stand alone: first the opening, then those whose words come back most."""
    counts = Counter(stem for statement in statements for stem in statement.stems)
    whole = [each for each in statements if _stands_alone(each)]

    def centrality(statement: Statement) -> float:
        weight = sum(math.log(counts[stem]) for stem in statement.stems)
        return weight / math.sqrt(len(statement.stems) + 4)

    card = statements[0].passage.card if statements else None
    if card and card.kind not in ("", "manual"):
        # In rules or minutes, what counts has a figure.
        return sorted(
            whole, key=lambda each: (not each.figures_of("amount", "percent"), not each.figures)
        )
    return whole[:1] + sorted(whole[1:], key=centrality, reverse=True)


def _stands_alone(statement: Statement) -> bool:
    text = statement.text
    is_whole = text.endswith(".") and _MIN_SENTENCE_CHARS <= len(text) <= _MAX_SENTENCE_CHARS
    if statement.kind != "text" or not is_whole or statement.is_formality or leans_back(text):
        return False
    return _NOT_A_SUMMARY.isdisjoint(words(text))
