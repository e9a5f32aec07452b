"""Write what changed between two versions, or through amendments: the old beside the new."""

from collections.abc import Sequence

from renvoi._text.language import Bilingual
from renvoi._text.spelling import fold

from .amendments import Amendment
from .collection import Paper
from .differences import Difference, differences
from .page import Entry, Page, heading_label, short_label
from .statements import Statement
from .summary import later_entry

MAX_CHANGES = 60
_SHORT_CHANGES = 4

_VERSIONS = Bilingual("Avant : {old}. Après : {new}.", "Before: {old}. After: {new}.")
_AMENDED = Bilingual("{old}, et ce qui le modifie : {new}.", "{old}, and what changes it: {new}.")
_HEADER = (Bilingual("Clause", "Clause"), Bilingual("Avant", "Before"), Bilingual("Après", "After"))
_TITLES = {
    "value": Bilingual(
        "Chiffres, dates, noms ou négations qui diffèrent :",
        "Figures, dates, names or negations that differ:",
    ),
    "added": Bilingual("Seulement dans la version récente :", "Only in the later version:"),
    "removed": Bilingual("Seulement dans l'ancienne version :", "Only in the earlier version:"),
    "wording": Bilingual("Autres mots qui diffèrent :", "Other words that differ:"),
}
_UNPAIRED = Bilingual(
    "Autres dispositions, sans clause antérieure trouvée :",
    "Other provisions, for which no earlier clause was found:",
)
_SAME = Bilingual(
    "Je n'ai trouvé aucune différence, hors titres, numérotation et mise en page.",
    "I found no difference, apart from headings, numbering and layout.",
)
_COUNT = Bilingual(
    "Différences trouvées : {count}. Titres, numérotation et déplacements ne comptent pas.",
    "Differences found: {count}. Headings, numbering and moves do not count.",
)
_NOT_SHOWN = Bilingual(" Non montrées : {count}.", " Not shown: {count}.")
_ORDER_GUESSED = Bilingual(
    " Leurs dates ne disent pas lequel est le plus récent.",
    " Their dates do not say which is the later.",
)
_PAIRED = Bilingual(
    "Les clauses sont rapprochées d'après leurs mots et leurs chiffres.",
    "Clauses are paired by their words and figures.",
)


def write_versions(page: Page, old: Paper, new: Paper, *, short: bool) -> None:
    """Write the differences between two versions, the weightiest first."""
    lang = page.lang
    opening = _VERSIONS(lang, **_labels(old, new))
    is_ordered = old.card.since and new.card.since and old.card.since != new.card.since
    page.remark(opening + ("" if is_ordered else _ORDER_GUESSED(lang)))
    found = differences(old.statements, new.statements)
    found.sort(key=lambda difference: list(_TITLES).index(difference.kind))
    shown = found[: _SHORT_CHANGES if short else MAX_CHANGES]
    for kind, title in _TITLES.items():
        if group := [difference for difference in shown if difference.kind == kind]:
            page.remark(title(lang))
            _write_group(page, group)
    closing = _COUNT(lang, count=len(found)) if found else _SAME(lang)
    if len(shown) < len(found):
        closing += _NOT_SHOWN(lang, count=len(found) - len(shown))
    page.remark(closing)
    for paper in (old, new):
        if not any(passage.document == paper.id for passage in page.passages):
            page.name(paper.opening[0])


def write_amendments(page: Page, paper: Paper, amendments: Sequence[Amendment]) -> None:
    """Write each clause of a paper beside what later papers made of it."""
    lang = page.lang
    later = list(dict.fromkeys(amendment.paper for amendment in amendments))
    labels = " ; ".join(short_label(each.card.label) for each in later)
    page.remark(_AMENDED(lang, old=short_label(paper.card.label), new=labels))
    page.name(paper.opening[0])

    def entry(amendment: Amendment) -> Entry:
        return later_entry(amendment, lang) if len(later) > 1 else Entry(amendment.new)

    changed: dict[Statement, list[Entry]] = {}
    for amendment in sorted(amendments, key=lambda each: each.old.order if each.old else 0):
        if amendment.old:
            changed.setdefault(amendment.old, []).append(entry(amendment))
    if changed:
        rows = [(_clause(old), [[Entry(old)], entries]) for old, entries in changed.items()]
        page.table([name(lang) for name in _HEADER], rows, "")
    if unpaired := [amendment for amendment in amendments if amendment.old is None]:
        page.remark(_UNPAIRED(lang))
        page.paragraph()
        for amendment in unpaired:
            page.item([entry(amendment)])
    page.remark(_PAIRED(lang))


def _write_group(page: Page, group: list[Difference]) -> None:
    rows = [(_clause(new), [[Entry(old)], [Entry(new)]]) for _, old, new in group if old and new]
    if rows:
        page.table([name(page.lang) for name in _HEADER], rows, "")
        return
    page.paragraph()
    for statement in filter(None, (difference.old or difference.new for difference in group)):
        heading = _clause(statement)
        page.item([Entry(statement, f"{heading} —" if heading else "")])


def _labels(old: Paper, new: Paper) -> dict[str, str]:
    """The labels of two versions, or the names of their files if the labels are the same."""
    if old.card.label == new.card.label:
        return {"old": short_label(old.file_name), "new": short_label(new.file_name)}
    return {"old": short_label(old.card.label), "new": short_label(new.card.label)}


def _clause(statement: Statement) -> str:
    """The heading above a statement, unless that is only the title of its document."""
    is_title = fold(statement.heading) in fold(statement.passage.label)
    return "" if is_title else heading_label(statement.heading)
