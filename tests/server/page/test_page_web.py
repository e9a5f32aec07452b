"""The page sends a question to the web only on a click that says what goes, and to whom."""

import pytest
from haiti_web import FIRST, PAGES, PRESIDENT, searching
from live_server import serving
from loopback_web import Site
from page_steps import answered, ask, audit, press
from playwright.sync_api import expect
from served_library import new_engine

pytestmark = pytest.mark.system

LEASE = "Le bailleur du logement est Gaspard Vauquelin. Gaspard Vauquelin a 52 ans."


@pytest.fixture
def site():
    with Site(PAGES) as site:
        site.routes["/search"] = searching(site)
        yield site


@pytest.fixture
def engine(site, tmp_path):
    web = {"web": "on", "providers": "searxng", "searxng_url": site.url}
    with new_engine(tmp_path / "home", **web, allow_hosts=f"127.0.0.1:{site.port}") as engine:
        yield engine


def turn(page, number):
    return answered(page.locator(".turn").nth(number))


def test_an_empty_library_offers_the_web_in_one_click(engine, site, visit):
    with serving(engine) as url:
        page = visit(url)
        first = ask(page, FIRST)
        expect(first.locator(".web-offer")).to_contain_text(f"SearXNG (127.0.0.1:{site.port})")
        audit(page)
        assert site.asked == []
        press(first, "Chercher sur le web")
        expect(turn(page, 1)).to_contain_text(PRESIDENT)

        page.locator(".segments label", has_text="Documents").click()
        press(turn(page, 1), "Réessayer")
        expect(turn(page, 2)).to_contain_text("aucun document")


def test_a_subject_from_a_document_waits_for_its_query_to_be_approved(engine, site, visit):
    engine.add_documents([{"title": "Bail", "url": "", "text": LEASE}])
    with serving(engine) as url:
        page = visit(url)
        ask(page, "Qui est le bailleur du logement ?")
        page.locator(".segments label", has_text="Les deux").click()
        second = ask(page, "Quel âge a-t-il ?")
        second.locator(".followup > .button").click()
        second.locator(".subject-editor .button").click()
        expect(turn(page, 2).locator(".web-offer")).to_contain_text("bailleur")
        assert site.asked == []
        press(turn(page, 2), "Envoyer cette recherche")
        turn(page, 3)
        assert "bailleur" in site.queries()[0]


def test_the_web_that_one_thread_chose_is_not_searched_by_the_next(engine, site, visit):
    with serving(engine) as url:
        page = visit(url)
        page.locator(".segments label", has_text="Web").click()
        expect(ask(page, FIRST)).to_contain_text(PRESIDENT)
        page.reload()
        expect(page.locator(".segments label", has_text="Web").locator("input")).to_be_checked()
        site.asked.clear()
        page.get_by_text("Nouvelle question").first.click()
        expect(page.locator(".home")).to_be_visible()
        expect(ask(page, "Que dit ma biopsie ?")).to_contain_text("aucun document")
        assert site.asked == []


def test_a_button_widens_an_abstention_and_another_asks_for_recent_pages(engine, site, visit):
    engine.add_documents([{"title": "Bail", "url": "", "text": LEASE}])
    with serving(engine) as url:
        page = visit(url)
        first = ask(page, "Combien mesure le phare de Cordouan ?")
        expect(first).not_to_contain_text("--scope")
        press(first, "Chercher aussi sur le web")
        expect(turn(page, 1)).to_contain_text("67 mètres")
        expect(turn(page, 1)).not_to_contain_text("--recency")
        site.asked.clear()
        press(turn(page, 1), "Chercher dans les pages de l’année")
        turn(page, 2)
        assert "time_range=year" in str(site.asked)
