import datetime
import io

import odfdo
import openpyxl
import pytest
import xlsxwriter
from outlines import blocks, converted, refusal, saved, texts

BUDGET = [
    (("Budget",), "Budget 2024"),
    (("Budget", "Budget 2024"), "Site : Lyon ; Poste : Loyer ; Montant HT : 10 ; Montant TTC : 12"),
    (("Budget", "Budget 2024"), "Site : Lyon ; Poste : Eau ; Montant HT : 5 ; Montant TTC : 6"),
    ((), "Nom : Zoé ; Ville : Nice"),
]


def budget():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as workbook:
        sheet = workbook.add_worksheet("Budget")
        merges = {"A1:D1": "Budget 2024", "A3:A4": "Site", "C3:D3": "Montant", "A5:A6": "Lyon"}
        for area, text in merges.items():
            sheet.merge_range(area, text)
        sheet.write("B3", "Poste")
        sheet.write_row("C4", ["HT", "TTC"])
        sheet.write_row("B5", ["Loyer", 10, 12])
        sheet.write_row("B6", ["Eau", 5])
        sheet.write_formula("D6", "=C6*1.2", None, 6)
        workbook.add_worksheet("Vide")
        sheet = workbook.add_worksheet("Feuil3")
        sheet.write_row("B2", ["Nom", "Ville"])
        sheet.write_row("B3", ["Zoé", "Nice"])
    return file.getvalue()


def placed(name, data):
    return [(block.place.headings, block.text) for block in blocks(name, data)]


def test_a_workbook():
    assert placed("budget.xlsx", budget()) == BUDGET


@pytest.mark.system
@pytest.mark.parametrize("suffix", ["ods", "xlsx"])
def test_the_same_workbook_saved_by_libreoffice(tmp_path, suffix):
    assert placed(f"a.{suffix}", converted(tmp_path, "a.xlsx", budget(), suffix)) == BUDGET


@pytest.mark.parametrize(
    ("value", "pattern", "expected"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1200, "General", "1200"),
        (1250.5, "#,##0.00\\ [$€-40C]", "1250.50 €"),
        (-80, '_-* #,##0.00\\ "€"_-;\\-* #,##0.00\\ "€"_-', "-80.00 €"),
        (12, '"$"#,##0_);[Red]("$"#,##0)', "12 $"),
        (2.675, '0.00" kg"', "2.68 kg"),
        (1500, "#,##0 [$CHF]", "1500 CHF"),
        (12000, '0," k€"', "12 k€"),
        (2.5, "0.##", "2.5"),
        (0.055, "0.0%", "5.5 %"),
        (1 / 3, "0%", "33 %"),
        (1000, "00000", "01000"),
        (472000102, '0#" "##" "##" "##" "##', "04 72 00 01 02"),
        (0.00012, "0.00E+00", "0.00012"),
        (True, "General", "TRUE"),
        (datetime.date(2024, 3, 5), "dd/mm/yyyy", "2024-03-05"),
        (datetime.date(2024, 3, 1), "mmm-yy", "2024-03"),
        (datetime.datetime(2024, 3, 5, 14, 30), "dd/mm/yyyy hh:mm", "2024-03-05 14:30"),
        (datetime.time(9, 30), "hh:mm", "09:30"),
        (datetime.timedelta(hours=37.5), "[h]:mm", "37:30"),
    ],
)
def test_a_value_is_spelt_after_its_format(value, pattern, expected):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Nom", "Valeur"])
    workbook.active.append(["Zoé", value])
    workbook.active["B2"].number_format = pattern
    assert texts("a.xlsx", saved(workbook)) == [f"Nom : Zoé ; Valeur : {expected}"]


def test_the_far_corners_of_a_sparse_sheet():
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet["A1"], sheet["XFD1"] = "Nom", "Âge"
    for row in range(2_000, 1_000_001, 2_000):
        sheet[f"A{row}"], sheet[f"XFD{row}"] = "Zoé", 3
    assert texts("a.xlsx", saved(workbook)) == ["Nom : Zoé ; Âge : 3"] * 500


def calc(*rows):
    document = odfdo.Document("spreadsheet")
    document.body.clear()
    table = f'<table:table table:name="Notes">{"".join(rows)}</table:table>'
    document.body.append(odfdo.Element.from_tag(table))
    return saved(document)


def row(*cells, times=1):
    return (
        f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}</table:table-row>'
    )


def cell(text="", times=1, more=""):
    content = text and f"<text:p>{text}</text:p>"
    repeat = f'table:number-columns-repeated="{times}"'
    return f"<table:table-cell {repeat} {more}>{content}</table:table-cell>"


def test_opendocument_repeats_and_merges():
    gap = cell(times=1000)
    data = calc(
        row(cell("Nom"), gap, cell("Écrit"), cell("Oral"), cell(times=15000)),
        row(cell(times=16384), times=500_000),
        row(cell("Zoé", more='table:number-rows-spanned="2"'), gap, cell("12,5 %", times=2)),
        row("<table:covered-table-cell/>", gap, cell(more='office:value="9"')),
        row(cell(times=16384), times=500_000),
    )
    assert placed("notes.ods", data) == [
        (("Notes",), "Nom : Zoé ; Écrit : 12,5 % ; Oral : 12,5 %"),
        (("Notes",), "Nom : Zoé ; Écrit : 9"),
    ]


def test_a_cell_repeated_over_a_whole_sheet_is_refused():
    assert refusal("a.ods", calc(row(cell("x", times=16384), times=10**6))) == "file_too_large"
