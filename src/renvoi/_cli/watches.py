"""`renvoi mailbox` and `renvoi watched`."""

import getpass
import os
import sys
from argparse import Namespace
from dataclasses import dataclass, replace
from datetime import datetime

from renvoi._core.errors import RenvoiError, explain
from renvoi._engine.workspace import Workspace
from renvoi._library.places import existing_path
from renvoi._text.language import Bilingual, Lang
from renvoi._watch.mailbox import PASSWORD_VARIABLE, PORTS, Mailbox
from renvoi._watch.states import SINGLE_FILES, WatchState, lock_of, watch_states

from . import indexing
from .screen import Screen, location

_PASSWORD = Bilingual("Mot de passe de {user} : ", "Password of {user}: ")
_ADDED = Bilingual(
    "{url} est relevée chaque minute, tant que « renvoi serve », « chat » ou « mcp » tourne.",
    '{url} is checked every minute, while "renvoi serve", "chat" or "mcp" runs.',
)
_UP_TO_DATE = Bilingual("Aucun nouveau courriel.", "No new mail.")
_LINE = Bilingual("{place} : {text}", "{place}: {text}")
_NO_MAILBOX = Bilingual(
    "Aucune boîte : « renvoi mailbox add NOM SERVEUR » en ajoute une.",
    'No mailbox: "renvoi mailbox add USER HOST" adds one.',
)
_NOTHING_WATCHED = Bilingual(
    "Rien n'est suivi : « renvoi add DOSSIER » ajoute un dossier.",
    'Nothing is watched: "renvoi add FOLDER" adds a folder.',
)
_SINGLE_FILES = Bilingual("Fichiers hors des dossiers suivis", "Files outside watched folders")
_NEW_FILES = Bilingual(
    "Pour que les nouveaux fichiers d'un dossier soient lus aussi : « renvoi add DOSSIER ».",
    'To have a folder\'s new files read too: "renvoi add FOLDER".',
)
_STATUSES = {
    "current": Bilingual("à jour", "up to date"),
    "reading": Bilingual("lecture en cours", "being read"),
    "unreachable": Bilingual("inaccessible", "out of reach"),
    "failed": Bilingual("en échec ({error})", "failed ({error})"),
    "stopped": Bilingual("aucun Renvoi ne le suit en ce moment", "no Renvoi is watching it now"),
}
_CHECKED = Bilingual("relevée le {time:%d/%m/%Y à %H:%M}", "checked on {time:%Y-%m-%d %H:%M}")
_FAILED = Bilingual("{n} illisible(s)", "{n} unreadable")
_MISSING = Bilingual("{n} hors d'atteinte", "{n} out of reach")


@dataclass(frozen=True)
class _Listed(WatchState):
    """A watch's state, with the URL that `renvoi remove` takes."""

    url: str | None = None


def list_watches(workspace: Workspace, screen: Screen, lang: Lang) -> None:
    """Show each watched folder and mailbox, with its state."""
    states = watch_states(workspace.watches, workspace.settings.home)
    for url, state in states.items():
        parts = [_STATUSES[state.status](lang, error=state.error)]
        if state.kind == "mailbox" and state.checked:
            parts.append(_CHECKED(lang, time=datetime.fromisoformat(state.checked).astimezone()))
        if state.missing:
            parts.append(_MISSING(lang, n=state.missing))
        if state.failed:
            parts += [_FAILED(lang, n=state.failed), *state.failed_names]
        is_files = url == SINGLE_FILES
        place = _SINGLE_FILES(lang) if is_files else location(url)
        listed = _Listed(**vars(state), url=None if is_files else url)
        screen.record(listed, _LINE(lang, place=place, text=", ".join(parts)))
    if SINGLE_FILES in states:
        screen.aside(_NEW_FILES(lang))
    if not states:
        screen.aside(_NOTHING_WATCHED(lang))


def manage_mailboxes(arguments: Namespace, workspace: Workspace, screen: Screen, lang: Lang) -> int:
    """Add a mailbox, or else check them all now. The status is 1 if anything failed."""
    if arguments.action == "add":
        mailboxes = [_add(arguments, workspace, lang)]
        screen.aside(_ADDED(lang, url=location(mailboxes[0].url)))
    elif not (mailboxes := workspace.watches.mailboxes()):
        screen.aside(_NO_MAILBOX(lang))
    successes = [_sync(mailbox, workspace, screen, lang) for mailbox in mailboxes]
    indexing.complete(workspace, screen, lang)
    return 0 if all(successes) else 1


def _add(arguments: Namespace, workspace: Workspace, lang: Lang) -> Mailbox:
    # Imported late: it loads the IMAP client.
    from renvoi._watch.mail_watch import add_mailbox

    folder = arguments.folder
    mailbox = Mailbox(
        user=arguments.user,
        host=arguments.host.lower(),
        port=PORTS[arguments.security] if arguments.port is None else arguments.port,
        folder="INBOX" if folder.upper() == "INBOX" else folder,
        security=arguments.security,
        ca=arguments.ca and str(existing_path(arguments.ca)),
        variable=arguments.password_variable,
    )
    mailbox.check()
    password = None
    if not mailbox.variable:
        if sys.stdin.isatty() and not os.environ.get(PASSWORD_VARIABLE):
            password = getpass.getpass(_PASSWORD(lang, user=mailbox.user))
        else:
            mailbox = replace(mailbox, variable=PASSWORD_VARIABLE)
    add_mailbox(workspace.watches, mailbox, password)
    return mailbox


def _sync(mailbox: Mailbox, workspace: Workspace, screen: Screen, lang: Lang) -> bool:
    """Check one mailbox, and return whether all of it was read."""
    # Imported late: it loads the IMAP client.
    from renvoi._watch.mail_watch import MailWatch

    place = location(mailbox.url)
    try:
        with (
            lock_of(workspace.settings.home, mailbox.url),
            indexing.progress_bar(screen, lang) as bar,
        ):
            report = MailWatch(workspace.watches, mailbox, lang, bar).sync()
    except RenvoiError as error:
        screen.aside(_LINE(lang, place=place, text=explain(error, lang)), "red")
        return False
    for failure in report.failed:
        screen.aside(_LINE(lang, place=failure.path, text=failure.message), "red")
    has_news = report.added or report.removed or report.failed
    summary = indexing.summary(report, lang) if has_news else _UP_TO_DATE(lang)
    screen.record(report, _LINE(lang, place=place, text=summary))
    return not report.failed
