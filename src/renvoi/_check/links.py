"""The ways in which chatbots cite, beside `[n]`: superscripts, Markdown links and bare links."""

import re
from collections.abc import Sequence
from urllib.parse import parse_qsl, unquote, urlsplit

from renvoi._core.types import Source
from renvoi._text.markers import find_markers, prose_of

from .repair import format_markers

_URL = r"https?://(?:[^\s<>()]|\([^\s<>()]{0,200}+\)){1,2000}+"
_BARE_LINK = re.compile(rf"\s*+(?:\[[^\[\]\n]*+\]\()?<?({_URL})>?\)?\s*+", re.IGNORECASE)
_LINK = re.compile(
    rf"(?P<open>\()?(?<!!)\[(?P<label>[^\[\]\n]{{1,200}}+)\]\((?P<url>{_URL})"
    r"(?: \"[^\"\n]{0,200}+\")?\)(?(open)\))"
    rf"|(?<!\])\((?:[Ss]ource ?: ?)?(?P<bare>{_URL})\)"
)
_LISTED = re.compile(
    rf"^[ \t*•-]*+(?:\[\^?(?P<bracket>\d{{1,3}})\]|(?P<item>\d{{1,3}})[.)]|(?P<raised>[⁰¹²³⁴-⁹]++))"
    rf"[^\n]{{0,300}}?(?P<url>{_URL})",
    re.MULTILINE,
)
_RAISED = r"[¹²³⁴-⁹][⁰¹²³⁴-⁹]{0,2}+"
_SUPERSCRIPT = re.compile(
    rf"[⁽\[]?+(?<![⁰¹²³⁴-⁹⁻⁺]){_RAISED}(?:(?:[,˒⸴]|⁾⁽"
    rf"|\]\[)? ?(?<![⁰¹²³⁴-⁹]){_RAISED})*+[⁾\]]?+(?!\w)"
    r"|<sup>\[?\d{1,3}(?:, ?\d{1,3})*+\]?</sup>"
)
# A power follows a unit, a letter that stands for a number, or a small number.
_HAS_A_POWER = re.compile(r"(?:(?<![^\W\d])(?:[kcdm]?m|ft|in|mi|mc|[^\W\d])|(?<![\d.,/-])\d\d?)$")
_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_NAMES_A_SITE = re.compile(r"(?i)\S+\.[a-z]{2,}\S*|sources?|liens?|links?|ici|here|r[ée]f\w*\.?")


def bare_link(text: str) -> str | None:
    """Return the address that a text consists of, if it is nothing else."""
    found = _BARE_LINK.fullmatch(text)
    return found[1] if found else None


def is_unread(source: Source) -> bool:
    """Whether a source is a link whose page was not read."""
    return source.kind == "web" and not source.text


def cited_links(text: str) -> list[str]:
    """Return the addresses that an answer cites: those that it numbers, in order, then the rest."""
    numbered = {
        int((found["bracket"] or found["item"] or found["raised"]).translate(_DIGITS)): found["url"]
        for found in _LISTED.finditer(text)
    }
    links = [numbered[n].rstrip(".,;") for n in sorted(numbered)]
    known = set(map(_page, links))
    for found in _LINK.finditer(prose_of(text)):
        if (page := _page(url := found["url"] or found["bare"])) not in known:
            links.append(url)
            known.add(page)
    return links


def with_numbered_markers(text: str, sources: Sequence[Source] | None) -> str:
    """Return an answer with `[n]` for each superscript, and for each link to one of its sources.

    This is only for a text to verify: in a quoted document, « ¹ » is the call of a footnote.
    """
    count = len(sources) if sources is not None else 0
    pages = {_page(source.url): source.number for source in reversed(sources or []) if source.url}
    prose = prose_of(text)
    edits: list[tuple[int, int, str]] = []
    for found in _LINK.finditer(prose):
        number = pages.get(_page(found["url"] or found["bare"]))
        if number and not find_markers(f"[{found['label']}]"):
            is_a_call = found["bare"] or found["open"] or _NAMES_A_SITE.fullmatch(found["label"])
            words = "" if is_a_call else f"{text[slice(*found.span('label'))]} "
            edits.append((*found.span(), words + format_markers([number])))
    for found in _SUPERSCRIPT.finditer(prose):
        before = prose[max(0, found.start() - 8) : found.start()]
        is_power = _HAS_A_POWER.search(before) and found[0][0] not in "⁽["
        is_in_a_link = any(start <= found.start() < end for start, end, _ in edits)
        if before.rpartition("\n")[2].strip() and not is_power and not is_in_a_link:
            space = "" if before[-1].isspace() else " "
            edits.append((*found.span(), space + format_markers(_numbers(found[0], count))))
    for start, end, marker in sorted(edits, reverse=True):
        text = text[:start] + marker + text[end:]
    return text


def _numbers(superscript: str, count: int) -> list[int]:
    """« ¹² » is two sources if there is no twelfth."""
    numbers: list[int] = []
    for digits in re.findall(r"\d+", superscript.translate(_DIGITS)):
        is_one_number = int(digits) <= count or "0" in digits
        numbers += [int(digits)] if is_one_number else map(int, digits)
    return numbers


def _page(url: str) -> str:
    """An address without what two links to one page differ by. Chatbots add `utm_source`."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return url
    query = [pair for pair in parse_qsl(parts.query) if not pair[0].startswith("utm_")]
    return f"{parts.netloc.lower().removeprefix('www.')}{unquote(parts.path).rstrip('/')}{query}"
