"""Look a question up: in papers, in prose, or in both, and keep the better answer."""

from dataclasses import replace

from renvoi._core.concurrency import Steps
from renvoi._core.drafts import Draft
from renvoi._core.types import Notice
from renvoi._follow.step import InterpretedRequest
from renvoi._question.question import is_open_request
from renvoi._search.papers.search import PaperSearch
from renvoi._search.papers.shelf import Shelf
from renvoi._search.rank.variety import RankedPassage
from renvoi._search.scope import SearchScope
from renvoi._search.step import SearchTools, search
from renvoi._write import select
from renvoi._write.papers.step import FromPapers, select_from_papers

# With this chance of being right, a paper's answer is given without reading manuals or articles.
_SURE = 0.7
# A paper is on the subject if it has this share of the question's terms.
_MIN_SHARE_FOUND = 0.6
# In the reranker's logits, what prose needs against a paper on the subject that does not answer,
# against one that may, and beyond the score of one that is worded otherwise.
_BEATS_CLOSE_PAPER = 1.0
_BEATS_LIKELY_PAPER = 5.0
_MARGIN = 1.0


def look_up(
    request: InterpretedRequest, scope: SearchScope, tools: SearchTools, *, for_model: bool
) -> Steps[tuple[select.Selection, list[Notice]]]:
    """Return what the answer will be made of, and the notices of the search.

    Papers are leases, invoices or mail, whose facts are fields and clauses. The rest is prose.
    """
    from_papers = None
    papers = PaperSearch(scope.attachments or scope.library)
    wants_a_fact = request.intent != "more" and not is_open_request(request.conversation.question)
    if papers.shelf.cards and wants_a_fact and (scope.attachments or scope.name != "web"):
        from_papers = yield from select_from_papers(
            request, papers, scope, tools.reranker, tools.timer, for_model=for_model
        )
        is_alone = papers.shelf.has_only_papers and not (scope.web or scope.attachments)
        is_sure = from_papers.confidence >= _SURE and from_papers.share_found == 1
        if is_alone or (is_sure and (scope.attachments or not scope.web)):
            return from_papers.selection, from_papers.notices

    found = yield from search(request, scope, tools, select.MAX_SOURCES)
    best = found.ranking.relevant(1)
    if from_papers and not (best and _outdoes_papers(best[0], from_papers, papers.shelf)):
        return replace(from_papers.selection, scope=found.scope), found.notices
    selection = yield from select.select_quotes(
        request, found, scope, tools.timer, for_model=for_model
    )
    is_declined = not isinstance(selection.content, Draft)
    if is_declined and from_papers and from_papers.confidence >= _SURE:
        selection = replace(from_papers.selection, scope=found.scope)
    return selection, found.notices


def _outdoes_papers(best: RankedPassage, from_papers: FromPapers, shelf: Shelf) -> bool:
    """An article on leases has words for any question on the user's own, and seldom its answer."""
    if best.passage.document in shelf.cards:
        return False
    if best.passage.kind == "web":
        return True
    if from_papers.share_found < _MIN_SHARE_FOUND:
        return not from_papers.confidence or best.score > from_papers.score + _MARGIN
    return best.score >= (_BEATS_LIKELY_PAPER if from_papers.confidence else _BEATS_CLOSE_PAPER)
