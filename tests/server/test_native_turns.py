"""A turn that has an id belongs to the server: it outlives its client, and is stored once."""

import secrets
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from household import empty
from live_server import PATIENCE_S, sent_events, serving, wait_until
from served_library import new_engine
from served_users import Caller, outcome, token_for

from renvoi._engine import workspace
from renvoi._store.turn_notes import TurnNotes


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with (
        new_engine(tmp_path_factory.mktemp("home"), vectors="off") as engine,
        serving(engine) as url,
    ):
        yield engine, url


@pytest.fixture
def engine(served):
    empty(served[0])
    return served[0]


@pytest.fixture
def api(served, engine):
    return Caller(served[1])


@pytest.fixture
def body():
    return {"id": secrets.token_hex(8), "question": "Bonjour"}


@pytest.fixture
def gate(monkeypatch):
    """Holds every turn before its first step."""
    gate, answer_turn = threading.Event(), workspace.answer_turn

    def held(*arguments):
        assert gate.wait(PATIENCE_S)
        return (yield from answer_turn(*arguments))

    monkeypatch.setattr(workspace, "answer_turn", held)
    yield gate
    gate.set()


def ask_and_leave(api, body):
    with api.stream("POST", "/api/ask", json=body) as reply:
        assert reply.status_code == 200


def last_event(reply):
    return sent_events(reply.text)[-1][1]


def state_of(api, body):
    return api.get(f"/api/turns/{body['id']}").json()["state"]


def test_it_goes_on_is_listed_and_is_found_again(api, engine, body, gate, served):
    ask_and_leave(api, body)
    ask_and_leave(api, body)
    [listed] = [s for s in api.get("/api/threads").json()["unfinished"] if s["id"] == body["id"]]
    assert (listed["state"], listed["request"]["question"]) == ("running", "Bonjour")
    stranger = Caller(served[1], token_for(engine, "bob"))
    assert stranger.get("/api/threads").json()["unfinished"] == []
    assert outcome(stranger.post(f"/api/turns/{body['id']}/stop")) == (404, "turn_not_found")
    gate.set()
    followed = last_event(api.get(f"/api/turns/{body['id']}/events"))
    assert last_event(api.post("/api/ask", json=body)) == followed
    assert [(thread.id, thread.turns) for thread in engine.threads()] == [
        (followed["answer"]["thread"], 1)
    ]


def test_a_stopped_turn_is_never_stored_and_may_be_asked_again(api, engine, body, gate):
    ask_and_leave(api, body)
    assert api.post(f"/api/turns/{body['id']}/stop").json()["state"] == "stopped"
    assert last_event(api.get(f"/api/turns/{body['id']}/events"))["error"]["code"] == "stopped"
    gate.set()
    wait_until(lambda: 'renvoi_jobs{queue="turns",state="running"} 0' in api.get("/metrics").text)
    assert engine.threads() == []
    assert last_event(api.post("/api/ask", json=body))["kind"] == "answer"
    assert len(engine.threads()) == 1


def test_a_stop_that_comes_while_it_is_stored_says_so(api, engine, body, monkeypatch):
    storing, go_on, append = threading.Event(), threading.Event(), TurnNotes.append

    def slow(*arguments):
        storing.set()
        assert go_on.wait(PATIENCE_S)
        return append(*arguments)

    monkeypatch.setattr(TurnNotes, "append", slow)
    ask_and_leave(api, body)
    assert storing.wait(PATIENCE_S)
    threading.Timer(0.3, go_on.set).start()
    status = api.post(f"/api/turns/{body['id']}/stop").json()
    assert (status["state"], [status["thread"]]) == ("stored", [t.id for t in engine.threads()])


def test_two_servers_on_one_store_keep_it_once(api, engine, body, gate):
    with serving(engine) as other:
        callers = [api, Caller(other)]
        with ThreadPoolExecutor() as pool:
            replies = pool.map(lambda caller: caller.post("/api/ask", json=body), callers)
            wait_until(lambda: all(c.get(f"/api/turns/{body['id']}").is_success for c in callers))
            gate.set()
            assert [last_event(reply)["kind"] for reply in replies] == ["answer", "answer"]
    assert [thread.turns for thread in engine.threads()] == [1]


def test_a_deleted_thread_takes_its_notes_and_its_running_turn(api, engine, body, gate):
    gate.set()
    thread = last_event(api.post("/api/ask", json=body))["answer"]["thread"]
    gate.clear()
    ask_and_leave(
        api, following := {"id": "the-second-turn", "question": "Merci", "thread": thread}
    )
    assert state_of(api, following) == "running"
    api.delete(f"/api/threads/{thread}")
    assert [api.get(f"/api/turns/{b['id']}").status_code for b in (body, following)] == [404, 404]
    assert engine._workspace.turn_notes.of_thread(thread) == {}


def test_a_refused_turn_has_its_status_and_can_be_forgotten(api, body):
    assert outcome(api.post("/api/ask", json=body | {"thread": "x"})) == (404, "thread_not_found")
    assert state_of(api, body) == "failed"
    assert api.delete(f"/api/turns/{body['id']}").status_code == 204
    assert api.get(f"/api/turns/{body['id']}").status_code == 404
