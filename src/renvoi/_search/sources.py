"""From ranked passages to numbered sources, and what must be said of those that are cited."""

from collections.abc import Mapping, Sequence

from renvoi._core.passage import Passage
from renvoi._core.types import Notice, Source
from renvoi._text.language import Lang

from .scope import SearchScope


def number_sources(
    passages: Sequence[Passage],
    scope: SearchScope,
    *,
    in_attachments: bool,
    first_quotes: Mapping[Passage, str] | None = None,
) -> list[Source]:
    """Number passages from 1. A web page's link opens at its first quote, if that is known."""
    sources = []
    for number, passage in enumerate(passages, 1):
        url, document = passage.url, None
        if scope.web and passage.kind == "web":
            url = scope.web.link(passage, (first_quotes or {}).get(passage, passage.text))
        elif not in_attachments:
            document = passage.document
        source = Source(
            number=number,
            kind=passage.kind,
            document=document,
            title=passage.title,
            url=url,
            page=passage.page,
            lang=passage.lang,
            date=passage.date,
            text=passage.text,
            cited=False,
            section=passage.section,
            label=passage.label,
        )
        sources.append(scope.library.with_version(source))
    return sources


def notices_on_sources(sources: Sequence[Source], scope: SearchScope, lang: Lang) -> list[Notice]:
    """Return the notices on changed files, and on old or unread pages."""
    notices = scope.library.notices(sources, lang)
    if scope.web:
        notices += scope.web.notices(sources)
    return notices
