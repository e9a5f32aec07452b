"""What else to ask about a subject: the titles and headings of the sources that treat it."""

import re
from collections.abc import Sequence
from datetime import date

from renvoi._core.passage import SECTION_SEPARATOR, Passage
from renvoi._question.question import parse_question
from renvoi._search.papers.search import PaperSearch
from renvoi._text.language import Lang
from renvoi._text.terms import coverage, keywords

# The share of the subject's keywords that a title or a heading must hold.
_MIN_COVERAGE = 0.6
_MAX_HEADING_LENGTH = 120
# The same for a paper's card, in which a synonym counts for less than the word itself.
_MIN_FIT = 0.5
_MAX_PAPERS = 3
_MAX_PASSAGES = 200
_NUMBERING = re.compile(r"^(?:(?:article|section|clause|chapitre) )?[\dIVX]+[\d.]*\W+", re.I)


def leads_among(passages: Sequence[Passage], subject: str, lang: Lang) -> list[tuple[str, Passage]]:
    """Return titles to ask about, each with its passage: documents first, then headings.

    The passages come best first. A paper's title gives no lead, as many share one.
    """
    wanted = keywords(subject, lang)
    titles: dict[str, Passage] = {}
    headings: dict[str, Passage] = {}
    for passage in passages:
        own_lang = passage.lang or lang
        is_titled = coverage(wanted, passage.label, own_lang) >= _MIN_COVERAGE
        if is_titled and not is_paper(passage):
            titles.setdefault(passage.title, passage)
        is_about = coverage(wanted, passage.heading, own_lang) >= _MIN_COVERAGE
        heading = _chapter_of(passage)
        if is_about and keywords(heading, own_lang):
            headings.setdefault(heading, passage)
    leads = [*titles.items(), *headings.items()]
    return [(title, passage) for title, passage in leads if len(title) <= _MAX_HEADING_LENGTH]


def leads_in_papers(papers: PaperSearch, subject: str, lang: Lang) -> list[tuple[str, Passage]]:
    """Return the headings of the papers that a subject names: « mon bail » has its articles."""
    question = parse_question(subject, lang, date.today())
    documents = [
        document
        for document in papers.shelf.best_fitting(question, _MAX_PAPERS)
        if papers.shelf.fits(question)[document] >= _MIN_FIT * len(question.terms)
    ]
    contents = [papers.library.first(_MAX_PASSAGES, document) for document in documents]
    headings: dict[str, Passage] = {}
    # A contract has more to say than its amendment.
    for passages in sorted(contents, key=len, reverse=True):
        for passage in passages:
            heading = _chapter_of(passage)
            if keywords(heading, lang) and len(heading) <= _MAX_HEADING_LENGTH:
                headings.setdefault(heading, passage)
    return list(headings.items())


def _chapter_of(passage: Passage) -> str:
    """The first heading under the title. Deeper ones, such as « En ligne », are no subject."""
    names = passage.heading.split(SECTION_SEPARATOR)[1:]
    return _NUMBERING.sub("", next((name for name in names if name != passage.title), ""))


def is_paper(passage: Passage) -> bool:
    """Whether a passage is from a lease, an invoice or the like, which a later one may amend."""
    return bool(passage.card and passage.card.kind)
