"""PowerPoint decks. A slide is a page, and its speaker notes belong to it."""

from collections.abc import Iterable, Iterator
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml import parse_xml
from pptx.shapes.graphfrm import GraphicFrame
from pptx.shapes.group import GroupShape

from .files import checked_archive, xml_limits
from .headers import Row
from .number_formats import shown
from .outline import Outline
from .superscripts import raised
from .tables import Merges, add_table

_TITLES = {PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE, PP_PLACEHOLDER.VERTICAL_TITLE}
_FURNITURE = {PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.SLIDE_NUMBER}
_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_DIAGRAM_DATA = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}dm"


def read(data: bytes, outline: Outline) -> None:
    with xml_limits():
        deck = Presentation(checked_archive(data))
    for number, slide in enumerate(deck.slides, 1):
        outline.page = number
        shapes = list(_ungrouped(slide.shapes))
        titles = [shape for shape in shapes if _role(shape) in _TITLES]
        title = " ".join(text for shape in titles for text in _paragraphs(shape.element))
        outline.heading(1, title)
        if number == 1 and PP_PLACEHOLDER.CENTER_TITLE in map(_role, titles):
            outline.title = title
        for shape in shapes:
            if isinstance(shape, GraphicFrame):
                _add_frame(shape, outline)
            elif _role(shape) not in _TITLES | _FURNITURE:
                _add_list(_paragraphs(shape.element), outline)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder) is not None:
            for text in _paragraphs(notes.element):
                outline.add("text", text)
        outline.close()


def _ungrouped(shapes: Iterable[Any]) -> Iterator[Any]:
    for shape in shapes:
        yield from _ungrouped(shape.shapes) if isinstance(shape, GroupShape) else [shape]


def _role(shape: Any) -> PP_PLACEHOLDER | None:
    return shape.placeholder_format.type if shape.is_placeholder else None


def _paragraphs(element: Any) -> list[str]:
    texts = ("".join(map(_run, paragraph)) for paragraph in element.iter(_DRAWING + "p"))
    return [text for text in texts if text.strip()]


def _run(run: Any) -> str:
    if run.tag == _DRAWING + "br":
        return " "
    text: str = run.findtext(_DRAWING + "t") or ""
    lifted = any(not part.get("baseline", "0").startswith(("0", "-")) for part in run)
    return raised(text) if lifted else text


def _add_list(texts: list[str], outline: Outline) -> None:
    for text in texts:
        outline.add("item" if len(texts) > 1 and not text.endswith(":") else "text", text)


def _add_frame(frame: Any, outline: Outline) -> None:
    if frame.has_table:
        add_table(outline, _grid(frame.table))
    elif frame.has_chart:
        _add_chart(frame.chart.element, outline)
    # SmartArt keeps its text in a part of its own.
    for link in frame.element.iter("{*}relIds"):
        diagram = frame.part.related_part(link.get(_DIAGRAM_DATA))
        _add_list(_paragraphs(parse_xml(diagram.blob)), outline)


def _grid(table: Any) -> Iterator[Row]:
    merges = Merges()
    # `table.rows` lists all the rows again for each one.
    for number, row in enumerate(table._tbl.tr_lst):
        cells = merges.over(number)
        for column, cell in enumerate(row.tc_lst):
            if not cell.is_spanned:
                cells[column] = " ".join(_paragraphs(cell))
                if cell.is_merge_origin:
                    merges.hold(column, cells[column], number + cell.rowSpan - 1)
        yield cells


def _add_chart(chart: Any, outline: Outline) -> None:
    """A chart's titles, then a row for each category. python-pptx knows only some chart types."""
    for text in _paragraphs(chart):
        outline.add("text", text)
    names: Row = {}
    rows: dict[str, Row] = {}
    for column, series in enumerate(chart.iter("{*}ser"), 1):
        names[column] = series.findtext("{*}tx//{*}v") or ""
        pattern = series.findtext("{*}val//{*}formatCode") or "General"
        for point in series.iterfind("{*}cat//{*}pt"):
            rows.setdefault(point.get("idx"), {0: point.findtext("{*}v")})
        for point in series.iterfind("{*}val//{*}pt"):
            value = point.findtext("{*}v") or ""
            if point.get("idx") in rows and value[-1:].isdecimal():
                rows[point.get("idx")][column] = shown(float(value), pattern)
    if rows:
        add_table(outline, [names, *rows.values()], header=any(names.values()))
