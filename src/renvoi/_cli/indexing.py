"""Add files from the terminal, with a progress bar and a report."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TimeRemainingColumn

from .._engine import Engine
from .._text.language import Lang, Wording
from .._types import AddReport, Answer
from .screen import Screen, short_path

_STEPS = {
    "read": Wording("Lecture", "Reading"),
    "ocr": Wording("OCR", "OCR"),
    "vectors": Wording("Recherche par le sens", "Search by meaning"),
}
_VECTORS_NOW = Wording(
    "Préparation de la recherche par le sens. Ctrl-C l'interrompt sans rien perdre.",
    "Preparing the search by meaning. Ctrl-C stops it, and nothing is lost.",
)
_COUNTS = {
    "added": Wording("{n} ajouté{s}", "{n} added"),
    "updated": Wording("{n} mis à jour", "{n} updated"),
    "unchanged": Wording("{n} inchangé{s}", "{n} unchanged"),
    "removed": Wording("{n} retiré{s}", "{n} removed"),
    "failed": Wording("{n} en échec", "{n} failed"),
    "ignored": Wording("{n} ignoré{s} (autre format)", "{n} ignored (other format)"),
}
_SUMMARY = Wording("Documents : {counts}.", "Documents: {counts}.")
_NO_FILE = Wording("Aucun fichier trouvé.", "No file found.")
_FAILURE = Wording("{path} : {message}", "{path}: {message}")
_LONG_WORK_S = 0.5
_LOG_EVERY_S = 5.0


def index(engine: Engine, paths: Sequence[str], screen: Screen, lang: Lang) -> AddReport:
    """What a first answer needs, which is all but the vectors."""
    with _progress(screen, lang) as progress:
        report = engine._index(paths, progress)
    for failure in report.failed:
        screen.aside(_FAILURE(lang, path=short_path(failure.path), message=failure.message), "red")
    return report


def add_vectors(engine: Engine, screen: Screen, lang: Lang) -> None:
    with _progress(screen, lang) as progress:
        notices = engine._vectors.fill(engine._owner, progress)
    for notice in notices:
        screen.aside(notice.message, "yellow")


def catch_up(engine: Engine, answer: Answer, screen: Screen, lang: Lang) -> None:
    """Compute the vectors that an answer lacked, if someone is there to stop it."""
    lacked = any(notice.code == "vectors_incomplete" for notice in answer.notices)
    if lacked and screen.is_terminal and sys.stdin.isatty():
        screen.aside(_VECTORS_NOW(lang))
        with suppress(KeyboardInterrupt):
            add_vectors(engine, screen, lang)


@contextmanager
def _progress(screen: Screen, lang: Lang) -> Iterator[Callable[[str, int, int], None]]:
    """Show a bar once the work proves long; in a log, a line now and then."""
    console = Console(stderr=True, force_terminal=sys.stderr.isatty())
    columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=console, transient=True)
    tasks: dict[str, TaskID] = {}
    shown = time.monotonic()

    def progress(step: str, done: int, total: int) -> None:
        nonlocal shown
        waited = time.monotonic() - shown
        if console.is_terminal and waited > _LONG_WORK_S:
            if step not in tasks:
                tasks[step] = bar.add_task(_STEPS[step](lang))
            bar.update(tasks[step], completed=done, total=total)
            bar.start()
        elif waited > _LOG_EVERY_S:
            screen.aside(f"{_STEPS[step](lang)} {done}/{total}")
            shown = time.monotonic()

    try:
        yield progress
    finally:
        if tasks:
            bar.stop()


def summary(report: AddReport, lang: Lang) -> str:
    sizes = {name: len(getattr(report, name)) for name in _COUNTS}
    counts = [_COUNTS[name](lang, n=n, s="s" * (n > 1)) for name, n in sizes.items() if n]
    return _SUMMARY(lang, counts=", ".join(counts)) if counts else _NO_FILE(lang)
