"""Labels, remarks, closest passages and plain messages, in each interface."""

import ast
import asyncio
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from live_server import sent_events, serving
from quoted_answers import NEW, OLD, OLD_PAGE, with_closest_passages, with_remark
from served_library import user
from served_users import Caller

import renvoi
from renvoi import FollowUp
from renvoi._core.drafts import Draft
from renvoi._core.events import SourcesEvent
from renvoi._render.export import as_markdown
from renvoi._render.labels import label
from renvoi._render.plain import plain_message, without_commands
from renvoi._server.mcp import create_server
from renvoi._server.native.display import turn_of
from renvoi._server.native.subjects import subjects_to_offer
from renvoi._voice.spoken import narration
from renvoi._write.step import send_draft

TERMINAL = re.compile(r"--\w|renvoi (?:add|list|remove|doctor|threads)|RENVOI_|if_exists")


def said(answer):
    return " ".join(utterance.text for utterance in narration(answer))


@pytest.fixture
def declining(engine, monkeypatch):
    """An engine whose every turn abstains, with its closest passages."""

    def turn(*_):
        answer = with_closest_passages()
        yield SourcesEvent(answer.sources)
        yield from send_draft(Draft(answer.text, answer.sentences))
        return answer

    monkeypatch.setattr("renvoi._engine.workspace.answer_turn", turn)
    return engine


@pytest.mark.parametrize("as_sentence", [False, True])
def test_a_remark_is_no_claim_and_is_spoken_before_its_quote(as_sentence):
    answer = with_remark(as_sentence=as_sentence)
    assert turn_of(answer, "").display.summary == "2 citations exactes."
    assert "(citations exactes)" in as_markdown([answer])
    assert re.fullmatch(
        r"Selon Avenant.*815 euros\. Auparavant.*Selon Bail.*780 euros\.", said(answer)
    )


def test_a_models_unchecked_italics_are_no_remark():
    answer = with_remark(as_sentence=True)
    answer.sentences[1] = replace(answer.sentences[1], reason="le modèle de vérification manque")
    assert "Auparavant" not in said(answer)
    assert not turn_of(answer, "").display.evidence[1].remark


def test_a_source_has_its_label_and_its_date_once():
    source = with_closest_passages().sources[1]
    assert label(source) == "Bail, p. 2, 2023-08-18"
    assert label(replace(source, label="Bail, 18 août 2023")) == "Bail, 18 août 2023, p. 2"


def test_the_voice_reads_a_warning_and_no_closest_passage_or_option():
    warned = said(with_remark(as_sentence=False, notices=[OLD_PAGE]))
    assert "ont pu changer" in warned
    assert "recency" not in warned
    declined = said(with_closest_passages())
    assert declined == "Je n'ai rien trouvé. Vous pouvez aussi étendre la recherche au web."


def test_the_compatible_apis_give_closest_passages_as_no_source(declining):
    with serving(declining) as url:
        api, body = Caller(url), {"messages": [user("Quel est le loyer ?")]}
        whole = api.post("/v1/chat/completions", json=body).json()
        chunks = sent_events(api.post("/v1/sonar", json=body | {"stream": True}).text)[:-1]
        response = api.post("/v1/agent", json={"input": "Quel est le loyer ?"}).json()
    message = whole["choices"][0]["message"]
    assert re.search(
        f"Passages les plus proches.*Avenant.*2025-03-03.*{NEW}", message["content"], re.DOTALL
    )
    assert "[1]" not in message["content"]
    assert message["annotations"] == whole["citations"] == whole["search_results"] == []
    assert [chunk["search_results"] for _, chunk in chunks] == [[], []]
    assert chunks[-1][1]["choices"][0]["message"]["content"] == message["content"]
    assert not any(item.get("results") for item in response["output"])


def test_mcp_gives_closest_passages_as_no_source(declining):
    call = create_server(declining._workspace)._tool_manager.get_tool("ask").fn

    class Context:
        async def report_progress(self, *_, **__):
            pass

    reply = asyncio.run(call("Quel est le loyer ?", Context()))
    assert reply.sources == []
    assert [(source.label, source.text) for source in reply.closest_passages] == [
        ("Avenant", NEW),
        ("Bail", OLD),
    ]


def test_an_export_has_its_title_and_marks_what_was_replaced_or_does_not_answer():
    text = as_markdown([with_closest_passages(), with_remark(as_sentence=False)], "Mon bail")
    assert text.startswith("# Mon bail\n\n## Quel est le loyer ?\n\n*Réponse remplacée")
    assert text.count("remplacée") == text.count("Passages les plus proches") == 1
    assert "##" not in as_markdown([replace(with_remark(as_sentence=False), question="")])


def coded_messages():
    """Every message that stands under a code in the packages whose failures reach the page."""
    root = Path(renvoi.__file__).parent
    for package in "_library", "_llm", "_search", "_web", "_write":
        for file in (root / package).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
                for key, value in (
                    zip(node.keys, node.values, strict=True) if isinstance(node, ast.Dict) else ()
                ):
                    if isinstance(key, ast.Constant) and ast.unparse(value).startswith(
                        "Bilingual('"
                    ):
                        yield key.value, *map(ast.literal_eval, value.args)


def test_no_message_of_a_turn_names_a_command_in_the_page():
    with_commands = [found for found in coded_messages() if TERMINAL.search(found[1])]
    assert len(with_commands) > 10
    for code, french, english in with_commands:
        assert not TERMINAL.search(plain_message(code, french, "fr")), code
        assert not TERMINAL.search(plain_message(code, english, "en")), code


def test_a_french_message_loses_a_librarys_english():
    message = "x : connexion impossible (All attempts failed (twice)). 2 page(s) manquent."
    assert (
        plain_message("web_offline", message, "fr")
        == "x : connexion impossible. 2 page(s) manquent."
    )


@given(st.text("aB .()«»\n!", max_size=60))
def test_a_text_with_no_command_is_left_alone(text):
    assert without_commands(text) == text


@pytest.mark.parametrize("subject", ["pompe Borée", "La Pompe Boree", "de la pompe Borée"])
def test_the_subjects_offered_are_other_ones(subject):
    quoted = with_remark(as_sentence=False)
    sources = [replace(quoted.sources[0], title="Scan Final Kerlann.pdf")]
    text = "Voir aussi Scan Final Kerlann.pdf. Elle est vendue par Ventalis."
    first = replace(
        quoted, question="Quel est le débit de la pompe Borée ?", text=text, sources=sources
    )
    second = replace(quoted, question="Et son prix ?", followup=FollowUp("son", subject, "", ""))
    offered = " | ".join(subjects_to_offer(second, [first]))
    assert "débit" in offered
    assert not re.search("Kerlann|Scan", offered)
    assert not re.search(r"(^|\| )(la )?pompe Borée", offered)
