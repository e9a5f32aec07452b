"""Write a table of offers or contracts: a column for each, and a row for each criterion."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from renvoi._question.question import Term
from renvoi._search.papers.matching import SAME_WORD, SYNONYM, Wording
from renvoi._text.language import Bilingual
from renvoi._text.spelling import fold

from . import topics
from .amendments import Amendments
from .collection import Collection, Paper
from .figures import FigureKind
from .page import Entry, Page, heading_label, short_label
from .statements import Statement, related_stems, stems_of, with_cells_apart
from .summary import in_force

MAX_COLUMNS = 10
MAX_ROWS = 24
_SHORT_ROWS = 4
_MAX_STATEMENTS = 150
_MAX_NAME_CHARS = 45
_MIN_LIKENESS = 0.45
_VALUES: tuple[FigureKind, ...] = ("amount", "percent", "duration", "monthly", "time", "date")
_TOPICS = (
    *(topics.TOTAL, topics.NET_TOTAL, topics.PRICE, topics.CHARGES, topics.SECURITY, topics.SET_UP),
    *(topics.DOWN_PAYMENT, topics.DELIVERY, topics.START, topics.WORK_LENGTH, topics.WARRANTY),
    *(topics.TERM, topics.NOTICE, topics.CANCELLATION, topics.CLAIMS, topics.VALIDITY),
)
# What users call a topic, beside its name.
_ASKED_AS = (
    (r"prix|cout|montant|tarif|total|price|cost", (topics.TOTAL, topics.PRICE)),
    (r"delais?(?: de livraison)?|lead time|delivery(?: time)?", (topics.DELIVERY, topics.START)),
    (r"duree|engagement|term|length|commitment", (topics.WORK_LENGTH, topics.TERM)),
    (r"deposit", (topics.DOWN_PAYMENT, topics.SECURITY)),
    (r"validity", (topics.VALIDITY,)),
)
_ARTICLE = re.compile(r"^(?:(?:les?|la|leurs?|du|des|de|the|their) |l['’])+", re.IGNORECASE)

_CRITERION = Bilingual("Critère", "Criterion")
_NOT_FOUND = Bilingual("non trouvé", "not found")
_CLOSING = Bilingual(
    "« Non trouvé » : je n'ai pas repéré ce point dans le document, qui peut le dire autrement.",
    '"Not found": I did not find this point in the document, which may put it in other words.',
)
_QUOTED = Bilingual("Chaque case cite son document.", "Each cell quotes its document.")
_MORE_ROWS = Bilingual(
    " Autres lignes chiffrées, hors du tableau : {count}.",
    " Other lines with figures, not in the table: {count}.",
)
_MORE_COLUMNS = Bilingual(
    " Documents plus anciens, laissés de côté : {count}.", " Older documents left out: {count}."
)


class Row(NamedTuple):
    """A criterion, and what each document says of it."""

    name: str
    cells: list[Statement | None]


def write_comparison(
    page: Page,
    collection: Collection,
    papers: Sequence[Paper],
    criteria: Sequence[str],
    *,
    short: bool,
) -> bool:
    """Write the table, and return whether there was anything to compare."""
    lang, columns = page.lang, papers[-MAX_COLUMNS:]
    said = [
        [each for each in with_cells_apart(paper.statements) if not each.is_formality]
        for paper in columns
    ]
    if criteria:
        rows = [_named_row(name, said, collection) for name in criteria]
    else:
        rows = _stated_rows(said, collection)
    shown = rows[: _SHORT_ROWS if short else MAX_ROWS]
    if not any(cell for row in shown for cell in row.cells):
        return False

    amendments = Amendments(collection)
    overriding = [amendments.by_statement(paper, collection.today) for paper in columns]

    def entries(column: int, statement: Statement | None) -> list[Entry]:
        if statement is None:
            return []
        changes = overriding[column].get(statement.order, [])
        return in_force(statement, changes, lang, collection.today)

    cells = [(name, [entries(*cell) for cell in enumerate(own)]) for name, own in shown]
    page.table([_CRITERION(lang), *_column_names(columns)], cells, _NOT_FOUND(lang))
    is_full = all(cell for row in shown for cell in row.cells)
    closing = _QUOTED(lang) if is_full else _CLOSING(lang)
    used = {cell for row in shown for cell in row.cells}
    left = sum(each not in used and _has_value(each) for own in said for each in own)
    if left and not criteria:
        closing += _MORE_ROWS(lang, count=left)
    if len(papers) > len(columns):
        closing += _MORE_COLUMNS(lang, count=len(papers) - len(columns))
    page.remark(closing)
    for paper in columns:
        if not any(passage.document == paper.id for passage in page.passages):
            page.name(paper.opening[0])
    return True


def _stated_rows(said: list[list[Statement]], collection: Collection) -> list[Row]:
    """The usual terms, then the lines that match from one document to another, then the others."""
    rows, used = [], set[Statement | None]()
    for topic in _TOPICS:
        # A table's lines are matched by their labels, which tell one price from another.
        cells = [
            topic.best(
                each
                for each in own
                if topic is not topics.PRICE or (each.kind != "row" and each not in used)
            )
            for own in said
        ]
        is_new = any(cell and cell not in used for cell in cells)
        if is_new and (all(cells) or topic is not topics.PRICE):
            rows.append(Row(topic.name(collection.lang), cells))
            used.update(cells)
    rest = [[each for each in own if each not in used and _has_value(each)] for own in said]
    matched = _matched([own[:_MAX_STATEMENTS] for own in rest])
    shared = [row for row in matched if sum(map(bool, row.cells)) > 1]
    single = [
        row
        for row in matched
        if row not in shared and any(cell and cell.kind == "row" for cell in row.cells)
    ]
    for row in single:
        # One quote prices the tolls, and the other says in a sentence that it leaves them out.
        terms = collection.question(row.name).terms
        for column, own in enumerate(said):
            prose = [each for each in own if each.kind == "text" and each.text.endswith(".")]
            row.cells[column] = row.cells[column] or _best_for(terms, prose, by_synonyms=False)
    return rows + shared + single


def _matched(columns: list[list[Statement]]) -> list[Row]:
    """Group statements that are about one thing, with at most one from each document."""
    groups: list[list[Statement | None]] = []
    meanings = {each: _meaning(each) for own in columns for each in own}
    for column, own in enumerate(columns):
        scored = [
            (max(_likeness(each, other, meanings) for other in group if other), index, each)
            for each in own
            for index, group in enumerate(groups)
        ]
        placed = set()
        for score, index, statement in sorted(scored, key=lambda entry: -entry[0]):
            if score >= _MIN_LIKENESS and statement not in placed and not groups[index][column]:
                groups[index][column] = statement
                placed.add(statement)
        for statement in (each for each in own if each not in placed):
            groups.append([statement if n == column else None for n in range(len(columns))])
    return [Row(_name_of(group), group) for group in groups]


def _meaning(statement: Statement) -> tuple[frozenset[str], frozenset[str]]:
    """The stems of what a statement is about, and those of their synonyms."""
    text = statement.label or statement.text
    return stems_of(text, statement.lang), related_stems(text, statement.lang)


def _likeness(
    first: Statement,
    second: Statement,
    meanings: dict[Statement, tuple[frozenset[str], frozenset[str]]],
) -> float:
    (own, related), (other, other_related) = meanings[first], meanings[second]
    kinds = [{figure.kind for figure in each.figures} for each in (first, second)]
    if not (own and other) or (all(kinds) and kinds[0].isdisjoint(kinds[1])):
        return 0.0
    if (kinds[0] - {"number"}) and (kinds[1] - {"number"}) and kinds[0] & kinds[1] <= {"number"}:
        return 0.0
    synonyms = min(len((own - other) & other_related), len((other - own) & related))
    shared = len(own & other) + 0.7 * synonyms
    if bool(first.label) != bool(second.label):
        # A sentence says more than a label, and must have most of the label's words.
        return 0.7 * shared / len(own if first.label else other) if shared > 1 else 0.0
    return 2 * shared / (len(own) + len(other))


def _name_of(group: list[Statement | None]) -> str:
    """The words that the labels of a row start with, or else its first label, or its heading."""
    present = [each for each in group if each]
    labels = [each.label.split() for each in present if each.label]
    if not labels:
        is_own = present[0].heading and present[0].heading not in present[0].passage.label
        return heading_label(present[0].heading) if is_own else ""
    names = dict.fromkeys(" ".join(label).split(",")[0] for label in labels[:2])
    return " / ".join(short_label(name, _MAX_NAME_CHARS) for name in names)


def _named_row(name: str, said: list[list[Statement]], collection: Collection) -> Row:
    """The row of a criterion that the user named."""
    name = _ARTICLE.sub("", name.strip())
    key = fold(name)
    known = [topic for pattern, own in _ASKED_AS if re.fullmatch(pattern, key) for topic in own]
    known += [topic for topic in _TOPICS if key in map(fold, topic.name)]
    terms = collection.question(name).terms
    cells = [
        next(filter(None, (topic.best(own) for topic in known)), None) or _best_for(terms, own)
        for own in said
    ]
    return Row(short_label(name[:1].upper() + name[1:]), cells)


def _best_for(
    terms: Sequence[Term], statements: list[Statement], *, by_synonyms: bool = True
) -> Statement | None:
    """The statement that has all the terms, in their own words and with a figure if it can be."""
    terms = [term for term in terms if not term.names_a_value] or terms
    merits = {}
    for statement in statements:
        wording = Wording(statement.text, statement.lang)
        matches = [wording.match(term) for term in terms]
        if (
            matches
            and min(matches) >= (SYNONYM if by_synonyms else SAME_WORD)
            and not statement.text.endswith(":")
        ):
            merits[statement] = sum(matches), bool(statement.figures)
    return max(merits, key=merits.__getitem__, default=None)


def _has_value(statement: Statement) -> bool:
    if re.match(r"(?:date|etabli|emis|devis|quotation|reference)\b", statement.folded):
        return False
    if statement.figures_of(*_VALUES):
        return True
    return bool(re.search(r"\d ?(?:db|m2|kw|kg|km|go|gb|places|seats)\b", statement.folded))


def _column_names(papers: Sequence[Paper]) -> list[str]:
    labels = [paper.card.label for paper in papers]
    names = []
    for paper, label in zip(papers, labels, strict=True):
        names.append(short_label(label if labels.count(label) == 1 else paper.file_name))
    return names
