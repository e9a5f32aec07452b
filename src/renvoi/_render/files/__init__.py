"""Answers as files: Markdown, DOCX, PDF, XLSX and ICS. Each writer is imported when it is used."""

import os
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar, Literal

from renvoi._core.errors import UsageError
from renvoi._core.types import Answer
from renvoi._render.export import as_markdown
from renvoi._text.language import Bilingual

from .blocks import body_of
from .deadlines import deadlines_of

Format = Literal["md", "docx", "pdf", "xlsx", "ics"]

MEDIA_TYPES: dict[Format, str] = {
    "md": "text/markdown",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "pdf": "application/pdf",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "ics": "text/calendar",
}


class ExportError(UsageError):
    """Answers cannot be exported as asked."""

    _messages: ClassVar[Mapping[str, Bilingual]] = {
        "export_format": Bilingual(
            "Impossible d'exporter en « {name} ». Choisissez parmi : {known}.",
            'Cannot export as "{name}". Choose among: {known}.',
        ),
        "export_no_table": Bilingual(
            "Il n'y a aucun tableau à mettre dans un classeur. Exportez en DOCX ou en PDF.",
            "There is no table to put in a workbook. Export as DOCX or PDF.",
        ),
        "export_no_deadline": Bilingual(
            "Il n'y a aucune échéance à mettre dans un agenda. Demandez « Quelles sont mes "
            "prochaines échéances ? », puis exportez la réponse.",
            'There is no deadline to put in a calendar. Ask "What are my next deadlines?", then '
            "export the answer.",
        ),
        "export_no_turn": Bilingual(
            "Il n'y a pas de réponse n° {turn}. Choisissez entre 1 et {count}.",
            "There is no answer {turn}. Choose from 1 to {count}.",
        ),
        "export_exists": Bilingual(
            "{path} existe déjà. Choisissez un autre nom, ou supprimez ce fichier.",
            "{path} already exists. Choose another name, or delete that file.",
        ),
        "export_unwritable": Bilingual(
            "Impossible d'écrire {path}. Choisissez un dossier qui existe, où vous pouvez écrire.",
            "Cannot write {path}. Choose a folder that exists, and that you may write to.",
        ),
    }


def formats_of(answer: Answer) -> list[Format]:
    """Return the formats, Markdown aside, in which an answer has something to show."""
    formats: list[Format] = ["docx", "pdf"]
    if _has_table(answer):
        formats.append("xlsx")
    if deadlines_of(answer):
        formats.append("ics")
    return formats


def render(answers: Sequence[Answer], format: str, title: str = "") -> bytes:
    """Return answers as the content of one file."""
    chosen = _format_named(format)
    if chosen == "md":
        return (as_markdown(list(answers), title) + "\n").encode()
    if chosen == "xlsx" and not any(map(_has_table, answers)):
        raise ExportError("export_no_table")
    if chosen == "ics" and not any(map(deadlines_of, answers)):
        raise ExportError("export_no_deadline")
    content: bytes = import_module(f".{chosen}", __name__).write(answers, title)
    return content


def one_turn(answers: list[Answer], turn: int | None) -> list[Answer]:
    """Return the answer of this number, from 1; or all of them for None."""
    if turn is None:
        return answers
    if not 1 <= turn <= len(answers):
        raise ExportError("export_no_turn", turn=turn, count=len(answers))
    return [answers[turn - 1]]


def check_target(path: Path) -> None:
    """Raise unless a new file of a known format can be made here."""
    _format_named(path.suffix)
    if os.path.lexists(path):
        raise ExportError("export_exists", path=path)
    if not os.access(path.parent, os.W_OK) or not path.parent.is_dir():
        raise ExportError("export_unwritable", path=path)


def save(answers: Sequence[Answer], path: Path, title: str = "") -> None:
    """Write a new file, whole or not at all, in the format that its suffix names."""
    check_target(path)
    content = render(answers, path.suffix, title)
    try:
        with TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            draft.write_bytes(content)
            draft.replace(path)
    except OSError as error:
        raise ExportError("export_unwritable", path=path) from error


def _format_named(name: str) -> Format:
    for known in MEDIA_TYPES:
        if known == str(name).lower().removeprefix("."):
            return known
    raise ExportError("export_format", name=name, known=", ".join(MEDIA_TYPES))


def _has_table(answer: Answer) -> bool:
    has_rows = any(each.computation and each.computation.rows for each in answer.sentences)
    return has_rows or ("|" in answer.text and any(block.rows for block in body_of(answer)))
