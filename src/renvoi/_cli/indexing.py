"""Add files from the terminal, with a progress bar and a report."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TimeRemainingColumn

from renvoi._core.errors import NotFoundError
from renvoi._core.types import AddReport, Answer
from renvoi._engine.workspace import Workspace
from renvoi._library.cache import SelectedDocuments, select_documents
from renvoi._library.places import web_url
from renvoi._library.rereading import is_within_reach
from renvoi._store import State
from renvoi._store.interface import Within
from renvoi._text.language import Bilingual, Lang

from .screen import Screen, short_path

_STEPS = {
    "read": Bilingual("Lecture", "Reading"),
    "ocr": Bilingual("OCR", "OCR"),
    "vectors": Bilingual("Recherche par le sens", "Search by meaning"),
}
_VECTORS_NOW = Bilingual(
    "Préparation de la recherche par le sens. Ctrl-C l'interrompt sans rien perdre.",
    "Preparing the search by meaning. Ctrl-C stops it, and nothing is lost.",
)
_UPGRADE_NOW = Bilingual(
    "Relecture des documents par cette version de Renvoi. Ctrl-C l'interrompt sans rien perdre.",
    "Reading the documents with this version of Renvoi. Ctrl-C stops it, and nothing is lost.",
)
_GONE = Bilingual(
    "Ce fichier a disparu, et ne répond plus. Les réponses passées restent ; « renvoi remove » "
    "efface ce qu'elles en citent.",
    'This file is gone, and no longer answers. Past answers stay; "renvoi remove" erases what '
    "they quote of it.",
)
_IGNORED = Bilingual("{path} : ignoré. {message}", "{path}: ignored. {message}")
_MORE_IGNORED = Bilingual(
    "Et {n} autre{s} fichier{s} ignoré{s} : « renvoi add --json » les nomme tous.",
    'And {n} more file{s} ignored: "renvoi add --json" names them all.',
)
_CACHED = Bilingual(
    "{n} document{s} lu{s} pour cette recherche, sans ajout à la bibliothèque.",
    "{n} document{s} read for this search, and not added to the library.",
)
_COUNTS = {
    "added": Bilingual("{n} ajouté{s}", "{n} added"),
    "updated": Bilingual("{n} mis à jour", "{n} updated"),
    "unchanged": Bilingual("{n} inchangé{s}", "{n} unchanged"),
    "removed": Bilingual("{n} disparu{s}", "{n} gone"),
    "failed": Bilingual("{n} en échec", "{n} failed"),
    "ignored": Bilingual("{n} ignoré{s}", "{n} ignored"),
}
_SUMMARY = Bilingual("Documents : {counts}.", "Documents: {counts}.")
_NO_FILE = Bilingual("Aucun fichier trouvé.", "No file found.")
_FAILURE = Bilingual("{path} : {message}", "{path}: {message}")
MAX_IGNORED_NAMED = 5
_LONG_WORK_S = 0.5
_LOG_EVERY_S = 5.0


def index(
    workspace: Workspace, paths: Sequence[str], screen: Screen, lang: Lang, state: State = "library"
) -> AddReport:
    """Index the words of these paths, and name the files that need the user's attention."""
    with progress_bar(screen, lang) as progress:
        report = workspace.index(paths, progress, state)
    for path in report.removed:
        screen.aside(_FAILURE(lang, path=short_path(path), message=_GONE(lang)), "yellow")
    _name_ignored(report, screen, lang)
    for part in report.left_out:
        screen.aside(_FAILURE(lang, path=short_path(part.path), message=part.message), "yellow")
    for failure in report.failed:
        screen.aside(_FAILURE(lang, path=short_path(failure.path), message=failure.message), "red")
    return report


def _name_ignored(report: AddReport, screen: Screen, lang: Lang) -> None:
    """Name a few ignored files and count the rest. A link may hide many, so each is named."""
    files = []
    for ignored in report.why_ignored:
        path, message = short_path(ignored.path), ignored.message
        if ignored.code == "linked_folder":
            screen.aside(_FAILURE(lang, path=path, message=message), "yellow")
        else:
            files.append(_IGNORED(lang, path=path, message=message))
    for line in files[:MAX_IGNORED_NAMED]:
        screen.aside(line)
    if rest := files[MAX_IGNORED_NAMED:]:
        screen.aside(_counted(_MORE_IGNORED, len(rest), lang))


def _counted(wording: Bilingual, count: int, lang: Lang) -> str:
    return wording(lang, n=count, s="s" if count > 1 else "")


def select(
    workspace: Workspace, paths: Sequence[str], screen: Screen, lang: Lang
) -> SelectedDocuments:
    """The documents under `--in`, with their vectors. Those that the library lacks are cached."""
    report = index(workspace, paths, screen, lang, "cached")
    if count := len(report.added + report.updated):
        screen.aside(_counted(_CACHED, count, lang))
    # A question checks a file again, but not a page: one that has just failed is left out here.
    failed = {failure.path for failure in report.failed if web_url(failure.path)}
    reached = [path for path in paths if web_url(path) not in failed]
    selection = select_documents(workspace.services.store, workspace.owner, reached)
    if not selection.ids:
        raise NotFoundError("nothing_readable", path=", ".join(paths))
    _add_vectors(workspace, screen, lang, selection.ids)
    return selection


def complete(workspace: Workspace, screen: Screen, lang: Lang) -> None:
    """Read again what older readers read, then compute the vectors that the library lacks."""
    with progress_bar(screen, lang) as progress:
        workspace.services.rereader.upgrade_all(workspace.owner, progress)
    _add_vectors(workspace, screen, lang, None)


def catch_up(workspace: Workspace, answer: Answer, screen: Screen, lang: Lang) -> None:
    """Complete the library after an answer, if someone is there to stop it."""
    if not (screen.is_terminal and sys.stdin.isatty()):
        return
    if any(map(is_within_reach, workspace.services.rereader.outdated(workspace.owner))):
        screen.aside(_UPGRADE_NOW(lang))
    elif any(notice.code == "vectors_incomplete" for notice in answer.notices):
        screen.aside(_VECTORS_NOW(lang))
    else:
        return
    with suppress(KeyboardInterrupt):
        complete(workspace, screen, lang)


def _add_vectors(workspace: Workspace, screen: Screen, lang: Lang, within: Within) -> None:
    with progress_bar(screen, lang) as progress:
        notices = workspace.services.vectors.fill(workspace.owner, progress, within)
    for notice in notices:
        screen.aside(notice.message, "yellow")


@contextmanager
def progress_bar(screen: Screen, lang: Lang) -> Iterator[Callable[[str, int, int], None]]:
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
    """One line that counts what an addition did."""
    sizes = {name: len(getattr(report, name)) for name in _COUNTS}
    counts = [_counted(_COUNTS[name], size, lang) for name, size in sizes.items() if size]
    return _SUMMARY(lang, counts=", ".join(counts)) if counts else _NO_FILE(lang)
