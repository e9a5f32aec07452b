"""Make a document's card from its first and last lines."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import PurePosixPath
from urllib.parse import unquote
from zlib import crc32

from renvoi._core.card import Card, DocumentKind
from renvoi._core.passage import BlockKind, Excerpt
from renvoi._text.dates import is_date_word
from renvoi._text.identifiers import find_identifiers
from renvoi._text.language import ANY_FUNCTION_WORD, Lang
from renvoi._text.spelling import fold, shorten, words

from . import dating
from .changes import announces_a_revision, states_a_change
from .kinds import PERIODIC, kind_named
from .labels import label_of
from .lines import MAX_TOP_LINES, Line, foot_lines, is_month_first, top_lines

_NAME_LINES = 14
_MAX_NAME_CHARS = 110
_MAX_ISSUER_CHARS = 60
_MAX_NAMES = 90
_MAX_IDENTIFIERS = 8
_MIN_CODE_CHARS = 6
_MAX_LAYOUT = 32
_LEDGER_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
_MAIL_SUFFIXES = (".eml", ".msg", ".mbox")
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".epub")
_PAPER_SUFFIXES: tuple[str, ...] = (
    *_LEDGER_SUFFIXES,
    *_MAIL_SUFFIXES,
    ".pdf",
    ".docx",
    ".doc",
    ".odt",
    ".rtf",
)
_PAPER_SUFFIXES += (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".heic", ".webp")
_MAX_OTHER_EXCERPTS = 60
_MAX_NOTE_EXCERPTS = 12
_SUBJECT_LABELS = ("objet", "subject", "re", "concerne")
_SENDER_LABELS = ("de", "from")
_GREETING = re.compile(r"(?:dear|chers?|cheres?|madame|monsieur|messieurs|bonjour)\b.{0,40},$")
# An address, an addressee or a label is no letterhead.
_NO_ISSUER = re.compile(
    r"\d|:|^(?:m\.|mme|monsieur|madame|mrs?|ms|entre|between|bill\w* to|a l')\b"
)
_AMOUNT_DUE = re.compile(
    r"\b(?:(?:net|total|reste) a payer|total ttc|(?:total|amount|balance) due) ?:"
)
_REPLACES = re.compile(
    r"annule(?:nt)? et remplace|\b(?:remplace(?:nt)?|replaces?|supersedes?)\b.{0,30}"
    r"\b(?:precedent|anterieur|edition|version|celles?|celui|earlier|previous|prior)"
)
_NUMBER_SIGN = re.compile(r"(?i)\bn°|\bno\.|num[ée]ro|number|r[ée]f[ée]rence|#")
_PROPER_NAME = re.compile(r"(?<![.!?] )(?<!^)\b(?!TTC|TVA|VAT|EUR)[A-ZÀ-Ý][^\W\d_]{2,}")


def make_card(
    title: str, url: str, sent: str | None, lang: Lang | None, excerpts: Sequence[Excerpt]
) -> Card:
    """Return a document's card. `sent` is the date that its format records, as a mail's does.

    What is no paper, such as a page of a manual, has only its title for a label.
    """
    path = PurePosixPath(unquote(url))
    if path.suffix.lower() in _PAGE_SUFFIXES and not _has_amounts(excerpts, "field"):
        return Card(title, date=sent)
    top = top_lines(excerpts)
    kind, name, issuer = _identity(title, path, top, excerpts)
    if kind == "ledger":
        names = _names(f"{name} {_path_words(path)}", [])
        return Card(name, kind, name, names=names, month_first=is_month_first(excerpts))
    revises = _revises(kind, name, top)
    # The date in an amendment's name is that of the contract that it amends.
    issued = dating.issue_date("" if kind == "amendment" else name, top, foot_lines(excerpts))
    if not _is_paper(kind, path, top, excerpts):
        is_note = path.suffix.lower() in (".txt", ".md") and len(excerpts) <= _MAX_NOTE_EXCERPTS
        return Card(title, "note" if is_note else "", date=sent, revises=revises and is_note)
    covers = None if kind in ("", "amendment", "mail") else dating.covered_period(name, top)
    if kind in PERIODIC and not covers:
        covers = dating.month_at_top(top)
    if kind in PERIODIC and not (covers or issued):
        covers = dating.month_in_file_name(path.name)
    effective = None
    if revises or kind in ("", "contract", "prices", "rules"):
        effective = dating.effective_date(top, revises=revises)
    card = Card(
        label=title,
        kind=kind or "other",
        name=name,
        issuer=issuer,
        date=sent or _iso(issued),
        covers=(covers.first.isoformat(), covers.last.isoformat()) if covers else (),
        effective=_iso(effective),
        identifiers=_identifiers(name, top),
        names=_names(f"{name} {issuer} {_path_words(path)} {_envelope(kind, excerpts)}", top),
        layout=_layout(top),
        revises=revises,
        month_first=is_month_first(excerpts),
    )
    return replace(card, label=label_of(card, lang or "fr") or title)


def _is_paper(
    kind: DocumentKind, path: PurePosixPath, top: list[Line], excerpts: Sequence[Excerpt]
) -> bool:
    """An article may be titled « Le bail », and a book is a PDF too.

    A plain text or a page is a paper only if it is dated, or has the fields of one.
    """
    if path.suffix.lower() in _PAPER_SUFFIXES:
        return kind not in ("", "manual") or len(excerpts) <= _MAX_OTHER_EXCERPTS
    if kind in (*PERIODIC, "quote") and _has_amounts(excerpts, "field"):
        return True
    if kind == "letter" and _field(top[:_NAME_LINES], _SUBJECT_LABELS):
        return True
    lines = [line for line in top[:_NAME_LINES] if len(line.text) <= _MAX_NAME_CHARS]
    is_dated = dating.issue_date("", lines, foot_lines(excerpts)) is not None
    return bool(kind) and is_dated


def _identity(
    title: str, path: PurePosixPath, top: list[Line], excerpts: Sequence[Excerpt]
) -> tuple[DocumentKind, str, str]:
    """A paper's kind, the name that it gives itself, and its issuer."""
    own_title = "" if title in (path.name, path.stem) else title
    suffix = path.suffix.lower()
    if suffix in _MAIL_SUFFIXES:
        return "mail", title, _sender(excerpts)
    opening = top[:_NAME_LINES]
    if suffix in _LEDGER_SUFFIXES and _is_only_a_table(top):
        is_titled = opening[0].kind != "row" and len(opening[0].text) <= _MAX_NAME_CHARS
        return "ledger", opening[0].text if is_titled else path.stem, ""
    issuer = _letterhead(opening)
    subject = _field(opening, _SUBJECT_LABELS)
    for name in _possible_names(own_title, opening):
        if kind := kind_named(name)[0]:
            return kind, name, "" if fold(issuer) in fold(name) else issuer
    headings = [line.text for line in opening if line.kind == "heading"]
    name = subject or next(
        (text for text in (own_title, *headings) if text not in ("", issuer)), ""
    )
    if not name and opening and opening[0].kind == "field":
        name = shorten(opening[0].text, _MAX_NAME_CHARS)
    if subject or any(_GREETING.match(fold(line.text)) for line in top[: 2 * _NAME_LINES]):
        return "letter", name[:1].upper() + name[1:], issuer
    if kind := _kind_by_fields(top):
        return kind, name, issuer
    if path.suffix and (kind := kind_named(path.stem.replace("_", " "))[0]):
        return kind, name, issuer
    if dating.issue_date("", opening, []) and _has_amounts(excerpts, "field", "row"):
        return "notice", name, issuer
    return "", name, "" if fold(issuer) in fold(name) else issuer


def _is_only_a_table(top: list[Line]) -> bool:
    """A sheet that opens with the terms of a loan is more than a ledger."""
    fields = sum(line.kind == "field" for line in top[:_NAME_LINES])
    return sum(line.kind == "row" for line in top) > len(top) / 2 and fields < _NAME_LINES / 2


def _possible_names(own_title: str, opening: list[Line]) -> list[str]:
    """What a paper may call itself: headings first, then short lines that start with a kind."""
    headings = [line.text for line in opening if line.kind == "heading"][:3]
    names = [
        text for text in (own_title, *headings) if not re.match(r"(?i)art\w*\.? \d|\d+\.", text)
    ]
    for position, line in enumerate(opening):
        # Under « Facture n° », « Bon de livraison » gives the number of another paper.
        if line.kind == "field" and _kind_numbered(opening[:position]):
            continue
        start = re.split(r"[,.;] | for | pour ", line.text)[0]
        is_short = len(line.text) <= _MAX_NAME_CHARS // 2 and not line.text.endswith(".")
        if (
            line.kind == "field"
            and kind_named(line.fields[0][0])[0]
            and find_identifiers(line.fields[0][0])
        ):
            names.append(line.fields[0][0])
        elif line.kind == "field" and kind_named(start)[1] == 0:
            names.append(start if len(words(line.fields[0][0])) < 3 else line.fields[0][0])
        elif line.kind in ("text", "field") and (
            kind_named(start)[1] == 0 or is_short or not position
        ):
            names.append(start)
    is_letter = bool(_field(opening, _SUBJECT_LABELS))
    return [name for name in names[: len(headings) + 1 if is_letter else None] if _is_name(name)]


def _is_name(text: str) -> bool:
    """« Contrat : CDI » is a field that happens to name a kind of paper."""
    label, colon, _ = text.partition(":")
    is_field = bool(colon) and kind_named(label)[0] != "" and len(words(label)) < 3
    return 0 < len(text) <= _MAX_NAME_CHARS and not is_field


def _kind_by_fields(top: list[Line]) -> DocumentKind:
    """The kind of a paper that has no title, by a label such as « Facture n° »."""
    if kind := _kind_numbered(top[: 2 * _NAME_LINES]):
        return kind
    has_amount_due = any(_AMOUNT_DUE.search(fold(line.text)) for line in top)
    return "invoice" if has_amount_due else ""


def _kind_numbered(lines: list[Line]) -> DocumentKind:
    """The kind of the first paper whose number these lines give."""
    for label, value in (field for line in lines for field in line.fields):
        if (kind := kind_named(label)[0]) and find_identifiers(value):
            return kind
    return ""


def _letterhead(opening: list[Line]) -> str:
    """The first line, if it names somebody and is not the paper's own name."""
    if not opening or opening[0].kind not in ("heading", "text"):
        return ""
    text = re.split(r" [–—-] |, | (?=\d)|(?<=[A-Z]{3}) (?=[A-Z][a-z]+ [a-z])", opening[0].text)[0]
    is_name = len(text) <= _MAX_ISSUER_CHARS and not text.endswith(".")
    if not is_name or _NO_ISSUER.search(fold(text)) or kind_named(text)[0]:
        return ""
    return text


def _envelope(kind: DocumentKind, excerpts: Sequence[Excerpt]) -> str:
    """The names and domains of those who wrote or got a mail."""
    rows = (
        (line for line in foot_lines(excerpts[:10]) if line.kind == "row") if kind == "mail" else ()
    )
    return " ".join(value for line in rows for _, value in line.fields if "@" in value)[:200]


def _sender(excerpts: Sequence[Excerpt]) -> str:
    envelopes = (line for excerpt in excerpts[:20] for line in foot_lines([excerpt]))
    sender = _field([line for line in envelopes if line.kind == "row"], _SENDER_LABELS)
    return shorten(sender.partition(" <")[0].strip('"'), _MAX_ISSUER_CHARS)


def _field(lines: list[Line], labels: Sequence[str]) -> str:
    fields = (field for line in lines for field in line.fields)
    return next((value for label, value in fields if fold(label) in labels), "")


def _has_amounts(excerpts: Sequence[Excerpt], *kinds: BlockKind) -> bool:
    parts = (part for excerpt in excerpts[:6] for part in excerpt.parts if part.kind in kinds)
    cells = (cell for part in parts for cell in part.cells)
    return any(cell.type == "amount" for cell in cells)


def _revises(kind: DocumentKind, name: str, top: list[Line]) -> bool:
    """A letter or a mail may change something in any line; another paper says so at its top."""
    if kind in PERIODIC:
        return False
    if kind == "amendment" or announces_a_revision(name):
        return True
    if kind in ("", "letter", "mail", "minutes", "notice"):
        return any(announces_a_revision(line.text) or states_a_change(line.text) for line in top)
    return any(_REPLACES.search(fold(line.text)) for line in top[:_NAME_LINES])


def _identifiers(name: str, top: list[Line]) -> tuple[str, ...]:
    """The codes of the name, then those that follow « n° » or a kind of paper, then the others."""
    lines = [line.text for line in top[:_NAME_LINES]]
    numbered = [text[found.end() :][:30] for text in lines for found in _NUMBER_SIGN.finditer(text)]
    numbered.sort(
        key=lambda text: bool(re.match(r"(?i)\W*(?:d[e'] ?)?(?:client|compte|tva)", text))
    )
    titled = [text for text in lines if kind_named(text)[1] == 0]
    own = find_identifiers(" ; ".join([name, *titled, *numbered]))
    others = [code for code in find_identifiers(" ; ".join(lines)) if len(code) >= _MIN_CODE_CHARS]
    return tuple(dict.fromkeys(own + others))[:_MAX_IDENTIFIERS]


def _path_words(path: PurePosixPath) -> str:
    return f"{path.stem} {path.parent.name}" if path.suffix else ""


def _names(identity: str, top: list[Line]) -> tuple[str, ...]:
    found = words(identity)
    for position, line in enumerate(top):
        text = " ; ".join(value for _, value in line.fields) if line.kind == "field" else line.text
        if line.kind == "row" and len(line.fields) > 2:
            continue
        if position < _NAME_LINES // 2 and len(text) <= _MAX_NAME_CHARS and not text.endswith("."):
            found += words(line.text if position < 2 else text)
        elif line.kind != "heading" and (line.kind != "row" or position < _NAME_LINES // 2):
            found += map(fold, _PROPER_NAME.findall(f"- {text}" if line.kind == "field" else text))
    telling = (
        word
        for word in found
        if word.isalpha() and word not in ANY_FUNCTION_WORD and not is_date_word(word)
    )
    return tuple(dict.fromkeys(telling))[:_MAX_NAMES]


def _layout(top: list[Line]) -> tuple[int, ...]:
    """Hashes of what stays the same from one payslip to the next: labels and fixed lines."""
    fixed = []
    for line in top[:MAX_TOP_LINES]:
        texts = [label for label, _ in line.fields] or [line.text]
        for text in texts:
            letters = [word for word in words(text) if word.isalpha() and not is_date_word(word)]
            if letters:
                fixed.append(crc32(" ".join(letters).encode()) & 0xFFFFFF)
    return tuple(dict.fromkeys(fixed))[:_MAX_LAYOUT]


def _iso(day: date | None) -> str | None:
    return day.isoformat() if day else None
