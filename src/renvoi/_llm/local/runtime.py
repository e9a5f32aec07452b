"""A model that this program runs: fetched if need be, and loaded once."""

import atexit
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Never

from renvoi._models.loader import Status
from renvoi._text.language import Bilingual, Lang

from . import files
from .errors import WriterError
from .line import Line
from .origin import HubFile, Origin, Published
from .process import WorkerProcess, check_machine

_RETRY_AFTER_S = 60
_FETCHING = {
    "downloading": Bilingual(
        "Téléchargement du rédacteur {name} ({size} Mo, une seule fois)…",
        "Downloading the writer {name} ({size} MB, only once)…",
    ),
    "preparing": Bilingual(
        "Conversion du rédacteur {name} (une seule fois)…",
        "Converting the writer {name} (only once)…",
    ),
}


class Runtime:
    """One model's file and process. Turns take their place in its `line`."""

    def __init__(self, origin: Origin, cache: Path, window: int) -> None:
        self.origin = origin
        self.file = files.file_of(origin, cache)
        self._openings = cache / "writer-openings"
        self.window = window
        self.line = Line()
        self._lock = threading.Lock()
        self._process: WorkerProcess | None = None
        self._under_way: Status | None = None
        self._failure: WriterError | None = None
        self._retry_at = 0.0
        atexit.register(self.stop)

    @property
    def is_running(self) -> bool:
        """Whether the model is in memory."""
        return bool(self._process and self._process.is_running)

    def status(self) -> Status:
        """Return the model's status at once. One that is ready may not be in memory yet."""
        if under_way := self._under_way:
            return under_way
        if failure := self._failure:
            return Status("failed", failure=failure)
        return Status("ready" if self.file.is_file() else "missing")

    def forget_failure(self) -> None:
        """Let the next start try again, however lately one failed."""
        self._failure = None

    def start(self, lang: Lang) -> WorkerProcess:
        """Return the running model, or raise a `WriterError`. It may take minutes."""
        with self._lock:
            try:
                if self._process and self._process.is_running:
                    return self._process
                if self._failure and time.monotonic() < self._retry_at:
                    raise self._failure
                return self._start(lang)
            finally:
                self._under_way = None

    def stop(self) -> None:
        """Free the model's memory. It starts again if it is needed."""
        process, self._process = self._process, None
        if process:
            process.stop()

    def _start(self, lang: Lang) -> WorkerProcess:
        self.stop()
        try:
            check_machine()
            if not self.file.is_file():
                if isinstance(self.origin, Path):
                    raise WriterError("writer_no_file", name=self.origin)
                self._fetch(self.origin, lang)
            files.check_memory(self.file.stat().st_size)
            with suppress(OSError):
                self._openings.mkdir(parents=True, exist_ok=True)
            self._process = WorkerProcess(self.file, self.window, self._openings)
            self._failure = None
        except WriterError as error:
            self._failure, self._retry_at = error, time.monotonic() + _RETRY_AFTER_S
            raise
        return self._process

    def _fetch(self, origin: Published | HubFile, lang: Lang) -> None:
        """A terminal gets a bar for each stage, and anything else a line."""
        # Imported late, for the cold start.
        from tqdm import tqdm

        bars: dict[str, tqdm[Never]] = {}

        def report(status: Status) -> None:
            self._under_way = status
            if status.state not in bars:
                for bar in bars.values():
                    bar.close()
                size = round(status.size / files.MEGABYTE)
                print(_FETCHING[status.state](lang, name=origin.name, size=size), file=sys.stderr)
                bars[status.state] = tqdm(
                    total=status.size, unit="B", unit_scale=True, leave=False, disable=None
                )
            bars[status.state].update(status.downloaded_bytes - bars[status.state].n)

        try:
            files.fetch(origin, self.file, report)
        finally:
            for bar in bars.values():
                bar.close()


_RUNTIMES: dict[tuple[Path, int], Runtime] = {}


def runtime_of(origin: Origin, cache: Path, window: int) -> Runtime:
    """Return the runtime of a model, which all the engines of a program share."""
    key = files.file_of(origin, cache), window
    return _RUNTIMES.get(key) or _RUNTIMES.setdefault(key, Runtime(origin, cache, window))
