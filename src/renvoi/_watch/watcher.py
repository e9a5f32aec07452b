"""Run an owner's watches, each on a thread, and each in only one of a home's processes."""

import threading
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from filelock import Timeout

from renvoi._core.errors import RenvoiError, StoreError
from renvoi._core.settings import Settings

from .mailbox import MAIL_EVERY_S, Mailbox
from .registry import Registry, identity_of
from .states import SINGLE_FILES, StateRecord, lock_of
from .targets import SingleFiles, Target, WholeFolder

# A server may lock an account after a few wrong passwords.
_AFTER_REFUSAL_S = 1800.0
_AFTER_FAULT_S = 10.0
# How soon an addition by another process is seen, and a watch that it leaves is taken over.
_CHECK_EVERY_S = 1.0
_MAX_CLOSING_S = 3.0

_Job = Callable[[threading.Event], None]


class _Running(NamedTuple):
    """A watch's thread, and the way to stop it."""

    thread: threading.Thread
    stop: threading.Event


class Watcher:
    """Watches until `close`. `on_change` is called, from any thread, when the library changes."""

    def __init__(
        self, registry: Registry, settings: Settings, on_change: Callable[[], None]
    ) -> None:
        self._registry = registry
        self._settings = settings
        self._on_change = on_change
        self._running: dict[Hashable, _Running] = {}
        self._supervisor = _start(self._supervise)

    def close(self) -> None:
        """Stop. A long read is not waited for: the next start catches up with it."""
        deadline = time.monotonic() + _MAX_CLOSING_S
        self._supervisor.stop.set()
        self._supervisor.thread.join(_MAX_CLOSING_S)
        watches = list(self._running.values())
        for running in watches:
            running.stop.set()
        for running in watches:
            running.thread.join(max(0, deadline - time.monotonic()))

    def _supervise(self, stop: threading.Event) -> None:
        """Start and stop watches, as the user adds and removes."""
        applied: object = object()
        while not stop.is_set():
            with suppress(StoreError):
                if (version := self._registry.version()) != applied:
                    jobs = self._jobs()
                    for key in self._running.keys() - jobs.keys():
                        self._running.pop(key).stop.set()
                    for key in jobs.keys() - self._running.keys():
                        self._running[key] = _start(jobs[key])
                    applied = version
            stop.wait(_CHECK_EVERY_S)

    def _jobs(self) -> dict[Hashable, _Job]:
        """Return the watches to run, each under a key that changes if it must start again."""
        registry = self._registry
        jobs: dict[Hashable, _Job] = {}
        for folder in registry.folders():
            if self._is_on_this_machine(folder.identity):
                jobs[folder] = partial(self._watch_files, WholeFolder(registry, folder))
        urls = frozenset(
            stamp.entry.url
            for stamp in registry.single_files()
            if self._is_on_this_machine(stamp.entry.stat or "")
        )
        if urls:
            jobs[urls] = partial(self._watch_files, SingleFiles(registry, urls))
        elif (record := StateRecord(registry, SINGLE_FILES, "files", "")).exists:
            record.delete()
        for mailbox in registry.mailboxes():
            jobs[mailbox] = partial(self._watch_mailbox, mailbox)
        return jobs

    def _is_on_this_machine(self, identity: str) -> bool:
        """On a cluster, the same path may be another folder on each machine."""
        _, mark, machine = identity.rpartition("@")
        if not self._settings.store_url or not mark:
            return True
        return (identity_of(Path(self._settings.home.anchor)) or "").endswith(mark + machine)

    def _watch_files(self, target: Target, stop: threading.Event) -> None:
        # Imported here, as the server starts without waiting for it.
        from .file_watch import FileWatch

        while not stop.is_set():
            try:
                with lock_of(self._settings.home, target.url).acquire(blocking=False):
                    try:
                        FileWatch(
                            self._registry, self._settings, target, stop, self._on_change
                        ).run()
                    except StoreError as error:
                        self._report_fault(target, error, stop)
                        stop.wait(_AFTER_FAULT_S)
            except Timeout:
                stop.wait(_CHECK_EVERY_S)
            except (StoreError, OSError):
                stop.wait(_AFTER_FAULT_S)

    def _report_fault(self, target: Target, error: StoreError, stop: threading.Event) -> None:
        if not stop.is_set():
            record = StateRecord(self._registry, target.url, target.kind, target.name)
            record.save(replace(record.state, status="failed", error=error.code))

    def _watch_mailbox(self, mailbox: Mailbox, stop: threading.Event) -> None:
        # Imported here, as most libraries have no mailbox.
        from .mail_watch import MailWatch

        def raise_if_stopped(step: str, done: int, total: int) -> None:
            if stop.is_set():
                raise StoreError("store_closed")

        lang = self._settings.lang
        watch = MailWatch(self._registry, mailbox, lang, raise_if_stopped, self._on_change)
        while not stop.is_set():
            wait_s = MAIL_EVERY_S
            # The lock is not kept between two looks: another process may have the password.
            try:
                with lock_of(self._settings.home, mailbox.url).acquire(blocking=False):
                    watch.sync()
            except RenvoiError as error:
                if error.code == "mailbox_login_refused":
                    wait_s = _AFTER_REFUSAL_S
            except OSError:
                pass
            stop.wait(wait_s)


def _start(job: _Job) -> _Running:
    stop = threading.Event()
    thread = threading.Thread(target=job, args=[stop], daemon=True, name="renvoi-watch")
    thread.start()
    return _Running(thread, stop)
