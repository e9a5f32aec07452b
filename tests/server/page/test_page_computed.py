"""The chart, the rows and the export of a computed answer."""

import csv
import io

import pytest
from live_server import serving
from page_steps import ask, audit, press
from playwright.sync_api import expect

pytestmark = pytest.mark.system

LABELS = ['=HYPERLINK("http://a")', "<img src=x>", "Marché", "Garage", "Péage", "Loyer"]


def test_a_computed_answer_shows_its_rows_and_exports_them_as_text(visit, engine):
    rows = [
        (f"0{n}/0{n}/2025", label, "AB"[n % 2] * 3, f"{n}0,50") for n, label in enumerate(LABELS, 1)
    ]
    csv.writer(file := io.StringIO(), delimiter=";").writerows(
        [("Date", "Libellé", "Catégorie", "Montant (€)"), *rows]
    )
    engine._workspace.uploads.upload("dépenses.csv", file.getvalue().encode(), "fr", None)
    with serving(engine) as url:
        page = visit(url)
        turn = ask(page, "Total des dépenses")
        expect(turn.locator(".prose")).to_contain_text("213,00")
        expect(turn.locator(".computation tbody td:nth-child(2)")).to_have_text(LABELS)
        with page.expect_download() as download:
            press(turn, "Exporter ces lignes (CSV)")
        text = download.value.path().read_text("utf-8-sig")
        exported = list(csv.reader(io.StringIO(text), delimiter=";"))
        assert [row[1] for row in exported[1:]] == [f"'{LABELS[0]}", *LABELS[1:]]

        expect(ask(page, "Et par catégorie ?").locator(".computation .bar")).to_have_count(2)
        expect(ask(page, "Et par mois ?").locator(".chart circle")).to_have_count(6)
        audit(page)
