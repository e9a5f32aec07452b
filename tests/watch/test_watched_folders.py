"""Folders stay in step, on a real disk and with the system's own notifications."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import httpx2
import pytest
from live_server import SIGNED, serving, wait_until
from served_users import token_for
from watching import names, states, texts, watch, write

from renvoi import Engine
from renvoi._engine.workspace import Workspace
from renvoi._library.indexer import Indexer
from renvoi._store import SHARED
from renvoi._watch import changes, file_watch, watcher


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch, _own_settings):
    monkeypatch.setenv("RENVOI_VECTORS", "off")
    monkeypatch.setattr(file_watch, "SETTLE_S", 0.1)
    monkeypatch.setattr(file_watch, "GONE_AFTER_S", 0.2)
    monkeypatch.setattr(file_watch, "_IDLE_WAIT_S", 0.1)
    monkeypatch.setattr(changes, "MIN_POLL_S", 0.1)
    monkeypatch.setattr(watcher, "_CHECK_EVERY_S", 0.05)


@pytest.fixture
def added(engine, folder):
    write(folder / "bail.txt", "Le loyer mensuel est de 800 euros.")
    write(folder / "note.txt")
    engine.add(folder)
    return folder


def catch_up(engine, file):
    """Wait until a change made after all the others has been read, and nothing is left to do."""
    text = f"Repère numéro {time.time_ns()}."
    write(file, text)
    wait_until(lambda: texts(engine).get(file.name) == text)
    wait_until(lambda: all(state.status == "current" for state in states(engine)))


@pytest.mark.parametrize("mode", ["on", "poll"])
def test_changes_are_caught_up_at_start_and_then_followed(folder, monkeypatch, mode):
    monkeypatch.setenv("RENVOI_WATCH", mode)
    with Engine() as engine:
        for name in "a", "b", "c":
            write(folder / f"{name}.txt")
        engine.add(folder)
        write(folder / "a.txt", "Texte corrigé.")
        (folder / "b.txt").unlink()
        write(folder / "d.txt")
        watch(engine)
        assert names(engine) == {"a.txt", "c.txt", "d.txt"}
        assert texts(engine)["a.txt"] == "Texte corrigé."
        assert states(engine)[0].polled == (mode == "poll")
        write(folder / "2025/mars/e.txt")
        (folder / "c.txt").rename(folder / "été.txt")
        wait_until(lambda: names(engine) == {"a.txt", "été.txt", "d.txt", "e.txt"})
        shutil.rmtree(folder / "2025")
        wait_until(lambda: names(engine) == {"a.txt", "été.txt", "d.txt"})


def test_a_gone_file_stops_answering_and_past_answers_keep_their_quotes(engine, added):
    answer = engine.ask("Quel est le loyer mensuel ?")
    watch(engine)
    (added / "bail.txt").unlink()
    wait_until(lambda: names(engine) == {"note.txt"})
    assert "800 euros" in engine.thread(answer.thread)[0].text
    assert "800" not in engine.ask("Quel est le loyer mensuel ?").text


def test_a_save_by_rename_keeps_the_document(engine, added):
    ids = {document.id for document in engine.documents()}
    watch(engine)
    write(added / ".bail.txt.swp", "Le loyer mensuel est de 850 euros.")
    write(added / "~$bail.docx")
    (added / "bail.txt").rename(added / "bail.txt~")
    (added / ".bail.txt.swp").rename(added / "bail.txt")
    wait_until(lambda: "850" in texts(engine).get("bail.txt", ""))
    assert {document.id for document in engine.documents()} == ids


def test_a_file_is_read_once_it_is_whole(engine, added, monkeypatch):
    watch(engine)
    monkeypatch.setattr(file_watch, "SETTLE_S", 3600)
    with (added / "long.txt").open("w", encoding="utf-8") as file:
        print("Le dépôt est de 1", end="", file=file, flush=True)
        wait_until(lambda: states(engine)[0].waiting == 1)
        assert "long.txt" not in names(engine)
        print("600 euros.", end="", file=file)
    monkeypatch.setattr(file_watch, "SETTLE_S", 0.1)
    wait_until(lambda: texts(engine).get("long.txt") == "Le dépôt est de 1600 euros.")


def test_a_damaged_file_is_named_until_it_is_mended_or_gone(engine, added):
    watch(engine)
    (added / "devis.pdf").write_bytes(b"%PDF-1.7 cut short")
    (added / "vide.txt").touch()
    wait_until(lambda: states(engine)[0].failed_names == ["devis.pdf", "vide.txt"])
    (added / "devis.pdf").unlink()
    write(added / "vide.txt")
    wait_until(lambda: states(engine)[0].failed == 0)
    assert "vide.txt" in names(engine)


def test_a_burst_of_a_thousand_files(engine, added):
    watch(engine)
    for number in range(1000):
        write(added / f"lot-{number % 10}/{number}.txt")
    catch_up(engine, added / "note.txt")
    wait_until(lambda: time.sleep(0.3) or len(engine.documents()) == 1002)


def test_what_an_addition_skips_is_skipped(engine, added, tmp_path):
    outside = write(tmp_path / "ailleurs/secret.txt")
    (added / "lien").symlink_to(outside.parent)
    watch(engine)
    for name in ".git/a.txt", "node_modules/b.txt", ".c.txt", "d.exe", "lien/e.txt":
        write(added / name)
    catch_up(engine, added / "note.txt")
    assert names(engine) == {"bail.txt", "note.txt"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_does_not_end_the_watch(engine, added):
    watch(engine)
    write(added / os.fsdecode(b"re\xe7u.txt"), "Reçu de mars.")
    wait_until(lambda: len(engine.documents()) == 3)
    catch_up(engine, added / "note.txt")


@pytest.mark.parametrize("left", ["nothing", "a mount point", "another disk"])
def test_a_drive_that_comes_and_goes_changes_nothing(engine, added, tmp_path, left):
    before = engine.documents()
    watch(engine)
    away = added.rename(tmp_path / "away")
    if left != "nothing":
        added.mkdir()
    if left == "another disk":
        write(added / "étranger.txt")
    wait_until(lambda: states(engine)[0].status == "unreachable")
    assert engine.documents() == before
    write(away / "nouveau.txt")
    shutil.rmtree(added, ignore_errors=True)
    away.rename(added)
    catch_up(engine, added / "note.txt")
    assert names(engine) == {"bail.txt", "note.txt", "nouveau.txt"}


def test_an_emptied_subfolder_is_out_of_reach_unless_its_files_moved(engine, added):
    files = [write(added / f"{place}/{place}-{n}.txt") for place in ("nas", "tri") for n in "12"]
    engine.add(added)
    watch(engine)
    for file in files[:2]:
        file.unlink()
    for file in files[2:]:
        file.rename(added / file.name)
    catch_up(engine, added / "note.txt")
    assert states(engine)[0].missing == 2
    assert len(engine.documents()) == 6
    write(added / "nas/neuf.txt")
    wait_until(lambda: not {"nas-1.txt", "nas-2.txt"} & names(engine))


def test_a_single_file_is_followed_without_its_neighbours(engine, folder):
    lease, cached = write(folder / "bail.txt"), write(folder / "cache.txt")
    shutil.copy2(lease, folder / "voisin.txt")
    engine._workspace.index([cached], None, "cached")
    engine.add(lease)
    watch(engine)
    write(folder / "nouveau.txt")
    write(cached, "Modifié.")
    lease.unlink()
    wait_until(lambda: not names(engine))
    catch_up(engine, lease)
    assert names(engine) == {"bail.txt"}
    lease.rename(folder / "bail-2025.txt")
    wait_until(lambda: names(engine) == {"bail-2025.txt"})


def test_a_folder_with_no_record_has_its_files_followed_until_it_is_added_again(engine, folder):
    files = [write(folder / name) for name in ("a.txt", "b.txt", "sous/c.txt")]
    # This is all that release 0.1.0 did.
    Indexer(engine._services.store, "local", "fr", None).add_paths([folder])
    files[0].unlink()
    write(folder / "d.txt")
    watch(engine)
    assert names(engine) == {"b.txt", "c.txt"}
    catch_up(engine, files[2])
    assert names(engine) == {"b.txt", "c.txt"}
    engine.add(folder)
    write(folder / "e.txt")
    wait_until(lambda: names(engine) == {"b.txt", "c.txt", "d.txt", "e.txt"})


def test_what_was_removed_only_comes_back_if_it_is_added(engine, added):
    write(added / "privé/journal.txt")
    engine.add(added)
    watch(engine)
    engine.remove(added / "bail.txt")
    engine.remove(added / "privé")
    (added / "bail.txt").rename(added / "ancien.txt")
    write(added / "bail.txt", "Autre texte.")
    write(added / "privé/lettre.txt")
    catch_up(engine, added / "note.txt")
    assert names(engine) == {"note.txt"}
    kept = repr(list(engine._services.store.dump()))
    assert "journal" not in kept
    assert "bail" not in kept
    engine.add(added / "privé")
    write(added / "privé/carte.txt")
    wait_until(lambda: names(engine) == {"note.txt", "journal.txt", "lettre.txt", "carte.txt"})


def test_a_removal_during_a_read_holds(engine, added, monkeypatch):
    put = Indexer._put

    def remove_then_put(self, name, *arguments):
        if name.endswith("bail.txt"):
            engine.remove(name)
        put(self, name, *arguments)

    watch(engine)
    monkeypatch.setattr(Indexer, "_put", remove_then_put)
    write(added / "bail.txt", "Autre texte.")
    catch_up(engine, added / "note.txt")
    assert names(engine) == {"note.txt"}


def test_removing_a_folder_ends_its_watch_even_if_it_is_empty(engine, added, tmp_path):
    (empty := tmp_path / "vide").mkdir()
    other = write(tmp_path / "autre/x.txt")
    engine.add(empty, other.parent)
    watch(engine)
    assert len(engine.remove(added)) == 2
    assert engine.remove(empty) == []
    write(added / "nouveau.txt")
    catch_up(engine, other)
    assert names(engine) == {"x.txt"}
    assert [state.name for state in states(engine)] == ["autre"]


def test_shared_folders_are_not_published_by_a_watch(engine, added, tmp_path):
    shared = write(tmp_path / "commun/règles.txt")
    Workspace(engine._services, SHARED).add(shared.parent)
    watch(engine)
    write(shared.parent / "brouillon.txt")
    catch_up(engine, added / "note.txt")
    assert names(engine) == {"bail.txt", "note.txt", "règles.txt"}


def test_one_process_watches_and_another_takes_over_when_it_is_killed(engine, added):
    assert states(engine)[0].status == "stopped"
    command = [sys.executable, "-m", "renvoi", "chat"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as chat:
        wait_until(lambda: states(engine)[0].status == "current")
        watch(engine)
        catch_up(engine, added / "a.txt")
        chat.kill()
    catch_up(engine, added / "b.txt")
    assert len(engine.documents()) == 4


def test_watching_can_be_turned_off(monkeypatch):
    monkeypatch.setenv("RENVOI_WATCH", "off")
    with Engine() as engine:
        engine._services.watch("local")
        assert engine._services._watcher is None


def test_the_server_shows_watches_to_its_operator_and_lets_nobody_add_one(engine, added):
    watch(engine)
    user = {"Authorization": f"Bearer {token_for(engine, 'bob')}"}
    with serving(engine) as url, httpx2.Client(base_url=f"{url}/api", headers=SIGNED) as client:
        reply = client.get("/library/watches")
        assert [(w["name"], w["status"]) for w in reply.json()["watches"]] == [
            ("documents", "current")
        ]
        assert str(added.parent) not in reply.text
        assert client.get("/library/watches", headers=user).json() == {"watches": []}
        assert client.post("/library/watches", json={"path": str(added)}).status_code == 405
        lease = next(d for d in engine.documents() if d.url.endswith("bail.txt"))
        assert client.delete(f"/documents/{lease.id}").is_success
    write(added / "bail.txt", "Autre texte.")
    catch_up(engine, added / "note.txt")
    assert names(engine) == {"note.txt"}


@pytest.mark.parametrize(
    ("folder", "expected"),
    [("/home/ada", False), ("/mnt/nas/a", True), ("/mnt", True), ("/mnt/nas/usb/a", False)],
)
def test_network_drives_are_polled(monkeypatch, folder, expected):
    mounts = {"/": "ext4", "/mnt/nas": "nfs4", "/mnt/nas/usb": "vfat"}
    disks = [SimpleNamespace(mountpoint=at, fstype=kind, opts="rw") for at, kind in mounts.items()]
    monkeypatch.setattr(changes.psutil, "disk_partitions", lambda all: disks)
    assert changes.is_remote([Path(folder)]) == expected
