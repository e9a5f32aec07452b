"""An answer's Markdown as a tree that a client can draw without parsing anything.

Signs are written into the text where sentences start, cite and end. They go through the Markdown
parser with it, and are read back from its output.
"""

import re
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, cast, get_args

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from ..._check.claims import markers_of
from ..._types import Sentence

Tag = Literal[
    "p", "heading", "ul", "ol", "li", "blockquote", "pre", "hr", "br", "code", "strong", "em", "s",
    "table", "thead", "tbody", "tr", "th", "td",
]  # fmt: skip

# Raw HTML stays text. A definition would vanish from the answer, and an image would load.
_MARKDOWN = MarkdownIt("js-default").disable(["reference", "image", "autolink"])
_FENCE = re.compile(r"(?:```|~~~)[^`\r\n]*+(?=[\r\n]|$)|`{4,}+[^`\r\n]*+(?=[\r\n]|$)")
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
    """`tag` has its meaning in HTML. `start` is the first number of an `ol`."""

    tag: Tag
    children: "list[Text | Cite | End | Element]" = field(default_factory=list)
    start: int | None = None
    kind: Literal["element"] = "element"


Node = Text | Cite | End | Element


def nodes_of(text: str, sentences: Sequence[Sentence]) -> list[Node]:
    """`text` may go on after its last sentence, with a draft."""
    signs = _Signs()
    nodes = signs.nodes(SyntaxTreeNode(_MARKDOWN.parse(signs.written(text, sentences))))
    # Markdown drops some text, such as a table's extra cells, but no verdict may go with it.
    lost = [Element("p", [End(n)]) for n in range(len(sentences)) if n not in signs.ended]
    return [*nodes, *lost]


class _Signs:
    def __init__(self) -> None:
        # Unknown to whoever wrote the text. Punctuation around it leaves emphasis as it was.
        self._key = secrets.token_hex(6)
        self._sign = re.compile(rf"@{self._key}(start|cite|end)(\d+)-(\d+)@")
        self._sentence: int | None = None
        self.ended: set[int] = set()

    def written(self, text: str, sentences: Sequence[Sentence]) -> str:
        parts, position = [], 0
        for index, sentence in enumerate(sentences):
            parts += [text[position : sentence.start], self._signed(index, sentence.text)]
            position = sentence.end
        return "".join([*parts, text[position:]])

    def _signed(self, index: int, text: str) -> str:
        def sign(name: str, source: int = 0) -> str:
            return f"@{self._key}{name}{index}-{source}@"

        markers = [marker for marker in markers_of(text) if marker.numbers]
        for marker in reversed(markers):
            cites = "".join(sign("cite", number) for number in marker.numbers)
            text = text[: marker.start] + cites + text[marker.end :]
        # No sign may come before what opens a block, or after what closes it.
        if fence := _FENCE.match(text):
            first, last = fence.end(), len(text) if markers else fence.end()
        else:
            opening, closing = _ROW_START.match(text), _ROW_END.search(text)
            first = opening.end() if opening else 0
            last = max(first, closing.start()) if closing else len(text)
        return text[:first] + sign("start") + text[first:last] + sign("end") + text[last:]

    def nodes(self, parent: SyntaxTreeNode) -> list[Node]:
        return [node for child in parent.children for node in self._converted(child)]

    def _converted(self, node: SyntaxTreeNode) -> Iterator[Node]:
        if node.type in ("text", "softbreak"):
            yield from self._read(node.content if node.type == "text" else " ")
        elif node.type == "code_inline":
            yield Element("code", list(self._read(node.content)))
        elif node.type in ("fence", "code_block"):
            signs = [found[0] for found in self._sign.finditer(node.info)]
            code = "".join(signs[:1]) + node.content.rstrip("\n")
            yield Element("pre", list(self._read(code)))
            yield from self._read("".join(signs[1:]))
        elif node.type == "link":
            # Only a source gets a link: a model may have made this address up.
            yield from self.nodes(node)
            yield from self._read(f" ({_MARKDOWN.normalizeLinkText(str(node.attrs['href']))})")
        elif (tag := "heading" if node.type == "heading" else node.tag) in get_args(Tag):
            start = int(node.attrs["start"]) if "start" in node.attrs else None
            yield Element(cast(Tag, tag), self.nodes(node), start)
        else:
            yield from self.nodes(node)

    def _read(self, text: str) -> Iterator[Node]:
        position = 0
        for found in self._sign.finditer(text):
            if before := text[position : found.start()]:
                yield Text(before, self._sentence)
            position, index = found.end(), int(found[2])
            self._sentence = None if found[1] == "end" else index
            if found[1] == "cite":
                yield Cite(int(found[3]), index)
            elif found[1] == "end":
                self.ended.add(index)
                yield End(index)
        if rest := text[position:]:
            yield Text(rest, self._sentence)
