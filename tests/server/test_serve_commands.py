"""`renvoi serve` and `renvoi mcp`, as processes."""

import asyncio
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import httpx2
import pytest
from live_server import PATIENCE_S, TOKEN, wait_until
from mcp import Client, StdioServerParameters
from scripted_model import STALL, ScriptedModel
from served_library import CURRENCY, HISTORY, PRESIDENT, user, write_library

from renvoi._cli import main
from renvoi._models.loader import Loader


@pytest.fixture
def library(engine, tmp_path):
    engine.add(write_library(tmp_path / "library"))
    return engine


@contextmanager
def started(*arguments):
    with subprocess.Popen(
        [sys.executable, "-m", "renvoi", *arguments],
        env={**os.environ, "RENVOI_TOKEN": TOKEN},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        # A shell that runs the tests in the background has them ignore the signal.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def test_serve_logs_nothing_private_and_ctrl_c_stops_it_in_mid_turn(library):
    with ScriptedModel(["Le président", STALL]) as model:
        flags = ["--port", "0", "--model", "scripted", "--model-url", model.url]
        with started("serve", *flags) as process:
            url = re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
            httpx2.get(f"{url}/health?q=Haiti")
            chat, options = (
                f"{url}/v1/chat/completions",
                {"auth": ("", TOKEN), "timeout": PATIENCE_S},
            )
            body = {"messages": [user(PRESIDENT)], "stream": True}
            with httpx2.stream("POST", chat, json=body, **options) as response:
                wait_until(lambda: model.calls)
                process.send_signal(signal.SIGINT)
                assert b'"code": "cancelled"' in response.read()
            log, _ = process.communicate(timeout=PATIENCE_S)
    assert process.returncode == 130
    assert not re.search(f"Ha[iï]ti|{TOKEN}|Traceback", log)


def test_a_busy_port_is_explained(capsys):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert main(["serve", "--port", str(port)]) == 1
    assert f"Le port {port} est déjà pris" in capsys.readouterr().err


def test_a_missing_extra_is_explained(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert main(["mcp"]) == 1
    assert 'pip install ".[mcp]"' in capsys.readouterr().err


def test_ctrl_c_stops_mcp_while_it_waits_for_its_client():
    with started("mcp") as process:
        print('{"jsonrpc": "2.0", "id": 1, "method": "ping"}', file=process.stdin, flush=True)
        assert '"jsonrpc"' in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE_S) == -signal.SIGINT


def test_mcp_starts_fetching_the_reranker_before_its_first_call(monkeypatch):
    fetched = []
    monkeypatch.setattr(Loader, "fetch", lambda loader, lang: fetched.append(loader.weights.name))
    monkeypatch.setattr("mcp.server.MCPServer.run", lambda server: fetched.append("serving"))
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    assert main(["mcp"]) == 0
    assert fetched == ["reranker", "serving"]


def test_the_mcp_client_asks_searches_and_verifies(library):
    steps = []

    async def note(progress, total, message):
        steps.append(message)

    async def use(client):
        async def call(name, **arguments):
            result = await client.call_tool(name, arguments, progress_callback=note)
            return result.content[0].text if result.is_error else result.structured_content

        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["ask", "research", "search", "verify"]
        assert all("sources" in tool.output_schema["properties"] for tool in tools)

        first = await call("ask", question=PRESIDENT)
        second = await call("ask", question=HISTORY, thread=first["thread"])
        third = await call("ask", question=CURRENCY, thread=first["thread"])
        assert "Jean Exemple" in first["sentences"][0]["citations"][0]["quote"]
        assert (second["followup"]["subject"], "gourde" in third["text"]) == ("Haïti", True)
        assert steps[:4] == ["follow", "search", "rank", "write"]

        report = await call("research", question="Haïti : monnaie et indépendance")
        assert ("gourde" in report["text"], "1804" in report["text"]) == (True, True)
        assert "search: Haïti : indépendance" in steps

        [found] = (await call("search", query="monnaie du Pérou", limit=1))["sources"]
        assert "le sol" in found["text"]

        claim = "Haïti proclame son indépendance en 1904."
        given = [{"text": "Haïti proclame son indépendance en 1904."}]
        [own] = (await call("verify", text=claim))["sentences"]
        [other] = (await call("verify", text=claim, sources=given))["sentences"]
        assert (own["reason"], other["verdict"]) == ("la source dit 1804, pas 1904", "supported")

        assert "empty_question: La question est vide" in await call("ask", question=" ")
        assert "document_not_found" in await call("search", query="sol", within=["nothing"])

    async def connect():
        command = StdioServerParameters(
            command=sys.executable, args=["-m", "renvoi", "mcp"], env=dict(os.environ)
        )
        async with Client(command) as client:
            await use(client)

    asyncio.run(connect())


@pytest.mark.parametrize("command", [["--help"], ["ask", "Bonjour"]])
def test_other_commands_import_nothing_of_the_server(command):
    line = [sys.executable, "-X", "importtime", "-m", "renvoi", *command]
    imported = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    assert "renvoi._cli.arguments" in imported
    assert not re.search(r"fastapi|prometheus|renvoi\._(serve|users|holdings|once)", imported)
