"""A turn as the compatible APIs see it: pieces of final text, then sources and links."""

import time
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from renvoi._core.events import Event
from renvoi._core.reasons import reason_code
from renvoi._core.types import Notice, Source, Usage
from renvoi._render.labels import closest_passages, mark_if_failed
from renvoi._text.language import Lang

from .text import Link, distinct, ending, withdrawal

# Quotes take none.
_NO_TOKENS = Usage(0, 0, 0)


@dataclass
class Reply:
    """A turn under way, for a compatible API.

    Its fields fill as `pieces` is read. A whole reply is the same pieces, joined. An abstention
    has no `sources`, which clients would show as its grounds: its text lists the `closest`
    passages.
    """

    model: str
    lang: Lang
    query: str
    events: AsyncIterator[Event]
    notices: list[Notice] = field(default_factory=list)
    created: int = field(default_factory=lambda: int(time.time()))
    searches: bool = False
    sources: list[Source] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    closest: list[Source] = field(default_factory=list)
    text: str = ""
    usage: Usage = _NO_TOKENS
    _held: str = ""

    async def pieces(self) -> AsyncIterator[str]:
        """Yield the final text piece by piece. An empty piece says that a search has begun."""
        async for event in self.events:
            searched, piece = self.searches, self._take(event)
            self.text += piece
            if piece or self.searches != searched:
                yield piece

    def _take(self, event: Event) -> str:
        match event.kind:
            case "step" if event.step == "search":
                self.searches = True
            case "step" if event.step == "write":
                self._held = ""
                return withdrawal(self.lang) if self.text else ""
            case "follow-up":
                self.query = event.followup.query
            case "sources":
                self.sources = distinct(event.sources)
            case "verdict":
                self._held += event.before + mark_if_failed(event.sentence, self.lang)
                # The first piece goes out with the sources, and this may yet be an abstention.
                if self.text or not self.sources or reason_code(event.sentence) != "no_claim":
                    return self._release()
            case "answer":
                self.usage = event.answer.usage or _NO_TOKENS
                held, notices = self._release(), [*event.answer.notices, *self.notices]
                if closest_passages(event.answer):
                    self.closest, self.sources = self.sources, []
                piece, self.links = ending(self.text + held, event.answer, self.sources, notices)
                return held + piece
        return ""

    def _release(self) -> str:
        held, self._held = self._held, ""
        return held


def as_search_result(source: Source) -> dict[str, object]:
    """A source as one of Perplexity's search results."""
    return {"title": source.title, "url": source.url, "date": source.date, "snippet": source.text}
