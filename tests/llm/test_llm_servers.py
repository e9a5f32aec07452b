"""Real llama.cpp and Ollama servers, on loopback, with a real model too small to answer well."""

import json
import shutil
import subprocess
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

import pytest
from haiti import HISTORY, PRESIDENT, TRUE, talk
from model_servers import free_port, http, ollama_with_a_model, running

from renvoi._core.errors import RenvoiError
from renvoi._core.settings import parse_settings
from renvoi._llm.config import model_config
from renvoi._llm.diagnosis import diagnose
from renvoi._render.labels import is_quoted

pytestmark = pytest.mark.system

STRICT_TEMPLATE = """
{%- for message in messages %}
  {%- set place = loop.index0 - (1 if messages[0].role == 'system' else 0) %}
  {%- if message.role == 'system' and not loop.first %}
    {{- raise_exception('System message must be at the beginning.') }}
  {%- elif message.role != 'system' and (message.role == 'user') != (place % 2 == 0) %}
    {{- raise_exception('Conversation roles must alternate user/assistant/user/assistant/...') }}
  {%- endif %}
  {{- '<|im_start|>' + message.role + '\\n' + message.content + '<|im_end|>\\n' }}
{%- endfor %}
{%- if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}
""".strip()
# The model's own faults, which are not those of the protocol.
RAMBLING = {"model_loop", "model_too_long", "model_empty"}


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("servers")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def ollama(work):
    with ollama_with_a_model(work) as address:
        yield address


@pytest.fixture(scope="module")
def gguf(ollama, work):
    """As Ollama converted it."""
    for blob in (work / "models/blobs").iterdir():
        with blob.open("rb") as file:
            if file.read(4) == b"GGUF":
                return blob
    raise FileNotFoundError


@pytest.fixture
def llama(gguf, tmp_path):
    """Starts a server on the model's first `layers`, in float32, which every build runs well."""

    def start(*options, layers=30):
        model, port = tmp_path / "model.gguf", str(free_port())
        pruned = ["--prune-layers", ",".join(map(str, range(layers, 30)))] * (layers < 30)
        subprocess.run(["llama-quantize", *pruned, gguf, model, "f32"], check=True)
        stack.callback(model.unlink)
        command = ["llama-server", "-m", model, "--host", "127.0.0.1", "--port", port, "-np", "1"]
        command += ["-fa", "off", "-ctk", "f32", "-ctv", "f32", "--alias", "smol", *options]
        stack.enter_context(running(command, f"http://127.0.0.1:{port}/health", tmp_path))
        return f"http://127.0.0.1:{port}"

    with ExitStack() as stack:
        yield start


@pytest.fixture
def counted(llama):
    """A relay that notes llama.cpp's counters. One layer caches as thirty do, but faster."""
    root, calls = llama("-c", "8192", layers=1), []

    class Relay(BaseHTTPRequestHandler):
        def do_GET(self):
            sent = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "null")
            is_call = self.path.endswith("/completions")
            body = {**sent, "max_tokens": 1} if is_call else sent
            reply = http.request(self.command, root + self.path, json=body)
            if is_call:
                last = reply.raise_for_status().text.split("data: ")[-2]
                calls.append({**sent, **json.loads(last)["timings"]})
            self.send_response(reply.status_code)
            self.send_header("Content-Type", reply.headers["Content-Type"])
            self.end_headers()
            self.wfile.write(reply.content)

        do_POST = do_GET

    def tokens(messages):
        prompt = http.post(f"{root}/apply-template", json={"messages": messages}).json()["prompt"]
        return len(http.post(f"{root}/tokenize", json={"content": prompt}).json()["tokens"])

    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{relay.server_port}/v1", calls, tokens
        relay.shutdown()


def converse(engine):
    thread = None
    for question in (PRESIDENT, HISTORY):
        events = list(engine.stream(question, thread=thread))
        answer, thread = events[-1].answer, events[-1].answer.thread
        faults = {notice.code for notice in answer.notices if notice.code.startswith("model_")}
        assert faults <= RAMBLING, answer.notices
        draft = "".join(event.text for event in events if event.kind == "text")
        assert draft != answer.text or not is_quoted(answer), "the model wrote nothing"
    assert answer.followup.subject == "Haïti"
    assert "1804" in answer.sources[0].text


def test_a_conversation_through_ollama(connect, ollama):
    converse(connect(ollama, "smol", context=2048, timeout=300))
    assert [model["context_length"] for model in http.get(f"{ollama}/api/ps").json()["models"]] == [
        2048
    ]
    assert "(Ollama)" in diagnose(
        model_config(parse_settings({"model_url": f"{ollama}/v1", "model_context": "2048"})), "en"
    )
    with pytest.raises(RenvoiError, match="smol:latest"):
        diagnose(model_config(parse_settings({"model_url": ollama, "model": "other"})), "en")


def test_ollama_refuses_what_it_would_have_cut(connect, ollama, monkeypatch):
    monkeypatch.setattr("renvoi._llm.backend.estimate", lambda text: 1)
    answer = connect(ollama, "smol", context=2048).ask(PRESIDENT, history=talk(10, 30))
    assert [notice.code for notice in answer.notices] == ["model_overflow"]


def test_a_conversation_through_llama_cpp_with_a_strict_template(connect, llama, tmp_path):
    (template := tmp_path / "strict.jinja").write_text(STRICT_TEMPLATE)
    url = llama("-c", "2048", "--chat-template-file", template, "--api-key", "secret") + "/v1"
    with pytest.raises(RenvoiError, match="RENVOI_MODEL_KEY"):
        diagnose(model_config(parse_settings({"model_url": url, "model": "smol"})), "en")
    converse(connect(url, "smol", key="secret", timeout=300))

    twice = {"messages": [{"role": "user", "content": "a"}] * 2}
    refusal = http.post(f"{url}/chat/completions", json=twice, headers={"X-Api-Key": "secret"})
    assert "must alternate" in refusal.text
    history = [{"role": "user", "content": PRESIDENT}, {"role": "assistant", "content": TRUE}]
    late = connect(url, "smol", reminder="system").ask(HISTORY, history=history)
    assert [notice.code for notice in late.notices] == ["model_template"]


def test_a_follow_up_reads_its_history_from_the_cache(connect, counted):
    url, calls, tokens = counted
    engine, history = connect(url, "smol"), talk(20, 16)
    engine.ask(PRESIDENT, history=history)
    history += [{"role": "user", "content": PRESIDENT}, {"role": "assistant", "content": TRUE}]
    answer = engine.ask(HISTORY, history=history)
    system, *sent, last = calls[-1]["messages"]
    assert len(sent) == len(history)
    assert last["content"].split("\n\n")[-2] in answer.followup.reminder
    cached = calls[-1]["cache_n"] - tokens([system])
    print(f"{cached} of {tokens(sent)} tokens of history came from the cache")
    assert tokens(sent) >= 5000
    assert cached >= 0.9 * tokens(sent)


def test_a_long_thread_seldom_loses_its_cache(connect, counted):
    url, calls, tokens = counted
    engine, thread = connect(url, "smol"), talk(40, 33)
    assert tokens(thread) >= 20_000
    for turn in range(len(thread) // 2 + 1):
        engine.ask(PRESIDENT, history=thread[: 2 * turn])
    assert len(calls) == len(thread) // 2 + 1
    assert all(call["cache_n"] + call["prompt_n"] + call["max_tokens"] <= 8192 for call in calls)
    lost = sum(b["cache_n"] < tokens(a["messages"][:-1]) - 10 for a, b in pairwise(calls))
    print(f"{lost} of {len(calls)} turns lost their prefix, in {tokens(thread)} tokens")
    assert 0 < lost <= len(calls) / 5
