"""What both stores must do alike."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from store_samples import ALL, ME, embed, excerpt, found, nearest, put, turn, vector_of

from renvoi import Document, Engine, FollowUp, NotFoundError, StoreError, UsageError
from renvoi._store import SHARED, Entry


def test_a_document_comes_back_as_it_was_put_and_keeps_its_id(store):
    entry = Entry("file:///a/é.pdf", "file:///a/é.pdf", "Été", "fr", "2026-01-02", "d1", "s1")
    store.documents.put(ME, entry, [excerpt("Un 🦉.", "A › B", "B", 3), excerpt("Deux.")])
    [document] = store.documents.all(ME)
    assert document == Document(
        document.id, "Été", entry.url, "fr", "2026-01-02", 2, 0, label="Été"
    )
    first, second = store.passages.first(ME, **ALL)
    assert (first.text, first.heading, first.parts[0].end) == ("Un 🦉.", "Été › A › B", 5)
    assert (first.url, first.date, second.position) == (f"{entry.url}#page=3", entry.date, 1)
    store.documents.restamp(ME, document.id, "s2")
    stamp = store.documents.stamp(ME, entry.key)
    assert (stamp.id, stamp.entry.digest, stamp.entry.stat) == (document.id, "d1", "s2")
    assert put(store, entry.key, "Trois.") == document.id
    assert found(store, "deux", "trois") == ["Trois."]
    assert store.is_sound()


def test_documents_are_listed_by_folder_and_read_in_order(store):
    ids = {key: put(store, key, f"{key} 0", f"{key} 1") for key in ("a/y", "a.txt", "a/x", "a0")}
    assert store.documents.stamps(ME, "a").keys() == {"a/x", "a/y"}
    assert store.documents.stamps(ME, "a/x").keys() == {"a/x"}
    first = store.passages.first(ME, within=[ids["a/y"], ids["a/x"]], limit=3)
    assert [one.text for one in first] == ["a/x 0", "a/x 1", "a/y 0"]


def test_search_stems_ranks_and_requires(store):
    school, both = "Les écoles ferment.", "Une école maternelle ouvre."
    lighthouse = excerpt("Il est haut.", "Le phare", "Le phare")
    others = [f"Autre chose {n}." for n in range(6)]
    put(store, "a", school, both, lighthouse, excerpt("Running C++ tests.", lang="en"), *others)
    assert found(store, "ecole", "maternelle") == [both, school]
    assert found(store, "ecole", "maternelle", limit=1) == [both]
    assert found(store, "ecole maternelle") == found(store, "ecole", requiring=["ouvre"]) == [both]
    assert found(store, "maternelle ecole") == found(store, '"', "*", "NEAR(") == found(store) == []
    assert found(store, "ecole", "haut", opening=["phare"]) == [lighthouse.text]
    assert found(store, "runs") == found(store, "c++") == ["Running C++ tests."]
    best, next_best = store.passages.search(ME, [("ecole",), ("maternelle",)], **ALL)
    assert best.match > next_best.match > 0


def test_an_owner_reads_its_own_and_the_shared_and_changes_only_its_own(store):
    mine = put(store, "k", "code mien")
    theirs = put(store, "k", "code sien", owner="user:bob", original=b"x", scanned=[1])
    shared = put(store, "s", "code commun", owner=SHARED, original=b"")
    thread = store.threads.append("user:bob", turn("Quoi ?")).thread
    store.documents.delete(ME, [theirs, shared])
    embed(store)
    assert store.vectors.count_lacking("user:bob", within=None) == 1
    embed(store, "user:bob")
    assert {one.id: one.shared for one in store.documents.all(ME)} == {mine: False, shared: True}
    first = [one.text for one in store.passages.first(ME, **ALL)]
    for texts in (found(store, "code"), nearest(store, "code sien"), first):
        assert sorted(texts) == ["code commun", "code mien"]
    for within in ([theirs], []):
        assert found(store, "code", within=within) == nearest(store, "x", within=within) == []
        assert store.passages.first(ME, within=within, limit=5) == []
    assert [store.documents.original(ME, id) for id in (mine, theirs, shared)] == [None, None, b""]
    assert store.documents.stamp(ME, "s") is None
    assert not store.documents.scanned_pages(ME)
    assert store.threads.all(ME) == []
    for call in (
        lambda: store.threads.turns(ME, thread),
        lambda: store.threads.rename(ME, thread, "x"),
        lambda: store.threads.delete(ME, thread),
        lambda: store.threads.append(ME, turn("Et ?", thread=thread)),
    ):
        with pytest.raises(NotFoundError):
            call()
    assert store.owners() == [SHARED, ME, "user:bob"]


def test_vectors_are_filled_in_found_and_kept_while_their_text_is(store, reopen):
    other = reopen()
    a, b = put(store, "a", "un", "deux", "trois"), put(store, "b", "quatre")
    assert [store.vectors.count_lacking(ME, within=w) for w in (None, [b], [])] == [4, 1, 0]
    assert len(store.vectors.lacking(ME, within=[a], limit=2)) == 2
    assert nearest(other, "un") == []
    embed(store)
    assert nearest(other, "deux", limit=1) == ["deux"]
    assert nearest(other, "deux", within=[b]) == ["quatre"]
    put(store, "a", "cinq", "deux")
    [lacking] = store.vectors.lacking(ME, **ALL)
    assert (lacking.text, lacking.vector) == ("cinq", None)
    assert sorted(nearest(other, "un")) == ["deux", "quatre"]
    assert store.passages.search(ME, [("deux",)], **ALL)[0].vector == vector_of("deux")


def test_a_vector_that_comes_late_is_dropped(store):
    put(store, "a", "un", "deux")
    gone = put(store, "b", "trois")
    late = [replace(one, vector=vector_of("x")) for one in store.vectors.lacking(ME, **ALL)]
    put(store, "a", "autre")
    store.documents.delete(ME, [gone])
    store.vectors.put(ME, late)
    assert (store.vectors.count_lacking(ME, within=None), nearest(store, "x")) == (1, [])


def test_scanned_pages_are_stored_once_and_an_upload_keeps_its_bytes(store):
    content = random.Random(0).randbytes(3_500_000)
    id = put(store, "upload:///bail%20signe.pdf", "texte", scanned=[2, 1], original=content)
    stamp = store.documents.stamp(ME, "upload:///bail%20signe.pdf")
    embed(store)
    for attempt in (stamp._replace(entry=replace(stamp.entry, digest="old")), stamp, stamp):
        store.documents.put_page(ME, attempt, 2, [excerpt(f"lu {attempt == stamp}", page=2)])
    assert store.documents.scanned_pages(ME) == {id: [1]}
    assert sorted(found(store, "bail")) == ["lu True", "texte"]
    assert store.vectors.count_lacking(ME, within=None) == 1
    assert store.documents.original(ME, id) == content
    put(store, "upload:///bail%20signe.pdf", "texte", original=b"second")
    assert store.documents.original(ME, id) == b"second"
    store.documents.delete(ME, [id])
    assert list(store.dump()) == []


def test_threads_are_listed_searched_renamed_and_deleted(store):
    id = put(store, "a", "Il mesure 82 mètres.")
    first = store.threads.append(ME, turn("Le phare ?", (id, "Il mesure 82 mètres.")))
    other = store.threads.append(ME, turn("Le port ?"))
    second = store.threads.append(ME, turn("Son âge ?", thread=first.thread))
    assert store.threads.turns(ME, first.thread) == [first, second]
    assert store.threads.turns(ME, first.thread, last=1) == [second]
    store.threads.rename(ME, other.thread, " Quai\nnord ")
    listed = [(one.title, one.turns) for one in store.threads.all(ME)]
    assert listed == [("Le phare ?", 2), ("Quai nord", 1)]
    assert [one.id for one in store.threads.all(ME, "METRES age")] == [first.thread]
    with pytest.raises(UsageError):
        store.threads.rename(ME, other.thread, " ")
    store.threads.delete(ME, first.thread)
    for name in (first.thread, "", "../_all", "\ud800" * 999):
        with pytest.raises(NotFoundError):
            store.threads.turns(ME, name)


def test_records_expire_count_and_go_with_what_they_quote(store):
    records, id = store.records, put(store, "a", "texte")
    records.put("tokens", "k", {"user": "ana"})
    records.put("said", "old", {}, lifetime=-1)
    records.put("said", "new", {"text": "texte"}, lifetime=999, quoting=[id])
    assert records.all("said") == {"new": {"text": "texte"}}
    store.documents.delete(ME, [id])
    records.put("said", "late", {}, quoting=[id])
    assert (records.all("said"), records.get("said", "old")) == ({}, None)
    assert [records.count("rate", "k", lifetime) for lifetime in (-1, 999, 999)] == [1, 1, 2]
    assert records.get("tokens", "k") == {"user": "ana"}
    assert [records.delete("tokens", "k") for _ in range(2)] == [True, False]
    store.documents.begin_addition(ME, "file:///a")
    assert store.documents.unfinished_additions(ME) == ["file:///a"]
    store.documents.end_addition(ME, "file:///a")
    assert store.documents.unfinished_additions(ME) == []


def test_removal_erases_what_anyones_turns_quoted(store):
    secret, kept = "Zéphyrin Quillard garde le coffre.", "Le hall ouvre à midi."
    gone, stays = put(store, "a", secret, owner=SHARED), put(store, "b", kept)
    first = store.threads.append(ME, turn("Qui garde le coffre ?", (gone, secret), (stays, kept)))
    reminder = f"… : « Qui garde le coffre ? » ; début de la réponse : « {secret} »"
    followup = FollowUp("il", "Zéphyrin Quillard", "Quand vient Zéphyrin Quillard", reminder)
    later = turn("Quand vient-il ?", (stays, kept), thread=first.thread, followup=followup)
    store.threads.append(ME, later)
    put(store, "a", "Nouvelle version.", owner=SHARED)
    assert store.threads.turns(ME, first.thread) == [first, later]
    store.documents.delete(SHARED, [gone])
    store.threads.append(ME, turn("Trop tard ?", (gone, secret), thread=first.thread))
    one, two, three = turns = store.threads.turns(ME, first.thread)
    assert "Quillard" not in repr([*turns, *store.dump()])
    assert one.text == f"(Passage effacé : son document a été supprimé.) {kept} [2]"
    assert all(one.text[s.start : s.end] == s.text for s in one.sentences)
    assert [source.text for source in one.sources] == ["", kept]
    assert one.notices[0].code == three.notices[0].code == "source_removed"
    left = FollowUp("il", "…", "Quand vient", "… : « Qui garde le coffre ? »")
    assert two == replace(later, followup=left)


def test_a_moved_document_takes_over_its_quotes(store):
    old, new = put(store, "old", "Le code est 4821."), put(store, "new", "Le code est 4821.")
    answer = store.threads.append(ME, turn("Le code ?", (old, "Le code est 4821.")))
    store.documents.delete(ME, [old])
    [kept] = store.threads.turns(ME, answer.thread)
    assert (kept.text, kept.sources[0].document) == (answer.text, new)
    store.documents.delete(ME, [new])
    assert "4821" not in repr(store.threads.turns(ME, answer.thread))


def test_rival_writers_lose_nothing_and_never_show_half_a_document(store, reopen):
    def version(name):
        return [f"commun {name} {n}" for n in range(30)]

    put(store, "a", *version("first"))
    thread, done = store.threads.append(ME, turn("0")).thread, threading.Event()

    def write(writer, name):
        for n in range(4):
            put(writer, "a", *version(f"{name}{n}"))
            writer.threads.append(ME, turn(f"{name}{n}", thread=thread))
            writer.records.count("rate", "k", 999)

    def read():
        while not done.is_set():
            first = [one.text for one in store.passages.first(ME, **ALL)]
            for texts in (first, found(store, "commun")):
                assert sorted(texts) == sorted(version(texts[0].split()[1]))

    with ThreadPoolExecutor() as pool:
        reader = pool.submit(read)
        try:
            list(pool.map(write, [reopen(), reopen()], "xy"))
        finally:
            done.set()
        reader.result()
    assert len({one.question for one in store.threads.turns(ME, thread)}) == 9
    assert store.records.count("rate", "k", 999) == 9
    assert store.is_sound()


def test_a_closed_store_says_so(store):
    store.ping()
    store.close()
    with pytest.raises(StoreError) as raised:
        store.ping()
    assert raised.value.code == "store_closed"


def test_two_engines_hold_one_conversation(place, tmp_path, monkeypatch):
    homes = [place, place]
    if isinstance(place, str):
        monkeypatch.setenv("RENVOI_STORE_URL", place)
        homes = [tmp_path / "one", tmp_path / "two"]
    text = "Le phare de Kerbrume mesure 82 mètres. Il a été allumé en 1902."
    with Engine(homes[0]) as one, Engine(homes[1]) as two:
        one.add_documents([{"title": "Kerbrume", "text": text}])
        first = two.ask("Combien mesure le phare de Kerbrume ?")
        assert one.thread(first.thread) == [first]
        assert "1902" in two.ask("Quand a-t-il été allumé ?", thread=first.thread).text
        one.remove(first.sources[0].document)
        assert "1902" not in repr(two.thread(first.thread))
        assert "effacé" in two.ask("Plus court", thread=first.thread).text
    assert bool(list(tmp_path.rglob("*.db"))) != isinstance(place, str)


def test_a_cached_document_is_found_by_its_id_alone(store):
    entry = Entry("a", "a", "Note", "fr", None, "d", None, state="cached")
    store.documents.put(ME, entry, [excerpt("Un secret.")], scanned=[2])
    within = [store.documents.stamp(ME, "a").id]
    assert store.vectors.count_lacking(ME, within=None) == 0
    [passage] = store.vectors.lacking(ME, within=within, limit=9)
    store.vectors.put(ME, [replace(passage, vector=vector_of(passage.text))])
    assert found(store, "secret") == nearest(store, "x") == store.documents.all(ME) == []
    assert (store.passages.first(ME, **ALL), store.documents.scanned_pages(ME)) == ([], {})
    assert found(store, "secret", within=within) == ["Un secret."]
    assert nearest(store, "x", within=within) == ["Un secret."]
    assert nearest(store, "x", owner="user:bob", within=within) == []
    assert [item.entry for item in store.dump()] == [entry]
    for state in ("library", "cached"):
        store.documents.put(ME, replace(entry, state=state), [excerpt("Un secret.")])
        assert nearest(store, "x") == ["Un secret."]


def test_no_statement_needs_a_later_sqlite_than_3_34(embedded):
    statements = []
    embedded._database._writer.set_trace_callback(statements.append)
    put(embedded, "a", "Un.", scanned=[2])
    embedded.documents.put_page(ME, embedded.documents.stamp(ME, "a"), 2, [excerpt("Deux.")])
    assert [embedded.records.count("rate", "ana", 60) for _ in range(2)] == [1, 2]
    assert statements
    assert [statement for statement in statements if "RETURNING" in statement] == []


@pytest.mark.system
def test_a_bulk_request_stays_under_10_mib(cluster, monkeypatch):
    sizes, request = [], cluster._cluster.request

    def measured(method, path, body=None, **options):
        if path == "/_bulk":
            sizes.append(len(body.encode()))
        return request(method, path, body, **options)

    monkeypatch.setattr(cluster._cluster, "request", measured)
    original = bytes(13 << 20)
    document = put(cluster, "a", *["mot " * 250] * 1200, original=original)
    assert max(sizes) < 10 << 20
    assert cluster.documents.original(ME, document) == original
