"""The web's part in one turn: what is sent, what comes back, and what the user must be told."""

from collections.abc import Sequence
from dataclasses import replace

from renvoi._core.concurrency import Cancellation, Steps
from renvoi._core.errors import explain
from renvoi._core.events import NoticeEvent
from renvoi._core.passage import Passage
from renvoi._core.types import Notice, Source
from renvoi._follow.resolve.interpret import Interpretation
from renvoi._store.notices_shown import NoticesShown
from renvoi._text.language import Bilingual, Lang
from renvoi._text.spelling import words
from renvoi._web.client import Web
from renvoi._web.errors import WebError
from renvoi._web.pages import Page
from renvoi._web.query import Filters, Query
from renvoi._web.urls import at_text

from .library import SearchResults
from .rank.recency import RECENT_DAYS, days_since
from .web_index import candidates

_OLD_DAYS = 3 * 365

_NOTICES = {
    "web_providers": Bilingual(
        "Vos recherches sur le web sont envoyées à : {names}. RENVOI_PROVIDERS choisit les "
        "fournisseurs, et RENVOI_WEB=off interdit le web.",
        "Your web searches are sent to: {names}. RENVOI_PROVIDERS chooses the providers, and "
        "RENVOI_WEB=off forbids the web.",
    ),
    "private_subject": Bilingual(
        "Le web n'a pas été consulté : la recherche « {query} » contient des mots qui peuvent être "
        "privés. Pour l'envoyer quand même, approuvez-la, ou écrivez-la comme une question.",
        'The web was not searched: the query "{query}" holds words that may be private. To send it '
        "all the same, approve it, or type it as a question.",
    ),
    "snippet_only": Bilingual(
        "La source {number} n'est qu'un extrait donné par le moteur de recherche, car la page n'a "
        "pas pu être lue. {cause}",
        "Source {number} is only the search engine's snippet, as the page could not be read. "
        "{cause}",
    ),
    "pages_unread": Bilingual(
        "{count} page(s) sur {total} n'ont pas pu être lues. {cause}",
        "{count} of {total} page(s) could not be read. {cause}",
    ),
    "old_source": Bilingual(
        "La source {number} date du {date} : les choses ont pu changer depuis. Au besoin, "
        "limitez la recherche aux pages récentes (« --recency year »).",
        "Source {number} dates from {date}, and things may have changed since. If need be, limit "
        'the search to recent pages ("--recency year").',
    ),
    "undated_source": Bilingual(
        "Aucune page citée n'est datée : ouvrez-les pour vérifier qu'elles sont à jour.",
        "No cited page has a date: open them to check that they are up to date.",
    ),
}
_NO_TEXT = Bilingual(
    "Son texte est illisible sans navigateur : ouvrez le lien.",
    "Its text cannot be read without a browser: open the link.",
)


class WebSearch:
    """The web's part in one turn. `public` holds the words that may be sent."""

    def __init__(
        self, web: Web, filters: Filters, public: set[str], lang: Lang, notices_shown: NoticesShown
    ) -> None:
        self._notices: list[Notice] = []
        self.timely = False
        self.withheld_query: str | None = None
        self._web = web
        self._filters = filters
        self._public = public
        self._lang = lang
        self._notices_shown = notices_shown
        self._pages: dict[str, Page] = {}
        self._has_failed = False

    @property
    def is_incomplete(self) -> bool:
        """Whether a provider failed, or a page could not be read."""
        return self._has_failed or any(page.unread for page in self._pages.values())

    def sendable(self, interpretations: Sequence[Interpretation]) -> list[Interpretation]:
        """Return the interpretations that hold no private word; none if the likeliest does."""
        public = [
            candidate
            for candidate in interpretations
            if self._public.issuperset(words(candidate.query))
        ]
        if interpretations[0] in public:
            return public
        self.withheld_query = interpretations[0].query
        self._notify("private_subject", query=self.withheld_query)
        return []

    def allow(self, text: str) -> None:
        """Let later queries hold these words, which must come from a web page."""
        self._public.update(words(text))

    def announce(self) -> Steps[None]:
        """Name the providers, the first time that this owner is about to use them."""
        if self._notices_shown.first_time(f"web {self._web.recipients}"):
            yield NoticeEvent(self._notify("web_providers", names=self._web.recipients))

    def read(self, interpretation: Interpretation, cancellation: Cancellation) -> Steps[None]:
        """Send an interpretation's query, and keep the pages that it finds."""
        query = replace(
            Query.of(interpretation.query, self._lang, self._filters),
            owner=self._notices_shown.owner,
        )
        self.timely = query.timely
        findings = yield from self._web.pages(query, cancellation)
        self._pages |= {page.url: page for page in findings.pages}
        for failure in findings.failures:
            self.note_failure(failure)

    def note_failure(self, failure: WebError) -> None:
        """Record a provider's failure as a notice."""
        self._has_failed = True
        self._notices.append(Notice(failure.code, explain(failure, self._lang)))

    def candidates(
        self, interpretations: Sequence[Interpretation], at_least: int
    ) -> dict[str, SearchResults]:
        """Return the passages of the pages read so far, by query."""
        return candidates(list(self._pages.values()), interpretations, self._lang, at_least)

    def link(self, passage: Passage, text: str) -> str:
        """Return the URL that opens a page at this text."""
        return at_text(passage.url, text) if self._page(passage.url).is_html else passage.url

    def notices(self, sources: Sequence[Source]) -> list[Notice]:
        """Return the notices so far, with those on the cited pages' age and completeness."""
        if not self._pages:
            return self._notices
        cited = [source for source in sources if source.cited and source.kind == "web"]
        unread = [page for page in self._pages.values() if page.unread]
        if unread and not sources:
            cause = self._cause(unread[0])
            self._notify("pages_unread", count=len(unread), total=len(self._pages), cause=cause)
        firsts = {self._page(source.url).url: source for source in reversed(cited)}
        for source in sorted(firsts.values(), key=lambda source: source.number):
            if (page := self._page(source.url)).unread:
                self._notify("snippet_only", number=source.number, cause=self._cause(page))
            if page.date and days_since(page.date) > (RECENT_DAYS if self.timely else _OLD_DAYS):
                self._notify("old_source", number=source.number, date=page.date)
        if self.timely and cited and not any(source.date for source in cited):
            self._notify("undated_source")
        return self._notices

    def _page(self, url: str) -> Page:
        return self._pages[url.partition("#")[0]]

    def _cause(self, page: Page) -> str:
        """The remedies for a file that cannot be read do not suit a page."""
        if isinstance(page.unread, WebError):
            return explain(page.unread, self._lang)
        return _NO_TEXT(self._lang)

    def _notify(self, code: str, **details: object) -> Notice:
        self._notices.append(notice := Notice(code, _NOTICES[code](self._lang, **details)))
        return notice
