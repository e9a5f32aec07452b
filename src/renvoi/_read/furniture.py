"""Tell a page's content from its menus, footers and tables of contents."""

import re

from lxml.html import HtmlElement

from .._text.spelling import wordset
from .html_tables import in_infobox

INERT = wordset("title script style template")
_NEVER_TEXT = INERT | wordset("""
    noscript svg iframe object canvas audio video select textarea dialog nav
""")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_ROLES = wordset("navigation banner contentinfo search menu menubar dialog")
_NAMES = re.compile(
    r"(?:(?:site|page|main|top|doc|mw|skip)[-_]?)?"
    r"(?:nav(?:bar|igation|header|footer)?|menu|footer|banner|breadcrumbs?|toc|toctree-wrapper"
    r"|cookies?(?:[-_]\w+)?|headerlink|editsection|sphinxsidebar|pagination|share|pied-?de-?page)",
    re.IGNORECASE,
)
# What wikis, consent tools and news sites put around an article.
_SITE_NAMES = re.compile(
    r"navbox(?:-container)?|hatnote|ambox|bandeau-(?:container|portail)|catlinks|printfooter"
    r"|mw-(?:references-wrap|jump-link|indicators|portlet)|reflist|references-small|sitesub"
    r"|navigation-only|zim-footer|kiwix|(?:didomi|onetrust|tarteaucitron|axeptio|cybotcookie).*"
    r"|(?:gdpr|rgpd|consent|cookie|newsletter|paywall)[-_]+(?:banner|bar|box|form|modal|popup|wall)"
    r"|comments-(?:area|section)|comment-list|disqus_thread|related-(?:articles|posts)"
    r"|social-share|share-buttons|advertisement",
    re.IGNORECASE,
)
# These also name content: a restaurant's menu, a policy on cookies.
_AMBIGUOUS_NAMES = re.compile(r"menu|cookies?|share|banner", re.IGNORECASE)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_MENU_LINKS = 3
_MENU_LINK_SHARE = 0.9


def main_content(page: HtmlElement) -> HtmlElement:
    """The part of a page worth reading, with its furniture taken out."""
    mains = page.xpath("//main | //*[@role='main']")
    root: HtmlElement = mains[0] if len(mains) == 1 else page
    total = _size(root)
    pending = list(root)
    while pending:
        element = pending.pop()
        if _is_furniture(element, total):
            element.clear(keep_tail=True)
        else:
            pending.extend(element if element.tag != "pre" else ())
    return root


def _is_furniture(element: HtmlElement, total: int) -> bool:
    tag, attributes = element.tag, element.attrib
    if tag in _NEVER_TEXT or (tag in ("ul", "ol") and _is_menu(element)):
        return True
    if tag == "button":
        # The questions of a FAQ are often buttons, which unfold their answers.
        asks = element.text_content().rstrip().endswith("?")
        return not asks and next(element.iterancestors(*_HEADINGS), None) is None
    if tag in ("header", "footer"):
        return _frames_the_page(element)
    if not attributes:
        return False
    if attributes.get("role") in _ROLES or _is_hidden(element):
        return True
    names = [*attributes.get("class", "").split(), attributes.get("id", "")]
    if any(map(_SITE_NAMES.fullmatch, names)):
        return not _has(element, "main", "h1")
    hints = [name for name in names if _NAMES.fullmatch(name)]
    if not hints or tag in ("section", "dt", *_HEADINGS):
        return False
    if all(map(_AMBIGUOUS_NAMES.fullmatch, hints)) and not _has(element, "a", "button", "input"):
        return False
    # A name is only a hint: the wrapper of the whole page may be called `menu`.
    return 2 * _size(element) < total


def _frames_the_page(element: HtmlElement) -> bool:
    """An article's own header holds its title and its lead, and a footer may hold its notes."""
    if element.tag == "header":
        owners = element.iterancestors("article", "section", "main")
        return not _has(element, "h1", "h2") and next(owners, None) is None
    owners = element.iterancestors("blockquote", "figure")
    notes = element.xpath("descendant-or-self::*[@*[contains(., 'footnote')]]")
    return not notes and next(owners, None) is None


def _is_hidden(element: HtmlElement) -> bool:
    """Folded panels and closed tabs are hidden too, but only until a click."""
    hidden = "hidden" in element.attrib or _HIDDEN.search(element.get("style", ""))
    folded = element.get("hidden") == "until-found" or element.get("role") in ("tabpanel", "region")
    return bool(hidden) and not folded


def _has(element: HtmlElement, *tags: str) -> bool:
    return next(element.iter(*tags), None) is not None


def _is_menu(element: HtmlElement) -> bool:
    links = element.xpath(".//a[@href]")
    if len(links) < _MENU_LINKS or sum(map(_size, links)) < _MENU_LINK_SHARE * _size(element):
        return False
    if in_infobox(element):
        return False
    # Links that a sentence introduces are the rest of that sentence.
    before = element.getprevious()
    return before is None or not before.text_content().rstrip().endswith(":")


def _size(element: HtmlElement) -> int:
    return sum(map(len, element.text_content().split()))
