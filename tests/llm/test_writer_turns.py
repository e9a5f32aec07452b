"""The built-in writer, with SmolLM2-135M: its process, its line, its cache and its faults."""

import json
import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import psutil
import pytest
from household import write_papers
from live_server import serving, wait_until
from served_library import new_engine
from served_users import Caller, token_for
from tiny_writer import MODEL, busy

from renvoi._core.concurrency import Cancellation
from renvoi._engine.writer import propose
from renvoi._llm.local import origin

PAY, RENT = "Quel est le net payé en novembre 2025 ?", "Quel est le montant du loyer ?"


@pytest.fixture(scope="module")
def papers(tmp_path_factory):
    return write_papers(tmp_path_factory.mktemp("papers"))


@pytest.fixture(scope="module")
def writing(tmp_path_factory, papers):
    with new_engine(tmp_path_factory.mktemp("home"), model=MODEL) as engine:
        engine.add(papers)
        yield engine
        engine._services.writer.runtime.stop()


def process_of(engine):
    return engine._services.writer.runtime.start("fr")


def steps(events):
    return [event.step for event in events if event.kind == "step"]


def renvoi(*arguments, **settings):
    variables = {f"RENVOI_{name.upper()}": str(value) for name, value in settings.items()}
    command = [sys.executable, "-m", "renvoi", *arguments]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    return done.stdout


def test_the_best_quote_comes_first_and_nothing_unconfirmed_is_kept(writing):
    events = list(writing.stream(PAY))
    kinds, answer = [event.kind for event in events], events[-1].answer
    assert kinds.index("sources") < kinds.index("text")
    assert "2 359,53" in events[kinds.index("sources")].quote
    assert {sentence.verdict for sentence in answer.sentences} == {"supported"}
    assert answer.usage.completion > 0
    assert writing.thread(answer.thread)[0].usage == answer.usage


def test_only_a_few_lines_are_read_at_each_turn_even_after_a_restart(writing):
    process_of(writing).stop()
    events = list(writing.stream(PAY))
    assert steps(events)[3:6] == ["write", "load", "write"]
    first = events[-1].answer
    for answer in first, writing.ask("Et en décembre ?", thread=first.thread):
        assert answer.usage.prompt - answer.usage.cached < 150 < answer.usage.cached


def test_engines_share_one_process_that_no_other_account_can_use(writing, tmp_path):
    process = process_of(writing)
    with new_engine(tmp_path, model=MODEL) as other:
        assert process_of(other) is process
    connections = psutil.Process(process._process.pid).net_connections("inet")
    assert connections == []
    assert stat.S_IMODE(os.stat(os.path.dirname(process.socket)).st_mode) == 0o700
    with httpx2.Client(transport=httpx2.HTTPTransport(uds=process.socket)) as client:
        assert client.post(f"{process.url}/completions", json={"prompt": "a"}).status_code == 401


def test_turns_wait_in_line_say_so_and_may_leave(writing):
    leaving, staying = writing.stream(PAY), writing.stream(RENT)
    with ThreadPoolExecutor(2) as pool:
        with busy(writing):
            for events in leaving, staying:
                assert any(event.kind == "step" and event.step == "queue" for event in events)
            left, stayed = pool.submit(list, leaving), pool.submit(list, staying)
            leaving.close()
            assert left.result() == []
            assert not stayed.done()
        assert "815" in stayed.result()[-1].answer.text


def test_a_turn_is_stopped_while_its_prompt_is_read(writing):
    events, threads = writing.stream(RENT), writing.threads()
    assert any(event.kind == "sources" for event in events)
    with ThreadPoolExecutor(1) as pool:
        worker = psutil.Process(process_of(writing)._process.pid)
        worker.suspend()
        rest = pool.submit(list, events)
        wait_until(lambda: writing._services.writer.runtime.line._tickets)
        events.close()
        assert rest.result() == []
        worker.resume()
    assert writing.threads() == threads
    assert writing.ask(PAY).usage


def test_quotes_stand_in_when_the_process_dies_and_it_starts_again(writing):
    worker = psutil.Process(process_of(writing)._process.pid)
    writing.ask(PAY)
    worker.suspend()
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(writing.ask, PAY)
        wait_until(lambda: writing._services.writer.runtime.line._tickets)
        worker.kill()
    assert "2 359,53" in answer.result().text
    assert writing.ask(PAY).usage


def test_a_grammar_holds_the_model_to_its_form(writing):
    schema = {"type": "object", "properties": {"x": {"enum": ["Loisirs", 'a "b"']}}}
    schema |= {"required": ["x"], "additionalProperties": False}
    reply = propose(writing._services.writer, "fr", Cancellation(), "Say hello.", schema)
    assert reply["x"] in ("Loisirs", 'a "b"')


def test_a_file_is_used_by_its_path_and_its_process_ends_with_the_command(writing, papers):
    file = writing._services.writer.runtime.file
    process_of(writing)

    def is_left(process):
        variables = process.info["environ"] or {}
        return variables.get("RENVOI_CONTACT") == str(file.parent / "mark")

    answer = json.loads(
        renvoi("ask", "--model", file, "--in", papers, "--json", PAY, contact=file.parent / "mark")
    )
    assert answer["usage"]["completion"] > 0
    wait_until(lambda: not any(map(is_left, psutil.process_iter(["environ"]))))


@pytest.mark.parametrize(
    ("content", "code"), [(None, "writer_no_file"), (b"GGUF, or not", "writer_cannot_start")]
)
def test_a_wrong_file_gives_quotes_and_a_notice(tmp_path, papers, content, code):
    if content:
        (tmp_path / "a.gguf").write_bytes(content)
    with new_engine(tmp_path / "home", model=str(tmp_path / "a.gguf"), vectors="off") as engine:
        engine.add(papers)
        answer = engine.ask(PAY)
    assert "2 359,53" in answer.text
    assert [notice.code for notice in answer.notices] == [code]


def test_doctor_names_the_vector_instructions_and_downloads_nothing(writing, tmp_path):
    def check(**settings):
        lines = map(json.loads, renvoi("doctor", "--json", **settings).splitlines())
        return next(line for line in lines if line["name"] == "model")

    features = process_of(writing).features
    assert features
    assert ", ".join(features) in check(model=MODEL)["message"]
    missing = check(model="local", cache=tmp_path / "cache")
    assert (missing["status"], "6168 Mo" in missing["message"]) == ("missing", True)
    assert not (tmp_path / "cache").exists()


def test_the_operator_turns_it_on_and_off_and_clients_get_real_counts(
    tmp_path, papers, monkeypatch
):
    monkeypatch.setattr(origin, "DEFAULT", origin.TINY)
    (tmp_path / "renvoi.toml").write_text("# Mine\nrate_limit = 5000\n")
    asked = {"messages": [{"role": "user", "content": PAY}]}
    with new_engine(tmp_path) as engine, serving(engine) as url:
        engine.add(papers)
        api, user = Caller(url), Caller(url, token_for(engine, "ada"))
        assert api.post("/v1/chat/completions", json=asked).json()["usage"]["total_tokens"] == 0
        assert not user.get("/api/status").json()["writer"]["may_switch"]
        assert user.put("/api/writer").status_code == 403
        assert api.put("/api/writer").status_code == 204
        wait_until(lambda: api.get("/api/status").json()["chat_model"])
        wait_until(lambda: 'model = "local"' in (tmp_path / "renvoi.toml").read_text())
        usage = api.post("/v1/chat/completions", json=asked).json()["usage"]
        assert usage["total_tokens"] > usage["prompt_tokens"] > 300
        assert api.respond(PAY).json()["usage"]["input_tokens"] == usage["prompt_tokens"]
        assert api.delete("/api/writer").status_code == 204
        assert not engine._services.writer.runtime.is_running
        assert api.ask(PAY)["usage"] is None
    assert (tmp_path / "renvoi.toml").read_text() == "# Mine\nrate_limit = 5000\n"
