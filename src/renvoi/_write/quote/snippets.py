"""What can be quoted from a passage, and what must come with it to make sense."""

import re
from dataclasses import dataclass, field

from renvoi._core.passage import BlockKind, Passage
from renvoi._text.sentences import leans_back, pieces, sentences

_MAX_ITEM_LENGTH = 260
_MAX_SNIPPET_LENGTH = 560
_MAX_TERM_LENGTH = 170
_MAX_LABEL_LENGTH = 80
SHORT_SENTENCE = 40
_SENTENCE_END = re.compile(r"[.!?…:;](?:\s?[»”)\"])*$")


@dataclass(frozen=True, order=True)
class Snippet:
    """A span that can be quoted: a sentence, an item, a row or a field of source `source`.

    `block` says which block of the passage holds it; `cut` that it stops short of its end.
    """

    source: int
    start: int
    end: int
    block: int
    kind: BlockKind
    cut: bool
    passage: Passage = field(compare=False)

    @property
    def text(self) -> str:
        """The quoted words."""
        return self.passage.text[self.start : self.end]

    def is_beside(self, other: "Snippet") -> bool:
        """Whether the two are of one paragraph."""
        return self.block == other.block and self.source == other.source


def snippets_of(passage: Passage, source: int, max_item: int = _MAX_ITEM_LENGTH) -> list[Snippet]:
    """Cut a passage into the spans that can be quoted alone. A long item is cut as prose is."""
    snippets = []
    for block, part in enumerate(passage.parts):
        kind, start = part.kind, part.start
        text = passage.text[start : part.end]
        is_prose = kind == "text" or (kind == "item" and len(text) > max_item)
        for first, last in sentences(text) if is_prose else [(0, len(text))]:
            spans = pieces(
                text, first, last, _MAX_TERM_LENGTH if kind == "term" else _MAX_SNIPPET_LENGTH
            )
            snippets += [
                Snippet(source, start + a, start + b, block, kind, b < last, passage)
                for a, b in (spans[:1] if kind == "term" else spans)
            ]
    return snippets


def context_of(snippet: Snippet, snippets: list[Snippet]) -> list[Snippet]:
    """The snippets of its passage that a snippet needs, most needed first."""
    index = snippets.index(snippet)
    before, after = snippets[:index], snippets[index + 1 :]
    needed = [other for other in before if other.kind == "context"]
    if snippet.kind == "term" or is_lead_in(snippet):
        needed += _introduced(after)
    if snippet.kind != "term" and snippets[0].kind == "term":
        needed.insert(1, snippets[0])
    if snippet.kind == "item":
        opening = [other for other in before if other.block == snippet.block][:1]
        lead = [other for other in before if other.kind != "item"][-1:]
        return needed + opening + [other for other in lead if other.text.endswith(":")]
    for other in reversed(before[-2:]):
        if other.kind not in ("text", "field") or not _leans_on(snippet, other):
            break
        needed.append(other)
        if len(other.text) > SHORT_SENTENCE * 3:
            break
        snippet = other
    return needed


def is_lead_in(snippet: Snippet) -> bool:
    """Whether a snippet only announces what follows."""
    return snippet.kind in ("text", "item") and snippet.text.endswith((":", "?"))


def is_label(snippet: Snippet) -> bool:
    """Whether a snippet is a short line of its own, not a sentence: a title, or a field."""
    part = snippet.passage.parts[snippet.block]
    alone = (snippet.start, snippet.end) == (part.start, part.end)
    short = len(snippet.text) < _MAX_LABEL_LENGTH
    is_line = snippet.kind in ("text", "field") and alone and short
    return snippet.kind == "heading" or (is_line and not _SENTENCE_END.search(snippet.text))


def is_title(snippet: Snippet, snippets: list[Snippet]) -> bool:
    """Whether a snippet is a label that only names what comes after it."""
    after = snippets[snippets.index(snippet) + 1 :][:1]
    states = re.search(r": |\d", snippet.text)
    return is_label(snippet) and not states and any(not is_label(other) for other in after)


def dangles(snippet: Snippet, snippets: list[Snippet]) -> bool:
    """Whether a snippet announces something that is not in its passage."""
    return snippet == snippets[-1] and snippet.text.endswith(":")


def _leans_on(snippet: Snippet, previous: Snippet) -> bool:
    if snippet.kind == "code":
        return True
    if is_label(previous):
        return is_label(snippet) and ": " not in snippet.text and ": " not in previous.text
    short = len(snippet.text) < SHORT_SENTENCE and snippet.block == previous.block
    return short or leans_back(snippet.text)


def _introduced(after: list[Snippet]) -> list[Snippet]:
    """The list, table, listing or sentence that comes next; of a long item, its first sentence."""
    if not after or after[0].kind not in ("item", "row", "field"):
        return after[:1]
    firsts: dict[int, Snippet] = {}
    for snippet in after:
        if snippet.kind != after[0].kind:
            break
        firsts.setdefault(snippet.block, snippet)
    return list(firsts.values())
