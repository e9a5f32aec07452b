"""Asking, checking and threads through the native API."""

import json

import httpx2
import pytest
from live_server import PATIENCE_S, SIGNED, sent_events
from served_library import HISTORY, PRESIDENT, served_library


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with served_library(tmp_path_factory.mktemp("served")) as served:
        yield served


@pytest.fixture(scope="module")
def api(served):
    with httpx2.Client(base_url=f"{served.url}/api", headers=SIGNED, timeout=PATIENCE_S) as client:
        yield client


def ask(api, question, **options):
    return sent_events(api.post("ask", json={"question": question, **options}).text)


@pytest.fixture(scope="module")
def first(api):
    return ask(api, PRESIDENT)


def test_a_turn_streams_steps_then_sources_then_text_and_no_path(first, served):
    kinds = list(dict.fromkeys(name for name, _ in first))
    assert [k for k in kinds if k != "layout"] == ["step", "sources", "text", "verdict", "answer"]
    assert all(data["kind"] == name for name, data in first)
    assert dict(first)["layout"]["nodes"] == dict(first)["answer"]["display"]["nodes"]
    assert served.folder.name not in str(first)


def test_passages_come_cut_around_their_quote(first, served):
    answer, display = first[-1][1]["answer"], first[-1][1]["display"]
    [passage] = display["evidence"][0]["passages"]
    assert passage["quote"] == "Le président actuel d'Haïti 🌴 est Jean Exemple, élu en 2024."
    assert passage["before"] + passage["quote"] + passage["after"] == answer["sources"][0]["text"]
    assert "exacte" in display["summary"]
    assert served.url + answer["sources"][0]["url"] in display["markdown"]


def test_a_follow_up_offers_other_subjects_and_takes_a_correction(api):
    thread = ask(api, PRESIDENT)[-1][1]["answer"]["thread"]
    events = dict(ask(api, HISTORY, thread=thread))
    assert events["follow-up"]["followup"]["subject"] == "Haïti"
    assert "Jean Exemple" in events["answer"]["display"]["subjects"]
    corrected = dict(ask(api, HISTORY, thread=thread, subject="Pérou"))["answer"]
    assert corrected["answer"]["sources"][0]["title"] == "Pérou"
    assert "Haïti" in corrected["display"]["subjects"]
    stored = api.get(f"threads/{thread}").json()["turns"]
    assert {**stored[-1], "kind": "answer"} == {**corrected, "id": None}


def test_threads_are_searched_renamed_exported_and_deleted(api):
    def found(words):
        return thread in [
            one["id"] for one in api.get("threads", params={"q": words}).json()["threads"]
        ]

    thread = ask(api, "Quelle est la monnaie du Pérou ?")[-1][1]["answer"]["thread"]
    assert (
        api.patch(f"threads/{thread}", json={"title": ' Été\r\n"26" '}).json()["title"]
        == 'Été "26"'
    )
    assert all(map(found, ["", "ETE", "quelle perou", "le sol", "été monnaie"]))
    assert not any(map(found, ["gourdin", "été gourdin", "%", "verdict"]))
    assert api.patch(f"threads/{thread}", json={"title": " "}).json()["error"]["param"] == "title"
    export = api.get(f"threads/{thread}/export")
    assert export.headers["content-disposition"].endswith("%C3%89t%C3%A9-26.md")
    assert "est le sol. [1]" in export.text
    assert "file://" not in export.text
    assert api.delete(f"threads/{thread}").status_code == 204
    for method, path in ("GET", ""), ("GET", "/export"), ("PATCH", ""), ("DELETE", ""):
        gone = api.request(method, f"threads/{thread}{path}", json={"title": "x"})
        assert (gone.status_code, gone.json()["error"]["code"]) == (404, "thread_not_found")


def test_verify_cuts_a_long_source_down_to_the_passage(api):
    filler = "La mer est calme ce matin. " * 60
    source = {"text": f"{filler}Le phare mesure 67 m. {filler}", "url": "javascript:f()", "id": 1}
    turn = api.post(
        "verify", json={"text": "Le phare mesure 80 m [1].", "sources": [source]}
    ).json()
    assert turn["display"]["summary"] == "1 phrase : 1 contredite."
    [passage] = turn["display"]["evidence"][0]["passages"]
    assert "67 m" in passage["quote"]
    assert (passage["before"][0], passage["after"][-1]) == ("…", "…")
    assert passage["before"][2:] + passage["quote"] + passage["after"][:-2] in source["text"]
    assert turn["answer"]["sources"][0]["url"] == ""


def test_deeply_nested_markdown_keeps_its_text(api):
    text = "> " * 60 + "*a " * 1000 + "fond" + " a*" * 1000 + " ?"
    turn = api.post("verify", json={"text": text, "sources": [{"text": "Rien."}]}).json()
    assert "fond" in str(turn["display"]["nodes"])


@pytest.mark.parametrize(
    ("route", "body", "code"),
    [
        ("ask", {"question": " "}, "empty_question"),
        ("ask", {"question": "Où ?", "scpoe": "documents"}, "bad_field"),
        ("ask", {"question": "Où ?", "scope": "web"}, "web_unavailable"),
        ("ask", {"question": "Où ?", "thread": "none"}, "thread_not_found"),
        ("ask", {"question": "Où ?", **dict.fromkeys(map(str, range(200)))}, "bad_body"),
        ("ask", {"question": "Où ?", "domains": ["a.test"] * 3000}, "bad_field"),
        ("verify", {"text": ""}, "empty_text"),
        ("verify", {"text": "Oui.", "sources": [{"text": "\ud800"}]}, "bad_field"),
        ("models/other/download", {}, "bad_field"),
    ],
)
def test_a_wrong_request_is_refused_before_any_event(api, route, body, code):
    reply = api.post(route, content=json.dumps(body), headers={"Content-Type": "application/json"})
    assert reply.json()["error"]["code"] == code


@pytest.mark.parametrize(("route", "field"), [("ask", "question"), ("verify", "text")])
def test_within_takes_ids_and_no_path(api, served, route, field):
    body = {field: PRESIDENT, "within": [str(served.folder / "private-folder")]}
    assert api.post(route, json=body).json()["error"]["code"] == "document_not_found"


def test_the_openapi_document_describes_every_event_and_reply(served, first):
    document = httpx2.get(f"{served.url}/openapi.json", headers=SIGNED).json()
    stream = document["paths"]["/api/ask"]["post"]["responses"]["200"]["content"]
    data = stream["text/event-stream"]["schema"]["properties"]["data"]["contentSchema"]
    names = [one["$ref"].split("/")[-1] for one in data["anyOf"]]
    shapes = [document["components"]["schemas"][name]["properties"] for name in names]
    fields = {shape["kind"]["const"]: set(shape) for shape in shapes if "kind" in shape}
    assert all(set(data) == fields[name] for name, data in first)
    native = [
        op for path, ops in document["paths"].items() if "/api/" in path for op in ops.values()
    ]
    assert len(native) == 29
    for operation in native:
        assert operation["description"]
        assert list(operation["responses"]["default"]["content"]) == ["application/json"]
        for status, reply in operation["responses"].items():
            assert status == "204" or all(one["schema"] for one in reply["content"].values())


def test_only_the_pages_own_files_are_served(served):
    assert (
        "text/javascript"
        in httpx2.get(f"{served.url}/page/main.js", headers=SIGNED).headers["content-type"]
    )
    assert httpx2.get(f"{served.url}/page/app.py", headers=SIGNED).status_code == 404
