"""The page with no chat model, from an empty library."""

import re

import pytest
from haiti_web import FIRST, PAGES, PRESIDENT, SECOND, searching
from live_server import serving
from loopback_web import Site
from page_steps import PHONE, answered, ask, audit, choose_files, needed, press
from playwright.sync_api import expect
from reportlab.pdfgen.canvas import Canvas
from served_library import new_engine

pytestmark = pytest.mark.system

HEIGHT = "Quelle est la hauteur du phare ?"
LIGHTHOUSE = {"title": "Cordouan", "text": "🌴 Vue de la mer. La hauteur du phare est de 67 m."}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Site(PAGES) as site:
        site.routes["/search"] = searching(site)
        web = {"web": "on", "providers": "searxng", "searxng_url": site.url}
        home = tmp_path_factory.mktemp("home")
        engine = new_engine(home, **web, allow_hosts=f"127.0.0.1:{site.port}")
        with engine, serving(engine) as url:
            yield engine, url, site


@pytest.fixture
def library(server):
    engine = server[0]
    for document in engine.documents():
        engine.remove(document.id)
    for thread in engine.threads():
        engine.delete_thread(thread.id)
    return engine


@pytest.fixture
def url(server, library):
    return server[1]


def test_upload_ask_open_the_page_follow_up_correct_and_reload(visit, url):
    page = visit(url)
    expect(page.get_by_text("Pour commencer, déposez vos documents")).to_be_visible()
    audit(page)
    page.locator("input[type=file]").set_input_files(needed("MANUALS") / "pdf/debian-faq.fr.pdf")
    expect(page.locator(".uploads")).to_contain_text("Ajouté")

    first = ask(page, "Quelle est la différence entre apt et aptitude ?")
    expect(first.locator("summary")).to_contain_text("exacte")
    first.locator(".chip").first.click()
    panel = page.get_by_role("dialog")
    image = panel.get_by_role("img", name=re.compile(r"Page \d+ sur \d+"))
    assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") > 1000
    expect(panel.locator("rect.quote").first).to_be_in_viewport()
    audit(page)
    press(panel, "Texte")
    expect(first.locator(".prose")).to_contain_text(panel.locator("mark").inner_text()[:40])

    second = ask(page, "Comment l'utiliser ?")
    # Either may be meant, so the other is offered.
    [other] = {"apt", "aptitude"} - {second.locator(".pill strong").inner_text()}
    press(second, other)
    third = answered(page.locator(".turn").nth(2))
    expect(third.locator(".pill")).to_have_text(f"« l' » → {other}")
    expect(third.locator(".prose")).to_contain_text(other, ignore_case=True)
    expect(second.locator(".prose")).to_be_hidden()

    page.get_by_label("Votre question").fill("Et dpkg")
    before = page.locator(".turns").inner_text()
    page.reload()
    answered(third)
    assert page.locator(".turns").inner_text() == before
    expect(page.get_by_label("Votre question")).to_have_value("Et dpkg")


def test_the_web_is_searched_only_when_chosen(visit, url, library, server):
    library.add_documents([LIGHTHOUSE])
    site = server[2]
    page = visit(url)
    press(refused := ask(page, FIRST), "Réessayer")
    retried = answered(page.locator(".turn").nth(1))
    expect(refused.locator(".prose")).to_be_hidden()
    assert site.asked == []
    press(retried, "Chercher aussi sur le web")
    expect(answered(page.locator(".turn").nth(2)).locator(".prose")).to_contain_text(PRESIDENT)

    page.get_by_role("link", name="Nouvelle question").click()
    page.locator(".home .segments").get_by_text("Web").click()
    expect(ask(page, FIRST).locator(".steps")).to_contain_text("Sur le web")
    turn = ask(page, SECOND)
    expect(turn.locator(".pill")).to_have_text("« ce pays » → Haïti")
    turn.locator(".chip").first.click()
    link = page.get_by_role("link", name="Ouvrir la page")
    assert link.get_attribute("href").startswith(site.url)
    press(turn, "Corriger")
    page.keyboard.type("Canada\n")
    expect(answered(page.locator(".turn").nth(2)).locator(".prose")).to_contain_text("1867")


def test_the_library_says_why_a_file_failed_and_narrows_a_question(visit, url, library):
    page = visit(url)
    page.get_by_role("link", name="Bibliothèque").click()
    expect(page.get_by_role("heading", name="Bibliothèque")).to_be_visible()
    choose_files(page, {"phare.txt": "La hauteur du phare est de 67 m.", "cassé.pdf": "rien"})
    expect(page.locator(".job", has_text="cassé.pdf")).to_contain_text("endommagé")
    page.reload()
    expect(page.locator(".job", has_text="cassé.pdf")).to_contain_text("endommagé")
    page.get_by_label("Tout cocher").check()
    audit(page)

    drop = """() => { const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["La hauteur du phare est de 82 m."], "phare.txt"));
        dispatchEvent(new DragEvent("drop", { dataTransfer })); }"""
    page.evaluate(drop)
    press(page, "Garder les deux")
    page.get_by_role("button", name=re.compile(r"Interroger.*\(2\)")).click()
    expect(page.locator(".within")).to_contain_text("phare (2).txt")
    expect(ask(page, HEIGHT).locator(".prose")).to_have_text(re.compile(r"^[^6]*82 m\.1$"))

    page.get_by_role("link", name="Bibliothèque").click()
    page.get_by_role("button", name=re.compile(r"Retirer.*\(2\)")).click()
    press(page.get_by_role("dialog"), "Retirer")
    expect(page.locator(".documents li")).to_have_count(1)
    assert [document.title for document in library.documents()] == ["phare.txt"]


def test_a_pdf_that_is_gone_says_so_and_shows_the_text(visit, url, library, folder):
    canvas = Canvas(str(file := folder / "phare.pdf"))
    canvas.drawString(60, 500, "La hauteur du phare est de 67 m.")
    canvas.save()
    library.add(file)
    page = visit(url)
    turn = ask(page, HEIGHT)
    file.unlink()
    turn.locator(".chip").click()
    expect(page.get_by_role("dialog")).to_contain_text("déplacé ou supprimé")
    expect(page.locator("mark")).to_contain_text("67 m")


def test_threads_are_searched_renamed_copied_exported_and_deleted(visit, url, library):
    library.add_documents([LIGHTHOUSE])
    library.ask("Bonjour")
    library.ask(HEIGHT)
    page = visit(url, permissions=["clipboard-read"])
    threads = page.locator(".threads a")
    expect(threads).to_have_count(2)
    page.get_by_role("searchbox").fill("PHARE 67")
    expect(threads).to_have_text([HEIGHT])
    threads.click()
    press(page, "Renommer la conversation")
    page.keyboard.type("Été\n")
    expect(threads).to_have_text(["Été"])
    expect(page).to_have_title("Été – Renvoi")
    press(page, "Copier avec les sources")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert re.search(r"67 m\. \[1\].*Cordouan", copied, re.DOTALL)
    with page.expect_download() as download:
        page.get_by_role("link", name="Exporter").click()
    assert download.value.path().read_text(encoding="utf-8").strip() == f"# Été\n\n{copied}"
    press(page, "Supprimer la conversation")
    audit(page)
    press(page.get_by_role("dialog"), "Supprimer")
    expect(page.locator(".home")).to_be_visible()
    assert [thread.title for thread in library.threads()] == ["Bonjour"]


def test_by_keyboard_alone(visit, url, library):
    def tab_to(locator, key="Shift+Tab"):
        for _ in range(30):
            page.keyboard.press(key)
            if locator.evaluate("element => element === document.activeElement"):
                return page.keyboard.press("Enter")
        raise AssertionError(f"{locator} cannot be reached")

    library.add_documents([LIGHTHOUSE])
    page = visit(url)
    page.keyboard.type(f"{HEIGHT}\n")
    chip = answered(page.locator(".turn")).locator(".chip").last
    expect(page.get_by_label("Votre question")).to_be_focused()
    tab_to(chip)
    expect(page.locator("mark")).to_have_text("La hauteur du phare est de 67 m.")
    expect(page.get_by_role("dialog").get_by_label("Fermer")).to_be_focused()
    page.keyboard.press("Escape")
    expect(chip).to_be_focused()
    tab_to(page.locator("summary"), "Tab")
    expect(page.locator(".verdicts li").last).to_contain_text("Citation exacte")
    tab_to(page.locator(".threads").get_by_label("Renommer"))
    page.keyboard.type("Phare\n")
    expect(page.locator(".threads a")).to_have_text("Phare")


def test_on_a_phone_in_english_then_in_french_and_dark(visit, url, library):
    library.add_documents([LIGHTHOUSE])
    page = visit(url, locale="en-GB", **PHONE)
    expect(page.get_by_role("heading", level=1)).to_have_text("What would you like to know?")
    turn = ask(page, HEIGHT)
    audit(page)
    turn.locator(".chip").last.tap()
    expect(page.locator("mark")).to_be_in_viewport(ratio=1)
    page.get_by_role("dialog").get_by_label("Close").tap()
    press(page, "Menu")
    audit(page)
    press(page, "Auto theme")
    press(page, "Light theme")
    press(page, "Français")
    expect(turn.get_by_role("button", name="Copier avec les sources")).to_be_visible()
    expect(page.locator("body")).to_have_css("color-scheme", "dark")
