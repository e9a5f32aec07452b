"""The switch for a report, its progress, Stop, and the links that export."""

import pytest
from held_report import hold_second_search
from labour_pages import POINTS, add_pages
from live_server import serving
from page_steps import answered, ask, audit, press, send
from playwright.sync_api import expect

pytestmark = pytest.mark.system


def test_a_report_shows_its_searches_is_stopped_and_is_saved(visit, engine, monkeypatch):
    hold_second_search(monkeypatch)
    with serving(add_pages(engine)) as url:
        page = visit(url)
        press(page, "Rapport")
        turn = send(page, POINTS)
        expect(turn.locator(".searches .current")).to_contain_text("cantine")
        audit(page)
        page.locator("button.send").click()
        expect(answered(turn).locator(".prose")).to_contain_text("27 jours")
        expect(turn.locator(".prose")).to_contain_text("Arrêté à votre demande")
        expect(turn.locator(".export")).to_have_text(["DOCX", "PDF"])

        press(page, "Rapport")
        turn = ask(page, "Quel est le montant de l'indemnité de télétravail ?")
        expect(turn.locator(".prose td")).to_have_count(2)
        expect(turn.locator(".export")).to_have_text(["DOCX", "PDF", "XLSX"])
        with page.expect_download() as download:
            turn.get_by_role("link", name="XLSX").click()
        assert download.value.suggested_filename.endswith("télétravail.xlsx")
        assert download.value.path().read_bytes().startswith(b"PK")
        audit(page)
        page.set_viewport_size({"width": 360, "height": 740})
        audit(page)
