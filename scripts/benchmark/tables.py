"""Time the indexing of a large CSV file, and totals over it. The method is in docs/tables.md."""

import argparse
import random
import statistics
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

import psutil

from renvoi import Engine

_CATEGORIES = ("Courses", "Loyer", "Santé", "Loisirs", "Carburant", "Restaurants", "Vacances")
_LEASE = "\n\n".join(
    f"Article {n}. Le locataire entretient la pièce numéro {n} et la rend en bon état à son départ."
    for n in range(1, 300)
)
_TOTALS = ("Total des dépenses", "Total des dépenses de mars 2025", "Total des dépenses par mois")
_ORDINARY = "Que doit faire le locataire de la pièce numéro {n} ?"
_RUNS = 5


def write_ledger(path: Path, rows: int) -> int:
    """Write a seeded ledger, and return its total in cents."""
    chance, total = random.Random(0), 0
    lines = ["Date;Libellé;Catégorie;Montant"]
    for row in range(rows):
        day = date(2025, 1, 1) + timedelta(365 * row // rows)
        cents = chance.randrange(100, 30_000)
        total += cents
        shop, category = f"Magasin {chance.randrange(500)}", chance.choice(_CATEGORIES)
        lines.append(f"{day:%d/%m/%Y};{shop};{category};{cents // 100},{cents % 100:02}")
    path.write_text("\n".join(lines), "utf-8")
    return total


def seconds_to_ask(engine: Engine, question: str) -> float:
    """The time of one turn."""
    start = time.perf_counter()
    engine.ask(question, history=[])
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=50_000)
    parser.add_argument("--index-only", action="store_true", help="also runs on release 0.1.0")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, Engine(Path(name, "home"), web=False) as engine:
        ledger, lease = Path(name, "dépenses.csv"), Path(name, "bail.txt")
        cents = write_ledger(ledger, arguments.rows)
        lease.write_text(_LEASE, "utf-8")
        engine.add(lease)
        start = time.perf_counter()
        engine.add(ledger)
        print(f"adding {arguments.rows:,} rows: {time.perf_counter() - start:.1f} s")
        if arguments.index_only:
            return
        print(f"first total: {seconds_to_ask(engine, _TOTALS[0]):.2f} s")
        result = engine.ask(_TOTALS[0], history=[]).sentences[0].computation.result
        if result != f"{cents // 100}.{cents % 100:02}":
            raise SystemExit(f"wrong total: {result}")
        for question in _TOTALS:
            times = [seconds_to_ask(engine, question) for _ in range(_RUNS)]
            print(f"{question}: {statistics.median(times):.3f} s")
        times = [seconds_to_ask(engine, _ORDINARY.format(n=n)) for n in range(1, _RUNS + 2)]
        print(f"ordinary turn: {statistics.median(times[1:]):.3f} s")
        print(f"memory: {psutil.Process().memory_info().rss / 10**6:.0f} MB")


if __name__ == "__main__":
    main()
