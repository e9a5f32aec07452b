"""Save answers as DOCX, PDF, XLSX, ICS or Markdown."""

import os
from collections.abc import Iterable
from pathlib import Path

from ._core.errors import UsageError, errors_in
from ._core.types import Answer
from ._render import files

__all__ = ["render", "save"]


def render(answers: Answer | Iterable[Answer], format: str, *, title: str = "") -> bytes:
    """Return an answer, or a thread's, as a file's content: `docx`, `pdf`, `xlsx`, `ics`, `md`."""
    listed = _listed(answers)
    with errors_in(listed[0].lang):
        return files.render(listed, format, title)


def save(
    answers: Answer | Iterable[Answer], path: str | os.PathLike[str], *, title: str = ""
) -> None:
    """Write an answer, or a thread's, to a new file, in the format that its suffix names."""
    listed = _listed(answers)
    with errors_in(listed[0].lang):
        files.save(listed, Path(path).expanduser(), title)


def _listed(answers: Answer | Iterable[Answer]) -> list[Answer]:
    listed = list(answers) if isinstance(answers, Iterable) else [answers]
    if not listed or not all(isinstance(answer, Answer) for answer in listed):
        raise UsageError("bad_argument", name="answers", expected="Answer, list[Answer]")
    return listed
