"""Answers as a flat list of blocks, with notes and verdicts, which each format then draws."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from renvoi._core.reasons import NO_CHECKER, reason_code
from renvoi._core.types import FAILED, Answer, Source
from renvoi._render.labels import (
    CLOSEST,
    closest_passages,
    describe_followup,
    explain_verdict,
    is_linkable,
    label,
    tally,
)
from renvoi._render.nodes import Cite, Element, End, Node, Text, nodes_of
from renvoi._store.turns import title_of
from renvoi._text.language import Bilingual
from renvoi._text.spelling import one_line

Style = Literal["strong", "em", "s", "code", "failed"]
BlockKind = Literal["heading", "paragraph", "item", "code", "table", "aside"]

_STYLES: dict[str, Style] = {"strong": "strong", "em": "em", "s": "s", "code": "code"}
_SOURCES = Bilingual("Sources", "Sources")
_QUOTE = Bilingual("« {quote} »", '"{quote}"')
_NO_SUCH_SOURCE = Bilingual("Cette source n'existe pas", "There is no such source")
# XML cannot hold these.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Run:
    """A stretch of text in one style or, if it `is_note`, the text of a note that is called here.

    `proof` tells the quote that a note stands for from any other, whatever the answer.
    """

    text: str
    styles: tuple[Style, ...] = ()
    is_note: bool = False
    proof: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", _NOT_XML.sub("", self.text))


@dataclass(frozen=True)
class Block:
    """A paragraph of some kind, or a table whose first row is its header.

    `level` is a heading's rank, or else how deep the block is in lists. `bullet` opens an item.
    """

    kind: BlockKind
    runs: list[Run] = field(default_factory=list)
    level: int = 0
    bullet: str = ""
    rows: list[list[list[Run]]] = field(default_factory=list)


def text_of(runs: Sequence[Run]) -> str:
    """Return the words of some runs, without their notes."""
    return "".join(run.text for run in runs if not run.is_note).strip()


def notes_of(runs: Sequence[Run]) -> list[str]:
    """Return the notes that some runs call."""
    return list(dict.fromkeys(run.text for run in runs if run.is_note))


def document_title(answers: Sequence[Answer], title: str) -> str:
    """Return the title that goes in a file's properties."""
    return Run(one_line(title or (title_of(answers[0].question) if answers else ""))).text


def document_of(answers: Sequence[Answer], title: str) -> list[Block]:
    """Return each answer under its question, followed by its notices and its sources."""
    blocks = []
    if title and answers and title != title_of(answers[0].question):
        blocks.append(Block("heading", [Run(title)]))
    for answer in answers:
        if answer.question:
            blocks.append(Block("heading", [Run(one_line(answer.question))], 1))
        if answer.followup:
            blocks.append(Block("aside", [Run(describe_followup(answer.followup, answer.lang))]))
        blocks += body_of(answer)
        blocks += [Block("aside", [Run(notice.message)]) for notice in answer.notices]
        blocks += _sources_of(answer)
    return blocks


def body_of(answer: Answer) -> list[Block]:
    """Return the text of an answer, with a note for each marker, and each failed verdict."""
    return list(_Reader(answer).blocks(nodes_of(answer.text, answer.sentences), 0))


def _sources_of(answer: Answer) -> Iterator[Block]:
    if cited := [source for source in answer.sources if source.cited]:
        yield Block("heading", [Run(_SOURCES(answer.lang))], 2)
        # Notices name sources by their numbers.
        numbers: dict[str, list[str]] = {}
        for source in cited:
            numbers.setdefault(_reference(source), []).append(str(source.number))
        for reference, own in numbers.items():
            yield Block("item", [Run(f"{reference} (source {', '.join(own)})")], 1, "•")
        yield Block("aside", [Run(tally(answer))])
    if closest := closest_passages(answer):
        yield Block("heading", [Run(CLOSEST(answer.lang).replace("*", ""))], 2)
        for source in closest:
            yield Block("paragraph", [Run(label(source), ("em",))])
            yield Block("aside", [Run(source.text)])


def _reference(source: Source) -> str:
    """A file's path or a link to the server would tell a reader nothing, and too much."""
    name = label(replace(source, section="", page=None))
    address = source.url.partition("#")[0]
    return f"{name} – {address}" if source.kind == "web" and is_linkable(address) else name


class _Reader:
    """Turns the nodes of one answer into blocks."""

    def __init__(self, answer: Answer) -> None:
        self._answer = answer
        self._sources = {source.number: source for source in answer.sources}

    def blocks(self, nodes: Sequence[Node], depth: int) -> Iterator[Block]:
        """Yield the blocks of nodes that are this deep in lists."""
        for node in nodes:
            if not isinstance(node, Element):
                if runs := self._runs([node]):
                    yield Block("paragraph", runs, depth)
            elif node.tag in ("ul", "ol"):
                yield from self._items(node, depth + 1)
            elif node.tag == "blockquote":
                yield from self.blocks(node.children, depth + 1)
            elif node.tag == "table":
                rows = [row for part in _elements(node) for row in _elements(part)]
                cells = [[self._runs(cell.children) for cell in _elements(row)] for row in rows]
                yield Block("table", rows=cells)
            elif node.tag == "heading":
                yield Block("heading", self._runs(node.children), 2)
            elif runs := self._runs(node.children):
                yield Block("code" if node.tag == "pre" else "paragraph", runs, depth)

    def _items(self, listing: Element, depth: int) -> Iterator[Block]:
        for number, item in enumerate(_elements(listing), listing.start or 1):
            blocks = list(self.blocks(item.children, depth))
            if blocks and blocks[0].kind == "paragraph":
                bullet = f"{number}." if listing.tag == "ol" else "•"
                blocks[0] = Block("item", blocks[0].runs, depth, bullet)
            yield from blocks

    def _runs(self, nodes: Sequence[Node], styles: tuple[Style, ...] = ()) -> list[Run]:
        runs: list[Run] = []
        for node in nodes:
            if isinstance(node, Text):
                runs.append(Run(node.text, styles))
            elif isinstance(node, Cite):
                if runs and not runs[-1].is_note:
                    text = runs[-1].text.rstrip()
                    # Right after « 78 m² » or « 890 », a note's number would read as a power.
                    gap = "\u00a0" if text[-1:].isdigit() else ""
                    runs[-1] = replace(runs[-1], text=text + gap)
                runs.append(self._note(node))
            elif isinstance(node, End):
                runs += self._verdict(node)
            elif node.tag == "br":
                runs.append(Run("\n"))
            else:
                style = [_STYLES[node.tag]] if node.tag in _STYLES else []
                runs += self._runs(node.children, (*styles, *style))
        return runs

    def _note(self, cite: Cite) -> Run:
        """The source, the words that the sentence was checked against, and the verdict."""
        lang, sentence = self._answer.lang, self._answer.sentences[cite.sentence]
        source = self._sources.get(cite.source)
        if source is None:
            return Run(_NO_SUCH_SOURCE(lang), is_note=True)
        quotes = [each.quote for each in sentence.citations if each.source == cite.source]
        parts = [label(source), sentence.reason]
        if reason_code(sentence) != "exact_quote":
            passages = [_QUOTE(lang, quote=one_line(quote)) for quote in quotes]
            parts = [label(source), *passages, explain_verdict(sentence, lang)]
        return Run(" – ".join(parts), is_note=True, proof="\n".join([source.title, *quotes]))

    def _verdict(self, end: End) -> list[Run]:
        sentence = self._answer.sentences[end.sentence]
        if sentence.verdict not in FAILED and sentence.reason not in NO_CHECKER:
            return []
        return [Run(f" (✗ {explain_verdict(sentence, self._answer.lang)})", ("failed",))]


def _elements(parent: Element) -> list[Element]:
    return [child for child in parent.children if isinstance(child, Element)]
