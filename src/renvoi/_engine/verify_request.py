"""One request to verify a text: its arguments, and where its sources come from."""

from dataclasses import replace
from typing import TYPE_CHECKING

from renvoi._check.links import cited_links
from renvoi._core.errors import UsageError, errors_in
from renvoi._core.settings import parse_language
from renvoi._core.types import Answer, Source
from renvoi._follow.conversation import MAX_QUESTION_CHARS
from renvoi._search.library import LibrarySearch
from renvoi._text.language import detect

from .claim_search import ClaimSearch
from .linked_sources import links_not_followed, read_links
from .verify import (
    MAX_SOURCES,
    GivenSources,
    Verification,
    given_sources,
    validate_question,
    validate_text,
)
from .verify_totals import with_totals_checked

if TYPE_CHECKING:
    from .workspace import Within, Workspace


def verify(
    workspace: "Workspace",
    text: str,
    sources: GivenSources | None,
    within: "Within",
    lang: str | None,
    question: str | None,
) -> Answer:
    """Check a text against its sources, or else against the workspace's library."""
    settings, services = workspace.settings, workspace.services
    with errors_in(settings.lang):
        chosen = (
            parse_language(lang) if lang else detect(f"{question or ''} {text}") or settings.lang
        )
    with errors_in(chosen):
        text, question = validate_text(text), validate_question(question)
        if sources is not None and within is not None:
            raise UsageError("sources_and_within")
        verification = Verification(chosen, services.checker, services.reranker, question)
        links = cited_links(text)[:MAX_SOURCES] if sources is None else []
        # To open a link tells its site: the user must have given it, or chosen the web by default.
        if links and within is None and settings.web and settings.scope == "web":
            sources = links
        if sources is not None:
            given, notices = read_links(given_sources(sources), services, chosen)
            answer = verification.against(text, given)
            return replace(answer, notices=notices + answer.notices)
        library = workspace.library(within)
        if not library.first(1):
            raise UsageError("no_sources")
        answer = verification.against_library(text, claim_search(workspace, library))
        answer = with_totals_checked(answer, library)
    notices = library.notices(answer.sources, chosen) + links_not_followed(links, chosen)
    return replace(answer, notices=answer.notices + notices)


def claim_search(workspace: "Workspace", library: LibrarySearch) -> ClaimSearch:
    """Return the search of a workspace's library for claims."""

    def search(query: str, within: LibrarySearch, limit: int) -> list[Source]:
        return workspace.search(query[:MAX_QUESTION_CHARS], within=within, limit=limit)

    return ClaimSearch(library, search)
