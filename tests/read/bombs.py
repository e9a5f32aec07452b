"""Small files that would cost a careless reader all its memory or hours of its time."""

import bz2
import io
import zipfile
import zlib

import docx
import openpyxl
import pptx
from outlines import saved, unzipped, zipped

_ODF = "urn:oasis:names:tc:opendocument:xmlns"
_MEGABYTE = b" " * 10**6


def _deck():
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[6])
    return deck


_BOOK = {
    "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
    "book.opf": '<p><item id="a" href="a.html" media-type="html"/><itemref idref="a"/></p>',
}
# For each format, a sound archive and the part that has its text.
ARCHIVES = {
    "docx": (unzipped(saved(docx.Document())), "word/document.xml"),
    "xlsx": (unzipped(saved(openpyxl.Workbook())), "xl/worksheets/sheet1.xml"),
    "pptx": (unzipped(saved(_deck())), "ppt/slides/slide1.xml"),
    "odt": ({}, "content.xml"),
    "ods": ({}, "content.xml"),
    "epub": (_BOOK, "a.html"),
}


def holding(suffix, content):
    members, part = ARCHIVES[suffix]
    return zipped(members | {part: content})


def open_document(kind, body):
    names = f'xmlns:o="{_ODF}:office:1.0" xmlns:t="{_ODF}:text:1.0" xmlns:b="{_ODF}:table:1.0"'
    return holding("odt", f"<d {names}><o:body><o:{kind}>{body}</o:{kind}></o:body></d>")


def deflated(megabytes):
    """That many spaces, with no header."""
    packer = zlib.compressobj(wbits=-15)
    block = packer.compress(_MEGABYTE) + packer.flush(zlib.Z_FULL_FLUSH)
    return block * megabytes + packer.flush()


def stating(suffix, packed, size, checked=b"", method=zipfile.ZIP_DEFLATED):
    """An archive whose part is `packed`, and states this size and the checksum of `checked`."""
    members, part = ARCHIVES[suffix]
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in (members | {part: packed}).items():
            archive.writestr(name, content)
        stated = archive.getinfo(part)
        stated.compress_type, stated.file_size, stated.CRC = method, size, zlib.crc32(checked)
    return file.getvalue()


def zip_bombs(suffix):
    huge = deflated(1000)
    return {
        "honest": stating(suffix, huge, 10**9),
        "lying": stating(suffix, huge, 10, b" " * 10),
        "lying-by-one": stating(suffix, huge, 10, b" " * 11),
        "bzip2": stating(suffix, bz2.compress(_MEGABYTE), 10, b" " * 10, zipfile.ZIP_BZIP2),
    }


def laughs():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    return f'<!DOCTYPE a [<!ENTITY e0 "ha ha">{entities}]><a>&e10;</a>'


def pdf(*objects):
    """PDFium finds the objects without a table of them. The first is the root of the pages."""
    body = b"".join(b"%d 0 obj%s\nendobj\n" % pair for pair in enumerate(objects, 2))
    return (
        b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n" + body + b"trailer<</Root 1 0 R>>"
    )


def pdf_of(content, pages=1, filters=b"", uses=1):
    """Each page draws the same stream, `uses` times."""
    font = b"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    page = b"<</Type/Page/MediaBox[0 0 612 792]/Contents[%s]%s>>" % (b"3 0 R " * uses, font)
    kids = b" ".join(b"%d 0 R" % (4 + n) for n in range(pages))
    return pdf(
        b"<</Type/Pages/Count %d/Kids[%s]>>" % (pages, kids),
        b"<</Length %d/Filter[%s]>>stream\n%s\nendstream" % (len(content), filters, content),
        *[page] * pages,
    )


def stream_bomb():
    twice = zlib.compress(b"\x78\x9c" + deflated(900))
    return pdf_of(twice, filters=b"/FlateDecode/FlateDecode", uses=20)


def endless_pages():
    """A million pages, each node of the tree having ten times the same child."""
    nodes = (
        b"<</Type/Pages/Count %d/Kids[%s]>>" % (10 ** (6 - n), b"%d 0 R " % (n + 3) * 10)
        for n in range(6)
    )
    return pdf(*nodes, b"<</Type/Page>>")


def mail(body, kind="text/plain"):
    return f"From: a@example.org\nContent-Type: {kind}\n\n{body}"
