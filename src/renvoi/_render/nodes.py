"""An answer's Markdown as a tree that a client can draw without parsing anything.

Signs are written into the text where sentences start, cite and end. They go through the Markdown
parser with it, and are read back from its output.
"""

import re
import secrets
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, cast, get_args

from markdown_it import MarkdownIt
from markdown_it.token import Token

from renvoi._check.claims import markers_of
from renvoi._core.types import Sentence

Tag = Literal[
    "p", "heading", "ul", "ol", "li", "blockquote", "pre", "hr", "br", "code", "strong", "em", "s",
    "table", "thead", "tbody", "tr", "th", "td",
]  # fmt: skip

# Raw HTML stays text. A definition would vanish from the answer, and an image would load.
_MARKDOWN = MarkdownIt("js-default").disable(["reference", "image", "autolink"])
# Below this depth, text loses its markup.
_MAX_DEPTH = 20
_FENCE = re.compile(r"(?:`{3,}+|~{3,}+)[^`\r\n]*+(?=[\r\n]|$)")
_ROW_START, _ROW_END = re.compile(r"\|\s*+"), re.compile(r"(?<!\\)\|$")


@dataclass(frozen=True)
class Text:
    """Plain text. `sentence` is the index of the sentence that it is in, if any."""

    text: str
    sentence: int | None
    kind: Literal["text"] = "text"


@dataclass(frozen=True)
class Cite:
    """A sentence's marker. No source may have this number."""

    source: int
    sentence: int
    kind: Literal["cite"] = "cite"


@dataclass(frozen=True)
class End:
    """Where a sentence ends, and its verdict goes. Each sentence has exactly one."""

    sentence: int
    kind: Literal["end"] = "end"


@dataclass(frozen=True)
class Element:
    """An element and its children. `tag` is as in HTML; `start` is an `ol`'s first number."""

    tag: Tag
    children: "list[Text | Cite | End | Element]"
    start: int | None = None
    kind: Literal["element"] = "element"


Node = Text | Cite | End | Element


def nodes_of(text: str, sentences: Sequence[Sentence]) -> list[Node]:
    """Return an answer's text as nodes. It may go on after its last sentence, with a draft."""
    signs = _Signs()
    nodes = signs.nodes(_MARKDOWN.parse(signs.insert(text, sentences)))
    # Markdown drops some text, such as a table's extra cells, but no verdict may go with it.
    lost = [Element("p", [End(n)]) for n in range(len(sentences)) if n not in signs.ended]
    return [*nodes, *lost]


class _Signs:
    """Writes the signs into one text, and reads them back from the parser's tokens."""

    def __init__(self) -> None:
        # Unknown to whoever wrote the text. Punctuation around it leaves emphasis as it was.
        self._key = secrets.token_hex(6)
        self._sign = re.compile(rf"@{self._key}(start|cite|end)(\d+)-([\d,]*)@")
        self._sentence: int | None = None
        self.ended: set[int] = set()

    def insert(self, text: str, sentences: Sequence[Sentence]) -> str:
        """Return the text with a sign where each sentence starts, cites and ends."""
        spans = (
            (sentence.start, sentence.end, self._sign_sentence(index, sentence.text))
            for index, sentence in enumerate(sentences)
        )
        return _replace_spans(text, spans)

    def _sign_sentence(self, index: int, text: str) -> str:
        def sign(name: str, sources: Sequence[int] = ()) -> str:
            return f"@{self._key}{name}{index}-{','.join(map(str, sources))}@"

        markers = [marker for marker in markers_of(text) if marker.numbers]
        text = _replace_spans(text, ((m.start, m.end, sign("cite", m.numbers)) for m in markers))
        # No sign may come before what opens a block, or after what closes it.
        if fence := _FENCE.match(text):
            first, last = fence.end(), len(text) if markers else fence.end()
        else:
            opening, closing = _ROW_START.match(text), _ROW_END.search(text)
            first = opening.end() if opening else 0
            last = max(first, closing.start()) if closing else len(text)
        return text[:first] + sign("start") + text[first:last] + sign("end") + text[last:]

    def nodes(self, blocks: list[Token]) -> list[Node]:
        """Return the parser's tokens as a tree, in which the signs have become nodes."""
        root: list[Node] = []
        opened: list[tuple[Token, list[Node]]] = []
        for token in (token for block in blocks for token in block.children or [block]):
            closed = opened.pop()[0] if token.nesting < 0 else None
            siblings = opened[-1][1] if opened else root
            if token.nesting > 0:
                element = _element(token) if len(opened) < _MAX_DEPTH else None
                if element:
                    siblings.append(element)
                opened.append((token, element.children if element else siblings))
            elif not closed:
                siblings += self._leaves(token)
            elif closed.type == "link_open":
                # Only a source gets a link: a model may have made this address up.
                address = _MARKDOWN.normalizeLinkText(str(closed.attrs["href"]))
                siblings += self._read(f" ({address})")
        return root

    def _leaves(self, token: Token) -> Iterator[Node]:
        if token.type in ("text", "softbreak"):
            yield from self._read(token.content if token.type == "text" else " ")
        elif token.type == "code_inline":
            yield Element("code", list(self._read(token.content)))
        elif token.type in ("fence", "code_block"):
            signs = [found[0] for found in self._sign.finditer(token.info)]
            yield Element("pre", list(self._read("".join(signs[:1]) + token.content.rstrip("\n"))))
            yield from self._read("".join(signs[1:]))
        elif element := _element(token):
            yield element

    def _read(self, text: str) -> Iterator[Node]:
        position = 0
        for found in self._sign.finditer(text):
            if before := text[position : found.start()]:
                yield Text(before, self._sentence)
            position, index = found.end(), int(found[2])
            self._sentence = None if found[1] == "end" else index
            if found[1] == "cite":
                yield from (Cite(int(source), index) for source in found[3].split(","))
            elif found[1] == "end":
                self.ended.add(index)
                yield End(index)
        if rest := text[position:]:
            yield Text(rest, self._sentence)


def _replace_spans(text: str, spans: Iterable[tuple[int, int, str]]) -> str:
    parts, position = [], 0
    for start, end, new in spans:
        parts += [text[position:start], new]
        position = end
    return "".join([*parts, text[position:]])


def _element(token: Token) -> Element | None:
    tag = "heading" if token.type == "heading_open" else token.tag
    start = int(token.attrs["start"]) if "start" in token.attrs else None
    return Element(cast(Tag, tag), [], start) if tag in get_args(Tag) else None
