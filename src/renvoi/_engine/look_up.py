"""Look a question up: in papers, in prose, or in both, and keep the better answer."""

from dataclasses import replace

from renvoi._core.concurrency import Steps
from renvoi._core.drafts import Draft
from renvoi._core.types import Notice
from renvoi._follow.step import InterpretedRequest
from renvoi._search.papers.search import PaperSearch
from renvoi._search.scope import SearchScope
from renvoi._search.step import SearchTools, search
from renvoi._write import select
from renvoi._write.papers.step import select_from_papers

# With this chance of being right, a paper's answer is given without reading manuals or articles.
_SURE = 0.7


def look_up(
    request: InterpretedRequest, scope: SearchScope, tools: SearchTools, *, for_model: bool
) -> Steps[tuple[select.Selection, list[Notice]]]:
    """Return what the answer will be made of, and the notices of the search.

    Papers are leases, invoices or mail, whose facts are fields and clauses. The rest is prose.
    """
    from_papers = None
    papers = PaperSearch(scope.attachments or scope.library)
    if (
        papers.shelf.cards
        and request.intent != "more"
        and (scope.attachments or scope.name != "web")
    ):
        from_papers = yield from select_from_papers(
            request, papers, scope, tools.reranker, tools.timer
        )
        is_alone = papers.shelf.has_only_papers and not (scope.web or scope.attachments)
        if is_alone or (from_papers.confidence >= _SURE and (scope.attachments or not scope.web)):
            return from_papers.selection, from_papers.notices

    found = yield from search(request, scope, tools, select.MAX_SOURCES)
    best = found.ranking.relevant(1)
    if from_papers and not (best and best[0].passage.document not in papers.shelf.cards):
        return replace(from_papers.selection, scope=found.scope), found.notices
    selection = yield from select.select_quotes(
        request, found, scope, tools.timer, for_model=for_model
    )
    if from_papers and from_papers.confidence and not isinstance(selection.content, Draft):
        selection = replace(from_papers.selection, scope=found.scope)
    return selection, found.notices
