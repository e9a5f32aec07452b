"""No route gives one user anything of another's, or of the server's disk."""

from types import SimpleNamespace

import pytest
from fastapi.routing import iter_route_contexts
from live_server import serving
from loopback_web import Site
from scripted_model import ScriptedModel
from served_library import new_engine, user
from served_users import CODE, OPERATOR, Caller, outcome, pdf_of, token_for

from renvoi._engine.workspace import Workspace
from renvoi._llm.config import ModelConfig
from renvoi._server.app import create_app
from renvoi._store import SHARED
from renvoi._store.users import Users

SECRETS = {"ada": "albatros", "bob": "bergamote", "operator": "ornithorynque"}
RULE = "Le billet du phare vaut 7 euros."
FOLDER = "folder-on-the-server"

# Each route is here. `found` gives what the caller owns, `by id` is asked for what `them` owns, and
# `blind` holds nobody's data. The removals come last.
ROUTES = {
    "openapi": ("blind", lambda them: {}),
    "health": ("blind", lambda them: {}),
    "metrics": ("blind", lambda them: {}),
    "index": ("blind", lambda them: {}),
    "page_file": ("blind", lambda them: {"path": {"name": "main.js"}}),
    "create_pass": ("blind", lambda them: {"json": {"path": f"/api/documents/{them.pdf}/file"}}),
    "models": ("blind", lambda them: {}),
    "get_status": ("blind", lambda them: {}),
    "download_model": ("blind", lambda them: {"path": {"name": "reranker"}}),
    "turn_writer_on": ("blind", lambda them: {}),
    "turn_writer_off": ("blind", lambda them: {}),
    "speech": ("blind", lambda them: {"json": {"input": ""}}),
    "transcribe": ("blind", lambda them: {}),
    "list_documents": ("found", lambda them: {}),
    "list_threads": ("found", lambda them: {"params": {"q": "coffre"}}),
    "upload_document": (
        "found",
        lambda them: {"params": {"name": "note.md", "if_exists": "replace"}, "content": b"\0" * 9},
    ),
    "chat_completions": ("found", lambda them: {"json": {"messages": [user(CODE)]}}),
    "responses": ("found", lambda them: {"json": {"input": CODE}}),
    "responses previous": (
        "by id",
        lambda them: {"json": {"input": "Merci", "previous_response_id": them.response}},
    ),
    "ask": ("found", lambda them: {"json": {"question": CODE}}),
    "ask thread": ("by id", lambda them: {"json": {"question": "Merci", "thread": them.thread}}),
    "ask within": ("by id", lambda them: {"json": {"question": "Merci", "within": [them.pdf]}}),
    "verify": ("found", lambda them: {"json": {"text": "Le coffre a un code."}}),
    "verify within": ("by id", lambda them: {"json": {"text": "Merci", "within": [them.pdf]}}),
    "check_version": ("by id", lambda them: {"path": {"id": them.pdf}}),
    "get_file": ("by id", lambda them: {"path": {"id": them.pdf}}),
    "draw_page": ("by id", lambda them: {"path": {"id": them.pdf, "page": 1}, "json": {}}),
    "get_thread": ("by id", lambda them: {"path": {"id": them.thread}}),
    "export_thread": ("by id", lambda them: {"path": {"id": them.thread}}),
    "rename_thread": ("by id", lambda them: {"path": {"id": them.spare}, "json": {"title": "x"}}),
    "delete_thread": ("by id", lambda them: {"path": {"id": them.spare}}),
    "get_turn": ("by id", lambda them: {"path": {"id": them.turn}}),
    "follow_turn": ("by id", lambda them: {"path": {"id": them.turn}}),
    "stop_turn": ("by id", lambda them: {"path": {"id": them.turn}}),
    "forget_turn": ("by id", lambda them: {"path": {"id": them.turn}}),
    "library_summary": ("blind", lambda them: {}),
    "list_watches": ("blind", lambda them: {}),
    "browse_library": ("found", lambda them: {"params": {"q": "note"}}),
    "list_revisions": ("blind", lambda them: {"params": {"id": them.pdf}}),
    "declare_revision": (
        "by id",
        lambda them: {
            "path": {"earlier": them.pdf, "later": them.copy},
            "json": {"replaces": False},
        },
    ),
    "forget_revision": ("by id", lambda them: {"path": {"earlier": them.pdf, "later": them.copy}}),
    "remove_documents": ("by id", lambda them: {"params": {"id": [them.copy]}}),
    "remove_document": ("by id", lambda them: {"path": {"id": them.draft}}),
}


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("office") / FOLDER).mkdir()
    (folder / "rules.pdf").write_bytes(pdf_of(RULE))
    settings = {"token": OPERATOR, "vectors": "off", "rate_limit": "1000"}
    # Whose passages are read does not depend on the checker, which is slow to load.
    settings["checker"] = str(folder / "no-checker")
    with new_engine(folder / "home", **settings) as engine, serving(engine) as url:
        Workspace(engine._services, SHARED).add(folder / "rules.pdf")
        # The operator turns the writer on, which must not fetch its gigabytes.
        engine._services.writer.start = lambda *_: None
        people = {}
        for name, secret in SECRETS.items():
            api = Caller(url, OPERATOR if name == "operator" else token_for(engine, name))
            people[name] = them = SimpleNamespace(api=api, secret=secret)
            content = pdf_of(f"Le code du coffre est {secret}.")
            if name == "operator":
                (folder / "own.pdf").write_bytes(content)
                engine.add(folder / "own.pdf")
                [them.pdf] = [one.id for one in engine.documents() if not one.shared]
            else:
                them.pdf = api.add("coffre.pdf", content)
            api.add("note.md", f"# Note {secret}\n\nRien de neuf.")
            them.draft = api.add("brouillon.txt", "Il pleut.")
            them.copy = api.add("copie.txt", "Il neige.")
            them.turn = f"the-turn-of-{name}"
            them.thread, them.spare = (
                api.ask(CODE, id=them.turn)["thread"],
                api.ask("Bonjour")["thread"],
            )
            api.patch(f"/api/threads/{them.thread}", json={"title": f"Coffre {secret}"})
            them.response = api.respond(CODE).json()["id"]
        routes = list(iter_route_contexts(create_app(engine._services).routes))
        yield SimpleNamespace(engine=engine, url=url, folder=folder, routes=routes, **people)


def calls(office, case, api, them):
    """The replies of a route, at each of its paths."""
    for route in office.routes:
        if route.name == case.split()[0]:
            options = ROUTES[case][1](them)
            path = route.path.format(**options.pop("path", {}))
            yield api.request(min(route.methods), path, **options)


def test_no_route_is_left_out(office):
    assert {route.name for route in office.routes} == {case.split()[0] for case in ROUTES}


def test_every_route_but_health_and_the_page_refuses_a_missing_or_revoked_token(office):
    token = token_for(office.engine, "gone")
    assert Caller(office.url, token).get("/v1/models").status_code == 200
    Users(office.engine._services.store).revoke("gone")
    for api in Caller(office.url, None), Caller(office.url, token):
        replies = [(case, one) for case in ROUTES for one in calls(office, case, api, office.ada)]
        let_in = {case for case, reply in replies if reply.status_code != 401}
        assert let_in == {"health", "index", "page_file"}


@pytest.mark.parametrize("case", ROUTES)
def test_a_route_keeps_users_apart(office, case):
    kind = ROUTES[case][0]
    pairs = [(office.bob, office.ada), (office.ada, office.operator), (office.operator, office.bob)]
    for me, them in pairs:
        for reply in calls(office, case, me.api, them):
            shown = f"{reply.text} {reply.headers}"
            known = [secret for secret in SECRETS.values() if secret in shown]
            assert known == [me.secret] * (kind == "found")
            assert FOLDER not in shown
            assert (reply.status_code == 404) == (kind == "by id")
    # The same request works for its owner, so that is why it was refused.
    for them in (office.ada, office.operator) if kind == "by id" else ():
        assert all(reply.is_success for reply in calls(office, case, them.api, them))


def test_the_shared_library_is_read_by_all_and_removed_by_none(office):
    for me in office.ada, office.operator:
        [shared] = [document for document in me.api.documents() if document["shared"]]
        assert (shared["name"], shared["uploaded"]) == ("rules.pdf", False)
        assert outcome(me.api.delete(f"/api/documents/{shared['id']}")) == (403, "shared_document")
        answer = me.api.ask("Combien vaut le billet du phare ?", within=[shared["id"]])
        assert RULE in answer["text"]
        thread = f"/api/threads/{answer['thread']}"
        assert FOLDER not in me.api.get(thread).text + me.api.get(f"{thread}/export").text


def test_a_shared_file_is_served_as_it_was_added_and_not_from_its_path(office):
    [shared] = [document["id"] for document in office.bob.api.documents() if document["shared"]]
    added = (file := office.folder / "rules.pdf").read_bytes()
    file.write_bytes(pdf_of("Une note que personne ne doit lire."))
    assert office.bob.api.get(f"/api/documents/{shared}/file").content == added
    page = office.bob.api.post(f"/api/documents/{shared}/pages/1", json={"passage": RULE})
    assert page.json()["passage"]


def test_a_path_that_a_user_gives_is_never_read(office):
    api, file = office.bob.api, office.folder / "own.pdf"
    for path in str(file), file.as_uri(), str(office.folder / "rules.pdf"), "~":
        asked = api.post("/api/ask", json={"question": CODE, "within": [path]})
        assert outcome(asked) == (404, "document_not_found")
        claim = {"text": "Le coffre a un code [1].", "sources": [{"url": path, "text": "Rien."}]}
        assert office.operator.secret not in api.post("/api/verify", json=claim).text
    document = api.add(str(file.with_suffix(".txt")), "Le mien.")
    assert api.get(f"/api/documents/{document}/file").text == "Le mien."


def test_only_the_operator_has_the_metrics(office):
    assert outcome(office.ada.api.get("/metrics")) == (403, "operator_only")
    assert "ada" not in office.operator.api.get("/metrics").text


def test_each_user_has_their_own_web_cache_and_is_told_where_words_go(tmp_path, monkeypatch):
    monkeypatch.setattr(ModelConfig, "is_hosted", True)
    monkeypatch.setenv("no_proxy", "*")
    with Site({"/phare": f"<p>{RULE}</p>"}) as site, ScriptedModel(RULE) as model:
        site.lists("/phare")
        settings = {"web": "on", "scope": "web", "providers": "searxng", "searxng_url": site.url}
        settings |= {"allow_hosts": f"127.0.0.1:{site.port}", "model_url": model.url}
        settings |= dict.fromkeys(("reranker", "embedder", "checker"), str(tmp_path / "no-model"))
        with new_engine(tmp_path, model="scripted", **settings) as engine, serving(engine) as url:
            ada, bob = (Caller(url, token_for(engine, name)) for name in ("ada", "bob"))
            for api, first in (ada, True), (ada, False), (bob, True):
                site.asked.clear()
                codes = [one["code"] for one in api.ask("Que vaut le billet du phare ?")["notices"]]
                assert site.paths() == ["/search", "/phare"] * first
                assert ["web_providers" in codes, "model_hosted" in codes] == [first, first]
