"""Papers of one kind as a table: a row for each invoice or payslip, a column for each field."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from renvoi._core.card import Card
from renvoi._core.passage import Cell, Part, Passage
from renvoi._text.spelling import fold

from .columns import EMPTY, Entry, decimal_sign_of, typed_column
from .lexicon import PAPER_NOUNS, content_keys, keyset
from .table import Column, Origin, Table

# The names of the columns that every such table has.
LABEL, WORDS = "Document", "…"
# What the field is called that a question means when it names none.
MAIN = "main"

_MAX_FIELDS = 200
_TOP_LENGTH = 350
_DAYS_IN_A_MONTH = 31
_NUMBERS = ("number", "amount")
# The fields that each issuer names in its own way: the words that ask for each, then its
# spellings, best first.
_BILL_FIELDS = {
    f"{MAIN} ttc due payer": (
        r"(?:montant |total |net )+(?:a payer |du )?ttc(?: a payer)?|total (?:incl?\w* vat|gross)",
        r"(?:grand |invoice |montant )?total(?: general| facture| de la facture| amount)?",
        r"(?:montant|total|net|somme) (?:total )?(?:a payer|a regler|du|paye|regle|recue?)"
        r"|(?:total|amount)(?: amount)? (?:due|paid|payable|to pay)",
    ),
    "ht subtotal": (r"(?:montant |total |base |net )+ht|total (?:net|excl?\w* vat)", r"sub-?total"),
    "tva vat": (r"(?:total|montant) (?:de la )?(?:tva|vat)", r"(?:dont )?(?:tva|vat)"),
}
_PAY_FIELDS = {
    f"{MAIN} net payer paye": (
        r"(?:salaire |montant )?net (?:paye|verse|a payer apres impot.*)(?: en euros)?",
        r"(?:salaire |montant |total )?net(?: a payer)?|net pay|take[- ]home pay",
    ),
    "brut gross": (
        r"(?:salaire|total|remuneration|montant) brute?|brut|(?:total )?gross(?: pay)?",
    ),
}
_RATES = keyset("base taux rate quantite qte qty quantity unitaire unit pu index nombre")
_AMOUNT_HEADS = keyset("montant total gain retenue payer deduire amount earning deduction")
_ADDRESSEE = re.compile(r"^(?:(?:Bill(?:ed)? to|Client|Doit|Factur[ée] à) ?: *)(.+)", re.MULTILINE)
_CREDIT_NOTE = re.compile(r"\bavoir\b|credit note")
ISSUED = keyset("client customer emise emis envoye issued sent vente sale")
_RECEIVED = keyset("fournisseur supplier")


@dataclass(frozen=True)
class Paper:
    """The figures of one document, by their folded labels, and the words that it is known by."""

    card: Card
    fields: dict[str, tuple[str, Entry]]
    origin: Origin
    words: str
    addressee: str
    top: str


def paper_of(card: Card, passages: Sequence[Passage]) -> Paper:
    """The labelled figures of an invoice, a payslip, a receipt or a statement."""
    found: dict[str, list[tuple[str, Entry, Origin]]] = defaultdict(list)
    labels = []
    for passage in passages:
        bare = replace(passage, parts=(), vector=None)
        for part in passage.parts:
            labels += [cell.label for cell in part.cells if part.kind == "field"]
            for label, cell in _figures(passage.text, part):
                entry = Entry(passage.text[cell.start : cell.end], cell.type, cell.value, cell.unit)
                name = _without_rate(label)
                labels.append(name)
                found[fold(name)].append((name, entry, Origin(bare, part.start, part.end)))
    fields = {key: _one_figure(figures) for key, figures in found.items()}
    first = replace(passages[0], parts=(), vector=None)
    origin = Origin(first, 0, len(first.text.partition("\n")[0]))
    for words, spellings in (_PAY_FIELDS if _is_pay(card.kind) else _BILL_FIELDS).items():
        matches = (key for spelling in spellings for key in found if re.fullmatch(spelling, key))
        if key := next(matches, None):
            fields[words] = fields.pop(key)
            if words.startswith(MAIN):
                origin = found[key][0][2]
            if _CREDIT_NOTE.search(fold(card.name)):
                name, entry = fields[words]
                fields[words] = name, entry._replace(value="-" + entry.value.lstrip("-"))
    top = "\n".join(passage.text for passage in passages[:4])[:_TOP_LENGTH]
    known_by = " ".join([card.label, *card.names, top, *labels])
    return Paper(card, fields, origin, known_by, _addressee(card, passages, top), top)


def paper_tables(papers: Iterable[Paper]) -> list[Table]:
    """A table for each kind of paper. The invoices that one sends are apart from those received."""
    papers = list(papers)
    own = _own_issuers(papers)

    def group_of(paper: Paper) -> tuple[str, bool]:
        return paper.card.kind, paper.card.kind == "invoice" and fold(paper.card.issuer) in own

    tables = []
    for (kind, is_issued), group in groupby(sorted(papers, key=group_of), group_of):
        once = {_identity(paper): paper for paper in group}
        if len(once) > 1:
            members = sorted(once.values(), key=lambda paper: _day(paper.card) or "")
            tables.append(_table_of(members, kind, is_issued=is_issued))
    return tables


def _addressee(card: Card, passages: Sequence[Passage], top: str) -> str:
    """Whom a paper is for: a field says it, or else a heading that is not in its label."""
    if named := _ADDRESSEE.search(top):
        return named[1]
    headings = (
        passage.text[part.start : part.end]
        for passage in passages[:4]
        for part in passage.parts
        if part.kind == "heading"
    )
    return next((text for text in headings if fold(text) not in fold(card.label)), "")


def _is_pay(kind: str) -> bool:
    return kind in ("payslip", "statement")


def _figures(text: str, part: Part) -> Iterator[tuple[str, Cell]]:
    """A field's figure, or those of a row: under the row's own label if it has one."""
    figures = [cell for cell in part.cells if cell.type in _NUMBERS and not _is_a_town(cell)]
    if not figures:
        return
    head = part.cells[0]
    if part.kind != "row" or head.type != "text":
        yield from ((cell.label, cell) for cell in figures if cell.label)
        return
    name = text[head.start : head.end]
    amounts = [cell for cell in figures if not content_keys(cell.label) & _RATES]
    for cell in amounts:
        is_plain = len(amounts) == 1 and not content_keys(cell.label).isdisjoint(_AMOUNT_HEADS)
        yield (name if is_plain else f"{name}, {cell.label}"), cell


def _is_a_town(cell: Cell) -> bool:
    """« 49510 Brézillé » reads as a number with a unit."""
    return cell.value.isdecimal() and len(cell.unit) > 3 and cell.unit.istitle()


def _without_rate(label: str) -> str:
    """« TVA 20 % » and « TVA (5,5 %) » are one field."""
    return " ".join(re.sub(r"\([^)]*\)|(?:\b(?:à|at) )?[\d,.]+ ?%", " ", label).split()) or label


def _one_figure(figures: list[tuple[str, Entry, Origin]]) -> tuple[str, Entry]:
    """A label that a paper gives two different figures has none that can be trusted."""
    name, entry, _ = figures[0]
    if len({other.value for _, other, _ in figures}) > 1:
        entry = Entry(" / ".join(other.text for _, other, _ in figures))
    return name, entry


def _own_issuers(papers: list[Paper]) -> set[str]:
    """The issuers that other issuers write to: the owner's firm."""
    bills = [paper for paper in papers if not _is_pay(paper.card.kind)]
    texts: dict[str, str] = {}
    for paper in bills:
        # A paper whose letterhead was not read may still be from that issuer.
        if paper.card.issuer or paper.card.kind == "receipt":
            texts.setdefault(fold(paper.card.issuer), fold(paper.words))
    return {
        issuer
        for issuer in texts
        if " " in issuer and any(issuer in text for other, text in texts.items() if other != issuer)
    }


def _identity(paper: Paper) -> object:
    """A paper that was saved twice counts once."""
    figures = frozenset((key, entry.value) for key, (_, entry) in paper.fields.items())
    is_numbered = not _is_pay(paper.card.kind) and paper.card.identifiers
    return paper.card.label, paper.card.identifiers if is_numbered else paper.top, figures


def _day(card: Card) -> str | None:
    """A paper for one month belongs to that month, and any other to the day of its issue."""
    period = card.period
    if period and (period.days <= _DAYS_IN_A_MONTH or not card.date):
        return period.first.isoformat()
    return card.date


def _table_of(papers: list[Paper], kind: str, *, is_issued: bool) -> Table:
    labels = [paper.card.label for paper in papers]
    columns = [
        Column(LABEL, "text", labels, labels),
        Column(WORDS, "text", [paper.words for paper in papers]),
        Column("Date", "date", [_day(paper.card) for paper in papers]),
    ]
    sign = decimal_sign_of(entry for paper in papers for _, entry in paper.fields.values())
    names: dict[str, list[str]] = defaultdict(list)
    for paper in papers:
        for key, (name, _) in paper.fields.items():
            names[key].append(name)
    for key in sorted(names, key=lambda key: -len(names[key]))[:_MAX_FIELDS]:
        entries = [paper.fields.get(key, ("", EMPTY))[1] for paper in papers]
        column = typed_column(max(names[key], key=names[key].count), entries, None, sign)
        if column.type == "number":
            column.is_required = key in _BILL_FIELDS or key in _PAY_FIELDS
            column.keys = content_keys(key) - {"total"} or column.keys
            column.direction = None
            # « Heures complémentaires 68,20 » is what they were paid.
            has_cents = all(re.search(r"[.,]\d\d$", entry.text) for entry in entries if entry.text)
            column.is_money = column.is_money or (has_cents and ", " not in key)
            columns.append(column)
    keys = PAPER_NOUNS[kind]
    if kind == "invoice":
        keys |= ISSUED if is_issued else _RECEIVED
    return Table(
        name=labels[0] + "…",
        columns=columns,
        origins=[paper.origin for paper in papers],
        documents=frozenset(paper.origin.passage.document for paper in papers),
        keys=keys,
        direction="in" if is_issued or _is_pay(kind) else "out",
        paper_kind=kind,
        addressees={row: paper.addressee for row, paper in enumerate(papers) if is_issued},
    )
