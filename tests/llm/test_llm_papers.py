"""What a model is given of papers, and what is kept of its reply. Its words are scripted."""

import pytest
from household import write_papers
from scripted_model import delta

from renvoi import Usage
from renvoi._write.papers import choice

PAY, RENT = "Quel est le net payé en novembre 2025 ?", "Quel est le montant du loyer ?"
RIGHT = "Le net payé en novembre 2025 est de 2 359,53 € [1]."


@pytest.fixture
def papers(writing, tmp_path):
    writing.add(write_papers(tmp_path / "papers"))
    return writing


@pytest.fixture
def in_doubt(monkeypatch):
    monkeypatch.setattr(choice, "MIN_CONFIDENCE", 1.0)
    monkeypatch.setattr("renvoi._write.papers.briefing._SURE", 1.0)


@pytest.fixture
def as_built_in(papers, monkeypatch):
    monkeypatch.setattr(papers._services.llm, "is_built_in", True)
    return papers


def test_the_model_only_sees_the_value_in_force_and_code_quotes_the_earlier_one(papers, server):
    server.says("Le loyer est de 815 euros par mois [1].")
    written, earlier = papers.ask(RENT).text.split("\n\n")
    assert "780" not in server.messages[-1]["content"]
    assert written == "Le loyer est de 815 euros par mois [1]."
    assert earlier.startswith("*Auparavant")
    assert "780" in earlier


def test_a_model_may_answer_where_quotes_are_in_doubt(papers, server, in_doubt):
    server.says(RIGHT)
    answer = papers.ask(PAY)
    assert (answer.text, answer.abstained) == (RIGHT, False)


@pytest.mark.parametrize(
    "reply",
    [
        "Les sources ne le disent pas.",
        "Le net payé est de 9 999 € [1].",
        f"{RIGHT} Il pleut à Rome.",
    ],
)
def test_in_doubt_anything_less_than_a_confirmed_reply_is_an_abstention(
    papers, server, in_doubt, reply
):
    server.says(reply)
    events = list(papers.stream(PAY))
    answer = events[-1].answer
    assert (answer.abstained, len(server.calls)) == (True, 1)
    assert [event.sentence.text for event in events if event.kind == "verdict"] == [answer.text]


def test_no_model_is_asked_for_a_month_that_no_paper_has(papers, server):
    assert papers.ask("Quel est le net payé en juillet 2025 ?").abstained
    assert server.calls == []


@pytest.mark.parametrize("reply", [["N", "/A"], "Le net payé est de 9 999 € [1]."])
def test_sure_quotes_replace_what_the_built_in_writer_gets_wrong(as_built_in, server, reply):
    server.says(reply)
    events = list(as_built_in.stream(PAY))
    answer = events[-1].answer
    assert "2 359,53" in answer.text
    assert [notice.code for notice in answer.notices] == ["answer_not_confirmed"]
    assert not any(event.text.startswith("N/") for event in events if event.kind == "text")


def test_a_figure_that_the_built_in_writer_drops_is_quoted_after_it(as_built_in, server, folder):
    clause = "Le préavis est de trois mois, ramené à un mois en zone tendue."
    (folder / "congé.md").write_text(f"# Contrat de location meublée\n\n{clause}", "utf-8")
    as_built_in.add(folder)
    server.says("Le préavis est de trois mois [1].")
    assert clause in as_built_in.ask("Quelle est la durée du préavis ?").text


def test_in_doubt_the_built_in_writer_must_agree_with_the_ranking(as_built_in, server, in_doubt):
    server.says("Le salaire brut est de 3 020,00 € [1].", RIGHT)
    assert as_built_in.ask(PAY).abstained
    written, quote = as_built_in.ask(PAY).text.split("\n\n")
    assert (written, "Net payé" in quote) == (RIGHT, True)


def test_the_built_in_writer_may_decline_what_quotes_are_not_sure_of(
    as_built_in, server, monkeypatch
):
    monkeypatch.setattr("renvoi._write.papers.briefing._SURE", 1.0)
    server.says("N/A")
    answer = as_built_in.ask(PAY)
    assert answer.abstained
    assert answer.sources


def test_counts_that_come_after_the_end_of_a_reply_are_kept(papers, server):
    counts = {"prompt_tokens": 310, "completion_tokens": 21}
    end = {"choices": [{"delta": {}, "finish_reason": "stop"}]}
    server.says([delta(content=RIGHT), end, {"choices": [], "usage": counts}])
    assert papers.ask(PAY).usage == Usage(prompt=310, cached=0, completion=21)
