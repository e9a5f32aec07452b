"""Markdown, with the anchors that code hosts give its headings."""

import re
from collections import Counter
from itertools import pairwise

from markdown_it import MarkdownIt

from .._text.spelling import clean
from .files import decode
from .html import add_markup
from .limits import MAX_MARKUP_DEPTH
from .outline import Outline

_FRONT_MATTER = re.compile(r"\A---\n(\w+:.*?\n)---\n", re.DOTALL)
_TITLE = re.compile(r"^title: *[\"']?(.+?)[\"']?$", re.MULTILINE)


def read(data: bytes, outline: Outline) -> None:
    text = clean(decode(data))
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        if title := _TITLE.search(front[1]):
            outline.title = title[1]
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_MARKUP_DEPTH}).enable("table")
    tokens = parser.parse(text)
    seen: Counter[str] = Counter()
    for opening, content in pairwise(tokens):
        if opening.type == "heading_open":
            slug = re.sub(r"[^\w -]", "", content.content.lower()).replace(" ", "-")
            opening.attrSet("id", f"{slug}-{seen[slug]}" if seen[slug] else slug)
            seen[slug] += 1
    add_markup(parser.renderer.render(tokens, parser.options, {}), outline, anchors=True)
    outline.name_after_first_heading()
