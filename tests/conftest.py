import os

import pytest
from hypothesis import settings

from renvoi import Engine

MODEL_SETTINGS = ("RENVOI_CACHE", "RENVOI_RERANKER", "RENVOI_EMBEDDER", "RENVOI_CHECKER")

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch, tmp_path):
    """Keep the developer's library and language out of the tests. The model's cache is shared."""
    for name in os.environ:
        if name.startswith("RENVOI_") and name not in MODEL_SETTINGS:
            monkeypatch.delenv(name)
    monkeypatch.setenv("RENVOI_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("RENVOI_LANG", "fr")
    # A test of the web turns it on, with providers of its own.
    monkeypatch.setenv("RENVOI_WEB", "off")


@pytest.fixture
def engine(tmp_path):
    with Engine(home=tmp_path / "home", web=False) as engine:
        yield engine


@pytest.fixture
def folder(tmp_path):
    """An empty folder for documents."""
    path = tmp_path / "documents"
    path.mkdir()
    return path


@pytest.fixture(scope="module")
def shared_engine(tmp_path_factory):
    """For tests that store nothing, and would otherwise each load the models again."""
    with Engine(home=tmp_path_factory.mktemp("home"), web=False) as engine:
        yield engine
