"""What is public stays so in every later release, so nothing becomes public by accident."""

import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import renvoi
import renvoi.citations
import renvoi.suite


def public(names):
    return {name for name in names if not name.startswith("_")}


def test_the_public_names():
    modules = {"citations", "export", "suite"}
    assert public(m.name for m in pkgutil.iter_modules(renvoi.__path__)) == modules
    assert public(vars(renvoi)) - modules == set(renvoi.__all__) - {"Engine"}
    assert " ".join(renvoi.__all__) == (
        "AddReport Answer Citation Computation ComputedGroup Document Engine Event Failure "
        "FollowUp LeftOut NotFoundError "
        "Notice RenvoiError Sentence Source StoreError Thread Usage UsageError"
    )
    assert " ".join(sorted(public(vars(renvoi.Engine)))) == (
        "aask add add_documents ask astream close delete_thread documents follow remove "
        "rename_thread search stream thread threads verify"
    )


def test_the_french_functions_need_only_the_standard_library():
    program = (
        f"import sys; sys.path.insert(0, {str(Path(renvoi.__file__).parent.parent)!r})\n"
        "from renvoi import citations, suite\n"
        "print(suite.renvoi('Qui dirige ce pays ?'))\n"
        "print(len(citations.extraire_sources_citees('Lui [1].', [{}])['sources']))"
    )
    # -S leaves site-packages out.
    printed = subprocess.check_output([sys.executable, "-I", "-S", "-c", program], text=True)
    assert printed.splitlines() == ["ce pays", "1"]


def test_the_example_of_the_reference_runs(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/reference.md").read_text(encoding="utf-8")
    [example] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    monkeypatch.chdir(tmp_path)
    assert "assert" in example
    exec(example, {})
