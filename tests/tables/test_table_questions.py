"""Questions as people type them, on ledgers of several shapes. Plain Python gives the truth."""

from decimal import Decimal

import pytest
from ledger_samples import (
    BANK,
    CLUB,
    HOME,
    SALES,
    SHIFTS,
    STATEMENT,
    outcome_of,
    value_of,
    write_samples,
)

from renvoi import Engine

OUT, IN = BANK.where(way="out"), BANK.where(way="in")
FOOD, FUEL = OUT.where(category="Alimentation"), OUT.where(category="Carburant")
MEALS = OUT.where(category="Restaurants")
PAID, CABS = STATEMENT.where(way="out"), STATEMENT.where(label="Swift")
COFFEE = STATEMENT.where(label="Coffee")
COSTS, TAKINGS = CLUB.where(way="Dépense"), CLUB.where(way="Recette")
MARTIN = SHIFTS.where(test=lambda row: row.who == "Martin")
UNPAID = SALES.where(status="Unpaid")

QUESTIONS = {
    "bank": [
        ("Combien j'ai dépensé en mars ?", OUT.where(3).sum()),
        ("total des dépenses de juillet 2025", OUT.where(7).sum()),
        ("conbien jai depence en bouffe en avril", FOOD.where(4).sum()),
        ("j'ai cramé cb en resto l'an dernier", MEALS.sum()),
        ("Ça m'a coûté combien, l'essence, en 2025 ?", FUEL.sum()),
        ("Combien est parti en carburant au deuxième trimestre ?", FUEL.where([4, 5, 6]).sum()),
        ("Fais-moi le total de mes courses entre mars et mai", FOOD.where([3, 4, 5]).sum()),
        ("À combien s'élèvent mes dépenses de santé ?", OUT.where(category="Santé").sum()),
        ("Quel a été mon budget restaurants en 2025 ?", MEALS.sum()),
        ("dépenses loisirs 2025", OUT.where(category="Loisirs").sum()),
        ("Montant des retraits en 2025", OUT.where(category="Retraits").sum()),
        ("Combien ai-je retiré au distributeur ?", OUT.where(category="Retraits").sum()),
        (
            "Combien j'ai laissé chez Hyper Loire depuis octobre ?",
            OUT.where([10, 11, 12], label="HYPER").sum(),
        ),
        ("combien ai-je payé chez Total Access", FUEL.sum()),
        ("Combien la CPAM m'a-t-elle remboursé ?", IN.where(label="CPAM").sum()),
        ("Combien ai-je gagné en 2025 ?", IN.sum()),
        ("Total des rentrées d'argent de juin", IN.where(6).sum()),
        ("Combien d'argent est sorti du compte en mai ?", OUT.where(5).sum()),
        ("total des dépenses hors alimentation en mai", OUT.where(5).sum() - FOOD.where(5).sum()),
        ("Total restaurants et loisirs", MEALS.sum() + OUT.where(category="Loisirs").sum()),
        ("Combien de fois suis-je allé au cinéma ?", len(OUT.where(label="CINEMA"))),
        ("Combien de pleins d'essence ai-je faits en 2025 ?", len(FUEL)),
        ("nombre de prélèvements Fibranet", len(OUT.where(label="FIBRANET"))),
        ("Combien d'opérations en février ?", len(BANK.where(2))),
        ("Quel est mon panier moyen chez Hyper Loire ?", OUT.where(label="HYPER").mean()),
        ("Je dépense combien par mois en moyenne en alimentation ?", FOOD.sum() / 12),
        ("moyene des depenses de restaurant", MEALS.mean()),
        ("Mon plus gros achat de l'année ?", max(OUT.values())),
        ("C'était quoi ma dépense la plus élevée en août ?", max(OUT.where(8).values())),
        ("le resto le moins cher", min(MEALS.values())),
        ("mes 5 plus grosses dépenses", sorted(OUT.values())[:-6:-1]),
        ("Dans quelle catégorie ai-je le plus dépensé ?", OUT.top("category")),
        ("Quel est mon plus gros poste de dépenses ?", OUT.top("category")),
        ("Quel mois ai-je dépensé le plus ?", OUT.top("month")),
        ("Quel a été le mois le plus cher en carburant ?", FUEL.top("month")),
        ("Chez quel commerçant ai-je le plus dépensé ?", OUT.top("label")),
        ("Répartition des dépenses par catégorie", OUT.by("category")),
        ("évolution de mes dépenses de carburant mois par mois", FUEL.by("month")),
        (
            "Quand suis-je allé à la pharmacie pour la dernière fois ?",
            OUT.where(label="PHARM")[-1].day,
        ),
        (
            "Combien ai-je dépensé de plus en mars qu'en avril ?",
            abs(OUT.where(3).sum() - OUT.where(4).sum()),
        ),
        ("Quel pourcentage de mes dépenses part en alimentation ?", 100 * FOOD.sum() / OUT.sum()),
        ("Liste les dépenses supérieures à 170 €", len(OUT.where(test=lambda r: r.amount > 170))),
        (
            "combien de dépenses entre 50 et 100 euros",
            len(OUT.where(test=lambda r: 50 <= r.amount <= 100)),
        ),
        (
            "Combien ai-je dépensé du 10 au 20 mars 2025 ?",
            OUT.where(3, lambda r: 10 <= r.day.day <= 20).sum(),
        ),
        ("Combien ai-je dépensé avant mars 2025 ?", OUT.where([1, 2]).sum()),
        ("Combien ai-je dépensé cet été en restaurants ?", "unknown_words"),
        ("How much did I spend on groceries in June?", FOOD.where(6).sum()),
        ("Combien ai-je dépensé en coiffeur ?", "unknown_words"),
        ("total des dépenses de la maison", "unknown_words"),
        ("total des frais bancaires en 2025", "unknown_words"),
        ("Combien ai-je dépensé en mars 2023 ?", "no_rows"),
        ("Total de mars", "two_columns"),
        ("Total des recettes et des dépenses", "unsupported"),
        ("Quel est le total de mes trois plus grosses dépenses ?", "unsupported"),
        ("Combien je paie par mois chez Fibranet ?", None),
        ("Combien coûte l'abonnement Fibranet ?", None),
        ("Quel est le plafond maximum de retrait ?", None),
        ("Combien de temps dure la garantie ?", None),
        ("Quel est le coût total du crédit ?", None),
        ("ça coûte combien en moyenne", None),
        ("Combien de virements ai-je reçus ?", len(IN)),
        ("Total des restaurants le week-end", "unknown_words"),
        (
            "Compare les restaurants de mai et de juin",
            abs(MEALS.where(5).sum() - MEALS.where(6).sum()),
        ),
        ("What did I spend on fuel last quarter?", FUEL.where([10, 11, 12]).sum()),
        ("Liste des retraits d'août", len(OUT.where(8, category="Retraits"))),
    ],
    "statement": [
        ("How much did I spend in March?", PAID.where(3).sum()),
        ("What did I spend on coffee?", COFFEE.sum()),
        ("how much have i blown on cabs", CABS.sum()),
        ("total spent at Greenway in Q1 2025", STATEMENT.where([1, 2, 3], label="Green").sum()),
        ("How much money came in in April?", STATEMENT.where(4, way="in").sum()),
        ("How much went out in May?", PAID.where(5).sum()),
        (
            "What was my total income between January and March?",
            STATEMENT.where([1, 2, 3], way="in").sum(),
        ),
        ("How much did Harbour Studio pay me?", STATEMENT.where(way="in").sum()),
        ("Add up my Northern Rail payments", STATEMENT.where(label="Rail").sum()),
        ("What's my total spend on trains?", STATEMENT.where(label="Rail").sum()),
        ("How often did I use Swift Cabs?", len(CABS)),
        ("how many coffees did I buy in February", len(COFFEE.where(2))),
        ("number of payments over £80", len(PAID.where(test=lambda r: r.amount > 80))),
        ("What's the most I spent on a cab?", max(CABS.values())),
        ("priciest purchase in June", max(PAID.where(6).values())),
        ("average cab fare", CABS.mean()),
        ("What is my average monthly spend?", PAID.sum() / 6),
        ("Break down my spending by month", PAID.by("month")),
        ("Where did I spend the most?", PAID.top("label")),
        ("Which month did I spend the least?", min(PAID.by("month").values())),
        ("When did I first pay Oakfield Pharmacy?", STATEMENT.where(label="Oak")[0].day),
        ("What share of my spending went on coffee?", 100 * COFFEE.sum() / PAID.sum()),
        ("How much more did I spend on cabs than on coffee?", abs(CABS.sum() - COFFEE.sum())),
        ("How much did I spend excluding cabs?", PAID.sum() - CABS.sum()),
        ("How much did I spend on flights?", "unknown_words"),
        ("What is the total balance?", None),
        ("How many days of holiday do I get?", None),
    ],
    "club": [
        ("Total des recettes", TAKINGS.sum()),
        ("Combien le club a-t-il dépensé en 2025 ?", COSTS.sum()),
        ("Combien a rapporté la buvette ?", CLUB.where(label="Buvette").sum()),
        ("On a encaissé combien en espèces ?", TAKINGS.where(mode="Espèces").sum()),
        ("total des subventions reçues", CLUB.where(label="Subvention").sum()),
        ("Dépenses par mode de paiement", COSTS.by("mode")),
        ("Total des dépenses payées par chèque", COSTS.where(mode="Chèque").sum()),
        (
            "écart entre recettes et dépenses au 1er semestre",
            abs(TAKINGS.where(range(1, 7)).sum() - COSTS.where(range(1, 7)).sum()),
        ),
        ("Quelle est la meilleure recette de tombola ?", max(CLUB.where(label="Tombola").values())),
    ],
    "shifts": [
        ("Combien d'heures Martin a-t-il travaillé ?", MARTIN.sum("hours")),
        ("total des heures de Martine en mars", SHIFTS.where(3, who="Martine").sum("hours")),
        (
            "Combien de temps a-t-on passé sur le chantier Villa Rose ?",
            SHIFTS.where(site="Villa").sum("hours"),
        ),
        ("Combien de kilomètres Léa a-t-elle parcourus ?", SHIFTS.where(who="Léa").sum("km")),
        ("heures par salarié", SHIFTS.by("who", "hours")),
        ("Qui a fait le plus d'heures ?", SHIFTS.top("who", "hours")),
        (
            "Qui est venu le plus souvent à la mairie ?",
            SHIFTS.where(site="Mairie").top("who", None),
        ),
        ("Sur combien de chantiers Hugo a-t-il bossé ?", 3),
        (
            "Combien de jours Hugo a-t-il travaillé ?",
            len(set(SHIFTS.where(who="Hugo").values("day"))),
        ),
        (
            "durée moyenne par chantier",
            {k: SHIFTS.where(site=k).mean("hours") for k in SHIFTS.by("site", None)},
        ),
        ("Combien a-t-on dépensé en mars ?", None),
    ],
    "sales": [
        ("What were total sales in 2025?", SALES.sum()),
        ("How many mugs did we sell?", SALES.where(product="Mug").sum("units")),
        ("How many orders are unpaid?", len(UNPAID)),
        ("total value of unpaid orders", UNPAID.sum()),
        ("revenue by region", SALES.by("region")),
        ("Who is our biggest customer?", SALES.top("customer")),
        ("Who is our best customer?", SALES.top("customer")),
        ("average order value in the North", SALES.where(region="North").mean()),
        ("How many customers ordered posters?", len(SALES.where(product="Poster").by("customer"))),
        ("How many units did Birch Books order?", SALES.where(customer="Birch").sum("units")),
        ("Quel est le chiffre d'affaires de mars ?", SALES.where(3).sum()),
        ("How much did we spend in March?", None),
        ("How much is a mug?", None),
        ("How many orders did each customer place?", SALES.by("customer", None)),
        ("top 2 customers by revenue", SALES.top("customer")),
    ],
    "home": [
        ("Total des dépenses", HOME.sum()),
        (
            "Combien a-t-on dépensé pour la maison en février ?",
            HOME.where(2, category="Maison").sum(),
        ),
        ("Combien Noé a-t-il avancé ?", HOME.where(who="Noé").sum()),
        ("Qui a payé le plus ?", HOME.top("who")),
        ("total par personne", HOME.by("who")),
        ("les vacances nous ont coûté combien", HOME.where(category="Vacances").sum()),
        (
            "Quelle est la différence entre ce qu'ont payé Camille et Noé ?",
            abs(HOME.where(who="Camille").sum() - HOME.where(who="Noé").sum()),
        ),
        ("Combien a-t-on gagné en mars ?", None),
    ],
}
FOLLOW_UPS = [
    (["Total des dépenses de mars 2025", "Et en avril ?"], OUT.where(4).sum()),
    (["Total des dépenses de mars 2025", "Et par catégorie ?"], OUT.where(3).by("category")),
    (["Total des dépenses de mars 2025", "et le mois d'avant ?"], OUT.where(2).sum()),
    (["Total des dépenses de juin 2025", "Et les recettes ?"], IN.where(6).sum()),
    (["Total des dépenses de mars 2025", "et en restaurants ?", "en juin ?"], MEALS.where(6).sum()),
    (["Total des dépenses de mars 2025", "Et la plus grosse ?"], max(OUT.where(3).values())),
    (["Combien ai-je dépensé en carburant en mai ?", "et en alimentation ?"], FOOD.where(5).sum()),
    (["Combien ai-je dépensé en carburant en mai ?", "et sur l'année ?"], FUEL.sum()),
    (
        ["Combien ai-je dépensé en carburant ?", "et chez Hyper Loire ?"],
        OUT.where(label="HYPER").sum(),
    ),
    (["Combien ai-je dépensé en carburant ?", "Et en moyenne ?"], FUEL.mean()),
    (["Combien ai-je dépensé en carburant ?", "ça fait combien de fois ?"], len(FUEL)),
    (["Combien ai-je dépensé en carburant ?", "et par mois ?"], FUEL.by("month")),
    (["Combien de fois suis-je allé au restaurant ?", "pour quel montant ?"], MEALS.sum()),
    (["Combien ai-je dépensé en carburant ?", "et en coiffeur ?"], "unknown_words"),
    (["Combien ai-je dépensé en carburant ?", "Et quand expire mon passeport ?"], None),
    (["Combien ai-je dépensé en carburant ?", "Merci !"], None),
    (["Combien ai-je dépensé en carburant ?", "et sa forme, elle a un sens ?"], None),
    (["Quel est le loyer ?", "Et en avril ?"], None),
]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ledgers")
    write_samples(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RENVOI_VECTORS", "off")
        with Engine(tmp_path_factory.mktemp("home"), web=False) as engine:
            assert not engine.add(folder).failed
            yield engine, folder


def near(value):
    """A quotient is compared to six decimals, and all else exactly."""
    if isinstance(value, dict):
        return {key: near(each) for key, each in value.items()}
    return round(value, 6) if isinstance(value, Decimal) else value


@pytest.mark.parametrize(
    ("ledger", "question", "expected"),
    [
        pytest.param(ledger, question, expected, id=question)
        for ledger, rows in QUESTIONS.items()
        for question, expected in rows
    ],
)
def test_question(library, ledger, question, expected):
    engine, folder = library
    assert near(value_of(outcome_of(engine, question, within=folder / ledger))) == near(expected)


@pytest.mark.parametrize(("thread", "expected"), FOLLOW_UPS, ids=lambda thread: str(thread)[:90])
def test_follow_up_changes_one_part(library, thread, expected):
    engine, folder = library
    result = outcome_of(engine, thread[-1], *thread[:-1], within=folder / "bank")
    assert near(value_of(result)) == near(expected)


def test_two_ledgers_that_fit_are_not_guessed_between(library):
    engine, _ = library
    assert value_of(outcome_of(engine, "Total des recettes de mars")) == "two_tables"
    named = outcome_of(engine, "Total des recettes de mars dans la trésorerie")
    assert value_of(named) == TAKINGS.where(3).sum()


@pytest.mark.parametrize(
    "question",
    [
        "Compare the notice terms of the two sales contracts",
        "What's the difference between our two suppliers' invoices policies?",
        "Compare les garanties des deux comptes d'assurance",
    ],
)
def test_a_comparison_of_texts_is_not_declined_for_want_of_a_column(library, question):
    assert outcome_of(library[0], question) is None


def test_a_plural_that_names_a_table_does_not_make_a_comparison_its_own(engine, folder):
    rows = "".join(f"2025-0{month}-05,474.33\n" for month in range(1, 7))
    (folder / "loan terms.csv").write_text(f"Date,Payment\n{rows}", "utf-8")
    engine.add(folder)
    assert outcome_of(engine, "Compare the cancellation terms of the two movers") is None
