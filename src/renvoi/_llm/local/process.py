"""Start and stop the process of `worker.py`."""

import json
import os
import platform
import re
import secrets
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import psutil

from renvoi._core.host import CORES

from .errors import WriterError

# Beyond this, memory is what a model waits for.
_MAX_THREADS = 8
# Idle threads that spin for long would starve any other work on the machine, and be starved by it.
_ENVIRONMENT = {"GOMP_SPINCOUNT": "20000"}
_FEATURE = re.compile(r"\b((?:AVX|AMX|FMA|NEON|SVE|DOTPROD|MATMUL)\w*) = 1")
_SOCKET = "writer.sock"
# Systems allow a socket's path about 100 bytes.
_MAX_SOCKET_PATH = 100


def is_installed() -> bool:
    """Whether the `local` extra is."""
    return bool(find_spec("xllamacpp") and find_spec("gguf"))


def check_machine() -> None:
    """Raise a `WriterError` unless the extra is installed, and suits the processor."""
    if not is_installed():
        raise WriterError("writer_not_installed")
    if platform.machine().lower() in ("x86_64", "amd64"):
        # Imported late, for the cold start.
        import numpy as np

        known = np.show_config(mode="dicts")["SIMD Extensions"]
        if {"AVX2", "X86_V3"}.isdisjoint([*known["baseline"], *known.get("found", [])]):
            raise WriterError("writer_old_processor")


class WorkerProcess:
    """A running model. Only this program can use it.

    It listens on a `socket` in a private folder or, where there is none, on a port of loopback.
    Either way it wants a `key` that is never written anywhere. `features` are the vector
    instructions that it uses. It may save the opening of its prompts in the folder `openings`.
    """

    def __init__(self, file: Path, window: int, openings: Path) -> None:
        self.has_read_opening = False
        self.key = secrets.token_urlsafe()
        self.threads = min(psutil.cpu_count(logical=False) or CORES, CORES, _MAX_THREADS)
        self._folder = tempfile.TemporaryDirectory(prefix="renvoi-", ignore_cleanup_errors=True)
        socket = os.path.join(self._folder.name, _SOCKET)
        has_socket = os.name == "posix" and len(os.fsencode(socket)) <= _MAX_SOCKET_PATH
        self.socket = socket if has_socket else ""
        self._process = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("worker.py")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=_ENVIRONMENT | os.environ,
            # Ctrl-C stops a turn, and must not reach the model.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        order = {"file": str(file), "window": window, "threads": self.threads, "key": self.key}
        order |= {"host": self.socket or "127.0.0.1", "folder": self._folder.name}
        order["openings"] = str(openings)
        assert self._process.stdin
        assert self._process.stdout
        self._process.stdin.write(f"{json.dumps(order)}\n".encode())
        self._process.stdin.flush()
        if not (line := self._process.stdout.readline()):
            self.stop()
            raise WriterError("writer_cannot_start", name=file)
        started = json.loads(line)
        self.url = ("http://localhost" if self.socket else started["address"]) + "/v1"
        self.features: list[str] = _FEATURE.findall(started["features"])
        self.gpus: list[str] = started["gpus"]

    @property
    def is_running(self) -> bool:
        """Whether it has neither crashed nor been stopped."""
        return self._process.poll() is None

    def stop(self) -> None:
        """End it, and free its memory."""
        with self._process:
            self._process.kill()
        self._folder.cleanup()
