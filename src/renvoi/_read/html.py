"""HTML, which is also how Markdown, Word, EPUB and mail reach the outline."""

import re

import lxml.html
from lxml.html import HtmlElement

from .._errors import ReadError
from .._passage import BlockKind
from .._text.spelling import clean, one_line, wordset
from .files import decode
from .furniture import main_content
from .limits import MAX_MARKUP_DEPTH
from .outline import Outline
from .tables import add_table

_HEADINGS = wordset("h1 h2 h3 h4 h5 h6")
_BLOCKS = _HEADINGS | wordset("""
    address article aside blockquote body caption center dd details div dl dt fieldset figcaption
    figure footer form header hr li main ol p pre section summary table tbody td tfoot th thead tr
    ul
""")
_SUPERSCRIPTS = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_DATE_METAS = ("article:published_time", "date", "dc.date", "dcterms.date")
_WIDEST_SPAN = 100


def read(data: bytes, outline: Outline) -> None:
    page = parse(decode(data))
    outline.title = one_line(page.findtext("head/title") or "")
    for meta in page.iter("meta"):
        name = (meta.get("property") or meta.get("name") or "").lower()
        if name in _DATE_METAS and (date := _DATE.match(meta.get("content", ""))):
            outline.date = date[0]
    add_page(page, outline)


def parse(markup: str) -> HtmlElement:
    parser = lxml.html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    # The closing paragraph spares a blank page from being an error.
    return lxml.html.document_fromstring((clean(markup) + "<p></p>").encode(), parser)


def add_page(page: HtmlElement, outline: Outline, *, anchors: bool = True) -> None:
    """Add a web page without its menus and footers."""
    _Walker(outline, anchors).walk(main_content(page), "text", 0)


def add_markup(markup: str, outline: Outline, *, anchors: bool) -> None:
    """Add the HTML that a document was converted to, all of which is content."""
    page = parse(markup)
    for inert in page.xpath("//script | //style"):
        inert.drop_tree()
    _Walker(outline, anchors).walk(page.body, "text", 0)


class _Walker:
    def __init__(self, outline: Outline, anchors: bool) -> None:
        self._outline = outline
        self._anchors = anchors
        self._pending: list[str] = []
        self._label = ""

    def walk(self, element: HtmlElement, kind: BlockKind, depth: int) -> None:
        self._children(element, kind, depth)
        self._flush(kind)

    def _children(self, element: HtmlElement, kind: BlockKind, depth: int) -> None:
        if depth > MAX_MARKUP_DEPTH:
            raise ReadError("too_nested", limit=MAX_MARKUP_DEPTH)
        self._pending.append(element.text or "")
        for child in element:
            if child.tag in _BLOCKS:
                self._flush(kind)
                self._block(child, kind, depth + 1)
            elif child.tag == "br":
                self._line_break(kind, child.tail or "")
            elif child.tag == "sup":
                self._pending.append(_superscript(child))
            else:
                self._children(child, kind, depth + 1)
            self._pending.append(child.tail or "")

    def _line_break(self, kind: BlockKind, following: str) -> None:
        if following.lstrip()[:1].islower():
            self._pending.append(" ")
        else:
            self._flush(kind)

    def _flush(self, kind: BlockKind) -> None:
        text = "".join(self._pending).strip()
        self._pending.clear()
        if text:
            self._outline.add(kind, self._label + text)
            self._label = ""

    def _block(self, element: HtmlElement, kind: BlockKind, depth: int) -> None:
        if element.tag in _HEADINGS:
            self._outline.heading(int(str(element.tag)[1]), _text(element), self._anchor(element))
        elif element.tag == "pre":
            self._outline.add("code", _text(element, line_break="\n"))
        elif element.tag == "dl":
            self._definitions(element, kind, depth)
        elif element.tag == "table" and _holds_data(element):
            self._outline.add("text", "".join(map(_text, element.findall("caption"))))
            add_table(self._outline, _grid(element), header=_has_header(element))
        else:
            self.walk(element, "item" if element.tag == "li" else kind, depth)

    def _definitions(self, element: HtmlElement, kind: BlockKind, depth: int) -> None:
        terms: list[HtmlElement] = []
        for child in element.xpath("*[not(self::div)] | div/*"):
            if child.tag == "dt":
                terms.append(child)
                continue
            name = " ; ".join(one_line(_text(term)) for term in terms)
            # A term that can be linked to is an entry in its own right; others label a list item.
            if terms and (terms[0].get("id") or "sig" in terms[0].classes):
                with self._outline.describing(name, self._anchor(terms[0])):
                    self.walk(child, "text", depth + 1)
            else:
                self._label += name.rstrip(" :") + " : " if name else ""
                self._block(child, "item" if name else kind, depth + 1)
                self._outline.add("item", self._label)
                self._label = ""
            terms = []
        for term in terms:
            self._outline.add("item", _text(term))

    def _anchor(self, heading: HtmlElement) -> str:
        if not self._anchors:
            return ""
        names = heading.xpath(
            "@id | .//a/@id | .//a/@name | .//span/@id"
            " | parent::*[not(h1|h2|h3|h4|h5|h6) or self::section or @class='section']/@id"
        )
        return str(heading.get("id") or next(iter(names), ""))


def _text(element: HtmlElement, line_break: str = " ") -> str:
    pieces = [element.text or ""]
    for child in element:
        if child.tag == "sup":
            pieces.append(_superscript(child))
        elif child.tag == "br":
            pieces.append(line_break)
        elif child.tag in _BLOCKS:
            pieces += line_break, _text(child, line_break), line_break
        else:
            pieces.append(_text(child, line_break))
        pieces.append(child.tail or "")
    return "".join(pieces)


def _superscript(element: HtmlElement) -> str:
    """10³ must not become 103, and a call to a note is not part of the sentence."""
    if element.xpath(".//a[starts-with(@href, '#')] | parent::a[starts-with(@href, '#')]"):
        return ""
    text = element.text_content()
    return text.translate(_SUPERSCRIPTS) if re.fullmatch(r"[-+−]?\d+", text) else text


def _rows(table: HtmlElement) -> list[list[HtmlElement]]:
    return [row.xpath("td | th") for row in table.xpath("tr | */tr")]


def _holds_data(table: HtmlElement) -> bool:
    """Tables also lay pages out."""
    if table.get("role") == "presentation" or table.xpath(".//table | .//h1 | .//h2 | .//h3"):
        return False
    rows = _rows(table)
    return len(rows) > 1 and any(len(row) > 1 for row in rows)


def _has_header(table: HtmlElement) -> bool | None:
    rows = [row for row in _rows(table) if len(row) > 1]
    if all(cell.tag == "th" for cell in rows[0][1:]):
        return True
    return False if rows[0][0].tag == "th" else None


def _grid(table: HtmlElement) -> list[list[str]]:
    """The cells by row and column. A merged cell is repeated on each of its rows."""
    grid = []
    carried: dict[int, tuple[str, int]] = {}
    for index, cells in enumerate(_rows(table)):
        carried = {column: held for column, held in carried.items() if held[1] > index}
        row = {column: text for column, (text, _) in carried.items()}
        column = 0
        for cell in cells:
            while column in row:
                column += 1
            row[column] = _text(cell)
            carried[column] = row[column], index + _span(cell, "rowspan")
            column += _span(cell, "colspan")
        grid.append([row.get(column, "") for column in range(max(row, default=-1) + 1)])
    return grid


def _span(cell: HtmlElement, name: str) -> int:
    value = cell.get(name, "")[:4]
    return max(1, min(int(value), _WIDEST_SPAN)) if value.isdecimal() else 1
