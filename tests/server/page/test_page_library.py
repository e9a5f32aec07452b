"""The library's screen, a thread's documents, and folders that are dropped."""

import re

import pytest
from household import PAPERS, empty, write_papers
from live_server import serving
from page_steps import PHONE, answered, ask, audit, choose_files, drop, press
from playwright.sync_api import expect
from served_library import new_engine
from served_users import token_for

pytestmark = pytest.mark.system

FEE = "Quel est le prix d'une entrée ?"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with new_engine(home, vectors="off", rate_limit="3") as engine, serving(engine) as url:
        yield engine, url


@pytest.fixture
def engine(served):
    empty(served[0])
    return served[0]


@pytest.fixture
def papers(engine, tmp_path):
    engine.add(write_papers(tmp_path / "Papiers"))


def library(visit, served, **options):
    page = visit(served[1], **options)
    page.goto(f"{served[1]}/#/library")
    expect(page.get_by_role("heading", name="Bibliothèque")).to_be_visible()
    return page


def enter(within, *names):
    for name in names:
        within.locator(".opener", has_text=name).click()


def find(within, words, count=1):
    within.get_by_label("Filtrer").fill(words)
    rows = within.locator(".rows > .documents li:has(input)")
    expect(within.locator(".trail small")).to_have_text(re.compile(f"^{count} document"))
    return rows


@pytest.mark.parametrize("options", [{}, PHONE], ids=["desk", "phone"])
def test_folders_look_alikes_and_a_corrected_revision(visit, served, engine, papers, options):
    page = library(visit, served, **options)
    enter(page, "Papiers", "Travail")
    expect(page.locator("li.group")).to_contain_text("3 documents semblables")
    enter(page, "Bulletin de paie")
    expect(page.locator(".documents li")).to_have_count(3)
    press(page.locator(".trail"), "Papiers")
    enter(page, "Logement")
    lease = page.locator(".screen .documents li", has_text="Floc")
    expect(lease).to_contain_text(re.compile("18 août 2023.*Modifié par.:.Avenant"))
    audit(page)
    lease.get_by_role("button", name="Versions").click()
    press(page, "C’est faux")
    expect(page.locator(".revisions")).to_contain_text("Votre correction")
    expect(lease).not_to_contain_text("Modifié par")
    assert list(engine._workspace.revisions.all().values()) == [False]
    audit(page)
    press(page, "Il est remplacé par…")
    picker = page.locator(".dialog").last
    find(picker, "avenant").get_by_role("radio").check()
    press(picker, "Enregistrer")
    expect(lease).to_contain_text("Remplacé par")
    press(page, "Annuler ma correction")
    expect(lease).to_contain_text("Modifié par")
    assert engine._workspace.revisions.all() == {}


def test_each_thread_keeps_its_folder_or_its_documents(visit, served, engine, papers):
    page = library(visit, served)
    enter(page, "Papiers", "Loisirs")
    page.get_by_role("button", name=re.compile("Interroger le dossier.*2024")).click()
    expect(page.locator(".home .within")).to_contain_text("Dossier 2024")
    expect(ask(page, FEE)).to_contain_text(re.compile("Dossier 2024.*4 euros"))
    first = page.url

    page.get_by_role("link", name="Nouvelle question").click()
    page.locator(".home .within .button").click()
    picker = page.locator(".dialog")
    find(picker, "tarifs 2025").get_by_role("checkbox").check()
    page.get_by_label("Filtrer").press("Enter")
    find(picker, "paie", 3).first.get_by_role("checkbox").check()
    expect(picker.locator(".ticked")).to_contain_text("Loisirs/2025/tarifs.md")
    audit(page)
    press(picker, "Appliquer")
    expect(ask(page, FEE).locator(".prose")).to_contain_text("5 euros")
    for document in engine.documents():
        if "2025/tarifs" in document.url:
            engine.remove(document.id)
    expect(ask(page, "Quel est le net payé ?").locator(".limit")).to_contain_text(
        "1 document retiré"
    )
    engine._workspace.uploads.remove([d for d in engine.documents() if "paie-" in d.url])
    gone = ask(page, FEE)
    expect(gone.get_by_role("alert")).to_contain_text("Les documents choisis ont été retirés")
    press(gone, "Chercher dans toute la bibliothèque")
    expect(gone.locator(".prose")).to_contain_text("4 euros")

    # Another browser knows nothing of the first one's choices.
    page = visit(served[1])
    page.goto(first)
    expect(page.locator(".thread .within")).to_contain_text("Dossier 2024")
    press(page, "Réessayer")
    expect(answered(page.locator(".turn").nth(1)).locator(".limit")).to_have_text("Dossier 2024")
    ask(page, "Qui est Erwan Floc'h ?")
    page.reload()
    expect(page.get_by_role("button", name="Chercher dans toute la bibliothèque")).to_be_visible()


def test_a_dropped_folder_keeps_its_folders_and_a_removal_names_its_files(
    visit, served, engine, tmp_path
):
    page = library(visit, served)
    folder = write_papers(tmp_path / "Papiers", {n: t for n, t in PAPERS.items() if "tarifs" in n})
    for outcome in "Ajouté", "Déjà là":
        drop(page, folder)
        expect(page.locator(".job", has_text=outcome)).to_have_count(2)
    (folder / "Loisirs/2024/tarifs.md").write_text(" ")
    drop(page, folder)
    expect(page.get_by_role("button", name="Garder les deux")).to_be_focused()
    press(page, "Remplacer")
    expect(page.locator(".uploads")).to_contain_text("version précédente")

    find(page, "2024").get_by_role("checkbox").check()
    expect(find(page, "2025")).to_contain_text("2025/tarifs.md")
    page.locator(".rows > .documents").get_by_role("checkbox").check()
    engine.remove(engine.documents()[1].id)
    press(page.locator(".selection"), "Retirer")
    expect(page.locator(".named-files li")).to_contain_text(["2024/tarifs.md", "2025/tarifs.md"])
    press(page.locator(".dialog"), "Retirer")
    expect(page.get_by_text("version précédente")).to_have_count(0)
    assert engine.documents() == []


def test_many_uploads_leave_questions_free_and_can_be_stopped_and_resumed(
    visit, served, engine, monkeypatch
):
    class Clock:
        time = staticmethod(lambda: 6000)

    monkeypatch.setattr("renvoi._server.access.time", Clock)
    monkeypatch.setattr("renvoi._server.limits.RATE_WITH_READS", 1000)
    page = library(visit, served, token=token_for(engine, "ada"))
    with page.expect_response(lambda reply: reply.status == 429):
        choose_files(page, {f"note-{n}.txt": f"Le code du casier {n} est 44{n}." for n in range(6)})
    page.get_by_role("link", name="Nouvelle question").click()
    expect(ask(page, "Quel est le code du casier 1 ?").locator(".prose")).to_contain_text("441")
    page.get_by_role("link", name="Bibliothèque").first.click()
    press(page, "Arrêter l’envoi")
    expect(page.locator(".uploads")).to_contain_text("3 fichiers non envoyés")

    Clock.time = lambda: 6060
    page.route("**/api/documents?*", lambda route: route.abort(), times=1)
    press(page, "Réessayer")
    expect(page.locator(".job", has_text="3 fichiers non envoyés")).to_contain_text("ne répond pas")
    audit(page)
    press(page, "Réessayer")
    expect(page.locator(".documents li")).to_have_count(6)


def test_a_large_library_is_not_loaded_whole(visit, served, engine):
    engine.add_documents({"title": f"Note {n}", "text": f"Texte {n}."} for n in range(130))
    page = visit(served[1])
    sizes = []
    page.on("response", lambda r: "/api/library?" in r.url and sizes.append(len(r.json()["rows"])))
    page.get_by_role("link", name="Bibliothèque").first.click()
    expect(page.locator(".documents li")).to_have_count(50)
    expect(find(page, "note 129")).to_contain_text("Note 129")
    assert max(sizes) == 50
    find(page, "", 130)
    press(page, "En voir plus")
    expect(page.locator(".documents li")).to_have_count(100)
    page.get_by_label("Tout cocher").check()
    expect(page.locator(".selection")).to_contain_text("130 documents")
