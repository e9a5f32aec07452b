"""Keep the library in step with files: read those that have settled, retire those that are gone."""

import heapq
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from renvoi._core.errors import ReadError, StoreError
from renvoi._core.settings import Settings
from renvoi._library.files import content_of, stat_of
from renvoi._library.indexer import Indexer
from renvoi._library.missing import MissingFiles, retire
from renvoi._library.places import as_on_disk, path_of
from renvoi._library.reading import digest_of
from renvoi._store import Stamp
from renvoi._text.spelling import one_line

from .changes import Changes, is_remote
from .registry import Coverage, Registry
from .states import MAX_FAILURES_NAMED, StateRecord, Status, now
from .targets import Target

# A file is read once it has not changed for this long.
SETTLE_S = 1.0
# An editor may delete a file before it writes the new one, and a moved file must be read first.
GONE_AFTER_S = 2.0
# A file that is saved during a burst waits for no more than this many others.
_BATCH = 16
_IDLE_WAIT_S = 1.0
_BUSY_WAIT_S = 0.2
# The wait between two looks at whether the drives are there, over the time that a look takes.
_WAIT_PER_CHECK = 500


class _Seen(NamedTuple):
    """A file's `stat`, and since when it has had it."""

    stat: str
    since: float


class FileWatch:
    """The watch of one target. `on_change` is called each time that it has changed the library."""

    def __init__(
        self,
        registry: Registry,
        settings: Settings,
        target: Target,
        stop: threading.Event,
        on_change: Callable[[], None],
    ) -> None:
        self._registry, self._store, self._owner = registry, registry.store, registry.owner
        self._settings = settings
        self._target = target
        self._stop = stop
        self._on_change = on_change
        self._record = StateRecord(registry, target.url, target.kind, target.name)
        self._changed = self._record.state.changed
        self._to_read: dict[Path, _Seen] = {}
        self._absent_since: dict[Path, float] = {}
        self._out_of_reach: set[Path] = set()
        # The `stat` with which each was tried. It is tried again when it changes.
        self._tried: dict[Path, str] = {}
        self._failed: set[Path] = set()

    def run(self) -> None:
        """Catch up, then follow the changes until stopped. The caller holds the watch's lock."""
        while not self._stop.is_set():
            folders = self._target.reachable_folders()
            if folders and self._target.is_available():
                self._follow(folders)
            else:
                self._report("unreachable")
                self._stop.wait(2 * _IDLE_WAIT_S)

    def _follow(self, folders: dict[Path, str]) -> None:
        """Follow the changes for as long as the same folders are there."""
        self._report("reading")
        recursive = self._target.is_recursive
        polled = self._settings.watch == "poll" or is_remote(list(folders))
        has_begun, check_at = False, 0.0
        with closing(Changes(list(folders), recursive=recursive, polled=polled)) as changes:
            while not self._stop.is_set():
                paths = changes.take(self._time_to_wait())
                if paths or time.monotonic() >= check_at:
                    began = time.thread_time()
                    if self._target.reachable_folders() != folders:
                        return
                    check_at = time.monotonic() + _WAIT_PER_CHECK * (time.thread_time() - began)
                if paths:
                    self._compare(paths if has_begun else paths | self._target.all_folders())
                    has_begun = True
                if not self._read_settled():
                    self._retire_gone()
                is_busy = not has_begun or self._to_read or self._absent_since
                self._report("reading" if is_busy else "current", polled=changes.polled)

    def _time_to_wait(self) -> float:
        if self._settled():
            return 0
        return _BUSY_WAIT_S if self._to_read or self._absent_since else _IDLE_WAIT_S

    def _compare(self, paths: Iterable[Path]) -> None:
        """Note the files at these paths that are not as the store has them."""
        files, stamps = self._target.listing(paths, self._registry.coverage())
        unread_scans = self._store.documents.scanned_pages(self._owner)
        moment = time.monotonic()
        for file in files:
            stat, stamp = _stat(file), stamps.get(file.as_uri())
            if stat is None:
                continue
            stamps.pop(file.as_uri(), None)
            self._absent_since.pop(file, None)
            self._out_of_reach.discard(file)
            is_stored = stamp and stamp.entry.state == "library" and stamp.id not in unread_scans
            if (stamp and is_stored and stamp.entry.stat == stat) or self._tried.get(file) == stat:
                continue
            if file not in self._to_read or self._to_read[file].stat != stat:
                self._to_read[file] = _Seen(stat, moment)
        for url, stamp in stamps.items():
            if stamp.entry.state == "library" and stamp.entry.stat:
                self._absent_since.setdefault(path_of(url), moment)
        self._failed = {file for file in self._failed if _stat(file)}

    def _settled(self) -> list[Path]:
        """Return the next files to read. Those that were saved last come first."""
        limit = time.monotonic() - SETTLE_S
        settled = (file for file, seen in self._to_read.items() if seen.since <= limit)
        return heapq.nlargest(_BATCH, settled, key=lambda file: self._to_read[file].since)

    def _read_settled(self) -> bool:
        """Read a batch of files, and return whether there was one."""
        if not (batch := self._settled()):
            return False
        coverage, files = self._registry.coverage(), {}
        for file in batch:
            seen, stat = self._to_read.pop(file), _stat(file)
            if stat and stat != seen.stat:
                self._to_read[file] = _Seen(stat, time.monotonic())
            elif stat and self._is_wanted(file, stat, coverage):
                files[file] = stat
        if files:
            self._read(files)
        return True

    def _is_wanted(self, file: Path, stat: str, coverage: Coverage) -> bool:
        """Whether the user removed neither this file nor, under another name, its content."""
        url = file.as_uri()
        if self._target.is_removed(url, coverage):
            return False
        if stat.partition(":")[0] not in coverage.removed_sizes or self._stamp(file):
            return True
        with suppress(ReadError):
            if coverage.is_removed_content(digest_of(content_of(file))):
                self._registry.exclude(url)
                return False
        return True

    def _read(self, files: dict[Path, str]) -> None:
        indexer = Indexer(self._store, self._owner, self._settings.lang, self._raise_if_stopped)
        try:
            indexer.add_files(list(files))
        finally:
            self._finish_removals(files)
        report = indexer.report
        failed = {Path(failure.path) for failure in report.failed}.intersection(files)
        self._failed = self._failed.difference(files) | failed
        for file, stat in files.items():
            if file in failed or str(file) in report.ignored:
                self._tried[file] = stat
        # A folder that was empty, as is a mount point, has just proved to be there.
        folders = {file.parent for file in files}
        for file in self._out_of_reach:
            if file.parent in folders:
                self._absent_since.setdefault(file, time.monotonic())
        if report.added or report.updated:
            self._note_change()

    def _finish_removals(self, files: Iterable[Path]) -> None:
        """Delete what the user removed while it was being read, and so was stored again."""
        coverage = self._registry.coverage()
        removed = [file for file in files if self._target.is_removed(file.as_uri(), coverage)]
        if ids := [stamp.id for stamp in map(self._stamp, removed) if stamp]:
            self._store.documents.delete(self._owner, ids)

    def _retire_gone(self) -> None:
        limit = time.monotonic() - GONE_AFTER_S
        due = [file for file, since in self._absent_since.items() if since <= limit]
        missing, gone = MissingFiles(self._store), []
        for file in due:
            del self._absent_since[file]
            stamp = self._stamp(file)
            self._out_of_reach.discard(file)
            if not stamp or (_stat(file) and as_on_disk(file) == file):
                continue
            # A disk that ignores case still finds a file under its former spelling.
            if _stat(file) or self._target.is_gone(stamp, missing) or self._has_moved(stamp):
                gone.append(stamp)
            else:
                self._out_of_reach.add(file)
        if gone and self._target.is_available():
            for stamp in gone:
                renamed = self._target.note_gone(stamp)
                if renamed and (stat := _stat(renamed)):
                    self._to_read[renamed] = _Seen(stat, time.monotonic())
                retire(self._store, stamp)
            self._note_change()

    def _has_moved(self, stamp: Stamp) -> bool:
        """Whether this watch has since read the same content under another name."""
        twins = self._store.documents.select(
            self._owner, states=["library"], digest=stamp.entry.digest
        )
        return any(
            twin.entry.url.startswith(f"{self._target.url}/")
            and (twin.entry.read_at or 0) > time.time() - 60
            and _stat(path_of(twin.entry.url))
            for twin in twins
        )

    def _stamp(self, file: Path) -> Stamp | None:
        """Return a file's document, if it is in the library."""
        stamp = self._store.documents.stamp(self._owner, file.as_uri())
        return stamp if stamp and stamp.entry.state == "library" else None

    def _note_change(self) -> None:
        self._changed = now()
        self._on_change()

    def _raise_if_stopped(self, step: str, done: int, total: int) -> None:
        if self._stop.is_set():
            raise StoreError("store_closed")

    def _report(self, status: Status, *, polled: bool = False) -> None:
        names = sorted(one_line(file.name) for file in self._failed)
        state = replace(
            self._record.state,
            status=status,
            error=None,
            polled=polled,
            waiting=len(self._to_read),
            missing=len(self._out_of_reach),
            failed=len(names),
            failed_names=names[:MAX_FAILURES_NAMED],
            changed=self._changed,
        )
        if state != self._record.state and not self._stop.is_set():
            self._record.save(replace(state, checked=now()) if status == "current" else state)


def _stat(file: Path) -> str | None:
    try:
        return stat_of(file.stat())
    except OSError:
        return None
