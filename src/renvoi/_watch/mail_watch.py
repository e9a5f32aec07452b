"""Keep the library in step with a mailbox: read the new mails, and retire the deleted ones."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from typing import Any

from renvoi._core.errors import ReadError, RenvoiError
from renvoi._core.types import AddReport
from renvoi._library.indexer import Indexer, Progress
from renvoi._library.missing import retire
from renvoi._library.reading import digest_of
from renvoi._library.report import ReportWriter
from renvoi._read.limits import MAX_FILE_MB, check
from renvoi._store import Stamp
from renvoi._text.language import Lang

from .errors import MailboxSettingError
from .imap import OpenFolder, open_folder
from .mailbox import MAIL_EVERY_S, Mailbox
from .passwords import keep_password, password_of
from .registry import Registry
from .states import StateRecord, now

_BATCH = 20


def add_mailbox(registry: Registry, mailbox: Mailbox, password: str | None = None) -> None:
    """Record a mailbox, once it has opened. A `password` that is given goes to the keyring."""
    for other in registry.mailboxes():
        # Otherwise each of the two servers would be sent the other's password.
        is_taken = mailbox.variable and other.variable == mailbox.variable
        if is_taken and other.account != mailbox.account:
            raise MailboxSettingError(
                "mailbox_variable_taken", variable=other.variable, account=other.name
            )
    with open_folder(mailbox, password or password_of(mailbox)):
        pass
    if password:
        keep_password(mailbox, password)
    registry.add_mailbox(mailbox)


class MailWatch:
    """The watch of one mailbox. `on_change` is called each time that it has changed the library."""

    def __init__(
        self,
        registry: Registry,
        mailbox: Mailbox,
        lang: Lang,
        progress: Progress,
        on_change: Callable[[], None] = lambda: None,
    ) -> None:
        self._registry, self._store, self._owner = registry, registry.store, registry.owner
        self._mailbox = mailbox
        self._lang = lang
        self._progress = progress
        self._on_change = on_change
        # The URLs of the mails that cannot be read, which this process does not fetch twice.
        self._failed: set[str] = set()
        self._last_listing: object = None

    def sync(self) -> AddReport:
        """Bring the library in step, once. The caller holds the watch's lock."""
        try:
            with open_folder(self._mailbox, password_of(self._mailbox)) as folder:
                report = self._sync(folder)
        except RenvoiError as error:
            if error.code != "store_closed" and not self._is_done_elsewhere(error):
                self._report(status="failed", error=error.code)
            raise
        self._report(status="current", error=None, failed=len(self._failed), checked=now())
        return report

    def _is_done_elsewhere(self, error: RenvoiError) -> bool:
        """Whether this process lacks the password, and another one has just checked the mailbox."""
        checked = self._record().state.checked
        if error.code != "mailbox_no_password" or not checked:
            return False
        return time.time() - datetime.fromisoformat(checked).timestamp() < 2 * MAIL_EVERY_S

    def _record(self) -> StateRecord:
        return StateRecord(self._registry, self._mailbox.url, "mailbox", self._mailbox.name)

    def _sync(self, folder: OpenFolder) -> AddReport:
        indexer = Indexer(self._store, self._owner, self._lang, None)
        uids = folder.uids()
        listing = folder.validity, uids, self._registry.version()
        if listing == self._last_listing:
            return indexer.report
        urls = {uid: self._mailbox.mail_url(folder.validity, uid) for uid in uids}
        stamps = self._store.documents.stamps(self._owner, self._mailbox.url)
        stored = {url: stamp for url, stamp in stamps.items() if stamp.entry.state == "library"}
        listed = set(urls.values())
        self._failed &= listed
        # After a change of UIDVALIDITY, the mails answer under their old URLs until all are read.
        prefix = self._mailbox.mail_url(folder.validity, 0).removesuffix("0.eml")
        unlisted = [stamp for url, stamp in stored.items() if url not in listed]
        renumbered = [stamp for stamp in unlisted if not stamp.entry.url.startswith(prefix)]
        self._retire([stamp for stamp in unlisted if stamp.entry.url.startswith(prefix)], indexer)
        coverage = self._registry.coverage()
        new = [
            uid
            for uid, url in urls.items()
            if url not in stored and url not in self._failed and not coverage.is_removed(url)
        ]
        for start in range(0, len(new), _BATCH):
            self._note_change(waiting=len(new) - start)
            sizes = folder.sizes(new[start : start + _BATCH])
            for done, (uid, size) in enumerate(sizes.items(), start):
                self._progress("read", done, len(new))
                if self._mailbox not in self._registry.mailboxes():
                    return indexer.report
                self._read(folder, uid, size, indexer)
        self._retire(renumbered, indexer)
        if new:
            self._note_change()
        self._last_listing = listing
        return indexer.report

    def _read(self, folder: OpenFolder, uid: int, size: int, indexer: Indexer) -> None:
        url = self._mailbox.mail_url(folder.validity, uid)
        try:
            check(math.ceil(size / 10**6), MAX_FILE_MB, "MB")
        except ReadError as error:
            ReportWriter(indexer.report, self._lang).fail(url, error)
            self._failed.add(url)
            return
        if (content := folder.content(uid)) is None:
            return
        if self._registry.coverage().is_removed_content(digest_of(content)):
            self._registry.exclude(url)
            return
        indexer.add_upload(url, url, content)
        stamp = self._store.documents.stamp(self._owner, url)
        if not stamp or stamp.entry.state != "library":
            self._failed.add(url)
        elif self._registry.coverage().is_within_removal(url):
            # The user removed the mailbox while this mail was being read.
            self._store.documents.delete(self._owner, [stamp.id])

    def _retire(self, stamps: list[Stamp], indexer: Indexer) -> None:
        for stamp in stamps:
            retire(self._store, stamp)
            indexer.report.removed.append(stamp.entry.url)
        if stamps:
            self._note_change()

    def _note_change(self, waiting: int = 0) -> None:
        self._report(waiting, status="reading", error=None, changed=now())
        self._on_change()

    def _report(self, waiting: int = 0, **changes: Any) -> None:
        """Change some fields of the stored state, which another process may have written."""
        if self._mailbox in self._registry.mailboxes():
            record = self._record()
            record.save(replace(record.state, waiting=waiting, **changes))
