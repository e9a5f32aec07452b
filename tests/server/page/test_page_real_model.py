"""The page over a real model's stream, from Ollama on loopback."""

import threading

import pytest
from live_server import PATIENCE_S, serving
from model_servers import ollama_with_a_model
from page_steps import answered, send
from playwright.sync_api import expect
from served_library import new_engine

from renvoi._write.generate.stream_checker import StreamChecker

pytestmark = pytest.mark.system


def test_a_real_stream_is_found_again_after_a_reload(visit, tmp_path, monkeypatch):
    reloaded, check = threading.Event(), StreamChecker.check

    def held(*arguments):
        """So small a model would otherwise have finished before the page is reloaded."""
        assert reloaded.wait(PATIENCE_S)
        return check(*arguments)

    monkeypatch.setattr(StreamChecker, "check", held)
    settings = {"model": "smol", "vectors": "off", "checker": str(tmp_path / "none")}
    with (
        ollama_with_a_model(tmp_path) as model_url,
        new_engine(tmp_path / "home", model_url=model_url, **settings) as engine,
        serving(engine) as url,
    ):
        engine.add_documents([{"title": "Cordouan", "text": "The lighthouse is 67 m high."}])
        page = visit(url)
        sent = []
        page.on("request", lambda request: request.url.endswith("/ask") and sent.append(request))
        turn = send(page, "How high is the lighthouse?")
        expect(turn.locator(".prose .draft").first).to_be_visible()
        page.reload()
        expect(turn.locator(".prose .draft").first).to_be_visible()
        reloaded.set()
        expect(answered(turn).get_by_role("button", name="Copier avec les sources")).to_be_visible()
        [thread] = engine.threads()
        [answer] = engine.thread(thread.id)
        assert len(sent) == 1
        assert not {"model_unreachable", "model_cut"} & {notice.code for notice in answer.notices}
