"""Time reports on contracts of ten pages and of a hundred, against an ordinary warm turn.

python -m scripts.benchmark.reports [--pages 10] [--runs 5]
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from renvoi import Engine
from scripts.papers.libraries import PAPERS

MAX_TURNS = 5
MAX_GROWTH = 12
_PAGE_CHARS = 3000
_QUESTIONS = (
    "Quel est le montant du dépôt de garantie ?",
    "Peut-on sous-louer les lieux ?",
    "Qui paie la taxe foncière ?",
    "Quel est le préavis du preneur ?",
    "Qui entretient la porte sectionnelle ?",
)
_REPORTS = {
    "summary": "Résume alpha.md",
    "comparison": "Compare alpha.md et beta.md",
    "changes": "Qu'est-ce qui a changé entre alpha.md et beta.md ?",
    "deadlines": "Quelles sont mes prochaines échéances ?",
}


def main() -> int:
    """Print the median times, and whether they meet the targets."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=10)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    small, large = (
        _times(pages, arguments.runs) for pages in (arguments.pages, 10 * arguments.pages)
    )
    print(f"ordinary turn {small['turn']:7.3f} s")
    is_met = True
    for name in _REPORTS:
        turns, growth = small[name] / small["turn"], large[name] / small[name]
        is_met = is_met and turns <= MAX_TURNS and growth <= MAX_GROWTH
        print(
            f"{name:<13} {small[name]:7.3f} s, {turns:4.1f} turns (≤ {MAX_TURNS}); ten times the"
            f" pages: {large[name]:.3f} s, ×{growth:.1f} (≤ {MAX_GROWTH})"
        )
    return 0 if is_met else 1


def _times(pages: int, runs: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, Engine(Path(folder, "home"), web=False) as engine:
        files = [Path(folder, "alpha.md"), Path(folder, "beta.md")]
        for seed, file in enumerate(files):
            file.write_text(_lease(pages, seed), "utf-8")
        engine.add(files)
        engine.ask("Quel est le loyer ?")
        times = {"turn": statistics.median(_seconds(engine, each) for each in _QUESTIONS)}
        for name, question in _REPORTS.items():
            times[name] = statistics.median(_seconds(engine, question) for _ in range(runs))
        return times


def _seconds(engine: Engine, question: str) -> float:
    start = time.perf_counter()
    engine.ask(question)
    return time.perf_counter() - start


def _lease(pages: int, seed: int) -> str:
    """A lease of the libraries, then as many schedules with sums of their own as fill the pages."""
    [source] = (PAPERS / "joinery" / "src").rglob("bail atelier*")
    text, chance = source.read_text("utf-8"), random.Random(seed)
    while len(text) < pages * _PAGE_CHARS:
        lot = len(text)
        text += f"\n\n## Annexe – Lot {lot}\n\n" + " ".join(
            f"L'entretien {work} du lot {lot} est facturé {chance.randrange(50, 900)} € par an."
            for work in ("du portail", "de la toiture", "des chéneaux", "du silo", "de la cour")
        )
    return text


if __name__ == "__main__":
    sys.exit(main())
