"""Write the summary of a document, of a section, of a folder, or of one point of a summary."""

import re
from collections.abc import Sequence

from renvoi._core.passage import SECTION_SEPARATOR, Passage
from renvoi._text.language import Bilingual
from renvoi._text.spelling import fold

from .amendments import Amendments
from .collection import Collection, Paper
from .outline import outline_of
from .page import Entry, Page, short_label
from .statements import Statement, stems_of
from .summary import in_force, key_points

MAX_SUMMARY_CHARS = 1500
MAX_DOCUMENTS = 12
_MAX_SHORT_CHARS = 500
_MAX_POINTS = 12
_SHORT_POINTS = 3
_LINE_CHARS = 12
# Past this, a paper that is no contract is summed up by its parts.
_MAX_PASSAGES_BY_TERMS = 10
_MAX_CONTRACT_PASSAGES = 1500
_MAX_NAMED = 3

_REPLACED = Bilingual("Ce document est remplacé par : {label}.", "This was replaced by: {label}.")
_MAY_CHANGE = Bilingual(
    "Un document plus récent peut le modifier : {label}.",
    "A later document may change it: {label}.",
)
_LEFT_OUT = Bilingual(
    "Ce résumé ne dit pas tout. Passages cités : {shown} sur {total}.",
    "This summary leaves things out. Passages quoted: {shown} of {total}.",
)
_PARTS_LEFT_OUT = Bilingual(
    "{shown} parties sur {total}, prises du début à la fin.",
    "{shown} of {total} parts, taken from start to end.",
)
_OTHERS = Bilingual("Autres documents possibles : {labels}.", "You may also mean: {labels}.")
_FOLDER = Bilingual(
    "{count} documents, un extrait de chacun :", "{count} documents, a line of each:"
)
_FOLDER_PART = Bilingual(
    "Les {shown} plus récents de {count} documents, un extrait de chacun :",
    "The latest {shown} of {count} documents, a line of each:",
)
_MORE = Bilingual("La suite n'est pas reprise ici.", "The rest is left out here.")


class Overview:
    """Writes summaries on a page.

    `cites_outdated` says that a cited passage also holds a value that is no longer in force.
    """

    def __init__(self, collection: Collection, page: Page) -> None:
        self._collection, self._page = collection, page
        self._amendments = Amendments(collection)
        self.cites_outdated = False

    def of_paper(
        self,
        paper: Paper,
        *,
        section: Sequence[Statement] = (),
        others: Sequence[Paper] = (),
        short: bool = False,
    ) -> None:
        """Sum up a document, or a `section` of it. `others` may have been meant instead."""
        page, lang = self._page, self._page.lang
        page.remark(short_label(paper.card.label))
        for later in self._collection.later_editions(paper)[-1:]:
            page.remark(_REPLACED(lang, label=short_label(later.card.label)))
            page.name(later.opening[0])
            self.cites_outdated = True
        for later in self._amendments.unexplained(paper)[-1:]:
            page.remark(_MAY_CHANGE(lang, label=short_label(later.card.label)))
            page.name(later.opening[0])
            self.cites_outdated = True
        labels = " ; ".join(short_label(other.card.label, 60) for other in others[-_MAX_NAMED:])
        closing = _OTHERS(lang, labels=labels) if others and not short else ""
        limit = _MAX_SHORT_CHARS if short else MAX_SUMMARY_CHARS
        room = (
            limit - len(page.text) - len(closing) - len(_LEFT_OUT(lang, shown=10, total=1000)) - 8
        )
        passages = list(dict.fromkeys(each.passage for each in section)) or paper.passages
        left_out = ""
        if _has_terms(paper, len(passages)):
            points = self._points(paper, section)
            lines = _fitted(points, room, _SHORT_POINTS if short else _MAX_POINTS)
        else:
            entries, parts = outline_of(passages, room)
            lines = [self._in_force(paper, entry) for entry in entries]
            if len(entries) < parts:
                left_out = _PARTS_LEFT_OUT(lang, shown=len(entries), total=parts)
        self._numbered(lines)
        quoted = set(passages).intersection(page.passages)
        total = len(passages) if section else paper.document.passages
        if not left_out and len(quoted) < total:
            left_out = _LEFT_OUT(lang, shown=len(quoted), total=total)
        if left_out or closing:
            page.remark(f"{left_out} {closing}".strip())
        for other in others[-_MAX_NAMED:] if closing else ():
            page.name(other.opening[0])

    def of_papers(self, papers: Sequence[Paper], *, short: bool = False) -> int:
        """Give a line to each of the latest documents, and return how many have one."""
        page, shown = self._page, papers[-(_SHORT_POINTS if short else MAX_DOCUMENTS) :]
        template = _FOLDER if len(shown) == len(papers) else _FOLDER_PART
        page.remark(template(page.lang, shown=len(shown), count=len(papers)))
        lines = []
        for paper in reversed(shown):
            if _has_terms(paper, paper.document.passages):
                entries = [entry for _, point in self._points(paper)[:1] for entry in point]
            else:
                entries = outline_of(paper.opening[:3], _MAX_SHORT_CHARS // 2).entries[:1]
            if entries:
                caption = f"{short_label(paper.card.label)} — {entries[0].caption}".strip()
                lines.append([Entry(entries[0].statement, caption), *entries[1:]])
        self._numbered(lines)
        return len(lines)

    def of_clause(self, paper: Paper, statement: Statement) -> None:
        """Quote the whole clause that a statement is in, with what later papers changed in it."""
        page = self._page
        clause = [
            each
            for each in paper.statements
            if each.heading == statement.heading
            and each.passage.section == statement.passage.section
            and not each.is_formality
        ]
        if sum(len(each.text) + _LINE_CHARS for each in clause) > MAX_SUMMARY_CHARS:
            clause = [each for each in clause if each.paragraph >= statement.paragraph]
        title = [paper.card.label]
        if statement.heading not in paper.card.label:
            title.append(statement.heading)
        page.remark(SECTION_SEPARATOR.join(map(short_label, title)))
        points = [
            (each.order, self._in_force(paper, Entry(each))) for each in clause or [statement]
        ]
        lines = _fitted(points, MAX_SUMMARY_CHARS - len(page.text) - 50, len(points), skip=False)
        page.paragraph()
        for entries in lines:
            page.item(entries)
        if len(lines) < len(points):
            page.remark(_MORE(page.lang))

    def _points(
        self, paper: Paper, section: Sequence[Statement] = ()
    ) -> list[tuple[int, list[Entry]]]:
        if section:
            ranked = sorted(section, key=lambda each: (not each.figures, each.kind != "text"))
            said = (each for each in ranked if not each.is_formality)
            return [(each.order, self._in_force(paper, Entry(each))) for each in said]
        self.cites_outdated |= bool(self._amendments.of(paper))
        return key_points(paper, self._amendments, self._page.lang, self._collection.today)

    def _in_force(self, paper: Paper, entry: Entry) -> list[Entry]:
        """A quote of a paper, or else of what has replaced it."""
        amendments, quoted = self._amendments.of(paper), entry.statement
        self.cites_outdated |= bool(amendments)
        for amendment in amendments:
            old = amendment.old
            if old and (old.passage, old.start) == (quoted.passage, quoted.start):
                changes = self._amendments.by_statement(paper, self._collection.today)[old.order]
                return in_force(old, changes, self._page.lang, self._collection.today)
        return [entry]

    def _numbered(self, lines: Sequence[Sequence[Entry]]) -> None:
        self._page.paragraph()
        for number, entries in enumerate(lines, 1):
            self._page.item(entries, f"{number}. ")


def section_of(paper: Paper, name: str) -> list[Statement]:
    """The statements under the heading that « article 4 » or "section Holiday" names."""
    noun, _, rest = fold(name).partition(" ")
    number = re.fullmatch(r"(?:n° ?)?(\d+(?:\.\d+)*|[ivx]+|[a-z])", rest)
    wanted = stems_of(rest, paper.lang)

    def is_named(heading: str) -> bool:
        if number:
            # An appendix 1 is not article 1.
            prefix = noun if noun in ("annexe", "schedule") else r"(?!annexe|schedule)(?:[a-z]+ )?"
            return bool(
                re.match(rf"{prefix} ?(?:n° ?)?{re.escape(number[1])}\b(?!\.\d)", fold(heading))
            )
        return bool(wanted) and wanted <= stems_of(heading, paper.lang)

    def is_under(passage: Passage) -> bool:
        return any(map(is_named, passage.section.split(SECTION_SEPARATOR)))

    passages = set(filter(is_under, paper.passages))
    return [
        each
        for each in paper.statements
        if each.passage in passages
        or (each.heading not in each.passage.section and is_named(each.heading))
    ]


def _has_terms(paper: Paper, passages: int) -> bool:
    """Whether a document is summed up by its terms and figures, rather than by its parts."""
    kind = paper.card.kind
    if kind in ("contract", "quote", "amendment"):
        return passages <= _MAX_CONTRACT_PASSAGES
    if kind == "":
        return passages == 1
    return kind not in ("manual", "ledger") and passages <= _MAX_PASSAGES_BY_TERMS


def _fitted(
    points: Sequence[tuple[int, list[Entry]]], room: int, count: int, *, skip: bool = True
) -> list[list[Entry]]:
    """The first points that fit, in reading order. With `skip`, a long one does not end them."""
    kept: list[tuple[int, list[Entry]]] = []
    for order, entries in points:
        length = sum(len(each.statement.text) + len(each.caption) + _LINE_CHARS for each in entries)
        if len(kept) < count and (length <= room or not kept):
            kept.append((order, entries))
            room -= length
        elif not skip:
            break
    return [entries for _, entries in sorted(kept, key=lambda point: point[0])]
