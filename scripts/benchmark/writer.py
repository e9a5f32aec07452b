"""Time the built-in writer against LlamaIndex on Ollama. The method is in docs/speed.md."""

import argparse
import asyncio
import json
import os
import socket
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2
import psutil

from renvoi import Engine
from scripts.papers.libraries import add_library_arguments, chosen_libraries

TOKENS, ROUNDS = 32, 3
STORY = "Raconte en détail l'histoire du phare de Cordouan."
# Ollama cannot read the model's own template.
TEMPLATE = (
    "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}"
    "<|im_start|>assistant\n<think>\n\n</think>\n"
)


@contextmanager
def peak_memory() -> Iterator[list[int]]:
    """Give a list whose last item is the most that this process and its children have held."""
    peak, done, own = [0], threading.Event(), psutil.Process()

    def watch() -> None:
        while not done.wait(0.2):
            with suppress(psutil.Error):
                held = sum(each.memory_info().rss for each in [own, *own.children()])
                peak[0] = max(peak[0], held)

    threading.Thread(target=watch, daemon=True).start()
    yield peak
    done.set()


@contextmanager
def ollama_with(file: Path) -> Iterator[str]:
    """Run Ollama on loopback, with that file as the model `writer`, and give its URL."""
    with socket.create_server(("127.0.0.1", 0)) as unused:
        address = f"127.0.0.1:{unused.getsockname()[1]}"
    with tempfile.TemporaryDirectory() as home:
        own = {"HOME": home, "OLLAMA_MODELS": home, "OLLAMA_HOST": address, "OLLAMA_NO_CLOUD": "1"}
        quiet = {"env": os.environ | own, "cwd": home, "stderr": subprocess.DEVNULL}
        quiet["stdout"] = subprocess.DEVNULL
        Path(home, "Modelfile").write_text(f'FROM {file}\nTEMPLATE """{TEMPLATE}"""\n')
        with subprocess.Popen(["ollama", "serve"], **quiet) as server:
            try:
                while subprocess.run(["ollama", "list"], **quiet).returncode:
                    time.sleep(0.5)
                subprocess.run(["ollama", "create", "writer"], check=True, **quiet)
                yield f"http://{address}"
            finally:
                server.terminate()


def first_words(engine: Engine, questions: list[str]) -> Iterator[float]:
    """The seconds until the first word of each turn of a thread, which must be the model's."""
    thread = None
    for question in questions:
        began, first = time.perf_counter(), 0.0
        for event in engine.stream(question, thread=thread):
            if event.kind == "text":
                first = first or time.perf_counter() - began
        thread = event.answer.thread
        yield first if event.answer.usage else 0.0


async def own_rate(engine: Engine) -> float:
    model = engine._services.writer
    async with model.session("fr", print) as client:
        reply = await model._complete(client, [{"role": "user", "content": STORY}], TOKENS)
    return reply["timings"]["predicted_per_second"]


def ollama_rate(url: str, threads: int) -> float:
    options = {"num_predict": TOKENS, "num_thread": threads, "num_ctx": 4096, "temperature": 0}
    request = {"model": "writer", "messages": [{"role": "user", "content": STORY}]}
    request |= {"stream": False, "options": options}
    reply = httpx2.post(f"{url}/api/chat", json=request, timeout=600, trust_env=False).json()
    return reply["eval_count"] / reply["eval_duration"] * 1e9


def texts_of(engine: Engine) -> list[str]:
    """Each document as Renvoi read it, so that both have the same text."""
    library = engine._workspace.library(None)
    passages = (library.first(each.passages, each.id) for each in engine.documents())
    return ["\n".join(passage.headed for passage in own) for own in passages]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="the Python of an environment that has writer_peer.txt")
    add_library_arguments(parser)
    parser.add_argument("--threads", type=int, default=1, help="each takes the peer minutes")
    arguments = parser.parse_args()
    library, *_ = chosen_libraries(arguments)
    rows = (row["turns"][:2] for row in library.rows("threads") if len(row["turns"]) > 1)
    with peak_memory() as peak, library.engine(model="local") as engine:
        engine.ask(library.rows("threads")[0]["turns"][0]["question"])
        asked, own = [], []
        for turns in rows:
            questions = [turn["question"] for turn in turns]
            if len(asked) < arguments.threads and all(seconds := [*first_words(engine, questions)]):
                asked.append(questions)
                own += seconds
        memory, process = peak[0], engine._services.writer.runtime.start("fr")
        print(f"Renvoi's seconds: {own}\nPeak memory: {memory / 1e9:.2f} GB", flush=True)
        with ollama_with(engine._services.writer.runtime.file) as url:
            order = {"model": "writer", "url": url, "threads": process.threads}
            order |= {"texts": texts_of(engine), "threads_of_questions": asked}
            command = [arguments.python, Path(__file__).with_name("writer_peer.py")]
            peer = json.loads(subprocess.check_output(command, input=json.dumps(order).encode()))
            rates = [
                (asyncio.run(own_rate(engine)), ollama_rate(url, process.threads))
                for _ in range(ROUNDS)
            ]
    print(f"The peer's seconds and chunks: {peer}")
    for name, start in ("First question", 0), ("Follow-up", 1):
        ours = statistics.median(own[start::2])
        theirs = statistics.median(seconds for seconds, _ in peer[start::2])
        print(f"{name}: {ours:.1f} s against {theirs:.1f} s, {theirs / ours:.1f} times as soon")
    ours, theirs = map(statistics.median, zip(*rates, strict=True))
    print(f"Tokens a second: {ours:.1f} against {theirs:.1f}, a ratio of {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
