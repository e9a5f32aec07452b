from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from renvoi._core.passage import Passage
from renvoi._library.reading import read_file
from renvoi._reports.differences import differences
from renvoi._reports.figures import Figure, figures_in
from renvoi._reports.statements import statements_of
from renvoi._reports.terms import contract_dates

CLAUSES = [
    "Le loyer est de 1 200,00 € par mois.",
    "Le locataire peut sous-louer une chambre.",
    "Le gardien de l'immeuble est Paul Morel.",
    "Les clés sont rendues avant le 3 mars 2027.",
]


def statements(text):
    excerpts = read_file("a.md", text.encode(), "a").excerpts
    return statements_of(
        Passage(**vars(each), document="a", position=n, title="a", url="", date=None)
        for n, each in enumerate(excerpts)
    )


def found(old, new):
    return [
        (kind, before and before.text, after and after.text)
        for kind, before, after in differences(statements(old), statements(new))
    ]


@settings(max_examples=25)
@given(
    st.permutations(CLAUSES), st.sampled_from(["{} ", "{}\n\n", "- {}\n", "7. {}\n", "2.4 {}\n\n"])
)
def test_moving_renumbering_and_laying_out_again_change_nothing(clauses, layout):
    assert found(" ".join(CLAUSES), "".join(map(layout.format, clauses))) == []


def test_another_spelling_of_a_figure_is_no_change():
    respelt = (
        " ".join(CLAUSES).replace("1 200,00 €", "1200 euros").replace("3 mars 2027", "03/03/2027")
    )
    assert found(" ".join(CLAUSES), respelt) == []


@pytest.mark.parametrize(
    ("index", "old", "new", "kind"),
    [
        (0, "1 200,00", "1 250,00", "value"),
        (1, "peut", "ne peut pas", "value"),
        (2, "Morel", "Durand", "value"),
        (3, "3 mars", "9 mars", "value"),
        (1, "chambre.", "chambre meublée.", "wording"),
    ],
)
def test_a_change_comes_with_what_it_replaces(index, old, new, kind):
    text = " ".join(CLAUSES)
    assert found(text, text.replace(old, new)) == [
        (kind, CLAUSES[index], CLAUSES[index].replace(old, new))
    ]


def test_clauses_are_added_and_removed():
    assert found(" ".join(CLAUSES[:3]), " ".join(CLAUSES[1:])) == [
        ("added", None, CLAUSES[3]),
        ("removed", CLAUSES[0], None),
    ]


def test_an_item_that_goes_to_the_other_list_is_a_change():
    text = "Sont garantis :\n\n- le vol\n{}\nSont exclus :\n\n- la guerre\n{}"
    changes = found(text.format("- le gel\n", ""), text.format("", "- le gel\n"))
    assert changes == [("removed", "le gel", None), ("added", None, "le gel")]


@given(st.integers(1, 10**8))
def test_an_amount_is_the_same_in_french_and_english(cents):
    english = f"{cents / 100:,.2f}"
    french = english.replace(",", " ").replace(".", ",")
    assert figures_in(f"£{english}") == figures_in(f"{french} €") == [Figure("amount", cents / 100)]


@pytest.mark.parametrize(
    ("text", "days"),
    [
        (
            "Le contrat prend effet le 1er juin 2024 pour une durée d'un an, reconductible"
            " tacitement. Il peut être dénoncé trois mois avant le terme.",
            ["2027-05-31", "2027-02-28"],
        ),
        (
            "Le contrat prend effet le 1er février 2024 pour une durée d'un an, reconductible"
            " tacitement. Il peut être dénoncé deux mois avant le terme.",
            ["2027-01-31", "2027-11-30"],
        ),
        (
            "This agreement expires on 30 June 2027. Give 30 days' notice before the end of the "
            "term.",
            ["2027-05-31"],
        ),
        (
            "Le bail prend effet le 1er juin 2026 pour une durée de trois ans. Le locataire peut"
            " donner congé à tout moment avec un préavis d'un mois.",
            ["2029-05-31"],
        ),
        ("Le contrat prend effet le 1er juin 2020 pour une durée de deux ans.", []),
    ],
)
def test_the_end_of_a_term_and_the_last_day_for_notice_are_worked_out(text, days):
    worked_out = contract_dates(statements(text), None, date(2026, 12, 30), "fr")
    assert [each.day.isoformat() for each in worked_out] == days
