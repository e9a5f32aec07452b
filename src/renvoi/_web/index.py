"""Pages, searched as the library is: by the same index, in memory."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from .._follow.resolve import Reading
from .._passage import Excerpt, Passage
from .._search import Candidates, LibrarySearch
from .._store import Entry, Store
from .._text.language import Lang
from .._text.spelling import fold
from .._text.terms import coverage, keywords, stem
from .pages import Page

_OWNER = "web"
_MOST_EXCERPTS = 250
_TOP_OF_PAGE = 8


def candidates(
    pages: Sequence[Page], readings: Sequence[Reading], lang: Lang, at_least: int
) -> dict[str, Candidates]:
    """The candidates of each reading, by its query."""
    roots = {stem(word, lang) for reading in readings for word in keywords(reading.query, lang)}
    with closing(Store(None)) as store:
        for rank, page in enumerate(pages):
            entry = Entry(f"{rank:03}", page.url, page.title, None, page.date, "", None)
            store.documents.put(_OWNER, entry, _likeliest(page.excerpts, roots))
        search = LibrarySearch(store, _OWNER, None)
        tops = [search.first(_TOP_OF_PAGE, page.id) for page in search.documents()]
        return {
            one.query: _with_tops(search.candidates(one, lang, at_least), tops, one, lang)
            for one in readings
        }


def _with_tops(
    found: Candidates, tops: list[list[Passage]], reading: Reading, lang: Lang
) -> Candidates:
    """Add the best of each page's lead and infobox.

    Pages found by a query all repeat its words, and the top of one states the answer just once.
    """
    wanted = keywords(reading.query, lang)

    def share(passage: Passage) -> float:
        return coverage(wanted, passage.text, passage.lang or lang)

    best = filter(share, (max(top, key=share) for top in tops if top))
    passages = dict.fromkeys([*found.passages, *best])
    return replace(found, passages=[replace(passage, kind="web") for passage in passages])


def _likeliest(excerpts: list[Excerpt], roots: set[str]) -> list[Excerpt]:
    """Of a very long page, only what has most of the query's words is worth indexing."""
    if len(excerpts) <= _MOST_EXCERPTS:
        return excerpts
    texts = [fold(f"{excerpt.section} {excerpt.text}") for excerpt in excerpts]
    holders = [[n for n, text in enumerate(texts) if root in text] for root in roots]
    weights = [0.0] * len(texts)
    for held in holders:
        for n in held:
            weights[n] += 1 / len(held)
    best = sorted(range(len(texts)), key=lambda n: -weights[n])[:_MOST_EXCERPTS]
    return [excerpts[n] for n in sorted(best)]
