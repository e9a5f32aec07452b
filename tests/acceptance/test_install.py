"""Installs in a new environment, from outside the checkout. The git URL gives the last commit."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LARGEST_ENVIRONMENT = 550 * 10**6


@pytest.mark.system
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_install_is_small_and_holds_a_conversation(origin, tmp_path):
    def run(*command):
        return subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")

    run(sys.executable, "-m", "venv", "env")
    pip, renvoi = tmp_path / "env/bin/pip", tmp_path / "env/bin/renvoi"
    if origin == "wheel":
        run(pip, "wheel", "--quiet", "--no-deps", ROOT)
        run(pip, "install", "--quiet", "-c", ROOT / "constraints.txt", *tmp_path.glob("*.whl"))
    else:
        run(pip, "install", "--quiet", f"git+{ROOT.resolve().as_uri()}")
    files = [path for path in (tmp_path / "env").rglob("*") if not path.is_symlink()]
    assert sum(path.stat().st_size for path in files) < LARGEST_ENVIRONMENT
    questions = "Qu'est-ce qu'une relance ?", "Comment corriger son sujet ?"
    printed = run(renvoi, "ask", *questions, "--in", ROOT / "docs/guide.md", "--json")
    first, second = map(json.loads, printed.splitlines())
    assert first["notices"] == []
    assert second["followup"]["subject"] == "relance"
    assert "--subject" in second["text"]
