"""List the dates to come across documents: payments, ends of term, notice and appointments."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import NamedTuple

from renvoi._core.types import Answer
from renvoi._text.dates import find_dates, spell_date
from renvoi._text.language import Bilingual, Lang
from renvoi._text.markers import strip_markers
from renvoi._text.periods import Period, find_periods, month_of
from renvoi._text.spelling import fold

from .amendments import Amendment, Amendments
from .collection import Collection, Paper
from .figures import figures_in
from .page import Entry, Page, short_label
from .statements import Statement, with_cells_apart
from .terms import contract_dates, counted_from, shifted

MAX_DEADLINES = 30
MAX_PAPERS = 500
_SHORT_DEADLINES = 3
_MAX_NOTE_PASSAGES = 10
_MAX_LABEL_CHARS = 70
# Between the two ends of a stay, or before a date that is not one to keep.
_RANGE = re.compile(r" ?(?:au|to|until|through|et|and|-|–) (?:\w+day |\w+di )?")
_FIRST_DAY = re.compile(r"\b(?:du|les|from) (\d\d?)(?:er)? (?:au|et|to) $")
_OF_ISSUE = re.compile(
    r"\b(?:nee? le|born(?: on)?|(?:etabli|emis|edite|signe|imprime)e?s? le|fait a .{2,30}le"
    r"|issued(?: on)?"
    r"|dated|(?:d'emission|de facture|invoice date|statement date) ?:|au lieu du|instead of"
    r"|et non le) $"
)
_EVERY_YEAR = re.compile(r"chaque annee|tous les ans|(?:each|every) year")
_BY = re.compile(r"\b(?:avant le|au plus tard le|by|before|no later than) $")
_WITHIN = re.compile(r"\b(?:prochaine?s|d'ici|dans|sous|next|within|in)\b")
_NEXT_MONTH = re.compile(r"\b(?:mois prochain|next month)\b")
_THIS_WEEK = re.compile(r"\b(?:cette semaine|this week|(?P<next>semaine prochaine|next week))\b")
_ITEM = re.compile(r"^- \*\*(?P<day>[^*]+)\*\* (?P<words>.*)$", re.MULTILINE)

_FROM = Bilingual("Dates à venir, à partir du {day} :", "Dates to come, from {day}:")
_BETWEEN = Bilingual("Dates du {first} au {last} :", "Dates from {first} to {last}:")
_NONE = Bilingual("Je n'en ai trouvé aucune.", "I found none.")
_INSTEAD = Bilingual("Date modifiée. Auparavant :", "This date was moved. Before:")
_CHANGED = Bilingual("Montant modifié depuis :", "The sum has since changed:")
_CLOSING = Bilingual(
    "Documents lus : {count}. Les paiements qui reviennent chaque mois ne sont pas listés.",
    "Documents read: {count}. Payments that come back each month are not listed.",
)
_UNREAD = Bilingual(
    " Non lus (tableurs, manuels, anciennes éditions…) : {count}.",
    " Not read (spreadsheets, manuals, earlier editions…): {count}.",
)
_LATER = Bilingual(
    " Dates suivantes, non listées : {count}. Demandez un mois ou une année.",
    " Later dates, not listed: {count}. Ask for a month or a year.",
)


class ListedDeadline(NamedTuple):
    """A deadline as an answer lists it: its day, its words in Markdown, and its sources."""

    day: date
    words: str
    sources: list[int]


@dataclass(frozen=True)
class _Deadline:
    """A day and what gives it. It has a `working` if it was computed.

    `moved` gave an earlier date for it, and `changed` gives a later value for a sum that it quotes.
    """

    day: date
    statements: list[Statement]
    working: str = ""
    moved: Statement | None = None
    changed: list[Statement] = field(default_factory=list)


def deadlines_in(answer: Answer) -> list[ListedDeadline]:
    """The deadlines that an answer lists, in order."""
    found = []
    for item in _ITEM.finditer(answer.text):
        sentences = [each for each in answer.sentences if item.start() <= each.start < item.end()]
        numbers = [citation.source for each in sentences for citation in each.citations]
        for mention in find_dates(item["day"])[:1]:
            words = strip_markers(item["words"]).strip()
            found.append(ListedDeadline(mention.day, words, list(dict.fromkeys(numbers))))
    return found


def window_of(target: str, today: date) -> tuple[Period, str] | None:
    """The days that « en mars » or "the next 30 days" names, and the rest of the target."""
    folded = fold(target)
    if week := _THIS_WEEK.search(folded):
        monday = today + timedelta(days=(7 if week["next"] else 0) - today.weekday())
        return Period(max(today, monday), monday + timedelta(days=6)), ""
    if _NEXT_MONTH.search(folded):
        year, month = divmod(12 * today.year + today.month, 12)
        return month_of(year, month + 1), ""
    lengths = figures_in(re.sub(r"prochaine?s ", "", folded)) if _WITHIN.search(folded) else []
    for length in lengths:
        if length.unit in ("day", "week", "month", "year") and length.value < 1000:
            return Period(today, shifted(today, length)), ""
    for period, start, end in find_periods(target, today)[:1]:
        if not period.has_year:
            period = next(
                each
                for each in map(period.in_year, (today.year, today.year + 1))
                if each.last >= today
            )
        if re.search(r"\b(?:avant|d'ici|jusqu|before|by|until)", fold(target[:start])):
            return Period(today, period.last), ""
        return period, target[:start] + target[end:]
    return None


def write_deadlines(
    page: Page,
    collection: Collection,
    papers: Sequence[Paper],
    window: Period | None,
    *,
    short: bool,
) -> bool:
    """List the deadlines of some documents, from today or within a window. Say if there is any."""
    lang, first = page.lang, window.first if window else collection.today
    read = [paper for paper in papers if _may_have_deadlines(paper, papers, collection)][
        -MAX_PAPERS:
    ]
    amendments = Amendments(collection)
    found: dict[tuple[date, str], _Deadline] = {}
    for paper in read:
        for deadline in _deadlines_of(paper, amendments, first, lang):
            key = deadline.day, deadline.statements[0].folded
            is_within = deadline.day >= first and (window is None or deadline.day <= window.last)
            if is_within and not (key in found and found[key].moved):
                found[key] = deadline
    ordered = sorted(found.values(), key=lambda deadline: deadline.day)
    shown = ordered[: _SHORT_DEADLINES if short else MAX_DEADLINES]

    if window:
        page.remark(
            _BETWEEN(lang, first=spell_date(first, lang), last=spell_date(window.last, lang))
        )
    else:
        page.remark(_FROM(lang, day=spell_date(first, lang)))
    page.paragraph()
    for deadline in shown:
        _write_item(page, deadline)
    closing = ("" if shown else f"{_NONE(lang)} ") + _CLOSING(lang, count=len(read))
    if len(read) < len(papers):
        closing += _UNREAD(lang, count=len(papers) - len(read))
    if len(shown) < len(ordered):
        closing += _LATER(lang, count=len(ordered) - len(shown))
    page.remark(closing)
    return bool(shown)


def _write_item(page: Page, deadline: _Deadline) -> None:
    day, statement = f"**{spell_date(deadline.day, page.lang)}**", deadline.statements[0]
    label = short_label(statement.passage.label, _MAX_LABEL_CHARS)
    if deadline.working:
        page.worked_out_item(f"{day} *{label} — {deadline.working}.*", deadline.statements)
        return
    entries = [Entry(statement, f"{label} —")]
    if deadline.moved:
        entries.append(Entry(deadline.moved, _INSTEAD(page.lang)))
    entries += [Entry(each, _CHANGED(page.lang)) for each in deadline.changed]
    page.item(entries, f"- {day} ")


def _may_have_deadlines(paper: Paper, papers: Sequence[Paper], collection: Collection) -> bool:
    if len(papers) == 1:
        return True
    if not paper.card.kind:
        return paper.document.passages <= _MAX_NOTE_PASSAGES
    if paper.card.kind in ("ledger", "manual"):
        return False
    is_edited = paper.card.kind in ("contract", "rules", "prices", "other")
    return not (is_edited and collection.later_editions(paper))


def _deadlines_of(
    paper: Paper, amendments: Amendments, first: date, lang: Lang
) -> Iterator[_Deadline]:
    card = paper.card
    issued = date.fromisoformat(card.date) if card.date else None
    written = [
        _Deadline(day, [statement])
        for statement in with_cells_apart(paper.statements)
        for day in _days_in(statement, paper, issued, first)
        if day >= first
    ]
    is_contract = card.kind in ("contract", "other")
    # A date to come is moved by the last change, even one that does not apply yet.
    overriding = amendments.by_statement(paper, date.max) if written or is_contract else {}

    def changes(statement: Statement, *kinds: str) -> list[Amendment]:
        found = overriding.get(statement.order, [])
        return [each for each in found if each.figure and each.figure.kind in kinds]

    for deadline in written:
        [statement] = deadline.statements
        moves = changes(statement, "date")
        for move in moves:
            for day in _days_in(move.new, move.paper, _day_of(move.paper.card.date), first):
                yield _Deadline(day, [move.new], moved=statement)
        if not moves:
            sums = [each.new for each in changes(statement, "amount", "percent")]
            yield replace(deadline, changed=sums)
    if is_contract:
        current = [
            next((change.new for change in changes(each, "date", "duration")), each)
            for each in paper.statements
        ]
        for day, working, statements in contract_dates(
            current, _day_of(card.effective), first, lang
        ):
            yield _Deadline(day, statements, working)
    elif issued and card.kind in ("quote", "invoice"):
        for counted in filter(
            None, (counted_from(each, issued, lang) for each in paper.statements)
        ):
            yield _Deadline(counted.day, counted.statements, counted.working)


def _days_in(statement: Statement, paper: Paper, issued: date | None, first: date) -> list[date]:
    """The days that a statement sets. Of a stay that is still to come, only the first."""
    if statement.is_formality or not re.search(r"\d", statement.text):
        return []
    text, days, previous_end = statement.text, list[date](), 0
    is_month_first = bool(paper.card.month_first)
    whole = {start: day for day, start, _ in find_dates(text, month_first=is_month_first)}
    for period, start, end in find_periods(text):
        before = fold(text[max(0, start - 40) : start])
        if period.days > 1 or _OF_ISSUE.search(before):
            continue
        day = whole.get(start) or _year_added(period, statement, before, issued, first)
        if day is None or (day == issued and len(text) < 120):
            continue
        opening = _FIRST_DAY.search(before)
        if opening and 0 < int(opening[1]) < day.day and day.replace(day=int(opening[1])) >= first:
            day = day.replace(day=int(opening[1]))
        ends_range = days and days[-1] >= first and _RANGE.fullmatch(fold(text[previous_end:start]))
        if not ends_range:
            days.append(day)
        previous_end = end
    return days


def _year_added(
    period: Period, statement: Statement, before: str, issued: date | None, first: date
) -> date | None:
    """A day with no year is the next one after its letter, or after today if it comes each year."""
    if _EVERY_YEAR.search(statement.folded):
        since = first if _BY.search(before) else None
    else:
        card = statement.passage.card
        is_news = card is not None and card.kind in ("mail", "letter", "minutes", "notice")
        since = issued if is_news or statement.kind == "row" else None
    if since is None:
        return None
    day = next(
        each for year in (0, 1) if (each := period.in_year(since.year + year).first) >= since
    )
    # « le 24 novembre », written on 2 December, is past.
    is_likely_past = since == issued and (day - since).days > 240
    return None if is_likely_past else day


def _day_of(iso: str | None) -> date | None:
    return date.fromisoformat(iso) if iso else None
