"""Time reports on contracts of ten pages and of a hundred, against an ordinary warm turn.

python -m scripts.benchmark.reports [--pages 10] [--runs 5]
"""

import argparse
import random
import re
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
        if "1 640" not in engine.ask(_REPORTS["summary"]).text:
            sys.exit("The lease was not summed up by its terms: the times would mean nothing.")
        times = {"turn": statistics.median(_seconds(engine, each) for each in _QUESTIONS)}
        for name, question in _REPORTS.items():
            times[name] = statistics.median(_seconds(engine, question) for _ in range(runs))
        return times


def _seconds(engine: Engine, question: str) -> float:
    start = time.perf_counter()
    engine.ask(question)
    return time.perf_counter() - start


def _lease(pages: int, seed: int) -> str:
    """A lease of the libraries, whose articles come again with other figures to fill the pages."""
    [source] = (PAPERS / "joinery" / "src").rglob("bail atelier*")
    text, signed, place = source.read_text("utf-8").rpartition("Fait à")
    articles, chance = text[text.index("\n## ") :], random.Random(seed)
    while len(text) < pages * _PAGE_CHARS:
        text += re.sub(r"\b\d{3}\b", lambda _: str(chance.randrange(100, 1000)), articles)
    return f"{text[: pages * _PAGE_CHARS]}\n\n{signed}{place}"


if __name__ == "__main__":
    sys.exit(main())
