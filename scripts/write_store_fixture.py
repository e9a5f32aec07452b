"""Write a small store with the installed Renvoi, as a fixture that later releases must open.

The archive holds the home folder, and `said.json`: what Renvoi said of it then. With
RENVOI_STORE_URL set, it holds the cluster's indices in place of the folder.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.parse
import urllib.request
import zipfile
from dataclasses import asdict
from pathlib import Path

from renvoi import Engine

TEXTS = {
    "Phare": "Le phare de Kerbrume mesure 82 mètres. Il a été allumé en 1902 par Odile Varenne.",
    "Ferry": "The Saltmarsh ferry leaves at noon. It carries forty bicycles.",
    "Coffre": "Le code du coffre est zirconium4821.",
}
UPLOAD = "été 2026.md", "# Congés\n\nL'atelier ferme du 3 au 21 août.\n"
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def upload() -> None:
    command = [sys.executable, "-m", "renvoi", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://[\d.:]+\d", server.stderr.readline())[0]
            query = urllib.parse.urlencode({"name": UPLOAD[0]})
            headers = {"Content-Type": "application/octet-stream"}
            address = f"{url}/api/documents?{query}"
            DIRECT.open(urllib.request.Request(address, UPLOAD[1].encode(), headers)).close()
        finally:
            server.terminate()


def fill() -> dict[str, object]:
    upload()
    with Engine() as engine:
        engine.add_documents({"title": title, "text": text} for title, text in TEXTS.items())
        ids = {document.title: document.id for document in engine.documents()}
        first = engine.ask("Combien mesure le phare de Kerbrume ?", within=ids["Phare"])
        engine.ask("Qui a allumé ce phare ?", thread=first.thread, within=ids["Phare"])
        engine.ask("Quel est le code du coffre ?", within=ids["Coffre"])
        engine.remove(ids["Coffre"])
        threads = {one.id: list(map(asdict, engine.thread(one.id))) for one in engine.threads()}
        return {"documents": list(map(asdict, engine.documents())), "threads": threads}


def indices(url: str) -> dict[str, object]:
    mappings = json.load(DIRECT.open(f"{url}.*/_mapping"))
    hits = json.load(DIRECT.open(f"{url}.*/_search?size=1000"))["hits"]["hits"]
    return {
        name.rpartition(".")[2]: mapping
        | {"sources": {hit["_id"]: hit["_source"] for hit in hits if hit["_index"] == name}}
        for name, mapping in mappings.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    with (
        tempfile.TemporaryDirectory() as home,
        zipfile.ZipFile(parser.parse_args().archive, "x", zipfile.ZIP_DEFLATED) as archive,
    ):
        os.environ |= {"RENVOI_HOME": home, "RENVOI_WEB": "off", "RENVOI_LANG": "fr"}
        archive.writestr("said.json", json.dumps(fill()))
        if url := os.environ.get("RENVOI_STORE_URL"):
            archive.writestr("indices.json", json.dumps(indices(url)))
        for file in filter(Path.is_file, Path(home).rglob("*")):
            archive.write(file, file.relative_to(home))


if __name__ == "__main__":
    main()
