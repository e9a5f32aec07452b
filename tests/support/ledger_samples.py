"""Seeded ledgers in the shapes that people keep, with their rows as Python values."""

import csv
import random
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

from renvoi._tables.catalogue import Catalogue
from renvoi._tables.compute import compute
from renvoi._tables.run import Result
from renvoi._text.dates import MONTHS
from renvoi._text.language import detect

TODAY = date(2026, 1, 15)


class Rows(list):
    """Rows, with the plain Python that gives the true answers."""

    def where(self, month=None, test=None, **values):
        months = [month] if isinstance(month, int) else month
        return Rows(
            row
            for row in self
            if (not months or row.day.month in months)
            and (not test or test(row))
            and all(wanted in getattr(row, name) for name, wanted in values.items())
        )

    def values(self, name="amount"):
        return [getattr(row, name) for row in self]

    def sum(self, name="amount"):
        return sum(self.values(name))

    def mean(self, name="amount"):
        return self.sum(name) / len(self)

    def by(self, name, measure="amount"):
        totals = {}
        for row in self:
            key = f"{row.day:%Y-%m}" if name == "month" else getattr(row, name)
            totals[key] = totals.get(key, 0) + (getattr(row, measure) if measure else 1)
        return totals

    def top(self, name, measure="amount"):
        return max(self.by(name, measure).values())


def _rows(seed, count, make, days=365):
    chance = random.Random(seed)
    dates = sorted(date(2025, 1, 1) + timedelta(chance.randrange(days)) for _ in range(count))
    return Rows(SimpleNamespace(day=day, **make(chance)) for day in dates)


def _cents(chance, low, high):
    return Decimal(chance.randrange(100 * low, 100 * high)) / 100


def _french(amount):
    return f"{amount:,.2f}".replace(",", " ").replace(".", ",")


def _operation(chance):
    label, category, sign = chance.choice(
        [
            ("CARTE PRIMEUR DU MARCHE", "Alimentation", -1),
            ("CARTE HYPER LOIRE", "Alimentation", -1),
            ("CARTE TOTAL ACCESS NANTES", "Carburant", -1),
            ("CARTE BRASSERIE DES HALLES", "Restaurants", -1),
            ("CARTE CINEMA LE REX", "Loisirs", -1),
            ("RETRAIT DAB CENTRE", "Retraits", -1),
            ("PRLV SEPA FIBRANET", "Abonnements", -1),
            ("CARTE PHARMACIE CENTRALE", "Santé", -1),
            ("VIR CPAM", "Remboursements", 1),
            ("VIR ATELIERS MORIN", "Salaire", 1),
        ]
    )
    amount = _cents(chance, 1500, 2400) if category == "Salaire" else _cents(chance, 5, 180)
    return {
        "label": label,
        "category": category,
        "amount": amount,
        "way": "in" if sign > 0 else "out",
    }


def _payment(chance):
    name, way = chance.choice(
        [
            *[(shop, "out") for shop in ("Greenway Grocers", "Costa Verde Coffee", "Swift Cabs")],
            *[(shop, "out") for shop in ("Northern Rail", "Oakfield Pharmacy")],
            ("Harbour Studio salary", "in"),
        ]
    )
    return {"label": name, "way": way, "amount": _cents(chance, 2, 1400 if way == "in" else 90)}


def _entry(chance):
    way, label = chance.choice(
        [
            *[("Recette", label) for label in ("Buvette", "Subvention", "Tombola")],
            *[("Dépense", label) for label in ("Matériel", "Location de salle", "Arbitrage")],
        ]
    )
    mode = chance.choice(["Chèque", "Espèces", "Virement"])
    return {"way": way, "label": label, "mode": mode, "amount": _cents(chance, 20, 700)}


def _shift(chance):
    return {
        "who": chance.choice(["Léa", "Hugo", "Martin", "Martine"]),
        "site": chance.choice(["Villa Rose", "École Pasteur", "Mairie"]),
        "hours": Decimal(chance.randrange(4, 36)) / 4,
        "km": Decimal(chance.randrange(3, 80)),
    }


def _sale(chance):
    product, price = chance.choice([("Mug", 12), ("Poster", 25), ("Tote bag", 18)])
    units = chance.randrange(1, 9)
    return {
        "customer": chance.choice(["Alder & Co", "Birch Books", "Cedar Cafe", "Dune Shop"]),
        "product": product,
        "region": chance.choice(["North", "South"]),
        "status": chance.choice(["Paid", "Paid", "Unpaid"]),
        "units": Decimal(units),
        "price": price,
        "amount": Decimal(units * price),
    }


def _purchase(chance):
    return {
        "category": chance.choice(["Courses", "Maison", "Vacances", "Cadeaux", "Voiture"]),
        "who": chance.choice(["Camille", "Noé"]),
        "amount": _cents(chance, 4, 420),
    }


BANK = _rows(1, 300, _operation)
STATEMENT = _rows(2, 160, _payment, days=181)
CLUB = _rows(3, 120, _entry)
SHIFTS = _rows(4, 140, _shift)
SALES = _rows(5, 150, _sale)
HOME = _rows(6, 130, _purchase, days=181)


def write_csv(path, rows, separator=";", encoding="utf-8"):
    """Save rows as a CSV file, and return its path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return path


def write_samples(folder: Path) -> None:
    """Each ledger in a folder of its own."""
    # Signed amounts, in two exports that overlap by a month.
    for name, months in (("releve_janvier", range(1, 8)), ("releve_juillet", range(7, 13))):
        lines = [
            (
                f"{r.day:%d/%m/%Y}",
                r.label,
                r.category,
                _french(r.amount * (1 if r.way == "in" else -1)),
            )
            for r in BANK.where(months)
        ]
        header = ("Date opération", "Libellé", "Catégorie", "Montant (€)")
        write_csv(folder / "bank" / f"{name}.csv", [header, *lines], encoding="cp1252")

    lines, balance = [("01/01/2025", "Balance brought forward", "", "", "£500.00")], 500
    for r in STATEMENT:
        balance += r.amount if r.way == "in" else -r.amount
        amounts = ("", f"£{r.amount:,.2f}") if r.way == "in" else (f"£{r.amount:,.2f}", "")
        lines.append((f"{r.day:%d %b %Y}", r.label, *amounts, f"{balance:,.2f}"))
    header = ("Date", "Description", "Paid out", "Paid in", "Balance")
    write_csv(folder / "statement" / "current account.csv", [header, *lines], ",")

    lines = [(r.day, r.way, r.label, r.mode, f"{_french(r.amount)} €") for r in CLUB]
    header = ("Date", "Type", "Objet", "Mode", "Montant")
    write_csv(folder / "club" / "trésorerie.csv", [("Trésorerie 2025",), (), header, *lines])

    lines = [
        (f"{r.day:%d/%m/%y}", r.who, r.site, f"{int(r.hours)}h{int(r.hours % 1 * 60):02}", r.km)
        for r in SHIFTS
    ]
    write_csv(
        folder / "shifts" / "pointage.csv", [("Jour", "Salarié", "Chantier", "Durée", "Km"), *lines]
    )

    header = (
        "Order",
        "Date",
        "Customer",
        "Product",
        "Region",
        "Status",
        "Qty",
        "Unit price",
        "Total",
    )
    lines = [
        (
            f"SO-{n}",
            r.day,
            r.customer,
            r.product,
            r.region,
            r.status,
            r.units,
            f"${r.price}",
            f"${r.amount}.00",
        )
        for n, r in enumerate(SALES, 1001)
    ]
    write_csv(folder / "sales" / "sales 2025.csv", [header, *lines], ",")

    # A file a month, with no date in its rows, and a total at its foot.
    for month in range(1, 7):
        rows = HOME.where(month)
        lines = [(r.category, r.who, _french(r.amount)) for r in rows]
        lines = [("Catégorie", "Payé par", "Prix"), *lines, ("Total", "", _french(rows.sum()))]
        write_csv(folder / "home" / f"dépenses {MONTHS['fr'][month - 1]} 2025.csv", lines)


def outcome_of(engine, question, *earlier, within=None):
    """What computing makes of a question: a result, a refusal, or None."""
    library = engine._workspace.library(within)
    catalogue = Catalogue(library.store, library.owner, library.within, library.freshness)
    outcome = compute(question, earlier, detect(question) or "fr", catalogue, TODAY)
    return outcome and outcome.result


def value_of(result):
    """A result as the tests state it: a number, groups, a date, or the code of a refusal."""
    if not isinstance(result, Result):
        return result and result.code
    plan = result.plan
    if plan.rank:
        return result.groups[0].value
    if plan.group or plan.calendar:
        return {group.key: group.value for group in result.groups}
    if plan.operation in ("first", "last"):
        return date.fromisoformat(plan.table.dates.values[result.winners[0]])
    if plan.limit > 1:
        return [plan.measure.number(plan.measure.values[row]) for row in result.winners]
    return result.value
