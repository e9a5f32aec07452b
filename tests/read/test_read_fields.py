"""Fields, typed values and the dates that a question may spell otherwise."""

import json
import pickle
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from outlines import kinds, texts

from renvoi._core.passage import Box, Part, part_from_json
from renvoi._library.reading import read_file, reading_of
from renvoi._read.outline import Outline
from renvoi._read.tables import add_table
from renvoi._text.dates import find_dates, spell_date
from renvoi._text.terms import coverage, keywords
from renvoi._text.values import parse_value


@pytest.mark.parametrize(
    ("line", "is_field"),
    [
        ("Net payé : 2 359,53 €", True),
        ("Objet : demande de résiliation de mon abonnement", True),
        ("Locataire : Zoé Roy", True),
        ("Due: March 4, 2025", True),
        ("Article 3 : Durée", False),
        ("Annexe : plans", False),
        ("Bilan : une année record pour notre club", False),
    ],
)
def test_a_bold_line_is_a_field_or_a_heading(line, is_field):
    outline = Outline()
    outline.heading(2, line)
    outline.add("text", "La suite.")
    assert (outline.blocks[0].kind == "field") == is_field
    assert outline.blocks[-1].place.headings == (() if is_field else (line,))


@pytest.mark.parametrize(
    ("name", "content", "quotable"),
    [
        ("a.txt", "Zoé Roy\n===\n\nElle loue.", True),
        ("a.html", "<h2>Zoé Roy</h2>Elle loue.", True),
        ("a.md", "# Fermé le 12 août\n\nMerci.", True),
        ("a.html", "<h2 id=a>3.2. Installer IPv6</h2>Tapez ceci.", False),
    ],
)
def test_a_heading_is_in_its_passage_unless_it_is_a_topic_of_a_manual(name, content, quotable):
    [excerpt] = read_file(name, content.encode(), "a").excerpts
    assert (excerpt.parts[0].kind == "heading") == quotable
    assert excerpt.text.startswith(excerpt.section) == quotable


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", "Nom : Zoé      Ville : Lyon", ["Nom : Zoé", "Ville : Lyon"]),
        ("a.csv", "Nom :;Zoé;Ville :;Lyon\nÂge :;3;Lit :;2", ["Nom : Zoé", "Ville : Lyon"]),
        ("a.csv", "Preneur;Zoé Roy\nMatériel;Perceuse", ["Preneur : Zoé Roy"]),
        ("a.csv", "TVA;20 %\nPort;7 euros", ["TVA : 20 %", "Port : 7 euros"]),
        ("a.csv", "12 M€;85\nVentes;Salariés", ["Ventes : 12 M€", "Salariés : 85"]),
        ("a.csv", "Solde;12,50\n\nDate;Libellé;Débit\n02/06/2025;Eau;4", ["Solde : 12,50"]),
        ("a.html", "<p>12 M€<p>Ventes<p>85<p>Salariés", ["Ventes : 12 M€", "Salariés : 85"]),
        ("a.html", "<p>Ventes<p>12 M€<p>Marge<p>8 %", ["Ventes : 12 M€", "Marge : 8 %"]),
    ],
)
def test_a_label_stays_with_its_value(name, content, expected):
    assert kinds(name, content)[: len(expected)] == [("field", text) for text in expected]


def test_figures_with_words_on_both_sides_are_not_paired():
    lines = ["Bilan", "12 M€", "Ventes", "8 %", "Marge"]
    assert texts("a.html", "<p>".join(lines)) == lines


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "Plat;Prix;;Lieu;Délai\nRiz;4;;Lyon;2\nThé;3;;;",
            ["Plat : Riz ; Prix : 4", "Plat : Thé ; Prix : 3", "Lieu : Lyon ; Délai : 2"],
        ),
        (
            "Nom;Prénom;;Mai;Juin\nRoy;Zoé;;4;5",
            ["Nom : Roy ; Prénom : Zoé ; Mai : 4 ; Juin : 5"],
        ),
        ("Jour;Garde\n1 mai 2025;Gare", ["Jour : 1 mai 2025 ; Garde : Gare"]),
    ],
)
def test_tables_side_by_side_are_parted_and_an_empty_column_alone_parts_nothing(content, expected):
    assert texts("a.csv", content) == expected


def test_a_row_keeps_its_boxes_through_a_store():
    grid = [["Poste", "Mai", "Juin"], ["Eau", "4 €", "4 €"], ["Gaz", "2 €", "3 €"]]
    boxes = {(y, x): Box(y or 1, x / 4, 0, (x + 1) / 4, 1) for y in range(3) for x in range(3)}
    outline = Outline()
    add_table(outline, grid, boxes=boxes)
    water, gas = reading_of(outline, "a").excerpts
    [part] = gas.parts
    assert (water.text, gas.page) == ("Poste : Eau ; Mai : 4 € ; Juin : 4 €", 2)
    assert (part.boxes, part.cells[2].box) == ((Box(2, 0, 0, 0.75, 1),), boxes[2, 2])
    assert {part_from_json(json.loads(json.dumps(part))), pickle.loads(pickle.dumps(part))} == {
        part
    }


def test_plain_prose_is_stored_as_three_items():
    assert json.dumps(Part("text", 0, 5)) == '["text", 0, 5]'
    assert part_from_json(["row", 0, 5]).cells == ()


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.integers(1, 400), min_size=3, max_size=8))
def test_values_keep_their_spans_when_a_long_row_is_cut(lengths):
    values = [f"v{n}" + " mot" * length for n, length in enumerate(lengths)]
    outline = Outline()
    add_table(outline, [[f"c{n}" for n in range(len(values))], values], header=True)
    for excerpt in reading_of(outline, "a").excerpts:
        for cell in (cell for part in excerpt.parts for cell in part.cells):
            assert values[int(cell.label[1:])].startswith(excerpt.text[cell.start : cell.end])


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("2 359,53 €", "fr", ("amount", "2359.53", "EUR")),
        ("−18 °C", "fr", ("number", "-18", "°C")),
        ("($1,250.50)", "en", ("amount", "-1250.50", "USD")),
        ("1,250", "fr", ("number", "1.250", "")),
        ("1,250", "en", ("number", "1250", "")),
        ("5,5 %", "fr", ("percent", "5.5", "")),
        ("mardi 12 août 2025", "fr", ("date", "2025-08-12", "")),
        ("04 72 00 01 02", "fr", ("text", "", "")),
        ("01000", "fr", ("text", "", "")),
        ("10 h à 18 h", "fr", ("text", "", "")),
    ],
)
def test_the_type_of_a_value(text, lang, expected):
    assert parse_value(text, lang) == expected


@settings(derandomize=True)
@given(st.integers(-(10**11), 10**11))
def test_an_amount_is_read_back_in_both_languages(cents):
    amount = Decimal(cents).scaleb(-2)
    english = f"{amount:,}"
    french = english.translate(str.maketrans(",.", " ,"))
    for text, lang in ((english, "en"), (french, "fr")):
        assert Decimal(parse_value(f"{text} €", lang).normal) == amount


@settings(derandomize=True)
@given(st.dates(date(1950, 1, 1), date(2049, 12, 31)))
def test_a_date_is_found_in_each_spelling(day):
    forms = ["%d/%m/%Y", "%d.%m.%y", "%Y-%m-%d", "%d-%b-%y", "%B %d, %Y"]
    for text in [*map(day.strftime, forms), spell_date(day, "fr"), spell_date(day, "fr").upper()]:
        assert [mention.day for mention in find_dates(f"Le {text}, à midi.")] == [day]


@pytest.mark.parametrize("text", ["3.11.12", "192.168.10.12", "31/02/2025", "04.72.10.01.02"])
def test_other_figures_are_no_dates(text):
    assert find_dates(text) == []


SPELLINGS = ["12 août 2025", "12 aout 2025", "12/08/2025", "2025-08-12", "12 August 2025"]


@pytest.mark.parametrize("asked", SPELLINGS)
@pytest.mark.parametrize("written", SPELLINGS)
def test_a_question_matches_its_date_and_not_a_lookalike(asked, written):
    sought = keywords(f"Qui le {asked} ?", "fr")
    assert coverage(sought, written, "fr") == 1
    assert coverage(sought, "08/12/2025", "fr") < 1
    assert coverage(sought, "13 août 2025 : 12 €", "fr") < 1
