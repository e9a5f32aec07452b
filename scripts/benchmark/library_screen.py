"""Time the requests of the library's screen, on a large library of made-up papers."""

import argparse
import os
import random
import tempfile
import time
from collections.abc import Iterator
from typing import Any

from fastapi.testclient import TestClient

from renvoi import Engine
from renvoi._server.app import create_app

_TOKEN = "a-token-for-this-benchmark"
# Each title, with its share of the library.
_TITLES = {
    "Facture n° F-{number}": 50,
    "Bulletin de paie": 15,
    "Compte rendu de la réunion {number}": 20,
    "Contrat n° C-{number}": 11,
    "Avenant au contrat n° C-{earlier}": 2,
    "Tarifs {issuer}": 2,
}


def papers(count: int, folders: int) -> Iterator[dict[str, str]]:
    """Yield papers of 200 issuers over ten years."""
    chance = random.Random(0)
    issuers = ["".join(chance.sample("bcdfglmnprstvaeiou", 7)).title() for _ in range(200)]
    for number in range(1000, 1000 + count):
        [title] = chance.choices(list(_TITLES), list(_TITLES.values()))
        issuer = chance.choice(issuers)
        title = title.format(number=number, earlier=chance.randint(1000, number), issuer=issuer)
        day = f"{chance.randint(1, 28):02}/{chance.randint(1, 12):02}/{chance.randint(2016, 2025)}"
        lines = [f"{issuer} SARL", title, f"Date : {day}", f"Total : {chance.randint(9, 999)} €"]
        url = f"file:///home/ada/Papiers/{number % folders}/{number}.txt"
        yield {"title": title, "url": url, "text": "\n\n".join([*lines, f"Service {issuer} : oui"])}


def main() -> None:
    """Print the time and the size of each request, the first time and the second."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=10_000)
    parser.add_argument("--folders", type=int, default=1, help="one is the hardest case")
    arguments = parser.parse_args()
    os.environ.update(RENVOI_VECTORS="off", RENVOI_TOKEN=_TOKEN)
    with tempfile.TemporaryDirectory() as home, Engine(home, web=False) as engine:
        engine.add_documents(papers(arguments.documents, arguments.folders))
        client = TestClient(create_app(engine._services))
        client.headers["Authorization"] = f"Bearer {_TOKEN}"

        def timed(name: str, path: str, **query: Any) -> Any:
            seconds = []
            for _ in range(2):
                began = time.perf_counter()
                reply = client.get(f"/api/library{path}", params=query).raise_for_status()
                seconds.append(time.perf_counter() - began)
            print(
                f"{name:22}{seconds[0]:6.2f} s, then{seconds[1]:6.2f} s{len(reply.content):8} bytes"
            )
            return reply.json()

        timed("count", "/summary")
        [top] = timed("open the screen", "")["rows"]
        timed("open its folder", "", folder=top["id"])
        timed("filter by a date", "", q="mars 2021")
        rows = timed("filter by a word", "", q="contrat")["rows"]
        timed("what replaces what", "/revisions", id=[row["id"] for row in rows])


if __name__ == "__main__":
    main()
