"""Why nothing was computed, in words that say what to ask instead."""

from renvoi._text.language import Bilingual, Lang

from .columns import CURRENCY_SIGNS
from .plan import CannotComputeError, RefusalCode
from .table import Table
from .working import conditions_of, months_in_words, quoted

_MAX_DETAILS = 4
_MAX_COLUMNS = 6

_MESSAGES: dict[RefusalCode, Bilingual] = {
    "unknown_words": Bilingual(
        "Je ne peux pas faire ce calcul : rien ne correspond à {details} dans {table}.",
        "I cannot compute this: nothing matches {details} in {table}.",
    ),
    "two_tables": Bilingual(
        "Plusieurs tableaux conviennent : {tables}. Reposez la question en nommant le bon.",
        "Several tables fit: {tables}. Ask again, and name the right one.",
    ),
    "two_columns": Bilingual(
        "Plusieurs colonnes de {table} conviennent : {details}. Reposez la question en nommant "
        "la bonne.",
        "Several columns of {table} fit: {details}. Ask again, and name the right one.",
    ),
    "two_people": Bilingual(
        "Il y a plusieurs documents pour un même mois. Reposez la question en nommant la "
        "personne ou l'employeur.",
        "There are several documents for the same month. Ask again, and name the person or the "
        "employer.",
    ),
    "no_rows": Bilingual(
        "Je ne trouve dans {table} aucune ligne {conditions}.",
        "I find no row {conditions} in {table}.",
    ),
    "mixed_units": Bilingual(
        "Je ne fais pas ce calcul : dans {table}, ces lignes mêlent des devises ou des unités "
        "({details}). Demandez-en une à la fois.",
        "I will not compute this: in {table}, these rows mix currencies or units ({details}). Ask "
        "for one at a time.",
    ),
    "unread_cells": Bilingual(
        "Je ne fais pas ce calcul, car il serait incomplet : dans {table}, des valeurs n'ont pas "
        "pu être lues{examples}. Corrigez-les, ou demandez une période qui ne les contient pas.",
        "I will not compute this, as it would be incomplete: in {table}, some values could not be "
        "read{examples}. Correct them, or ask for a period without them.",
    ),
    "undated_rows": Bilingual(
        "Je ne fais pas ce calcul, car il pourrait être incomplet : dans {table}, des lignes "
        "n'ont pas de date lisible. Datez-les, ou reposez la question sans période.",
        "I will not compute this, as it could be incomplete: in {table}, some rows have no date "
        "that can be read. Date them, or ask again without a period.",
    ),
    "missing_file": Bilingual(
        "Je ne fais pas ce calcul, car un de ses fichiers a changé, a disparu ou n'est pas "
        "entièrement lu. Lancez « renvoi add » sur son dossier, puis reposez la question.",
        "I will not compute this, as one of its files has changed, is gone or is not wholly read. "
        'Run "renvoi add" on its folder, then ask again.',
    ),
    "unsupported": Bilingual(
        "Je ne sais pas faire ce calcul en une fois sur {table}. Demandez un seul résultat à la "
        "fois.",
        "I cannot compute this in one step on {table}. Ask for one result at a time.",
    ),
}
_COLUMNS = Bilingual(" Ses colonnes : {names}.", " Its columns: {names}.")
_COVERS = Bilingual(" Les données couvrent {months}.", " The data covers {months}.")
_PAPERS = {
    "invoice": Bilingual("les factures", "the invoices"),
    "payslip": Bilingual("les bulletins de paie", "the payslips"),
    "receipt": Bilingual("les reçus", "the receipts"),
    "statement": Bilingual("les relevés", "the statements"),
}
_ISSUED = Bilingual("les factures émises", "the invoices issued")


def table_in_words(table: Table, lang: Lang) -> str:
    """A table's file or sheet, or the kind of its papers."""
    if table.paper_kind == "invoice" and table.direction == "in":
        return _ISSUED(lang)
    return _PAPERS[table.paper_kind](lang) if table.paper_kind else quoted(table.name, lang)


def refusal_in_words(refusal: CannotComputeError, lang: Lang) -> str:
    """The message of a refusal, in Markdown."""
    table = refusal.tables[0]
    names = [CURRENCY_SIGNS.get(detail, detail) for detail in refusal.details[:_MAX_DETAILS]]
    details = ", ".join(quoted(name, lang) for name in names)
    text = _MESSAGES[refusal.code](
        lang,
        table=table_in_words(table, lang),
        tables=", ".join(table_in_words(each, lang) for each in refusal.tables[:_MAX_DETAILS]),
        details=details,
        examples=f" ({details})" if details else "",
        conditions=conditions_of(refusal.plan, lang) if refusal.plan else "",
    )
    if refusal.code == "unknown_words" and not table.paper_kind:
        columns = [quoted(column.name, lang) for column in table.columns if column.written]
        more = "…" if len(columns) > _MAX_COLUMNS else ""
        text += _COLUMNS(lang, names=", ".join(columns[:_MAX_COLUMNS]) + more)
    if refusal.code == "no_rows" and table.months:
        text += _COVERS(lang, months=months_in_words(table.months, lang))
    return text.replace("  ", " ").replace(" .", ".")
