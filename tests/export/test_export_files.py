"""Each format, read back by another library and by LibreOffice."""

import subprocess
import zipfile
from dataclasses import replace
from datetime import date, datetime
from io import BytesIO

import openpyxl
import pypdfium2
import pytest
from export_samples import CODE, FORMULA, NAMES, RENT, ROWS, SAMPLE, answer_of, deadline
from hypothesis import given, settings
from hypothesis import strategies as st
from icalendar import Calendar
from lxml import etree

from renvoi import UsageError
from renvoi.export import render, save

KEPT = (
    *("Que dit le bail ?", RENT, *NAMES.split(", "), CODE, FORMULA, "La source 1 date de 2019."),
    *("Bail, p. 3 – citation exacte", f"Bail, p. 3 – « {RENT} » – contredite"),
    "contredite : la source dit 1 890,00 €, pas 900 €)",
)


def squeezed(text):
    return "".join(text.split())


def assert_whole(text):
    assert [each for each in KEPT if squeezed(each) not in squeezed(text)] == []
    assert "[1]" not in text
    assert "/home/zoe" not in text


def pdf_text(content):
    return "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content))


def events_of(answers):
    return Calendar.from_ical(render(answers, "ics")).events


def test_a_pdf_has_its_notes_verdicts_and_every_script():
    text = pdf_text(render(SAMPLE, "pdf"))
    assert_whole(text)
    assert set("محمد") <= set(text)


def test_a_docx_has_real_footnotes():
    with zipfile.ZipFile(BytesIO(render(SAMPLE, "docx"))) as package:
        body, notes = (
            etree.fromstring(package.read(f"word/{name}.xml")) for name in ("document", "footnotes")
        )
    assert_whole("".join([*body.itertext(), *notes.itertext()]))
    calls = body.xpath("//w:footnoteReference/@w:id", namespaces=body.nsmap)
    assert calls == notes.xpath("*/@w:id", namespaces=notes.nsmap)[2:] == list("123456")


def test_a_note_is_set_apart_from_a_figure():
    with zipfile.ZipFile(BytesIO(render(answer_of(("78 m² [1]", RENT)), "docx"))) as package:
        assert "78 m²\u00a0<" in package.read("word/document.xml").decode()


def test_a_workbook_has_no_formula_and_only_sure_numbers():
    computed = replace(SAMPLE.sentences[0], computation=ROWS)
    answer = replace(SAMPLE, sentences=[computed, *SAMPLE.sentences[1:]])
    table, rows, sources = book = openpyxl.load_workbook(BytesIO(render(answer, "xlsx")))
    assert [row[1] for row in table.values] == ["Offre", 1890, FORMULA, "0612345678", None]
    assert list(rows.values)[1:] == [
        (datetime(2025, 3, 1), "007", 12.5),
        (datetime(2025, 3, 2), "=1+1", 3),
    ]
    assert all(cell.data_type != "f" for sheet in book for row in sheet.rows for cell in row)
    assert ("Tableau 1", "B2", "Bail, p. 3 – citation exacte") in sources.values
    assert "Seules les 2 premières lignes sur 3 sont ici." in str(list(sources.values))


def test_a_deadline_is_one_event_whose_uid_outlasts_its_wording():
    [event] = events_of([SAMPLE, SAMPLE])
    assert (event.start, event.end) == (date(2027, 3, 31), date(2027, 4, 1))
    assert event["summary"] == "fin du bail; état des lieux, clés"
    assert "préavis de 3 mois\nBail, p. 3" in event["description"]
    first, second = events_of(answer_of(*deadline("dans 9 jours"), "\n", *deadline("autre")))
    assert first["uid"] == event["uid"] != second["uid"]


@pytest.mark.parametrize(
    "bold", ["1er mars 2027", "lundi 1 mars 2027 :", "01/03/2027", "2027-03-01", "March 1, 2027"]
)
def test_any_spelling_of_a_full_date_makes_a_deadline(bold):
    [event] = events_of(answer_of(f"1. **{bold}** payer"))
    assert (event.start, event["summary"]) == (date(2027, 3, 1), "payer")


def test_what_cannot_be_saved_says_why_and_harms_no_file(folder):
    (folder / "old.pdf").write_text("mine")
    for name, code in {
        "old.pdf": "export_exists",
        "a.odt": "export_format",
        "a.xlsx": "export_no_table",
        "a.ics": "export_no_deadline",
        "nowhere/a.pdf": "export_unwritable",
    }.items():
        with pytest.raises(UsageError) as raised:
            save(answer_of((f"{RENT} [1]", RENT)), folder / name)
        assert raised.value.code == code
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"old.pdf": "mine"}


MARKUP = [
    "\n",
    "\n\n",
    "- ",
    "1. ",
    "> ",
    "### ",
    "**",
    "`",
    "```",
    "|",
    "|-|\n",
    "[1]",
    "=",
    "\x01",
]


@settings(max_examples=25)
@given(st.lists(st.sampled_from(MARKUP) | st.text(max_size=5), max_size=12))
def test_any_text_can_be_exported(pieces):
    text = "".join(pieces)
    answer = replace(answer_of(f"| a |\n|-|\n| {text}\n\n", *deadline(text)), question=text)
    for name in ("docx", "pdf"):
        assert render(answer, name).startswith((b"PK", b"%PDF"))
    assert openpyxl.load_workbook(BytesIO(render(answer, "xlsx"))).active["A1"].value == "a"


@pytest.mark.system
def test_libreoffice_opens_the_document_and_the_workbook(folder):
    save(SAMPLE, folder / "text.docx")
    save(SAMPLE, folder / "book.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "text.docx", "book.xlsx"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=110)
    # The cross comes from another font, and is read back out of its place.
    assert_whole(pdf_text(folder / "text.pdf").replace("✗", ""))
    cells = squeezed(pdf_text(folder / "book.pdf"))
    assert FORMULA in cells
    assert "0612345678" in cells
