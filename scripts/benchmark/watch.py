"""Measure a real `renvoi serve` that watches a large folder: idle, after a save, in a burst."""

import argparse
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2
import psutil

from renvoi import Engine

_TOKEN = "a-token-for-this-benchmark"
_PATIENCE_S = 120
_SAVES = 3


def write_notes(folder: Path, count: int) -> None:
    """Write small files, a hundred to a subfolder."""
    for number in range(count):
        file = folder / str(number // 100) / f"note-{number}.txt"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"Compte rendu {number} du dossier {folder.name}.", encoding="utf-8")


def seconds_until(condition: Callable[[], object]) -> float:
    """Wait for a condition, and return how long that took."""
    began = time.monotonic()
    while time.monotonic() - began < _PATIENCE_S:
        with suppress(httpx2.TransportError):
            if condition():
                return time.monotonic() - began
        time.sleep(0.1)
    raise TimeoutError


@contextmanager
def serving(mode: str) -> Iterator[tuple[psutil.Process, httpx2.Client]]:
    """Run the server, and give its process and a client."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = psutil.Popen(
        [sys.executable, "-m", "renvoi", "serve", "--port", str(port)],
        env=os.environ | {"RENVOI_WATCH": mode, "RENVOI_TOKEN": _TOKEN},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    url, headers = f"http://127.0.0.1:{port}", {"Authorization": f"Bearer {_TOKEN}"}
    try:
        with httpx2.Client(base_url=url, headers=headers, timeout=_PATIENCE_S) as client:
            yield server, client
    finally:
        server.terminate()
        server.wait()


def is_current(client: httpx2.Client) -> bool:
    """Whether the watch has nothing left to do."""
    return bool(client.get("/api/library/watches").json()["watches"][0]["status"] == "current")


def answer(client: httpx2.Client, question: str) -> str:
    """Return the server's answer."""
    body = {"model": "renvoi", "messages": [{"role": "user", "content": question}]}
    reply = client.post("/v1/chat/completions", json=body)
    return str(reply.json()["choices"][0]["message"]["content"])


def time_a_save(client: httpx2.Client, engine: Engine, file: Path, code: int) -> float:
    """Return the seconds from the saving of a new file to an answer that quotes it."""
    question, began = f"Quel est le code du portail {file.stem} ?", time.monotonic()
    file.write_text(f"Le code du portail {file.stem} est {code}.", encoding="utf-8")
    seconds_until(lambda: engine._services.store.documents.stamp("local", file.as_uri()))
    seconds_until(lambda: str(code) in answer(client, question))
    return time.monotonic() - began


def measure(engine: Engine, folder: Path, mode: str, arguments: argparse.Namespace) -> None:
    """Print the figures of one value of the `watch` setting."""
    with serving(mode) as (server, client):
        print(f"{mode}: started and caught up in {seconds_until(lambda: is_current(client)):.1f} s")
        server.cpu_percent()
        time.sleep(arguments.idle)
        print(f"{mode}: the whole idle server takes {server.cpu_percent():.2f}% of a core")
        if mode == "poll":
            return
        # This loads the models.
        answer(client, "Que dit le compte rendu 1 ?")
        files = [folder / f"portail{number}.txt" for number in range(_SAVES)]
        times = [time_a_save(client, engine, file, 4711 + n) for n, file in enumerate(files)]
        median, worst = statistics.median(times), max(times)
        print(f"{mode}: a saved file is answered from in {median:.1f} s, at worst {worst:.1f} s")
        total, began = len(engine.documents()) + arguments.burst, time.monotonic()
        write_notes(folder / "burst", arguments.burst)
        seconds_until(lambda: is_current(client) and len(engine.documents()) == total)
        print(f"{mode}: a burst of {arguments.burst} is read in {time.monotonic() - began:.1f} s")


def main() -> None:
    """Run the benchmark."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--burst", type=int, default=1000)
    parser.add_argument("--idle", type=int, default=30, help="seconds of idle time to measure")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        folder = Path(work).resolve() / "papers"
        os.environ.update(RENVOI_HOME=f"{work}/home", RENVOI_VECTORS="off", RENVOI_WEB="off")
        write_notes(folder, arguments.files)
        with Engine() as engine:
            engine.add(folder)
            for mode in "poll", "on":
                measure(engine, folder, mode, arguments)


if __name__ == "__main__":
    main()
