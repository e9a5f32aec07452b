"""List the documents that speak of something, or that are from someone or from a period."""

from collections.abc import Sequence

from renvoi._core.passage import Passage
from renvoi._question.question import Question, Term
from renvoi._search.papers.matching import SAME_ROOT, Wording
from renvoi._text.language import Bilingual
from renvoi._text.spelling import fold, words

from .collection import Collection, Paper, telling_terms
from .page import Entry, Page, short_label
from .request import ReportRequest
from .statements import Statement, statements_of

MAX_LISTED = 25
_SHORT_LIST = 5
_MAX_PASSAGES = 3000
_MAX_QUOTE_CHARS = 200
_MIN_INFLECTED = 6
_ANY_DOCUMENT = ("document", "doc", "fichier", "papier", "texte", "file", "paper")

_FOUND = Bilingual("Documents trouvés : {count}.", "Documents found: {count}.")
_AT_LEAST = Bilingual("Documents trouvés : au moins {count}.", "Documents found: {count} or more.")
_BY_WORDS = Bilingual(
    "Ce sont ceux qui emploient ces mots. D'autres peuvent en parler autrement.",
    "These use those words. Others may speak of it in other words.",
)
_BY_SYNONYMS = Bilingual(
    "Aucun n'emploie ces mots : ceux-ci ont des mots voisins.",
    "None uses those words: these have related ones.",
)
_UNDATED = Bilingual(
    "Documents dont la date n'est pas connue : {count}.",
    "Documents whose date is not known: {count}.",
)
_MORE = Bilingual("Plus anciens, non listés : {count}.", "Older ones, not listed: {count}.")


def write_listing(page: Page, collection: Collection, asked: ReportRequest) -> bool:
    """List the documents, the latest first, and return whether there is any."""
    lang, question = page.lang, collection.question(asked.target)
    papers = _of_kind(collection, fold(asked.noun))
    terms, notes, is_complete = telling_terms(question), [], True
    if question.periods and (asked.relation != "about" or terms):
        if undated := sum(not (paper.card.since or paper.document.date) for paper in papers):
            notes.append(_UNDATED(lang, count=undated))
        papers = [paper for paper in papers if collection.is_of_period(paper, question)]
    elif not terms:
        terms = [Term(word) for word in words(asked.target) if word.isdecimal()]
        if not terms:
            return False
    found: dict[Paper, Statement | None] = dict.fromkeys(papers)
    if terms and asked.relation == "about":
        found, is_complete = _speaking_of(terms, papers, collection, by_synonyms=False)
        titled = [paper for paper in papers if _is_titled(paper, terms)]
        found = dict.fromkeys(titled) | found
        # What a document's title speaks of matters more than what it mentions.
        papers = sorted(papers, key=set(titled).__contains__)
        notes.append((_BY_WORDS if found else _BY_SYNONYMS)(lang))
        if not found:
            found, is_complete = _speaking_of(terms, papers, collection, by_synonyms=True)
    elif terms:
        found = {paper: None for paper in papers if _is_from(paper, terms)}
    if not found:
        return False

    page.remark((_FOUND if is_complete else _AT_LEAST)(lang, count=len(found)))
    page.paragraph()
    latest = [paper for paper in reversed(papers) if paper in found]
    shown = latest[: _SHORT_LIST if asked.short else MAX_LISTED]
    for paper in shown:
        statement = found[paper] or _identifying(paper, terms, question)
        page.item([Entry(statement, f"{short_label(paper.card.label)} —")])
    if len(shown) < len(latest):
        notes.insert(0, _MORE(lang, count=len(latest) - len(shown)))
    if notes:
        page.remark(" ".join(notes))
    return True


def _of_kind(collection: Collection, noun: str) -> list[Paper]:
    if noun.removesuffix("s") in _ANY_DOCUMENT:
        return collection.papers
    if noun == "pdfs":
        return [paper for paper in collection.papers if paper.path.suffix == ".pdf"]
    named = set(collection.find(noun, slack=0.3))
    return [paper for paper in collection.papers if paper in named or paper.is_called(noun)]


def _speaking_of(
    terms: Sequence[Term], papers: Sequence[Paper], collection: Collection, *, by_synonyms: bool
) -> tuple[dict[Paper, Statement | None], bool]:
    """The documents with a passage that has all the terms, and whether all passages were seen."""
    library, by_id = collection.library, {paper.id: paper for paper in papers}
    phrases: list[tuple[str, ...]] = [(term.word,) for term in terms]
    if by_synonyms:
        phrases += [tuple(words(each.text)) for term in terms for each in term.synonyms]
    passages = library.store.passages.search(
        library.owner,
        phrases,
        within=library.within,
        limit=_MAX_PASSAGES,
        requiring=() if by_synonyms else [term.word for term in terms],
    )

    def has_term(text: str, term: Term, passage: Passage) -> bool:
        if by_synonyms:
            return bool(Wording(text, passage.lang or "fr").match(term))
        return _has_word(text, term)

    found: dict[Paper, Statement | None] = {}
    for passage in passages:
        paper = by_id.get(passage.document)
        if paper is None or paper in found:
            continue
        if all(has_term(f"{passage.section} {passage.text}", term, passage) for term in terms):
            counts = {
                each: sum(has_term(each.text, term, passage) for term in terms)
                for each in [*statements_of([passage]), *_headings_of(passage)]
            }
            if counts:
                found[paper] = max(
                    counts, key=lambda each: (counts[each], len(each.text) < _MAX_QUOTE_CHARS)
                )
    return found, len(passages) < _MAX_PASSAGES


def _has_word(text: str, term: Term) -> bool:
    """« assurances » is « assurance », but « il assure le nettoyage » is not, for all its stem."""
    sought = term.word.removesuffix("s")
    if len(sought) < _MIN_INFLECTED:
        return any(word.removesuffix("s") == sought for word in words(text))
    return any(
        word.startswith(sought[:-1]) and len(word) <= len(sought) + 2 for word in words(text)
    )


def _is_titled(paper: Paper, terms: Sequence[Term]) -> bool:
    title = f"{paper.card.label} {paper.path.stem}".replace("_", " ")
    return all(_has_word(title, term) for term in terms)


def _is_from(paper: Paper, terms: Sequence[Term]) -> bool:
    """By its letterhead or its sender; if it has none, by its title and its first line."""
    sender = paper.card.issuer
    if paper.card.kind == "mail":
        headers = (
            each.text for each in paper.statements if each.kind == "row" and each.is_formality
        )
        sender += " " + next(headers, "").partition(";")[0]
    elif not sender:
        sender = paper.card.label + " " + paper.opening[0].text.partition("\n")[0]
    wording = Wording(sender, paper.lang)
    return all(wording.match(term) >= SAME_ROOT for term in terms)


def _identifying(paper: Paper, terms: Sequence[Term], question: Question) -> Statement:
    """The line at the top of a document that names its sender or gives its date."""
    passage = paper.opening[0]
    lines = [*_headings_of(passage), *statements_of(paper.opening)]
    for line in lines:
        is_dated = question.periods and line.figures_of("date")
        if any(_has_word(line.text, term) for term in terms) or (is_dated and not terms):
            return line
    part = passage.parts[0]
    return lines[0] if lines else Statement(passage, part.start, part.end, part.kind, "", 0, (0, 0))


def _headings_of(passage: Passage) -> list[Statement]:
    return [
        Statement(passage, part.start, part.end, "heading", "", 0, (passage.position, block))
        for block, part in enumerate(passage.parts)
        if part.kind == "heading"
    ]
