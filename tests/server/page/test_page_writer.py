"""The built-in writer in the page: one click to get it, and no blank page while it is awaited."""

import threading

import pytest
from household import write_papers
from live_server import PATIENCE_S, serving
from page_steps import answered, audit, press, send
from playwright.sync_api import expect
from served_library import new_engine
from tiny_writer import busy

from renvoi._llm.local import files, origin
from renvoi._models.loader import Status

pytestmark = pytest.mark.system


def test_one_click_gets_the_writer_and_a_waiting_turn_shows_its_quote(visit, tmp_path, monkeypatch):
    go_on, fetch = threading.Event(), files.fetch

    def slow_fetch(tiny, target, report):
        report(Status("downloading", 100_000_000, size=272_000_000))
        assert go_on.wait(PATIENCE_S)
        fetch(tiny, target, report)

    monkeypatch.setattr(origin, "DEFAULT", origin.TINY)
    monkeypatch.setattr(files, "fetch", slow_fetch)
    monkeypatch.setattr(files, "file_of", lambda *_: tmp_path / "writer" / "model.gguf")
    with new_engine(tmp_path / "home") as engine, serving(engine) as url:
        engine.add(write_papers(tmp_path / "papers"))
        page = visit(url)
        press(page, "Télécharger et activer (0,3 Go)")
        expect(page.locator(".writer")).to_contain_text("100 / 272")
        audit(page)
        go_on.set()
        expect(page.get_by_role("button", name="Revenir aux citations")).to_be_visible()

        with busy(engine):
            turn = send(page, "Quel est le net payé en novembre 2025 ?")
            expect(turn.locator(".steps")).to_contain_text("En attente")
            expect(turn.locator(".preview")).to_contain_text("359,53")
            expect(turn.locator(".card").first).to_be_visible()
            audit(page)
        expect(answered(turn).locator(".preview")).to_have_count(0)

        page.get_by_role("link", name="Nouvelle question").click()
        press(page, "Revenir aux citations")
        expect(page.locator(".lead")).to_contain_text("mot pour mot")
