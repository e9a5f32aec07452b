"""How each watch is doing, as any process can read it, and which process runs it."""

from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from filelock import BaseFileLock, FileLock, Timeout

from renvoi._core.errors import StoreError
from renvoi._library.places import file_name_of

from .registry import Registry, key_of

# It stands for the URL of the watch of the files that are in no watched folder.
SINGLE_FILES = "files"
MAX_FAILURES_NAMED = 5

Kind = Literal["folder", "files", "mailbox"]
Status = Literal["current", "reading", "unreachable", "failed", "stopped"]


@dataclass(frozen=True)
class WatchState:
    """How a watch is doing.

    `error` is the code of what stops it. Of its files or mails, `waiting` are still to read,
    `missing` are out of reach, and `failed` cannot be read: `failed_names` has the first few.
    `checked` is when it was last found current, and `changed` when it last changed the library.
    """

    kind: Kind
    name: str
    status: Status = "stopped"
    error: str | None = None
    polled: bool = False
    waiting: int = 0
    missing: int = 0
    failed: int = 0
    failed_names: list[str] = field(default_factory=list)
    checked: str | None = None
    changed: str | None = None


def now() -> str:
    """Return the time, as a state holds it."""
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def lock_of(home: Path, url: str) -> BaseFileLock:
    """Return the lock that a process holds while it runs a watch. It ends with the process."""
    folder = home / "locks"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError("store_unavailable", path=folder, cause=error.strerror) from error
    return FileLock(folder / f"{key_of(url)}.lock", mode=0o600)


class StateRecord:
    """The stored state of one watch."""

    def __init__(self, registry: Registry, url: str, kind: Kind, name: str) -> None:
        self._records = registry.store.records
        self._place = registry.states_kind, key_of(url)
        stored = self._records.get(*self._place)
        self.exists = stored is not None
        self.state = WatchState(**stored) if stored else WatchState(kind, name)

    def save(self, state: WatchState) -> None:
        """Store a state, if it is a new one. A full disk does not stop a watch here."""
        if state != self.state:
            with suppress(StoreError):
                self._records.put(*self._place, asdict(state))
                self.state = state

    def delete(self) -> None:
        """Drop the state of a watch that no longer exists."""
        self._records.delete(*self._place)


def watch_states(registry: Registry, home: Path) -> dict[str, WatchState]:
    """Return by URL the state of each watch. That of a folder is `stopped` if nothing runs it."""
    states = {}
    for folder in registry.folders():
        name = file_name_of(folder.url) or "/"
        states[folder.url] = StateRecord(registry, folder.url, "folder", name).state
    if (files := StateRecord(registry, SINGLE_FILES, "files", "")).exists:
        states[SINGLE_FILES] = files.state
    for url, state in states.items():
        with suppress(Timeout), lock_of(home, url).acquire(blocking=False):
            states[url] = replace(state, status="stopped", error=None, waiting=0)
    for mailbox in registry.mailboxes():
        states[mailbox.url] = StateRecord(registry, mailbox.url, "mailbox", mailbox.name).state
    return states
