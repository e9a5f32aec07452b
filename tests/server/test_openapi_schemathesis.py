"""Schemathesis, with all its checks, against a server that has no web and no model to fetch."""

import subprocess
import sys

import pytest
from live_server import serving
from served_library import new_engine
from served_users import Caller, pdf_of, token_for

from renvoi._engine.workspace import Workspace
from renvoi._store import SHARED

CONFIGURATION = """
seed = 9
[generation]
max-examples = 5
no-shrink = true
database = "none"

# A schema cannot say that a text is not blank, a message the user's, or some bytes audio.
[[operations]]
include-name-regex = "^(POST|PATCH) .*(ask|verify|completions|responses|audio|threads|documents$)"
checks.positive_data_acceptance.expected-statuses = ["2xx", "400", "404", "409"]

# It is /v1/chat/completions under another name.
[[operations]]
include-path = "/chat/completions"
phases.coverage.enabled = false

# Nor that a thread has so many turns, or a table to export.
[[operations]]
include-path = "/api/threads/{{id}}/export"
checks.positive_data_acceptance.expected-statuses = ["2xx", "400", "404"]

[[operations]]
include-name-regex = "^(GET|POST) /api/documents/"
parameters = {{ id = "{document}", page = 1 }}

[[operations]]
include-name-regex = "^(GET|PATCH) /api/threads/"
parameters = {{ id = "{thread}" }}
"""


# Without espeak-ng and ffmpeg, the audio routes answer 501.
@pytest.mark.parametrize("audio", ["exclude", pytest.param("include", marks=pytest.mark.system)])
def test_the_server_keeps_to_its_openapi_document(tmp_path, audio):
    nowhere = dict.fromkeys(("reranker", "embedder", "checker", "whisper"), str(tmp_path / "none"))
    with (
        new_engine(tmp_path / "home", web="off", rate_limit="100000", **nowhere) as engine,
        serving(engine) as url,
    ):
        api = Caller(url, token := token_for(engine, "ada"))
        # A shared one cannot be removed before the routes that read it have had their turn.
        (tmp_path / "phare.pdf").write_bytes(pdf_of("Le phare mesure 67 m."))
        Workspace(engine._services, SHARED).add(tmp_path / "phare.pdf")
        document = api.documents()[0]["id"]
        thread = api.ask("Combien mesure le phare ?")["thread"]
        (tmp_path / "schemathesis.toml").write_text(
            CONFIGURATION.format(document=document, thread=thread)
        )
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{url}/openapi.json"]
        command += ["--checks=all", f"--header=Authorization: Bearer {token}"]
        command += [f"--{audio}-path-regex=/audio/", "--suppress-health-check=too_slow"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"Tested: {2 if audio == 'include' else 35}" in done.stdout
