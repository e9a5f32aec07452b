"""The library's screen shows each watch, and follows it."""

import pytest
from dovecot import PASSWORD, mail, running_dovecot
from live_server import serving
from page_steps import PHONE, audit
from playwright.sync_api import expect
from served_library import new_engine
from watching import write

from renvoi._watch.mail_watch import add_mailbox
from renvoi._watch.mailbox import Mailbox

pytestmark = pytest.mark.system


def test_the_screen_follows_folders_and_mailboxes(visit, tmp_path, monkeypatch):
    monkeypatch.setenv("RENVOI_IMAP_PASSWORD", PASSWORD)
    papers, disk = write(tmp_path / "Papiers/bail.txt").parent, write(tmp_path / "USB/a.txt").parent
    (tmp_path / "home").mkdir()
    with (
        running_dovecot() as dovecot,
        new_engine(tmp_path / "home", vectors="off") as engine,
        serving(engine) as url,
    ):
        with dovecot.client("ada@example.org") as client:
            client.append("INBOX", mail("Loyer de mars", "Le loyer passe à 845 euros."))
        place = "ada@example.org", "127.0.0.1", dovecot.tls_port
        mailbox = Mailbox(*place, ca=dovecot.certificate, variable="RENVOI_IMAP_PASSWORD")
        add_mailbox(engine._workspace.watches, mailbox)
        engine.add(papers, disk, write(tmp_path / "seul.txt"))
        page = visit(url)
        page.goto(f"{url}/#/library")
        rows = page.get_by_role("region", name="Tenus à jour").get_by_role("listitem")
        expect(rows.filter(has_text="Papiers")).to_contain_text("En pause")

        engine._services.watch("local")
        disk.rename(tmp_path / "ailleurs")
        (papers / "<b>devis.pdf").write_bytes(b"%PDF-1.7 cut short")
        expect(rows.filter(has_text="Papiers")).to_contain_text(
            "1 fichier illisible : <b>devis.pdf"
        )
        expect(rows.filter(has_text="USB")).to_contain_text("Rien n’a été retiré")
        expect(rows.filter(has_text="INBOX (ada@example.org)")).to_contain_text("À jour")
        expect(rows.filter(has_text="Autres fichiers")).to_contain_text("À jour")
        expect(page.locator(".opener", has_text="INBOX")).to_be_visible()
        audit(page)
        engine.add(write(tmp_path / "Impôts/avis.txt").parent)
        page.get_by_text("2 sans rien à signaler").click()
        expect(rows.filter(has_text="Impôts")).to_contain_text("À jour")
        page.set_viewport_size(PHONE["viewport"])
        page.emulate_media(color_scheme="dark")
        audit(page)
        page.locator(".opener", has_text="INBOX").click()
        expect(page.locator(".documents")).to_contain_text(["Loyer de mars"])
