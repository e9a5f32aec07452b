"""EPUB books, chapter by chapter in reading order."""

import posixpath
import re
import zipfile
from urllib.parse import unquote

from lxml import etree

from .._errors import ReadError
from .files import checked_archive, decode
from .html import add_page, parse
from .outline import Outline

_ENCRYPTION = "META-INF/encryption.xml"
# In XHTML these may close themselves; an HTML parser would take the chapter for their content.
_SELF_CLOSED = re.compile(r"<(?:title|script|style)\b[^<>]*/>")


def read(data: bytes, outline: Outline) -> None:
    with zipfile.ZipFile(checked_archive(data)) as book:
        [package_path, *_] = _values(_xml(book, "META-INF/container.xml"), "rootfile", "full-path")
        package = _xml(book, package_path)
        outline.title = package.findtext(".//{*}title") or ""
        # Fonts are often scrambled in a book that is otherwise free to read.
        locked = _ENCRYPTION in book.namelist() and _xml(book, _ENCRYPTION)
        scrambled = [] if locked is False else _values(locked, "CipherReference", "URI")
        items = {item.get("id"): item for item in package.iter("{*}item")}
        for name in dict.fromkeys(_values(package, "itemref", "idref")):
            path = posixpath.join(
                posixpath.dirname(package_path), unquote(items[name].attrib["href"])
            )
            path = posixpath.normpath(path)
            if path in map(unquote, scrambled):
                raise ReadError("encrypted_file")
            if "html" in items[name].get("media-type", ""):
                chapter = _SELF_CLOSED.sub("", decode(book.read(path) or b" "))
                add_page(parse(chapter), outline, anchors=False)


def _xml(book: zipfile.ZipFile, name: str) -> etree._Element:
    return etree.fromstring(book.read(name), etree.XMLParser(resolve_entities=False))


def _values(root: etree._Element, tag: str, attribute: str) -> list[str]:
    return [element.get(attribute, "") for element in root.iter(f"{{*}}{tag}")]
