"""Getting the built-in writer's file: names, a download or a conversion that is cut, refusals."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import gguf
import pytest
from huggingface_hub import constants, snapshot_download
from hypothesis import given
from hypothesis import strategies as st

from renvoi import Engine, UsageError
from renvoi._core.settings import load_settings
from renvoi._llm.local import convert, files
from renvoi._llm.local.errors import WriterError
from renvoi._llm.local.origin import DEFAULT, TINY, HubFile, origin_of

CONTENT = bytes(range(256)) * 4096
SMALL = HubFile("acme/small-GGUF", "", "Q4_0")


class Hub(BaseHTTPRequestHandler):
    """A hub with one repository. It hangs up after `cut_at` bytes, once."""

    def log_message(self, *_):
        pass

    def do_HEAD(self):
        self.send_response(200)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", hashlib.sha256(CONTENT).hexdigest())
        self.send_header("Content-Length", len(CONTENT))
        self.end_headers()

    def do_GET(self):
        hub, status = self.server, 200
        if self.path.startswith("/api/"):
            names = ("README.md", "small-Q4_0.gguf", "small-Q8_0.gguf")
            listed = {"id": SMALL.repository, "siblings": [{"rfilename": name} for name in names]}
            body = sent = json.dumps(listed).encode()
        else:
            hub.starts.append(start := int(self.headers["Range"][len("bytes=") : -1]))
            status, body = (206, hub.content[start:]) if hub.resumes else (200, hub.content)
            sent, hub.cut_at = body[: hub.cut_at], None
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(sent)


@pytest.fixture
def hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        vars(server).update(content=CONTENT, cut_at=None, resumes=True, starts=[])
        root = f"http://127.0.0.1:{server.server_port}"
        template = root + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", root)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


def failure(origin, target):
    with pytest.raises(WriterError) as raised:
        files.fetch(origin, target, lambda _: None)
    assert not target.exists()
    return raised.value


@pytest.mark.parametrize(
    ("name", "origin"),
    [
        ("local", DEFAULT),
        ("Local", DEFAULT),
        (TINY.name, TINY),
        ("acme/small-GGUF:Q4_0", SMALL),
        ("hf.co/acme/small", HubFile("acme/small", "", "")),
        ("acme/small/q4/a.gguf", HubFile("acme/small", "q4/a.gguf", "")),
        ("https://huggingface.co/acme/small/blob/main/a.gguf", HubFile("acme/small", "a.gguf", "")),
        ("models/a.gguf", Path("models/a.gguf").absolute()),
        ("/srv/models/a.GGUF", Path("/srv/models/a.GGUF")),
        ("qwen3:4b", None),
        ("Qwen/Qwen3-4B", None),
    ],
)
def test_what_a_name_stands_for(name, origin):
    assert origin_of(name) == origin


@given(st.text("ab./:\\~\0 é", max_size=24), st.sampled_from(["", ".gguf", "-GGUF"]))
def test_no_name_on_the_hub_leads_out_of_the_cache(name, ending):
    origin = origin_of(name + ending)
    if isinstance(origin, HubFile):
        assert ".." not in f"{origin.repository}/{origin.file}".split("/")
        assert files.file_of(origin, Path("cache")).parent.parent == Path("cache")


def test_the_name_of_a_servers_model_still_needs_its_url(tmp_path):
    with pytest.raises(UsageError) as raised:
        Engine(tmp_path, model="Qwen/Qwen3-4B")
    assert raised.value.code == "model_without_url"


def test_asking_for_the_local_model_never_reaches_a_server_that_was_set_up(tmp_path, monkeypatch):
    monkeypatch.setenv("RENVOI_MODEL_URL", "http://127.0.0.1:9/v1")
    assert load_settings(tmp_path, model="local").model_url == ""
    assert load_settings(tmp_path, model="local", model_url="localhost:9").model_url


@pytest.mark.parametrize("resumes", [True, False])
def test_a_download_that_was_cut_goes_on(hub, tmp_path, resumes):
    hub.cut_at, hub.resumes, target, reports = 300_000, resumes, tmp_path / "model.gguf", []
    assert failure(SMALL, target).code == "writer_download"
    files.fetch(SMALL, target, reports.append)
    assert target.read_bytes() == CONTENT
    assert hub.starts == [0, 300_000]
    assert (reports[-1].downloaded_bytes, reports[-1].size) == (len(CONTENT), len(CONTENT))


def test_a_damaged_download_is_not_kept(hub, tmp_path):
    hub.content = CONTENT[::-1]
    assert "altéré" in str(failure(SMALL, tmp_path / "model.gguf"))
    assert not list(tmp_path.glob("*.part"))


def test_a_repository_of_several_files_names_them(hub, tmp_path):
    error = failure(HubFile(SMALL.repository, "", ""), tmp_path / "model.gguf")
    assert error.code == "writer_which_file"
    assert "small-Q4_0.gguf, small-Q8_0.gguf" in str(error)


@pytest.mark.parametrize("origin", [DEFAULT, SMALL])
@pytest.mark.parametrize(
    ("code", "measure"),
    [("writer_no_disk", "shutil.disk_usage"), ("writer_no_memory", "psutil.virtual_memory")],
)
def test_too_little_room_is_refused_before_any_download(
    hub, tmp_path, monkeypatch, origin, code, measure
):
    monkeypatch.setattr(measure, lambda *_: SimpleNamespace(free=50e6, available=50e6))
    assert failure(origin, tmp_path / "model.gguf").code == code
    assert hub.starts == []


def test_a_conversion_that_was_cut_goes_on_and_gives_the_same_file(tmp_path, monkeypatch):
    source = Path(snapshot_download(TINY.name, revision=TINY.revision, allow_patterns=TINY.files))
    whole, cut = tmp_path / "whole", tmp_path / "cut"
    convert.convert(source, whole, "Q8_0", lambda _: None)
    tensors = gguf.GGUFReader(whole).tensors
    cut.write_bytes(whole.read_bytes()[: tensors[-3].data_offset + 10])
    converted, quantised = [], convert._quantised
    monkeypatch.setattr(convert, "_quantised", lambda *a: converted.append(a[0]) or quantised(*a))
    convert.convert(source, cut, "Q8_0", lambda _: None)
    assert [tensor.name for tensor in converted] == [tensor.name for tensor in tensors[-3:]]
    assert cut.read_bytes() == whole.read_bytes()
