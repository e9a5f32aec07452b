"""What a paper's card says, and how two cards relate."""

import json
from dataclasses import asdict

import pytest
from home_papers import AMENDMENT, LEASE, PAYSLIP, QUOTE
from hypothesis import given, settings
from hypothesis import strategies as st

from renvoi._core.card import card_from_json
from renvoi._library.reading import read_file
from renvoi._papers.cards import make_card
from renvoi._papers.relations import are_look_alikes, revision_of


def card_of(text, name="scan0042.md"):
    reading = read_file(name, text.encode(), name)
    return make_card(reading.title, f"file:///papiers/{name}", None, reading.lang, reading.excerpts)


def payslip(month):
    return card_of(PAYSLIP.format(month=month, gross="1,00", taxable="1,00", net="1,00", leave=2))


def quote(number, day):
    return card_of(QUOTE.format(number=number, firm="Valdorin", day=day, net=1, total=2, deposit=3))


@pytest.mark.parametrize(
    ("text", "kind", "label"),
    [
        (LEASE, "contract", "Contrat de location, 3 mars 2022"),
        (
            AMENDMENT,
            "amendment",
            "Avenant n° 1 au contrat de location du 3 mars 2022, 12 mars 2024",
        ),
        (
            "# GARAGE DES CAUSSES\n\n## FACTURE N° FA-2207\n\nDate : 02/09/2025\n\nTotal TTC : "
            "84,00 €",
            "invoice",
            "Facture n° FA-2207, Garage des Causses, 2 septembre 2025",
        ),
        (
            "# Brightwater Utilities\n\nInvoice number: BW-90412\n\nInvoice date: 03/04/2025\n\n"
            "Amount due: $84.10\n\nThank you for your payment of the last bill.",
            "invoice",
            "Invoice BW-90412, Brightwater Utilities, 4 March 2025",
        ),
        (
            "Mairie de Lescure\n\nLescure, le 6 mai 2025\n\nObjet : inscription à la "
            "cantine\n\nMadame,",
            "letter",
            "Inscription à la cantine, Mairie de Lescure, 6 mai 2025",
        ),
    ],
)
def test_a_paper_is_labelled_by_its_own_words(text, kind, label):
    card = card_of(text)
    assert (card.kind, card.label) == (kind, label)


def test_a_contract_is_dated_by_its_signature_and_not_by_its_deadlines():
    clause = "Le locataire en fait la demande au plus tard le 30 avril 2027.\n\nFait à"
    assert card_of(LEASE.replace("Fait à", clause)).date == "2022-03-03"


def test_an_article_about_leases_is_no_paper():
    page = "<title>Le bail commercial</title><p>Un bail commercial dure neuf ans.</p>"
    card = card_of(page, "bail.html")
    assert (card.kind, card.label) == ("", "Le bail commercial")


def test_payslips_look_alike_and_none_replaces_another():
    march, april = payslip("mars"), payslip("avril")
    assert march.covers == ("2025-03-01", "2025-03-31")
    assert are_look_alikes(march, april)
    assert not are_look_alikes(march, card_of(LEASE))
    assert revision_of(march, april) is None


def test_an_amendment_revises_its_own_contract_only():
    lease, amendment = card_of(LEASE), card_of(AMENDMENT)
    other_lease = card_of(LEASE.replace("3 mars 2022", "9 juin 2021"))
    assert revision_of(lease, amendment) == "amends"
    assert revision_of(amendment, lease) is None
    assert revision_of(other_lease, amendment) is None
    assert revision_of(other_lease, lease) is None


def test_a_later_price_list_replaces_the_earlier_but_a_quote_does_not():
    prices = "# Tarif {0}\n\nÉtabli le 2 janvier {0}.\n\nMain-d'œuvre : 50 €"
    assert revision_of(card_of(prices.format(2024)), card_of(prices.format(2025))) == "replaces"
    assert revision_of(quote("A-101", "01/02/2025"), quote("A-102", "01/03/2025")) is None


_LINES = st.sampled_from(
    [
        *LEASE.split("\n\n"),
        *(
            "Période : du 31 au 2 février 2025",
            "Date : 31/02/2025",
            "Facture n°",
            ": :",
            "# ",
            "Objet :",
        ),
        *(
            "| a | b |\n|-|-|\n| 1 | |",
            "Édition de 2025-2024",
            "Période : du 0 au 5 mars 2025",
            "T4",
        ),
    ]
)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(_LINES, max_size=8), st.sampled_from(["a.md", "facture_2025-13.txt"]))
def test_any_text_has_a_card_that_a_store_gives_back(lines, name):
    card = card_of("\n\n".join([*lines, "Fin."]), name)
    assert card.label
    assert card_from_json(json.loads(json.dumps(asdict(card)))) == card
    assert not card.period or card.period.first <= card.period.last


@pytest.mark.parametrize(
    "top",
    [
        "Facture de séjour, octobre 2026\n\nDate : 03/11/2026",
        "# Bulletin de paie : octobre 2026\n\nPayé le : 03/11/2026",
        "# INVOICE\n\nInvoice date: 3 November 2026\n\nFor: October 2026",
        "# Quittance\n\nDate : 3 novembre 2026\n\nObjet : loyer d'octobre 2026",
        "# Note d'honoraires\n\nDate : 03/11/2026\n\nPour : 10/2026",
    ],
)
def test_a_bill_is_of_the_month_that_its_top_names_and_not_of_its_issue(top):
    card = card_of(f"{top}\n\nNet à payer : 120,00 €\n")
    assert card.covers == ("2026-10-01", "2026-10-31")


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("Statement of main terms of employment", "contract"),
        ("Statement of account", "statement"),
        ("Offre de prêt immobilier", "contract"),
        ("Offre de services", "quote"),
        ("Service charge demand", "invoice"),
    ],
)
def test_a_kind_is_named_by_its_whole_phrase(title, kind):
    assert card_of(f"# {title}\n\nDate : 03/11/2026\n\nTotal : 120,00 €\n").kind == kind


@pytest.mark.parametrize("other", ["Bon de livraison", "Bon de commande", "Devis", "Contrat"])
def test_an_invoice_is_not_the_paper_whose_number_it_recalls(other):
    fields = ["Facture n° : 26-1493", "Date : 20/10/2026", f"{other} : BL 8139", "Total : 78,00 €"]
    assert card_of("\n\n".join(["# Scierie du Lac", *fields])).kind == "invoice"
