"""Each fault ends with an answer, and a notice that names its cause."""

import itertools
import json
import logging
import socket

import pytest
from haiti import HISTORY, PRESIDENT, TRUE, talk
from scripted_model import CUT, STALL, Refusal

from renvoi import Engine, UsageError
from renvoi._cli import main

KEY = "sk-tres-secrete-123"
OVERFLOW = {"error": {"type": "exceed_context_size_error", "n_prompt_tokens": 9000, "n_ctx": 2048}}


def assert_quoted(answer, code):
    assert [notice.code for notice in answer.notices] == [code]
    assert "Jean Exemple, élu en 2024" in answer.text
    assert {sentence.reason for sentence in answer.sentences} == {"citation exacte"}


@pytest.fixture
def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unused.getsockname()[1]}"


@pytest.mark.parametrize("route", ["", "/v1"])
def test_a_refused_connection(connect, closed_port, route):
    assert_quoted(connect(closed_port + route).ask(PRESIDENT), "model_unreachable")


@pytest.mark.parametrize(
    ("reply", "code", "said"),
    [
        (Refusal(401, {"error": {"message": "bad"}}), "model_bad_key", "RENVOI_MODEL_KEY"),
        (Refusal(429, "", {"Retry-After": "90"}), "model_rate_limited", "dans 90 s"),
        (Refusal(429, "", {"Retry-After": "0"}), "model_rate_limited", "plus tard"),
        (Refusal(500, {"error": "out of memory"}), "model_failed", "HTTP 500, out of memory"),
        (Refusal(502, "<html>Bad gateway</html>"), "model_failed", "(HTTP 502)"),
        (Refusal(500, "System message must be at the beginning."), "model_template", "REMINDER"),
        (Refusal(404, {"error": "model 'x' not found"}), "model_unknown", "siens : scripted"),
        (Refusal(400, OVERFLOW), "model_overflow", "RENVOI_MODEL_CONTEXT"),
        (Refusal(200, "<html>Bienvenue</html>"), "model_wrong_url", "/v1"),
        (["Le président", {"error": {"message": "GPU lost"}}], "model_failed", "GPU lost"),
        (["Le président", CUT], "model_cut", "coupée"),
        ([STALL], "model_stalled", "2 s"),
        ([" \n"], "model_empty", "vide"),
        (["<think>Voyons"], "model_empty", "vide"),
        (itertools.repeat("le président "), "model_loop", "boucle"),
    ],
)
def test_a_fault_before_any_sentence_gives_quotes(connect, server, url, reply, code, said):
    server.says(reply)
    events = list(connect(url, timeout=2).stream(PRESIDENT))
    answer = events[-1].answer
    assert_quoted(answer, code)
    assert said in answer.notices[0].message
    start = max(n for n, event in enumerate(events) if event.kind == "step")
    assert "".join(event.text for event in events[start:] if event.kind == "text") == answer.text


@pytest.mark.parametrize(
    ("ending", "code"),
    [
        ([CUT], "model_cut"),
        ([STALL], "model_stalled"),
        ([{"error": {"message": "GPU lost"}}], "model_failed"),
        ([{"choices": [{"delta": {}, "finish_reason": "error"}]}], "model_failed"),
        ([{"choices": [{"delta": {}, "finish_reason": "length"}]}], "model_too_long"),
    ],
)
def test_a_later_fault_keeps_the_finished_sentences(connect, server, ending, code):
    server.says([f"{TRUE} Il a été élu en 20", *ending])
    answer = connect(server.url, timeout=2).ask(PRESIDENT)
    assert answer.text == TRUE
    assert [notice.code for notice in answer.notices] == [code]


@pytest.mark.parametrize("repeated", [TRUE, "Jean Exemple [1]."])
def test_a_model_that_repeats_a_sentence_is_hung_up_on(writing, server, repeated):
    server.says(itertools.repeat(f"{repeated} "))
    answer = writing.ask(PRESIDENT)
    assert (answer.text.count(repeated), answer.notices[0].code) == (1, "model_loop")
    assert server.hung_up.wait(20)


def test_endless_reasoning_is_stopped(writing, server):
    server.says(itertools.chain(["<think>"], (f"{n * n} " for n in itertools.count())))
    assert_quoted(writing.ask(PRESIDENT), "model_too_long")


def test_empty_chunks_do_not_keep_a_stalled_call_alive(connect, server):
    server.says(itertools.repeat({"choices": []}))
    assert_quoted(connect(server.url, timeout=1).ask(PRESIDENT), "model_stalled")


def test_a_short_wait_is_waited_for(writing, server):
    server.says(Refusal(429, "", {"Retry-After": "1"}), TRUE)
    answer = writing.ask(PRESIDENT)
    assert (answer.text, answer.notices, len(server.calls)) == (TRUE, [], 2)


def test_an_overflow_teaches_the_window(writing, server):
    server.says(Refusal(400, OVERFLOW), TRUE)
    for _ in range(2):
        assert writing.ask(PRESIDENT, history=talk(30, 10)).text == TRUE
    refused, second, third = (len(call["messages"]) for call in server.calls)
    assert second == third < refused


def test_a_question_that_cannot_fit_is_never_sent(connect, server):
    answer = connect(server.url, context=2048).ask(PRESIDENT + " ?" * 1900)
    assert_quoted(answer, "model_overflow")
    assert server.calls == []


def test_what_a_server_refuses_is_left_out_from_then_on(writing, server):
    server.says(
        Refusal(400, {"error": {"message": "Unsupported parameter: 'max_tokens'"}}),
        Refusal(422, {"detail": [{"type": "extra_forbidden", "loc": ["body", "temperature"]}]}),
        Refusal(500, {"error": {"message": "Jinja Exception: System role not supported"}}),
        TRUE,
    )
    first = writing.ask(PRESIDENT)
    writing.ask(HISTORY, thread=first.thread)
    assert (first.text, first.notices) == (TRUE, [])
    assert len(server.calls) == 5
    assert set(server.calls[-1]) == {"model", "messages", "stream", "stream_options"}
    assert [message["role"] for message in server.messages] == ["user", "assistant", "user"]


def test_the_key_goes_to_the_server_and_nowhere_else(connect, server, url, caplog):
    caplog.set_level(logging.DEBUG)
    server.says(Refusal(400, {"error": f"Bearer {KEY} is malformed"}))
    engine = connect(url, key=KEY)
    answer = engine.ask(PRESIDENT)
    assert server.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert "malformed" in answer.notices[0].message
    assert (
        KEY
        not in repr([answer, engine._services.settings, engine._services.llm.config]) + caplog.text
    )
    stored = (path for path in engine._services.settings.home.rglob("*") if path.is_file())
    assert not any(KEY.encode() in path.read_bytes() for path in stored)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"MODEL": "qwen"}, "--model-url"),
        ({"MODEL_URL": f"http://me:{KEY}@127.0.0.1/v1"}, "model_url"),
        ({"MODEL_URL": "ftp://127.0.0.1"}, "model_url"),
        ({"MODEL_URL": "127.0.0.1:port"}, "model_url"),
        ({"MODEL_URL": "127.0.0.1", "MODEL_KEY": f"{KEY}\né"}, "model_key"),
        ({"MODEL_URL": "127.0.0.1", "MODEL_CONTEXT": "512"}, "2048"),
    ],
)
def test_a_wrong_setting_is_refused(settings, said, monkeypatch):
    for name, value in settings.items():
        monkeypatch.setenv(f"RENVOI_{name}", value)
    with pytest.raises(UsageError, match=said) as raised:
        Engine()
    assert KEY not in str(raised.value)


def test_doctor_names_what_is_wrong(server, url, closed_port, capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("RENVOI_CACHE", str(tmp_path / "no models to load"))

    def doctor(address, status):
        assert main(["doctor", "--json", "--model", "scripted", "--model-url", address]) == status
        checks = map(json.loads, capsys.readouterr().out.splitlines())
        return next(check["message"] for check in checks if check["name"] == "model")

    assert "Aucun serveur" in doctor(closed_port, 1)
    server.says(Refusal(401))
    assert "clé" in doctor(url, 1)
    server.says(Refusal(404, {"error": {"message": "The model `x` does not exist"}}))
    assert "siens : scripted" in doctor(url, 1)
    server.says("Yes.")
    assert "8192 jetons" in doctor(url + "/", 0)
