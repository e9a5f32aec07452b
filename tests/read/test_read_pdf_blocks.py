"""What only looks like a table in a PDF, and what only looks like several rows or one paragraph."""

import random

import pytest
from outlines import blocks, texts
from pdfs import GRID, column, drawn, font, typeset
from reportlab.platypus import Paragraph, Table

from renvoi._library.reading import read_file

PLAIN, BOLD, SMALL = font("Helvetica", 10), font("Helvetica-Bold", 10), font("Helvetica", 8)
BAND = [("Contrat", "Émis le", "À payer"), ("K-204", "03/02/2026", "61,20 €")]
BAND_FIELDS = ["Contrat : K-204", "Émis le : 03/02/2026", "À payer : 61,20 €"]
ITEMS = [("Poste", "Volume", "Montant"), ("Eau", "12", "48,00"), ("Égout", "11", "13,20")]
ITEM_ROWS = [
    "Poste : Eau ; Volume : 12 ; Montant : 48,00",
    "Poste : Égout ; Volume : 11 ; Montant : 13,20",
]
SENDER = ["Garage Lenoir", "4 rue du Four", "21000 Dijon", "03 80 00 00 00"]
RECIPIENT = ["Madame Aubry", "17 avenue Foch", "21200 Beaune"]


def across(y, cells, xs=(70, 240, 410)):
    return [(x, y, text) for x, text in zip(xs, cells, strict=False) if text]


def read(*steps):
    return texts("a.pdf", drawn(list(steps)))


@pytest.mark.parametrize("types", [(SMALL, BOLD), (PLAIN, BOLD), (SMALL, PLAIN), (BOLD, PLAIN)])
@pytest.mark.parametrize("xs", [(70, 240, 410), (70, 330, 430)], ids=["same columns", "others"])
@pytest.mark.parametrize("gap", [20, 30])
def test_a_band_of_labels_does_not_name_the_table_under_it(types, xs, gap):
    band = [types[0], *across(700, BAND[0]), types[1], *across(688, BAND[1])]
    top = 688 - gap
    table = [BOLD, *across(top, ITEMS[0], xs), PLAIN]
    table += across(top - 18, ITEMS[1], xs) + across(top - 36, ITEMS[2], xs)
    assert read(*band, *table) == BAND_FIELDS + ITEM_ROWS


def test_a_band_and_a_table_in_one_grid():
    style = [GRID, *(("FONT", (0, n), (-1, n), "Helvetica-Bold") for n in (0, 2))]
    assert texts("a.pdf", typeset(Table(BAND + ITEMS, style=style))) == BAND_FIELDS + ITEM_ROWS


@pytest.mark.parametrize(
    "grid",
    [
        [("Date", "Désignation", "Montant"), ("03/02/2026", "Vidange", "89,00")],
        [("Formule", "Franchise", "Prime"), ("Confort", "150 €", "31 €")],
    ],
)
def test_a_table_of_one_item_stays_a_row(grid):
    style = [GRID, ("FONT", (0, 0), (-1, 0), "Helvetica-Bold")]
    row = " ; ".join(map(" : ".join, zip(*grid, strict=True)))
    assert texts("a.pdf", typeset(Table(grid, style=style))) == [row]


@pytest.mark.parametrize("first_row", [PLAIN, BOLD])
def test_a_small_header_over_several_rows_is_no_band(first_row):
    rows = [first_row, *across(686, ITEMS[1]), PLAIN, *across(672, ITEMS[2])]
    assert read(SMALL, *across(700, ITEMS[0]), *rows) == ITEM_ROWS


def test_the_values_of_a_band_may_wrap():
    values = across(688, ("Salle des", "Repas de la")) + across(676, ("Tilleuls", "Saint-Jean"))
    assert read(SMALL, *across(700, ("Lieu", "Occasion")), BOLD, *values) == [
        "Lieu : Salle des Tilleuls",
        "Occasion : Repas de la Saint-Jean",
    ]


def test_a_total_in_a_column_of_its_own_is_a_field():
    table = [step for n, row in enumerate(ITEMS) for step in across(700 - 18 * n, row)]
    total = across(644, ("Solde", "61,20"), (320, 410))
    assert read(*table, *total) == [*ITEM_ROWS, "Solde : 61,20"]


@pytest.mark.parametrize("align", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("rules", [[GRID], []], ids=["ruled", "bare"])
@pytest.mark.parametrize("count", [2, 5])
@pytest.mark.parametrize(
    "value", ["8 mars<br/>2027", "June 12,<br/>2027", "10 h<br/>15", "01/02/2027 -<br/>05/02/2027"]
)
def test_a_value_that_wraps_stays_in_its_row(align, rules, count, value):
    grid = [["Atelier", "Places", "Quand"]]
    grid += [[f"Poterie {name}", "12", Paragraph(value)] for name in "ABCDE"[:count]]
    table = Table(grid, colWidths=100, style=[("VALIGN", (0, 0), (-1, -1), align), *rules])
    whole = value.replace("<br/>", " ")
    assert texts("a.pdf", typeset(table)) == [
        f"Atelier : Poterie {name} ; Places : 12 ; Quand : {whole}" for name in "ABCDE"[:count]
    ]


@pytest.mark.parametrize(
    "rows", [[("Durée", "8 h"), ("Places", "12")], [("frais", "12,50 -"), ("agios", "3,10 -")]]
)
def test_a_figure_under_another_is_not_always_its_end(rows):
    steps = [step for n, row in enumerate(rows) for step in across(700 - 12 * n, row)]
    assert read(*steps) == [" : ".join(row) for row in rows]


def test_a_letterhead_and_an_address_are_read_one_after_the_other():
    chance = random.Random(7)
    for _ in range(40):
        sender = SENDER[: chance.randint(2, 4)]
        top = 780 - chance.choice([-12, 0, 3, 6, 12])
        steps = column(*sender, top=780) + column(*RECIPIENT, x=chance.randint(300, 450), top=top)
        if chance.random() < 0.5:
            steps.sort(key=lambda step: -step[1])
        found = blocks("a.pdf", drawn(steps))
        assert " ".join(block.text for block in found) == " ".join(sender + RECIPIENT)
        assert not any("Garage" in block.text and "Aubry" in block.text for block in found)


def test_a_large_name_is_not_the_label_of_the_block_beside_it():
    name = [font("Helvetica-Bold", 18), (70, 768, "Nimbus"), PLAIN, (70, 745, "Receipt")]
    found = blocks(
        "a.pdf", drawn([*name, *column("Sold to", "Ada Pryce", "Leeds", x=400, top=780)])
    )
    assert found[0].place.headings == ("Nimbus",)
    assert " ".join(block.text for block in found) == "Receipt Sold to Ada Pryce Leeds"


@pytest.mark.parametrize("by_column", [False, True])
@pytest.mark.parametrize(
    "rows",
    [
        [("Nom", "Aubry"), ("Adresse", "17 avenue Foch"), ("Profession", "Libraire")],
        [("4 rue du Four", "Lot 1"), ("17 avenue Foch", "Lot 2"), ("2 quai Vert", "Lot 3")],
        [("4 rue du Four", "640 €"), ("Garage", "80 €"), ("Cave", "20 €")],
    ],
)
def test_rows_with_an_address_are_not_two_blocks(rows, by_column):
    steps = [step for n, row in enumerate(rows) for step in across(700 - 12 * n, row, (70, 330))]
    last = read(*(sorted(steps, key=lambda step: step[0]) if by_column else steps))[-1]
    assert all(cell in last for cell in rows[-1])
    assert not all(cell in last for cell in rows[-2])


def dot(x, y, radius=1.6):
    return lambda canvas: canvas.circle(x, y + 3, radius, stroke=0, fill=1)


def square(x, y):
    return lambda canvas: canvas.rect(x, y + 1.5, 3, 3, stroke=0, fill=1)


@pytest.mark.parametrize("bullet", [dot, square, lambda x, y: dot(x, y, 2.4)])
def test_drawn_bullets_part_the_items_of_a_list(bullet):
    lines = column("les cures thermales et", "leur transport ;", "les implants.", x=90)
    found = blocks("a.pdf", drawn([*lines, bullet(80, 700), bullet(80, 676)]))
    assert [(block.kind, block.text) for block in found] == [
        ("item", "les cures thermales et leur transport ;"),
        ("item", "les implants."),
    ]


def test_dots_between_words_are_no_bullets():
    lines = column("lundi", "mardi") + column("matin", "soir", x=112)
    assert read(*lines, dot(104, 700), dot(104, 688)) == read(*lines)


@pytest.mark.parametrize(
    ("rest", "day"),
    [
        ("The amount that you owe is $40.00.", "2026-03-04"),
        ("The amount that you owe is £40.00.", "2026-04-03"),
        ("The amount that you owe is $40.00, with GST.", "2026-04-03"),
        ("You have owed us $40.00 since 25/02/2026.", "2026-04-03"),
        ("You have owed us $40.00 since 2 February 2026.", "2026-04-03"),
        ("Le montant que vous nous devez est de $40 pour le mois.", "2026-04-03"),
    ],
)
def test_us_dollars_put_the_month_first(rest, day):
    [excerpt] = read_file(
        "a.pdf", drawn([(70, 700, "Date: 03/04/2026"), (70, 660, rest)]), ""
    ).excerpts
    assert excerpt.parts[0].cells[0].value == day


def test_the_end_of_a_phone_number_on_the_next_line_is_no_item():
    lines = ["En cas de panne, l'assistance répond jour et nuit au 01 99 00 30", "11. Elle vient."]
    assert read(PLAIN, (70, 700, lines[0]), (70, 688, lines[1])) == [" ".join(lines)]
