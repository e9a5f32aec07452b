"""PowerPoint decks. A slide is a page, and its speaker notes belong to it."""

from collections.abc import Iterable
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape

from .files import checked_archive
from .outline import Outline
from .tables import add_table

_NOT_BODY = {
    PP_PLACEHOLDER.TITLE,
    PP_PLACEHOLDER.CENTER_TITLE,
    PP_PLACEHOLDER.FOOTER,
    PP_PLACEHOLDER.DATE,
    PP_PLACEHOLDER.SLIDE_NUMBER,
}


def read(data: bytes, outline: Outline) -> None:
    for number, slide in enumerate(Presentation(checked_archive(data)).slides, 1):
        outline.page = number
        if slide.shapes.title is not None:
            outline.heading(1, slide.shapes.title.text)
        _add_shapes(slide.shapes, outline)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None:
            for paragraph in notes.paragraphs:
                outline.add("text", paragraph.text)
        outline.close()


def _add_shapes(shapes: Iterable[Any], outline: Outline) -> None:
    for shape in shapes:
        if isinstance(shape, GroupShape):
            _add_shapes(shape.shapes, outline)
        elif shape.is_placeholder and shape.placeholder_format.type in _NOT_BODY:
            continue
        elif shape.has_text_frame:
            paragraphs = shape.text_frame.paragraphs
            for paragraph in paragraphs:
                outline.add("item" if len(paragraphs) > 1 else "text", paragraph.text)
        elif getattr(shape, "has_table", False):
            add_table(outline, ([cell.text for cell in row.cells] for row in shape.table.rows))
