"""Stores of earlier releases open whole, and those of later ones are left alone.

`scripts/faults/write_store_fixture.py` wrote each fixture with the release that it stands for.
"""

import json
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace

import pytest
from opensearch_rig import url_of
from store_samples import files_with, put

from renvoi import Engine, StoreError
from renvoi._core.settings import Settings
from renvoi._library import READER_VERSION
from renvoi._store import SqliteStore
from renvoi._store.opensearch import OpenSearchStore
from renvoi._store.sqlite.schema import pending_migrations
from renvoi._store.users import Users, digest_of

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture(autouse=True)
def _no_vectors(monkeypatch):
    monkeypatch.setenv("RENVOI_VECTORS", "off")


@pytest.fixture(autouse=True)
def _before_the_kept_response_expires(monkeypatch):
    for kind in ("sqlite", "opensearch"):
        monkeypatch.setattr(f"renvoi._store.{kind}.records.time", SimpleNamespace(time=lambda: 0))


def as_released(answer):
    """An answer without the fields that it has gained since."""
    fields = asdict(answer)
    del fields["withheld_query"], fields["usage"]
    for sentence in fields["sentences"]:
        del sentence["computation"]
    for source in fields["sources"]:
        del source["version"], source["last_read"], source["label"]
    return fields


def unpack(name, home):
    with zipfile.ZipFile(FIXTURES / f"{name}.zip") as archive:
        archive.extractall(home)
    said = json.loads((home / "said.json").read_text())
    (home / "said.json").unlink()
    return said


def check_whole(engine, said):
    documents = {document.id: document for document in engine.documents()}
    assert {id: (one.title, one.passages) for id, one in documents.items()} == {
        one["id"]: (one["title"], one["passages"]) for one in said["documents"]
    }
    threads = {t.id: list(map(as_released, engine.thread(t.id))) for t in engine.threads()}
    assert threads == said["threads"]
    assert Users(engine._services.store).owner(digest_of(said["token"].encode())) == "user:ada"
    assert "21 août" in engine._workspace.responses.get(said["response"]).messages[-1][1]
    [notice] = said["notices"]
    assert engine._services.store.records.get("told:local", notice) == {}
    [upload] = [one for one in documents.values() if one.url == "upload:///%C3%A9t%C3%A9%202026.md"]
    assert engine._services.store.documents.original("local", upload.id).startswith(
        "# Congés".encode()
    )
    assert "21 août" in engine.search("Quand l'atelier ferme-t-il ?")[0].text
    assert engine._services.store.is_sound()


def check_read_again(engine, said):
    """The upload is read again, and the given texts, of which nothing else is kept, stay."""
    assert len(engine._services.store.documents.select("local", reader_below=READER_VERSION)) == 3
    engine.add()
    older = engine._services.store.documents.select("local", reader_below=READER_VERSION)
    assert sorted(stamp.entry.title for stamp in older) == ["Ferry", "Phare"]
    check_whole(engine, said)


def test_a_released_store_opens_whole(tmp_path):
    said = unpack("schema-2", tmp_path)
    with Engine(tmp_path) as engine:
        assert engine._services.store.vectors.count_lacking("local", within=None) == 0
        check_read_again(engine, said)
        for document in engine.documents():
            engine.remove(document.id)
        assert files_with(tmp_path, "Varenne", "varen", "atelier") == []


def test_a_released_store_answers_at_once_and_reads_again_what_it_cites(tmp_path):
    said = unpack("schema-2", tmp_path)
    with Engine(tmp_path) as engine:
        check_whole(engine, said)
        [source, *_] = engine.ask("Quand l'atelier ferme-t-il ?").sources
        [stamp] = engine._services.store.documents.select("local", ids=[source.document])
        assert (stamp.entry.reader, "21 août" in source.text) == (READER_VERSION, True)


def test_the_texts_of_a_released_store_get_their_cards(tmp_path):
    unpack("schema-2", tmp_path)
    with Engine(tmp_path) as engine:
        engine.add()
        stamps = engine._services.store.documents.select("local")
        assert [bool(stamp.entry.card) for stamp in stamps] == [True] * 3
        assert {"Ferry", "Phare"} < {document.label for document in engine.documents()}


def test_the_schema_that_was_never_released_has_no_migration(tmp_path):
    with pytest.raises(StoreError, match="Mettez-la de côté") as raised:
        pending_migrations(1, tmp_path)
    assert raised.value.code == "store_too_old"


@pytest.mark.system
def test_a_released_cluster_opens_whole(node, tmp_path, monkeypatch):
    said = unpack("cluster-1", tmp_path)
    for name, index in json.loads((tmp_path / "indices.json").read_text()).items():
        node.call("PUT", f"/released.{name}", {"mappings": index["mappings"]})
        for id, source in index["sources"].items():
            node.call("PUT", f"/released.{name}/_doc/{id}?refresh=true", source)
    monkeypatch.setenv("RENVOI_STORE_URL", url_of([node], "released"))
    with Engine(tmp_path) as engine:
        check_read_again(engine, said)
    mappings = node.call("GET", "/released.documents/_mapping")["released.documents"]["mappings"]
    assert mappings["_meta"] == {"renvoi": 2}


def test_a_newer_or_damaged_store_is_refused_untouched(tmp_path):
    file = tmp_path / "renvoi.db"
    with closing(SqliteStore(tmp_path)) as store:
        with closing(sqlite3.connect(file)) as db:
            db.execute("PRAGMA user_version = 999")
        with pytest.raises(StoreError, match="plus récente"):
            put(store, "a", "texte")
    for content, code in ((file.read_bytes(), "store_too_new"), (b"?" * 999, "store_unavailable")):
        file.write_bytes(content)
        with pytest.raises(StoreError) as raised:
            Engine(tmp_path)
        assert raised.value.code == code
        assert file.read_bytes() == content


@pytest.mark.system
def test_a_newer_cluster_is_refused_untouched(node):
    node.call("PUT", "/newer.documents", {"mappings": {"_meta": {"renvoi": 999}}})
    before = node.call("GET", "/newer*")
    with pytest.raises(StoreError) as raised:
        OpenSearchStore(url_of([node], "newer"), Settings())
    assert raised.value.code == "store_too_new"
    assert node.call("GET", "/newer*") == before
