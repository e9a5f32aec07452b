import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from outlines import blocks, kinds, texts

from renvoi._read import read

SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize(
    ("name", "text", "last"),
    [
        ("a.txt", "é", "é"),
        ("a.txt", "Où ?", "Où ?"),
        ("a.txt", "Échéance : 03/04/2025", "Échéance : 03/04/2025"),
        ("a.txt", "BMW à vendre", "BMW à vendre"),
        ("a.txt", "Été\n===\n\nL’œuf coûte 2 €.\n", "L’œuf coûte 2 €."),
        ("a.md", "# Été\n\nL’œuf coûte\n2 €.\n", "L’œuf coûte 2 €."),
        ("a.csv", "Mets;Prix\nŒuf;2,5 €\n", "Mets : Œuf ; Prix : 2,5 €"),
        ("a.html", '<meta charset="utf-8"><h1>Été</h1>\n<p>L’œuf à 2 €</p>', "L’œuf à 2 €"),
    ],
)
def test_the_encoding_changes_nothing(name, text, last, save):
    assert blocks(name, save(text)) == blocks(name, text)
    assert texts(name, save(text))[-1] == last


@pytest.mark.parametrize("encoding", ["mac-roman", "cp850", "iso8859-15"])
def test_older_encodings(encoding):
    content = "Élève;Matière;Note\rAnaïs;Français, dictée préparée;12\r".encode(encoding)
    assert texts("a.csv", content) == [
        "Élève : Anaïs ; Matière : Français, dictée préparée ; Note : 12"
    ]


def test_plain_text_has_a_structure():
    text = """\
        =========
        Règlement
        =========

        Accès
        -----
        La bibliothèque ouvre à neuf heures du mardi au samedi, sauf à
        Noël. Il faut :
        - une carte
        •un stylo
        1. Entrer.

        Tapez :

            ls -l
              | wc

        Nom : Zoé
        Ville : Lyon
    """
    outline = read("règlement.txt", textwrap.dedent(text).encode())
    assert outline.title == "Règlement"
    assert {block.place.headings for block in outline.blocks} == {("Règlement", "Accès")}
    assert [(block.kind, block.text) for block in outline.blocks] == [
        ("text", "La bibliothèque ouvre à neuf heures du mardi au samedi, sauf à Noël. Il faut :"),
        ("item", "une carte"),
        ("item", "un stylo"),
        ("item", "1. Entrer."),
        ("text", "Tapez :"),
        ("code", "ls -l\n  | wc"),
        ("field", "Nom : Zoé"),
        ("field", "Ville : Lyon"),
    ]


@pytest.mark.parametrize("table", ["Nom\tÂge\nZoé\t3", "| Nom | Âge |\n|---|--:|\n| Zoé | 3 |"])
@pytest.mark.parametrize("name", ["a.txt", "LISEZMOI"])
def test_a_table_in_plain_text(name, table):
    assert kinds(name, f"Liste :\n{table}") == [("text", "Liste :"), ("row", "Nom : Zoé ; Âge : 3")]


WORDS = st.lists(st.sampled_from(["été", "Lyon", "l’eau", "rendez-vous", "42"]), min_size=1)


@given(st.lists(WORDS.map(" ".join), min_size=1, max_size=4), st.integers(70, 100))
def test_wrapped_paragraphs_are_joined_again(paragraphs, width):
    wrapped = (textwrap.fill(text, width, break_on_hyphens=False) for text in paragraphs)
    assert texts("a.txt", "\n\n".join(wrapped)) == paragraphs


@given(st.lists(st.sampled_from(["mot", "\n", "\n\n", "    ", "- ", "# ", "===", ":", "1. "])))
def test_no_word_of_a_plain_text_is_lost(pieces):
    found = blocks("a.txt", "Début\n\n" + "".join(pieces))
    headings = {heading for block in found for heading in block.place.headings}
    kept = "".join([*headings, *(block.text for block in found)])
    assert ("mot" in kept) == ("mot" in pieces)
    assert all(block.text.strip() for block in found)


def test_markdown():
    text = """\
        ---
        title: "Guide d’accueil"
        ---
        # Café & thé

        Le **café**[^1] est [offert](https://example.org).

        - un
          - deux

        ```sh
        grep '[^a]'
        ```

        # Café & thé

        | Nom | Âge |
        |---|---|
        | Zoé | 3 |

        | | |
        |---|---|
        | Couleur | rouge |
        | Forme | ronde |

        <script>alert(1)</script>

        [^1]: Arabica.
    """
    outline = read("guide.md", textwrap.dedent(text).encode())
    assert outline.title == "Guide d’accueil"
    assert [(block.kind, block.text, block.place.anchor) for block in outline.blocks] == [
        ("text", "Le café est offert.", "café--thé"),
        ("item", "un", "café--thé"),
        ("item", "deux", "café--thé"),
        ("code", "grep '[^a]'", "café--thé"),
        ("row", "Nom : Zoé ; Âge : 3", "café--thé-1"),
        ("field", "Couleur : rouge", "café--thé-1"),
        ("field", "Forme : ronde", "café--thé-1"),
        ("text", "Arabica.", "café--thé-1"),
    ]


@pytest.mark.parametrize("leader", [" ...... ", "." * 30, " . . . . . ", " ………… ", " : ______ "])
def test_a_row_of_dots_ties_a_label_to_the_figure_on_its_own_line(leader):
    rows = [("Total HT", "1 490,00 EUR"), ("TVA 20 %", "298,00 EUR"), ("TOTAL TTC", "€1 788,00")]
    text = "\n".join(f"{label}{leader}{value}".rjust(56) for label, value in rows)
    assert texts("devis.txt", text) == [f"{label} : {value}" for label, value in rows]


def test_a_column_of_prices_is_tied_to_its_labels():
    rows = [("Dépose de l'ancienne baignoire", "180,00 €"), ("Pose du receveur", "420,00 €")]
    text = "\n".join(f"{label:<52}{value}" for label, value in rows)
    assert texts("devis.txt", text) == [f"{label} : {value}" for label, value in rows]


@pytest.mark.parametrize(
    ("cut", "rest"),
    [
        (
            "En cas de panne, l'assistance répond jour et nuit au 01 99 00 30",
            "11. Elle se déplace.",
        ),
        (
            "Le nombre de places réservées au preneur dans la cour est porté à",
            "12. Il les partage.",
        ),
        ("3. Le locataire règle les charges dans les conditions de l'article", "8. Il les avance."),
        (
            "The rent for each month must reach the landlord's account by the",
            "28. It is not split.",
        ),
    ],
)
def test_a_figure_that_the_margin_sent_to_the_next_line_is_no_item(cut, rest):
    assert texts("a.txt", f"{cut}\n{rest}") == [f"{cut} {rest}"]


def test_the_next_number_of_a_list_opens_an_item_whatever_the_line_before():
    items = ["3. Appelez le service des urgences de la résidence au 01 99 00 30", "4. Attendez"]
    assert texts("a.txt", "\n".join(items)) == items
