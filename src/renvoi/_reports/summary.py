"""The summary of a paper: its key terms as they stand today, each one quoted."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from renvoi._papers.kinds import PERIODIC
from renvoi._text.dates import find_dates, spell_date
from renvoi._text.language import Bilingual, Lang

from . import topics
from .amendments import Amendment, Amendments
from .collection import Paper
from .page import Entry
from .statements import Statement, with_cells_apart

_PARTIES = re.compile(
    r"^(?:entre |et (?:l[a' ]|m)|between |(?:made|signe) .*\b(?:between|entre) |(?:l(?:es?|a) )?"
    r"(?:bailleur|(?:co)?locataires?|mandant|mandataire|societaire|assure|adherente?|souscripteur"
    r"|emprunteurs?|beneficiaires?|client|licensor|licensee|employeur|salarie|bill to"
    r"|doit)\b[\w ]{0,12}:)"
)
_REQUEST = re.compile(
    r"\b(?:merci de|veuillez|pensez a|vous devez|devra|vous prions de|remercie de|please|you must"
    r"|avant le|au plus tard|jusqu'au|due by)"
)
_BARE_VOTE = re.compile(r"(?:resolution |rapport )?adoptee? |pour ?: |la seance est")
_REJECTED = re.compile(r"\b(?:rejet|refus|pas retenu|rejected|turned down|not carried)")
_CONTRACT = (
    *(topics.PRICE, topics.TERM, topics.NOTICE, topics.OBJECT, topics.CHARGES, topics.SECURITY),
    *(topics.PAYMENT, topics.RENEWAL, topics.HOURS),
)
_OFFER = (
    *(
        topics.TOTAL,
        topics.OBJECT,
        topics.PRICE,
        topics.VALIDITY,
        topics.DOWN_PAYMENT,
        topics.START,
    ),
    *(topics.DELIVERY, topics.TERM, topics.NOTICE, topics.WARRANTY, topics.CANCELLATION),
)
_BILL = (topics.DUE, topics.TOTAL, topics.DUE_DATE, topics.OBJECT)
_CORRESPONDENCE = ("letter", "mail", "note", "amendment")
_USUAL_TERMS = 9
_MAX_PARTIES = 2
_MAX_BILLED_ITEMS = 3
_MAX_BILL_PASSAGES = 4
_OPENING_STATEMENTS = 12
_LATER = Bilingual("Selon {paper} :", "According to {paper}:")
_PAPER_OF = Bilingual("{kind} du {day}", "the {kind} of {day}")
_KINDS = {
    "amendment": Bilingual("l'avenant", "amendment"),
    "letter": Bilingual("le courrier", "letter"),
    "mail": Bilingual("le courriel", "mail"),
    "minutes": Bilingual("le compte rendu", "minutes"),
}
_ANY_KIND = Bilingual("le document", "document")
_UNDATED = Bilingual("un autre document", "another document")


def key_points(
    paper: Paper, amendments: Amendments, lang: Lang, today: date
) -> list[tuple[int, list[Entry]]]:
    """The points of a summary, most needed first, each with its place in the document.

    A statement that a later paper overrides gives way to that paper's.
    """
    ranked = list(dict.fromkeys(_ranked(paper, with_cells_apart(paper.statements), today)))
    overriding = amendments.by_statement(paper, today)
    unpaired = [each for each in amendments.of(paper) if each.old is None]
    # What was changed is worth knowing, and comes just after the usual terms.
    changed = [each for each in paper.statements if each.order in overriding]
    points, shown = [], set[Statement]()
    for statement in [*ranked[:_USUAL_TERMS], *changed, *ranked[_USUAL_TERMS:]]:
        changes = overriding.get(statement.order) or _on_same_topic(statement, unpaired)
        entries = [
            each
            for each in in_force(statement, changes, lang, today)
            if each.statement not in shown
        ]
        if entries and paper.card.kind == "minutes":
            entries += [
                Entry(each) for each in _rejection_of(statement, paper) if each not in shown
            ]
        shown.update(each.statement for each in entries)
        if entries:
            points.append((statement.order, entries))
    added = [
        (len(paper.statements), [later_entry(each, lang)])
        for each in unpaired
        if each.new not in shown
        and (
            each.paper.card.kind == "amendment" or each.new.figures_of("amount", "percent", "date")
        )
    ]
    first = _USUAL_TERMS + len(changed)
    return [*points[:first], *added[:2], *points[first:]]


def in_force(
    statement: Statement, changes: Sequence[Amendment], lang: Lang, today: date
) -> list[Entry]:
    """A statement, or else what replaced it. It stays beside changes that are all still to come."""
    entries = list(dict.fromkeys(later_entry(each, lang) for each in changes))
    if all(each.is_to_come(today) for each in changes):
        entries.insert(0, Entry(statement))
    return entries


def later_entry(amendment: Amendment, lang: Lang) -> Entry:
    """The quote of an amendment, with the paper that it comes from."""
    card = amendment.paper.card
    paper = _UNDATED(lang)
    if card.date:
        day = spell_date(date.fromisoformat(card.date), lang)
        paper = _PAPER_OF(lang, kind=_KINDS.get(card.kind, _ANY_KIND)(lang), day=day)
    return Entry(amendment.new, _LATER(lang, paper=paper))


def _rejection_of(statement: Statement, paper: Paper) -> list[Statement]:
    """A proposal must not be quoted without the vote, just after it, that turned it down."""
    following = paper.statements[statement.order + 1 : statement.order + 5]
    rejections = [
        each
        for each in following
        if each.heading == statement.heading
        and _REJECTED.search(each.folded)
        and not each.figures_of("amount")
    ]
    return rejections[:1] if re.search("propos|suggest|souhait", statement.folded) else []


def _on_same_topic(statement: Statement, unpaired: Sequence[Amendment]) -> list[Amendment]:
    """A change that matched no statement by its words still overrides the one on its topic."""
    for topic in (topics.CHARGES, topics.SECURITY, topics.NOTICE, topics.DOWN_PAYMENT):
        if topic.is_in(statement):
            return [each for each in unpaired if topic.is_in(each.new)][-1:]
    return []


def _ranked(paper: Paper, statements: list[Statement], today: date) -> Iterator[Statement]:
    said = [
        each
        for each in statements
        if each.stems
        and not each.is_formality
        and (_is_coming(each, today) or each.text[-1] != ":")
    ]
    parties = [each for each in said[:_OPENING_STATEMENTS] if _PARTIES.match(each.folded)]
    kind, terms = paper.card.kind, _CONTRACT
    is_short = paper.document.passages <= _MAX_BILL_PASSAGES
    if kind in PERIODIC or (is_short and kind in ("notice", "other") and topics.DUE.best(said)):
        yield from _bill(said, parties)
        return
    if kind in _CORRESPONDENCE or (kind in ("", "notice") and is_short):
        yield from _letter(said, today)
        if kind in ("", "note"):
            yield from said
        return
    if kind == "minutes":
        said = [each for each in said if each.kind == "text" and not _BARE_VOTE.match(each.folded)]
    if kind in ("contract", "quote", "other"):
        found = [topic.best(said) for topic in (_OFFER if kind == "quote" else terms)]
        stated = list(filter(None, found))
        yield from stated[:1]
        yield from parties[:_MAX_PARTIES]
        yield from stated[1:]
        if topics.OBJECT.best(said) is None:
            headed = (
                each for each in said if re.search(topics.OBJECT.heading, each.heading.lower())
            )
            yield from list(headed)[:1]
    yield from (each for each in said if _is_coming(each, today))
    rest = _one_for_each_heading(said)
    has_terms = kind in ("contract", "quote") and len(said) > _OPENING_STATEMENTS
    yield from (each for each in rest if each.figures_of("amount", "percent") or not has_terms)


def _bill(said: list[Statement], parties: list[Statement]) -> Iterator[Statement]:
    totals = [each for each in said if topics.DUE.is_in(each) or topics.TOTAL.is_in(each)]
    # The sum to pay comes last, after the totals that lead to it.
    yield from reversed(totals[-2:])
    yield from filter(None, (topic.best(said) for topic in _BILL[2:]))
    yield from parties[:1] or filter(_is_sentence, said[:1])
    rows = [each for each in said if each.kind == "row" and each.figures_of("amount")]
    yield from [row for row in rows if row not in totals][:_MAX_BILLED_ITEMS]
    yield from (
        each
        for each in said
        if each.kind == "text" and each.figures_of("date") and _is_sentence(each)
    )
    if not (totals or rows):
        yield from said


def _letter(said: list[Statement], today: date) -> Iterator[Statement]:
    """Its subject, then its sentences: first those with a date to come, a sum or a request."""
    yield from (each for each in said if re.match(r"(?:objet|subject|re) ?:", each.folded))

    def merit(statement: Statement) -> int:
        signs = (
            _is_coming(statement, today),
            statement.figures_of("amount", "percent") and statement.kind != "row",
            statement.figures_of("date", "amount", "duration"),
            _REQUEST.search(statement.folded),
            statement is body[0],
        )
        return sum(map(bool, signs))

    body = [
        each
        for each in said
        if _is_sentence(each) or each.figures_of("amount") or _is_coming(each, today)
    ]
    yield from sorted(body, key=merit, reverse=True) if body else said


def _one_for_each_heading(said: list[Statement]) -> list[Statement]:
    """The best statement under each heading, then the second best, and so on."""

    def merit(statement: Statement) -> int:
        if statement.figures_of("amount", "percent"):
            return 0
        return 1 if statement.figures_of("date", "duration", "monthly") else 2

    seen: dict[str, int] = {}
    ranks = {}
    for statement in sorted(said, key=merit):
        if _is_sentence(statement) or merit(statement) < 2:
            seen[statement.heading] = seen.get(statement.heading, 0) + 1
            ranks[statement] = 2 * seen[statement.heading] + merit(statement)
    return sorted(ranks, key=ranks.__getitem__)


def _is_sentence(statement: Statement) -> bool:
    is_prose = statement.kind in ("text", "item") and len(statement.text.split()) > 2
    return is_prose and statement.text.rstrip('»") ').endswith((".", "!", "?"))


def _is_coming(statement: Statement, today: date) -> bool:
    return any(mention.day >= today for mention in find_dates(statement.text))
