"""Reports and exports through the native and the compatible APIs."""

import re

import pytest
from held_report import hold_second_search
from served_library import served_library, user
from served_users import Caller

QUESTION = "Haïti : monnaie, indépendance et président"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with served_library(tmp_path_factory.mktemp("served"), vectors="off") as served:
        yield served


def start_and_leave(api, id):
    body = {"id": id, "question": QUESTION, "research": True}
    with api.stream("POST", "/api/ask", json=body) as reply:
        assert any(re.search(r'"searches": ?2', line) for line in reply.iter_lines())


def test_a_stopped_report_is_stored_with_what_it_had_and_is_exported(served, monkeypatch):
    hold_second_search(monkeypatch)
    api = Caller(served.url)
    start_and_leave(api, "stopped-report")
    status = api.post("/api/turns/stopped-report/stop").json()
    assert status["state"] == "stored"
    path = f"/api/threads/{status['thread']}"
    [turn] = api.get(path).json()["turns"]
    assert "gourde" in turn["answer"]["text"]
    assert "Pas cherché : « président »" in turn["answer"]["text"]
    assert (turn["display"]["formats"], turn["display"]["number"]) == (["docx", "pdf"], 1)

    file = api.get(f"{path}/export?format=pdf&turn=1")
    assert (file.headers["content-type"], file.content[:4]) == ("application/pdf", b"%PDF")
    assert file.headers["content-disposition"].endswith("sident.pdf")
    for query, code in ("format=ics", "export_no_deadline"), ("turn=2", "export_no_turn"):
        refusal = api.get(f"{path}/export?{query}")
        assert (refusal.status_code, refusal.json()["error"]["code"]) == (400, code)


def test_a_report_that_is_dropped_is_not_stored(served, monkeypatch):
    hold_second_search(monkeypatch)
    api, threads = Caller(served.url), served.engine.threads()
    start_and_leave(api, "dropped-report")
    assert api.delete("/api/turns/dropped-report").status_code == 204
    assert api.get("/api/turns/dropped-report").status_code == 404
    assert served.engine.threads() == threads


def test_a_client_asks_for_a_report_by_the_name_of_its_model(served):
    reply = served.openai.chat.completions.create(
        model="renvoi-research", messages=[user(QUESTION)]
    )
    text = reply.choices[0].message.content
    assert text.startswith("### Monnaie")
    assert all(fact in text for fact in ("gourde", "1804", "Jean Exemple"))
