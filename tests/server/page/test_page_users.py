"""The page as one of an office's users has it."""

import re
from types import SimpleNamespace

import pytest
from live_server import serving
from page_steps import ask, audit, choose_files, press
from playwright.sync_api import expect
from served_library import new_engine
from served_users import token_for

from renvoi._engine.workspace import Workspace
from renvoi._store import SHARED

pytestmark = pytest.mark.system

NOTES = {"coffre.txt": "Le code du coffre est albatros.", "badge.txt": "Mon badge ouvre la cave."}


def test_a_user_adds_and_removes_their_own_documents_beside_the_shared(
    visit, tmp_path, monkeypatch
):
    clock = SimpleNamespace(time=lambda: 6059)
    monkeypatch.setattr("renvoi._server.access.time", clock)
    monkeypatch.setattr("renvoi._server.limits.RATE_WITH_READS", 1000)
    with new_engine(tmp_path, vectors="off", rate_limit="1") as engine, serving(engine) as url:
        engine.add_documents([{"title": "Salaires", "text": "Rien à voir."}])
        Workspace(engine._services, SHARED).add_documents(
            [{"title": "Règlement", "text": "Le billet vaut 7 euros."}]
        )
        page = visit(url, token=token_for(engine, "ada"))
        expect(page.locator(".sidebar .user")).to_have_text("Session : ada")
        page.get_by_role("link", name="Bibliothèque").first.click()

        # The second file is over the rate, and goes by itself in the next minute.
        with page.expect_response(lambda reply: reply.status == 429):
            choose_files(page, NOTES)
        clock.time = lambda: 6119
        rows = page.locator(".documents li")
        expect(rows.locator("strong")).to_contain_text(["badge.txt", "coffre.txt", "Règlement"])
        expect(rows.locator(".shared")).to_have_count(1)
        expect(rows.last).to_contain_text("Partagé")
        expect(rows.last.get_by_role("button", name="Retirer")).to_have_count(0)
        expect(rows.first.get_by_role("button", name="Retirer")).to_have_count(1)

        clock.time = lambda: 6179
        page.get_by_role("link", name="Nouvelle question").click()
        expect(ask(page, "Quel est le code du coffre ?")).to_contain_text("albatros")
        thread = page.url
        page.get_by_role("link", name="Bibliothèque").first.click()
        page.get_by_label("Tout cocher").check()
        audit(page)
        clock.time = lambda: 6239
        press(page, "Retirer les vôtres (2)")
        press(page.locator(".dialog"), "Retirer")
        expect(rows.locator("strong")).to_have_text([re.compile("^Règlement")])
        expect(page.locator(".selection").get_by_role("button", name="Retirer")).to_be_hidden()

        page.goto(thread)
        expect(page.locator(".turn")).to_contain_text("Passage effacé")
        expect(page.locator("main")).not_to_contain_text("albatros")
