"""What the checker reads in a source and in a question, before any model runs."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from renvoi._check.claims import states_a_fact
from renvoi._check.facts import facts
from renvoi._check.layout import blocks_of
from renvoi._check.lines import lines_of
from renvoi._check.links import cited_links, with_numbered_markers
from renvoi._check.ownership import other_owner
from renvoi._check.parties import Parties
from renvoi._check.questions import statement_of
from renvoi._engine.verify import given_sources

ROWS = [
    "Garantie : Dégât des eaux ; Plafond : 30 000 € ; Franchise : 180 €",
    "Garantie : Vol ; Plafond : 18 000 € ; Franchise : 250 €",
]
TABLES = {
    "markdown": "| Garantie | Plafond | Franchise |\n|---|--:|--:|\n"
    "| Dégât des eaux | 30 000 € | 180 € |\n| **Vol** | 18 000 € | 250 € |",
    "aligned": "Garantie         Plafond    Franchise\n"
    "Dégât des eaux   30 000 €       180 €\nVol              18 000 €       250 €",
    "ruled": "Garantie         Plafond    Franchise\n--------------   --------   ---------\n"
    "Dégât des eaux   30 000 €   180 €\nVol              18 000 €   250 €",
    "spaced out": "Garantie         Plafond    Franchise\n\n"
    "Dégât des eaux   30 000 €   180 €\n\nVol              18 000 €   250 €",
    "tabs": "Garantie\tPlafond\tFranchise\r\nDégât des eaux\t30 000 €\t180 €\r\nVol\t18 000 "
    "€\t250 €",
    "csv": "Garantie;Plafond;Franchise\nDégât des eaux;30 000 €;180 €\nVol;18 000 €;250 €",
    "from a pdf": "Garantie Plafond Franchise\nDégât des eaux 30 000 € 180 €\nVol 18 000 € 250 €",
    "a passage": "\n".join(ROWS),
}


def read(text):
    [source] = given_sources([{"text": text}])
    return [line.text for line in lines_of(source, blocks_of(text))]


@pytest.mark.parametrize("layout", TABLES)
def test_a_table_reads_the_same_however_it_is_pasted(layout):
    assert read(TABLES[layout]) == ROWS


def test_an_empty_cell_does_not_shift_an_aligned_row():
    text = "Rubrique    Gain      Retenue\nSalaire     1 200,00\nRetraite                84,20"
    assert read(text) == [
        "Rubrique : Salaire ; Gain : 1 200,00",
        "Rubrique : Retraite ; Retenue : 84,20",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Sont exclus :\n\n- le vol ;\n- le gel.\n\nLe reste est couvert par le contrat, sans "
        "limite.",
        "Sont exclus :\nle vol ;\nle gel.\nLe reste est couvert par le contrat, sans limite.",
        "## Sont exclus\n1. le vol;\n2. le gel.\n\nLe reste est couvert par le contrat, sans "
        "limite.",
        "Sont exclus\n• le vol\n• le gel\nLe reste est couvert par le contrat, sans limite.",
    ],
)
def test_an_item_is_read_with_its_lead_in(text):
    assert read(text)[1:] == [
        "Sont exclus : le vol.",
        "Sont exclus : le gel.",
        "Le reste est couvert par le contrat, sans limite.",
    ]


_BITS = [
    "Vol",
    "le gel",
    "30 €",
    ":",
    ";",
    "|",
    "\t",
    "   ",
    "\n",
    "\n\n",
    "- ",
    "# ",
    "**",
    "---",
    ".",
]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(_BITS), max_size=30).map("".join))
def test_blocks_are_in_order_and_do_not_overlap(text):
    spans = [offset for block in blocks_of(text) for offset in (block.start, block.end)]
    assert spans == sorted(spans)
    assert all(0 <= offset <= len(text) for offset in spans)
    read(text)


@pytest.mark.parametrize(
    ("question", "statement"),
    [
        ("Le vol est-il garanti ?", "Le vol est garanti."),
        ("Est-ce que je peux résilier mon bail ?", "Vous pouvez résilier votre bail."),
        ("Ai-je le droit d'avoir un chien ?", "Vous pouvez avoir un chien."),
        ("Y a-t-il une franchise ?", "Il y a une franchise."),
        ("Bonjour. le surf est couvert", "Le surf est couvert."),
        ("Can I sublet my flat?", "You can sublet your flat."),
        ("Is the deposit refunded?", "The deposit is refunded."),
        ("Quel est le loyer ?", ""),
        ("Le loyer est de combien ?", ""),
        ("When is the rent due?", ""),
    ],
)
def test_a_closed_question_becomes_a_statement(question, statement):
    assert statement_of(question) == statement


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("Le vol est garanti", True),
        ("Franchise : 180 €", True),
        ("Pets are allowed", True),
        ("2. Vos garanties en 2025", False),
        ("Ce qui est garanti", False),
        ("Finding a flat", False),
    ],
)
def test_a_heading_states_a_fact_or_names_a_topic(heading, expected):
    assert states_a_fact(heading) is expected


def test_an_evening_hour_is_a_figure():
    assert [fact.text for fact in facts("De 20h15 à 22h30.", "fr")] == ["20h15", "22h30"]


LEASE = (
    "Entre la SCI des Tilleuls, 3 rue Haute, ci-après « le Bailleur », et Mme Anne Riou, ci-après "
    "« le Preneur ». Le Bailleur paie la taxe foncière."
)


@pytest.mark.parametrize(
    ("claim", "differs"),
    [
        ("Le locataire paie la taxe foncière.", True),
        ("C'est à vous de payer la taxe foncière.", True),
        ("La taxe foncière est payée par Anne Riou.", True),
        ("La taxe foncière est à votre charge.", True),
        ("Votre propriétaire paie la taxe foncière.", False),
        ("C'est la SCI qui paie la taxe foncière.", False),
        ("La taxe foncière n'est pas réclamée au locataire.", False),
    ],
)
def test_a_party_is_known_by_any_of_its_names(claim, differs):
    mismatch = Parties(LEASE).other_agent(claim, "Le Bailleur paie la taxe foncière.")
    assert (mismatch is not None) is differs


@pytest.mark.parametrize(
    ("claim", "evidence", "differs"),
    [
        ("Votre lave-linge a fui.", "Le lave-linge de votre voisin a fui.", True),
        ("Your boiler leaked.", "The upstairs flat's boiler leaked.", True),
        ("Your car was at fault.", "The car of a third party was at fault.", True),
        ("Votre voisin a un lave-linge.", "Le lave-linge du voisin a fui.", False),
        ("Votre loyer est de 900 €.", "Le loyer de l'atelier est de 900 €.", False),
    ],
)
def test_what_is_someone_elses_is_not_yours(claim, evidence, differs):
    assert (other_owner(claim, evidence) is not None) is differs


@pytest.mark.parametrize(
    ("pasted", "numbered"),
    [
        ("Il gèle¹.", "Il gèle [1]."),
        ("Il gèle.¹˒² Il neige ².", "Il gèle. [1][2] Il neige [2]."),
        ("Né en 1889¹².", "Né en 1889 [1][2]."),
        ("Il gèle<sup>2</sup>.", "Il gèle [2]."),
        ("Il fait 45 m², 3 m³, 10² ou x².", "Il fait 45 m², 3 m³, 10² ou x²."),
        ("Il gèle ([b.example](https://www.b.example/x/?utm_source=bot)).", "Il gèle [2]."),
        ("Voir [le bail](https://a.example).", "Voir le bail [1]."),
        ("Voir [ceci](https://c.example) et `a¹`.", "Voir [ceci](https://c.example) et `a¹`."),
        ("Il gèle [1](https://a.example).", "Il gèle [1](https://a.example)."),
    ],
)
def test_superscripts_and_links_become_markers(pasted, numbered):
    sources = given_sources(["https://a.example", "https://b.example/x"])
    assert with_numbered_markers(pasted, sources) == numbered


def test_an_answers_links_come_in_the_order_of_its_list():
    text = "Il gèle ([c](https://c.example)).\n\nSources :\n[2] https://b.example\n[1] A https://a.example"
    assert cited_links(text) == ["https://a.example", "https://b.example", "https://c.example"]
