"""The day that a web page dates from."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from email.utils import parsedate_to_datetime

from lxml.html import HtmlElement

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_LINKED_DATA = re.compile(r'"(date(?:Published|Modified))"\s*+:\s*+"([^"]{10,40})"')
_PUBLISHED = (
    *("article:published_time", "datepublished", "date", "dc.date", "dcterms.date"),
    *("dcterms.issued", "citation_publication_date"),
)
_MODIFIED = ("article:modified_time", "datemodified", "og:updated_time", "dcterms.modified")
# What tools write when they have no date.
_PLACEHOLDERS = ("0001-01-01", "1970-01-01")


def day_of(text: str) -> str | None:
    """A date from ISO or from a header as `YYYY-MM-DD`, unless it is still to come."""
    with suppress(ValueError, OverflowError):
        iso = _ISO_DAY.match(text.strip().replace("/", "-"))
        day = date.fromisoformat(iso[0]) if iso else parsedate_to_datetime(text[:100]).date()
        if day <= datetime.now(UTC).date() + timedelta(days=1) and str(day) not in _PLACEHOLDERS:
            return str(day)
    return None


def page_date(page: HtmlElement) -> str | None:
    """When a page was last revised; for news, which tells of its own day, when it came out.

    Only markup counts: a date in the text, or a copyright's year, may be that of anything.
    """
    scripts = " ".join(page.xpath("//script[@type='application/ld+json']/text()"))
    stated = [
        (
            tag.get("property") or tag.get("name") or tag.get("itemprop", ""),
            tag.get("content") or tag.get("datetime", ""),
        )
        for tag in page.iter("meta", "time")
    ]
    days: dict[str, str | None] = {}
    for name, value in (*stated, *_LINKED_DATA.findall(scripts)):
        if name.lower() in _PUBLISHED + _MODIFIED:
            days[name.lower()] = days.get(name.lower()) or day_of(value)
    order = _PUBLISHED + _MODIFIED if "NewsArticle" in scripts else _MODIFIED + _PUBLISHED
    bylines = page.xpath("(//h1)[1]/ancestor::header[1]//time/@datetime")[:1]
    return next(filter(None, (*map(days.get, order), *map(day_of, bylines))), None)
