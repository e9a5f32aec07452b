"""Highlights on the cited page, and the fate of each dropped file."""

import io
import re

import pytest
from live_server import serving
from page_steps import PHONE, ask, audit, drop, press
from pictured_files import RENT, landscape, letter_picture, png, scan, struck_lease
from playwright.sync_api import expect
from reportlab.pdfgen.canvas import Canvas

pytestmark = pytest.mark.system

# Where the quotes are, in points from the bottom left of an A4 page.
MARKS = """rects => rects.map((rect) => {
    const scale = 842 / rect.ownerSVGElement.viewBox.baseVal.height, box = rect.getBBox();
    return { left: box.x * scale, right: (box.x + box.width) * scale,
        top: 842 - box.y * scale, bottom: 842 - (box.y + box.height) * scale };
})"""


@pytest.fixture
def cite(visit, engine, tmp_path):
    """Uploads a file, asks a question and opens the first citation."""
    with serving(engine) as url:

        def cite(name, data, question, **options):
            engine._workspace.uploads.upload(name, data, "fr", None)
            page = visit(url, **options)
            ask(page, question).locator(".chip").first.click()
            expect(page.locator(".paper img")).to_be_visible()
            expect(page.locator(".panel .note")).to_have_count(0)
            page.screenshot(path=tmp_path / "panel.png")
            return page

        yield cite


def marked(page, *points):
    """Whether each point is under the highlight of a quote."""
    marks = page.locator("rect.quote").evaluate_all(MARKS)
    return [
        any(m["left"] <= x <= m["right"] and m["bottom"] <= y <= m["top"] for m in marks)
        for x, y in points
    ]


def pdf(*pages):
    canvas = Canvas(file := io.BytesIO())
    for lines in pages:
        canvas.setFont("Helvetica", 10)
        for line in lines:
            canvas.drawString(*line)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def test_a_row_with_short_cells(cite):
    rows = [
        ("Garantie", "Franchise", "Délai"),
        ("Vol", "150 €", "3 mois"),
        ("Incendie", "300 €", "3 mois"),
        ("Bris de glace", "300 €", "1 mois"),
    ]
    cells = [
        (70 + 150 * column, 700 - 20 * line, text)
        for line, row in enumerate(rows)
        for column, text in enumerate(row)
    ]
    page = cite("contrat.pdf", pdf(cells), "Quelle est la franchise pour un incendie ?")
    assert marked(page, (230, 703), (230, 683), (230, 663), (230, 643)) == [
        False,
        False,
        True,
        False,
    ]
    expect(page.get_by_role("button", name="Page suivante du passage")).to_have_count(0)


def test_a_field(cite):
    lines = [(70, 700, "Salaire brut :"), (220, 700, "3 020,00 €")]
    lines += [(70, 680, "Net payé :"), (220, 680, "2 359,53 €")]
    page = cite("paie.pdf", pdf(lines), "Quel est le net payé ?")
    assert marked(page, (240, 703), (80, 683), (240, 683)) == [False, True, True]


@pytest.mark.parametrize("options", [{}, PHONE], ids=["desk", "phone"])
def test_a_sentence_over_a_page_break(cite, options, tmp_path):
    first = [
        (
            70,
            96,
            "Le locataire occupe les lieux paisiblement, et les entretient pendant tout le bail.",
        ),
        (
            70,
            84,
            "Il laisse visiter le logement deux heures par jour ouvrable avant de le quitter.",
        ),
        (70, 72, "En cas de départ sans préavis, la pénalité que le locataire doit verser est de"),
    ]
    second = [(70, 770, "450 euros, payables sous huit jours. Les clés sont rendues au gardien.")]
    question = "Quelle est la pénalité en cas de départ sans préavis ?"
    page = cite("bail.pdf", pdf(first, second), question, **options)
    assert marked(page, (200, 99), (200, 75)) == [False, True]
    expect(page.get_by_role("button", name="Page précédente du passage")).to_be_disabled()
    audit(page)
    press(page, "Page suivante du passage")
    expect(page.locator("figcaption")).to_contain_text("Page 2 sur 2")
    assert marked(page, (80, 773), (350, 773)) == [True, False]
    page.screenshot(path=tmp_path / "turned.png")
    page.keyboard.press("Enter")
    expect(page.locator("figcaption")).to_contain_text("Page 1 sur 2")
    press(page, "Agrandir")
    expect(page.locator(".zoomed")).to_be_visible()


@pytest.mark.parametrize(("name", "save"), [("bail.pdf", scan), ("bail.png", png)])
def test_a_scan_and_a_photo(cite, name, save):
    page = cite(name, save(letter_picture()), "Quel est le montant du loyer ?")
    expect(page.locator(".prose")).to_contain_text(RENT)
    assert marked(page, (230, 704), (230, 504)) == [False, True]


def test_each_file_of_a_dropped_folder_has_its_fate(visit, engine, folder, tmp_path):
    files = {
        "bail.docx": (struck_lease(), "Ajouté.*du texte barré"),
        "scan.pdf": (scan(landscape(), landscape()), "Échec.*Aucun texte"),
        "cassé.xlsx": (b"rien", "Échec.*structure illisible"),
        "plage.png": (png(landscape()), "Ignoré.*Aucun texte"),
        "~$bail.docx": (b"\x05Odile".ljust(162), "Ignoré.*temporaire"),
        **{f"film-{n}.mp4": (b"\0", "Ignoré.*format") for n in range(3)},
    }
    with serving(engine) as url:
        page = visit(url)
        drop(page, folder)
        expect(page.locator(".job", has_text=folder.name)).to_contain_text("aucun fichier")
        press(page, "Masquer")
        for name, (data, _) in files.items():
            (folder / name).write_bytes(data)
        drop(page, folder)
        for name, (_, fate) in files.items():
            row = page.locator(".job", has=page.get_by_text(f"{folder.name}/{name}", exact=True))
            expect(row).to_contain_text(re.compile(fate))
        expect(page.locator(".job:has(.job-state):visible")).to_have_count(6)
        page.get_by_text("2 autres fichiers ignorés").click()
        expect(page.locator(".job:has(.job-state):visible")).to_have_count(8)
        page.screenshot(path=tmp_path / "uploads.png")
        audit(page)
    assert len(engine.documents()) == 1
