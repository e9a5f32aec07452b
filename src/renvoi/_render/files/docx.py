"""Answers as a Word document, with real footnotes."""

from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO
from xml.sax.saxutils import escape

from docx import Document
from docx.document import Document as WordDocument
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import OxmlElement
from docx.oxml.ns import nsdecls, qn
from docx.shared import Cm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from renvoi._core.types import Answer

from .blocks import Block, Run, document_of, document_title

_RED, _GREY = RGBColor(0xB0, 0x1E, 0x1E), RGBColor(0x55, 0x55, 0x55)
_LOCALES = {"fr": "fr-FR", "en": "en-GB"}
_INDENT_CM = 0.6
# python-docx has no footnotes, so their part is written here.
_SEPARATORS = "".join(
    f'<w:footnote w:type="{kind}" w:id="{number}"><w:p><w:r><w:{kind}/></w:r></w:p></w:footnote>'
    for number, kind in ((-1, "separator"), (0, "continuationSeparator"))
)
_FOOTNOTE = (
    '<w:footnote w:id="{number}"><w:p><w:pPr><w:pStyle w:val="FootnoteText"/></w:pPr>'
    '<w:r><w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr><w:footnoteRef/></w:r>'
    '<w:r><w:t xml:space="preserve"> {text}</w:t></w:r></w:p></w:footnote>'
)


def write(answers: Sequence[Answer], title: str) -> bytes:
    """Return a DOCX file."""
    document = _new_document(document_title(answers, title), _LOCALES[answers[0].lang])
    notes: list[str] = []
    for block in document_of(answers, title):
        if block.kind == "table":
            _add_table(document, block, notes)
        else:
            _add_runs(_add_paragraph(document, block), block.runs, notes)
    _add_footnotes(document, notes)
    content = BytesIO()
    document.save(content)
    return content.getvalue()


def _new_document(title: str, locale: str) -> WordDocument:
    document = Document()
    properties = document.core_properties
    # The format allows no longer a title.
    properties.title, properties.author, properties.comments = title[:255], "Renvoi", ""
    properties.created = properties.modified = datetime.now(UTC)
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = Cm(2.3)
    for language in document.styles.element.iter(qn("w:lang")):
        language.set(qn("w:val"), locale)
    styles = document.styles
    styles["Normal"].paragraph_format.space_after = Pt(6)
    footnote = styles.add_style("Footnote Text", WD_STYLE_TYPE.PARAGRAPH, builtin=True)
    footnote.font.size, footnote.paragraph_format.space_after = Pt(8), Pt(0)
    styles.add_style("Footnote Reference", WD_STYLE_TYPE.CHARACTER, True).font.superscript = True
    aside = styles.add_style("Aside", WD_STYLE_TYPE.PARAGRAPH)
    aside.font.size, aside.font.color.rgb = Pt(9.5), _GREY
    return document


def _add_paragraph(document: WordDocument, block: Block) -> Paragraph:
    if block.kind == "heading":
        return document.add_paragraph(style=f"Heading {block.level}" if block.level else "Title")
    styles = {"aside": "Aside", "code": "macro"}
    style = "List Bullet" if block.bullet == "•" else styles.get(block.kind)
    paragraph = document.add_paragraph(style=style)
    paragraph.paragraph_format.left_indent = Cm(_INDENT_CM * block.level)
    if block.bullet:
        paragraph.paragraph_format.first_line_indent = Cm(-_INDENT_CM)
    if block.bullet not in ("", "•"):
        # A number is part of a quote, so Word must not count again.
        paragraph.add_run(f"{block.bullet}\t")
    return paragraph


def _add_table(document: WordDocument, block: Block, notes: list[str]) -> None:
    table = document.add_table(0, len(block.rows[0]), "Table Grid")
    for index, cells in enumerate(block.rows):
        for cell, runs in zip(table.add_row().cells, cells, strict=False):
            _add_runs(cell.paragraphs[0], runs, notes, is_bold=index == 0)
    document.add_paragraph()


def _add_runs(
    paragraph: Paragraph, runs: list[Run], notes: list[str], *, is_bold: bool = False
) -> None:
    for previous, run in zip([None, *runs], runs, strict=False):
        if run.is_note:
            if previous and previous.is_note:
                paragraph.add_run(",").font.superscript = True
            notes.append(run.text)
            call = OxmlElement("w:footnoteReference", {qn("w:id"): str(len(notes))})
            paragraph.add_run(style="Footnote Reference").element.append(call)  # type: ignore[arg-type]
            continue
        font = paragraph.add_run(run.text).font
        if is_bold or "strong" in run.styles or "failed" in run.styles:
            font.bold = True
        if "em" in run.styles:
            font.italic = True
        if "s" in run.styles:
            font.strike = True
        if "code" in run.styles:
            font.name = "Courier New"
        if "failed" in run.styles:
            font.color.rgb = _RED


def _add_footnotes(document: WordDocument, notes: list[str]) -> None:
    written = (_FOOTNOTE.format(number=n, text=escape(note)) for n, note in enumerate(notes, 1))
    xml = f"<w:footnotes {nsdecls('w')}>{_SEPARATORS}{''.join(written)}</w:footnotes>"
    name, package = PackURI("/word/footnotes.xml"), document.part.package
    part = Part(name, CONTENT_TYPE.WML_FOOTNOTES, xml.encode(), package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
