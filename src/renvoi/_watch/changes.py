"""Learn which paths have changed: from the system if it can tell, or else by polling."""

import os
import queue
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import psutil
import watchfiles

from renvoi._library.folders import is_skipped_folder
from renvoi._read import LOCK_FILE_PREFIX, is_document

MIN_POLL_S = 2.0
# Even with notifications, since the system drops them when too many come at once.
_MIN_RECHECK_S = 900.0
# The wait after a scan, over the processor time that it took: polling takes 0.5% of a core.
_WAIT_PER_SCAN = 200
_STEP_MS = 200
# The system is not told of what another machine does to these.
_REMOTE_DISKS = (
    *("nfs", "cifs", "smb", "afp", "afs", "ceph", "davfs", "webdav", "gluster", "lustre"),
    *("9p", "drvfs", "virtiofs", "vboxsf", "fuse.", "macfuse", "osxfuse"),
)

# Linux gives an account 128 listeners, for all its programs. Further folders are polled.
_listeners = threading.Semaphore(32)

# By path: a file's size and times.
_Snapshot = dict[str, tuple[int, int, int]]


def is_remote(folders: Sequence[Path]) -> bool:
    """Whether one of these folders is on a network drive, or has one mounted within it."""
    mounts = {
        Path(disk.mountpoint): disk.fstype.lower().startswith(_REMOTE_DISKS)
        or "remote" in disk.opts.split(",")
        for disk in psutil.disk_partitions(all=True)
    }
    above_remote = {parent for path, remote in mounts.items() if remote for parent in path.parents}
    for folder in folders:
        mount = next((path for path in (folder, *folder.parents) if path in mounts), folder)
        if mounts.get(mount) or folder in above_remote or folder.drive.startswith("\\\\"):
            return True
    return False


def is_document_name(name: str) -> bool:
    """Whether adding a folder would read a file of this name."""
    return not name.startswith((".", LOCK_FILE_PREFIX)) and is_document(name)


def files_in(folder: str, *, recursive: bool) -> Iterator[os.DirEntry[str]]:
    """Yield the entries of a folder that are no folders. A link to a folder is not followed."""
    folders = [folder]
    while folders:
        with suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    yield entry
                elif recursive and not is_skipped_folder(entry.name):
                    folders.append(entry.path)


class Changes:
    """The paths that change in some folders, gathered by a thread until `close`.

    The folders themselves come first, once nothing that happens in them can be missed.
    """

    def __init__(self, folders: Sequence[Path], *, recursive: bool, polled: bool) -> None:
        self.polled = polled
        self._folders = folders
        self._recursive = recursive
        self._paths: queue.SimpleQueue[set[Path]] = queue.SimpleQueue()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._gather, daemon=True, name="renvoi-changes")
        self._thread.start()

    def take(self, wait_s: float) -> set[Path]:
        """Return the paths that changed since the last call, and wait a little if none did."""
        paths: set[Path] = set()
        with suppress(queue.Empty):
            paths |= self._paths.get(timeout=wait_s)
            while True:
                paths |= self._paths.get_nowait()
        return paths

    def close(self) -> None:
        """Stop. A drive that does not answer is not waited for."""
        self._stop.set()
        self._thread.join(1)

    def _gather(self) -> None:
        if not self.polled and _listeners.acquire(blocking=False):
            # The system has a limit on watches, and `watchfiles` takes only UTF-8 names.
            with suppress(OSError, RuntimeError, ValueError):
                while not self._stop.is_set():
                    self._listen()
            _listeners.release()
        if not self._stop.is_set():
            self.polled = True
            self._poll()

    def _listen(self) -> None:
        """Listen until stopped, or until a folder is deleted: its successor would be unheard."""
        recheck_at = 0.0
        deletions = {(watchfiles.Change.deleted, str(folder)) for folder in self._folders}
        for changes in watchfiles.watch(
            *self._folders,
            watch_filter=None,
            debounce=2 * _STEP_MS,
            step=_STEP_MS,
            rust_timeout=_STEP_MS,
            yield_on_timeout=True,
            stop_event=self._stop,
            force_polling=False,
            recursive=self._recursive,
            ignore_permission_denied=True,
        ):
            if time.monotonic() >= recheck_at:
                self._paths.put(set(self._folders))
                recheck_at = time.monotonic() + _MIN_RECHECK_S
            if changes:
                self._paths.put({Path(path) for _, path in changes})
            if deletions & changes:
                return

    def _poll(self) -> None:
        before, wait_s = self._snapshot()
        self._paths.put(set(self._folders))
        while not self._stop.wait(wait_s):
            after, wait_s = self._snapshot()
            if after != before:
                self._paths.put({Path(path) for path, _ in after.items() ^ before.items()})
            before = after

    def _snapshot(self) -> tuple[_Snapshot, float]:
        """Return the state of the files, and how long to wait before the next scan."""
        began, snapshot = time.thread_time(), {}
        for folder in self._folders:
            for entry in files_in(str(folder), recursive=self._recursive):
                with suppress(OSError):
                    status = entry.stat()
                    snapshot[entry.path] = status.st_size, status.st_mtime_ns, status.st_ctime_ns
        return snapshot, max(MIN_POLL_S, _WAIT_PER_SCAN * (time.thread_time() - began))
