"""Add files from the terminal, with a progress bar and a report."""

import sys
import time
from collections.abc import Sequence

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TimeRemainingColumn

from .._engine import Engine
from .._text.language import Lang, Wording
from .._types import AddReport
from .screen import Screen, short_path

_STEPS = {"read": Wording("Lecture", "Reading"), "ocr": Wording("OCR", "OCR")}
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


def add(engine: Engine, paths: Sequence[str], screen: Screen, lang: Lang) -> AddReport:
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
        report = engine.add(paths, progress=progress)
    finally:
        if tasks:
            bar.stop()
    for failure in report.failed:
        screen.aside(_FAILURE(lang, path=short_path(failure.path), message=failure.message), "red")
    return report


def summary(report: AddReport, lang: Lang) -> str:
    sizes = {name: len(getattr(report, name)) for name in _COUNTS}
    counts = [_COUNTS[name](lang, n=n, s="s" * (n > 1)) for name, n in sizes.items() if n]
    return _SUMMARY(lang, counts=", ".join(counts)) if counts else _NO_FILE(lang)
