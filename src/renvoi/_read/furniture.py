"""Tell a page's content from its menus, footers and tables of contents."""

import re

from lxml.html import HtmlElement

from .._text.spelling import wordset

_NEVER_TEXT = wordset("""
    script style noscript template svg iframe object canvas audio video button select textarea
    dialog nav
""")
_ROLES = wordset("navigation banner contentinfo search menu menubar dialog")
_NAMES = re.compile(
    r"(?:(?:site|page|main|top|doc|mw|skip)[-_]?)?"
    r"(?:nav(?:bar|igation|header|footer)?|menu|footer|banner|breadcrumbs?|toc|toctree-wrapper"
    r"|cookies?(?:[-_]\w+)?|headerlink|editsection|sphinxsidebar|pagination|share|pied-?de-?page)",
    re.IGNORECASE,
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_MENU_LINKS = 3
_MENU_LINK_SHARE = 0.9


def main_content(page: HtmlElement) -> HtmlElement:
    """The part of a page worth reading, with its furniture taken out."""
    mains = page.xpath("//main | //*[@role='main']")
    root: HtmlElement = mains[0] if len(mains) == 1 else page.body
    total = _size(root)
    pending = list(root)
    while pending:
        element = pending.pop()
        if _is_furniture(element, total):
            element.drop_tree()
        else:
            pending.extend(element if element.tag != "pre" else ())
    return root


def _is_furniture(element: HtmlElement, total: int) -> bool:
    tag, attributes = element.tag, element.attrib
    if tag in _NEVER_TEXT or (tag in ("ul", "ol") and _is_menu(element)):
        return True
    if tag == "footer" or (tag == "header" and not element.xpath(".//h1 | .//h2")):
        return not element.xpath("ancestor::blockquote | ancestor::figure")
    if not attributes:
        return False
    if "hidden" in attributes or _HIDDEN.search(attributes.get("style", "")):
        return True
    if attributes.get("role") in _ROLES:
        return True
    names = [*attributes.get("class", "").split(), attributes.get("id", "")]
    if not any(map(_NAMES.fullmatch, names)):
        return False
    # A name is only a hint: a section may be about cookies, and a wrapper be called `menu`.
    return tag not in ("section", "dt", "h1", "h2", "h3", "h4") and 2 * _size(element) < total


def _is_menu(element: HtmlElement) -> bool:
    links = element.xpath(".//a[@href]")
    if len(links) < _MENU_LINKS or sum(map(_size, links)) < _MENU_LINK_SHARE * _size(element):
        return False
    # Links that a sentence introduces are the rest of that sentence.
    before = element.getprevious()
    return before is None or not before.text_content().rstrip().endswith(":")


def _size(element: HtmlElement) -> int:
    return sum(map(len, element.text_content().split()))
