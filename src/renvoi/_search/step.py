"""The search step: find passages for each interpretation of a request, and rank them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from renvoi._core.concurrency import Cancellation, Steps
from renvoi._core.timer import StepTimer
from renvoi._core.types import Notice, Scope
from renvoi._follow.resolve.interpret import Interpretation
from renvoi._follow.step import InterpretedRequest
from renvoi._models.loader import Loader
from renvoi._models.scorers import Scorer, WordScorer
from renvoi._text.language import Bilingual, Lang
from renvoi._web.errors import WebError

from .library import SMALL_LIBRARY, LibrarySearch, SearchResults, merge_candidates
from .rank.ranking import Ranking, rank_interpretations
from .rank.recency import recent_first
from .scope import SearchScope

if TYPE_CHECKING:
    from renvoi._models.embedder import Embedder

    from .web import WebSearch

# Each interpretation costs a query, and providers allow few.
_MAX_QUERIES = 2
_VECTORS_INCOMPLETE = Bilingual(
    "La recherche par le sens n'est pas prête : un passage dit autrement, ou dans une autre "
    "langue, peut manquer. Attendez la fin de l'ajout, ou lancez « renvoi add DOSSIER ».",
    "The search by meaning is not ready, so a passage in other words, or in another language, "
    'may be missing. Wait for the addition to end, or run "renvoi add FOLDER".',
)


@dataclass(frozen=True)
class Found:
    """The outcome of a search.

    `scope` is the one that was really searched: `both` narrows to the documents if the web cannot
    be used. `scorer` is the reranker, or what stood in for it.
    """

    ranking: Ranking
    scorer: Scorer
    scope: Scope
    notices: list[Notice]
    in_attachments: bool = False


@dataclass(frozen=True)
class SearchTools:
    """What a search uses besides its scope. With `announce`, providers are named before a query."""

    reranker: Loader[Scorer]
    timer: StepTimer = field(default_factory=StepTimer)
    cancellation: Cancellation = field(default_factory=Cancellation)
    announce: bool = False


def search(
    request: InterpretedRequest, scope: SearchScope, tools: SearchTools, at_least: int
) -> Steps[Found]:
    """Return the best ranking among a request's interpretations.

    Attachments are tried first. Then the library and the web are searched, and ranked together.
    """
    lang, interpretations = request.conversation.lang, request.interpretations
    notices: list[Notice] = []
    yield tools.timer.start("search")
    if scope.attachments:
        # Whoever attaches a file asks about it, and not about its look-alikes in the library.
        attached = [scope.attachments.candidates(each, lang, at_least) for each in interpretations]
        found = yield from _rank(request, attached, "documents", tools)
        if found.ranking.relevant(1):
            return replace(found, in_attachments=True)
        yield tools.timer.start("search")

    in_library = [SearchResults([]) for _ in interpretations]
    if scope.name != "web":
        embedder, notices = embedder_for(scope.library, lang)
        in_library = [
            scope.library.candidates(each, lang, at_least, embedder) for each in interpretations
        ]
    with_web = None
    if scope.web:
        with_web = yield from _search_web(
            request, scope.web, scope.name, in_library, tools, at_least
        )
    if with_web:
        found = with_web
    else:
        searched: Scope = "web" if scope.name == "web" else "documents"
        found = yield from _rank(request, in_library, searched, tools)
    return replace(found, notices=notices + found.notices)


def _search_web(
    request: InterpretedRequest,
    web: "WebSearch",
    scope: Scope,
    in_library: Sequence[SearchResults],
    tools: SearchTools,
    at_least: int,
) -> Steps[Found | None]:
    """Send each public interpretation until one finds something. None if none could be sent."""
    sendable = web.sendable(request.interpretations)
    if sendable and tools.announce:
        yield from web.announce()
    found = None
    for interpretation in sendable[:_MAX_QUERIES]:
        if found:
            yield tools.timer.start("search")
        try:
            yield from web.read(interpretation, tools.cancellation)
        except WebError as error:
            if scope == "web" and not found:
                raise
            web.note_failure(error)
            break
        on_the_web = web.candidates(sendable, at_least)
        results = _merge(request.interpretations, in_library, on_the_web)
        found = yield from _rank(request, results, scope, tools)
        if web.timely:
            found = replace(found, ranking=recent_first(found.ranking))
        if found.ranking.relevant(1):
            break
    return found


def _merge(
    interpretations: Sequence[Interpretation],
    in_library: Sequence[SearchResults],
    on_the_web: dict[str, SearchResults],
) -> list[SearchResults]:
    pairs = zip(interpretations, in_library, strict=True)
    return [merge_candidates(own, on_the_web.get(each.query)) for each, own in pairs]


def _rank(
    request: InterpretedRequest, results: Sequence[SearchResults], scope: Scope, tools: SearchTools
) -> Steps[Found]:
    yield tools.timer.start("rank")
    lang = request.conversation.lang
    reranker, notices = None, list[Notice]()
    if any(result.passages for result in results):
        reranker, notices = tools.reranker.get(lang)
    scorer = reranker or WordScorer()
    ranking = rank_interpretations(request.interpretations, results, scorer, lang)
    return Found(ranking, scorer, scope, notices)


def embedder_for(library: LibrarySearch, lang: Lang) -> tuple["Embedder | None", list[Notice]]:
    """Return the embedder, or None to search by keywords alone.

    Vectors that are still to be computed never cost a question a download.
    """
    if not (library.vectors and library.vectors.is_on):
        return None, []
    loader, notices = library.vectors.embedder, []
    if library.store.vectors.count_lacking(library.owner, within=library.within):
        if len(library.first(SMALL_LIBRARY + 1)) <= SMALL_LIBRARY:
            return None, []
        notices.append(Notice("vectors_incomplete", _VECTORS_INCOMPLETE(lang)))
        if loader.status().state not in ("ready", "failed"):
            return None, notices
    embedder, failures = loader.get(lang)
    return embedder, notices + failures
