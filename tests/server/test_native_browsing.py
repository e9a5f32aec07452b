"""The library by folders and groups, what replaces what, and a folder as a turn's scope."""

import pytest
from household import empty, prices, write_papers
from live_server import serving
from served_library import new_engine
from served_users import Caller, outcome, token_for

from renvoi._engine.workspace import Workspace
from renvoi._store import SHARED
from renvoi._store.revisions import Revisions

FEE = "Quel est le prix d'une entrée ?"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with (
        new_engine(tmp_path_factory.mktemp("home"), vectors="off") as engine,
        serving(engine) as url,
    ):
        yield engine, url


@pytest.fixture
def engine(served, tmp_path):
    empty(served[0])
    served[0].add(write_papers(tmp_path / "secret-place" / "Papiers"))
    return served[0]


@pytest.fixture
def api(served, engine):
    return Caller(served[1])


def rows(api, **query):
    return api.get("/api/library", params=query).json()["rows"]


def folder_id(api, *names):
    folder = ""
    for name in names:
        [folder] = [row["id"] for row in rows(api, folder=folder) if row["name"] == name]
    return folder


def id_of(api, words):
    [row] = rows(api, q=words)
    return row["id"]


def links(api, document):
    found = api.get("/api/library/revisions", params={"id": document}).json()["revisions"]
    return {(link["earlier"]["id"], link["later"]["id"]): link["revision"] for link in found}


def test_folders_and_look_alikes_come_a_page_at_a_time(api):
    assert [(row["name"], row["documents"]) for row in rows(api)] == [("Papiers", 7)]
    assert "secret-place" not in api.get("/api/library?flat=true").text
    top = folder_id(api, "Papiers")
    assert [row["name"] for row in rows(api, folder=top, offset=1, limit=1)] == ["Loisirs"]
    [group] = rows(api, folder=(work := folder_id(api, "Papiers", "Travail")))
    assert (group["kind"], group["name"], group["documents"]) == ("group", "Bulletin de paie", 3)
    assert len(rows(api, folder=work, group=group["id"])) == 3
    assert outcome(api.get("/api/library?folder=x")) == (404, "folder_gone")


@pytest.mark.parametrize(
    "words",
    [
        "Floc’h",
        "FLOC'H",
        "18/08/2023",
        "18.8.2023",
        "18 aout 2023",
        "Aug 18, 2023",
        "août 2023 logement",
    ],
)
def test_the_filter_takes_any_apostrophe_and_any_spelling_of_a_date(api, words):
    assert [row["name"] for row in rows(api, q=words)] == ["bail Floc'h.md"]


def test_a_user_sees_no_folder_above_the_shared_documents(api, engine, served, tmp_path):
    shared = Workspace(engine._services, SHARED)
    shared.add(write_papers(tmp_path / "on-the-server"))
    reader = Caller(served[1], token_for(engine, "ada"))
    names = [row["name"] for row in rows(reader)]
    shared.uploads.remove(shared.documents())
    assert names == ["Logement", "Loisirs", "Travail"]


def test_what_replaces_what_is_corrected_and_erased_with_a_document(api, engine):
    lease, amendment = id_of(api, "floc'h"), id_of(api, "avenant")
    old, new = id_of(api, "tarifs 2024"), id_of(api, "tarifs 2025")
    assert links(api, lease) == {(lease, amendment): "amends"}
    assert links(api, new) == {(old, new): "replaces"}
    revisions = engine._workspace.revisions

    api.put(f"/api/library/revisions/{new}/{old}", json={"replaces": True})
    assert revisions.all() == {(new, old): True, (old, new): False}
    assert links(api, old) == {(old, new): "none", (new, old): "replaces"}
    assert Revisions(engine._services.store, "user:bob").all() == {}
    api.put(f"/api/library/revisions/{old}/{new}", json={"replaces": True})
    assert revisions.all() == {(old, new): True}
    api.delete(f"/api/library/revisions/{old}/{new}")
    assert revisions.all() == {}

    same = api.put(f"/api/library/revisions/{old}/{old}", json={"replaces": True})
    assert outcome(same) == (400, "replaces_itself")
    revisions.declare(old, new, replaces=False)
    revisions.declare(lease, amendment, replaces=True)
    engine.remove(old)
    engine.remove(amendment)
    assert revisions.all() == {}


def test_links_are_found_when_too_many_papers_share_a_kind(api, monkeypatch):
    monkeypatch.setattr("renvoi._server.revision_index.MAX_SHARING", 2)
    lease, amendment = id_of(api, "floc'h"), id_of(api, "avenant")
    assert links(api, lease) == links(api, amendment) == {(lease, amendment): "amends"}


def test_a_folder_is_a_scope_that_follows_its_files(api, engine):
    api.upload("tarifs.md", prices(2020, 3), folder="Anciens/../2020")
    folder = folder_id(api, "Anciens")
    answer = api.ask(FEE, folder=folder)
    assert [source["text"][-8:] for source in answer["sources"]] == ["3 euros."]
    api.upload("note.md", "Le code du casier est 4412.", folder="Anciens")
    assert "4412" in api.ask("Quel est le code du casier ?", folder=folder)["text"]
    [turn] = api.get(f"/api/threads/{answer['thread']}").json()["turns"]
    assert (turn["selection"]["folder"], turn["selection"]["names"]) == (folder, ["Anciens"])


def test_a_removed_document_holds_up_no_other_if_asked(api):
    within = ["gone", id_of(api, "tarifs 2024")]
    assert "4 euros" in api.ask(FEE, within=within, ignore_missing=True)["text"]
    assert api.delete("/api/documents", params={"id": within, "ignore_missing": True}).is_success
    refused = api.post("/api/ask", json={"question": FEE, "within": within, "ignore_missing": True})
    assert outcome(refused) == (404, "selection_gone")


def test_a_file_that_was_kept_beside_another_is_known_again(api):
    api.upload("a.txt", "Un.", folder="2024")
    api.upload("a.txt", "Deux.", folder="2024", if_exists="keep_both")
    again = api.upload("a.txt", "Deux.", folder="2024").json()
    assert (again["outcome"], again["document"]["title"]) == ("unchanged", "a (2).txt")


@pytest.mark.parametrize("name", ["note.txt", "note.html"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_a_text_opens_with_its_accents(served, name, encoding):
    api, text = Caller(served[1]), "<p>Le dépôt de garantie s'élève à 780 €, réglés en août.</p>"
    document = api.upload(name, text.encode(encoding), if_exists="replace").json()["document"]
    opened = api.get(document["url"])
    assert opened.headers["content-type"].endswith("charset=utf-8")
    assert opened.content.decode() == text
