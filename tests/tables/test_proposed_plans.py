"""A model's plan is only run if code can vouch for it. The model's replies are scripted."""

import pytest

from renvoi._write import computed

ROWS = """Date;Libellé;Catégorie;Montant
03/03/2025;Lunettes;Santé;120,00
09/03/2025;Pharmacie;Santé;30,50
12/03/2025;Marché;Alimentation;41,00
20/03/2025;Boucher;Alimentation;19,00
02/04/2025;Dentiste;Santé;60,00
"""
QUESTION = "Combien ai-je dépensé en toubibs en mars 2025 ?"


@pytest.fixture
def ask(engine, folder, monkeypatch):
    (folder / "depenses.csv").write_text(ROWS, encoding="utf-8")
    engine.add(folder)

    def ask(question, reply):
        def propose(_, schema):
            ask.schemas.append(schema)
            return reply

        monkeypatch.setattr(
            "renvoi._engine.turn.select_computed",
            lambda request, scope, _: computed.select_computed(request, scope, propose),
        )
        return engine.ask(question)

    ask.schemas = []
    return ask


def test_a_valid_plan_is_run_on_the_period_that_code_read_and_says_what_it_assumed(ask):
    answer = ask(QUESTION, {"operation": "sum", "synonyms": {"toubibs": "Santé"}})
    computation = answer.sentences[0].computation
    assert (float(computation.result), computation.count) == (150.5, 2)
    assert "toubibs" in answer.sentences[1].text
    [schema] = ask.schemas
    assert {"none", "Santé"} <= set(
        schema["properties"]["synonyms"]["properties"]["toubibs"]["enum"]
    )


@pytest.mark.parametrize(
    "reply",
    [
        None,
        [],
        {"operation": "sum"},
        {"operation": "sum", "synonyms": {"toubibs": "none"}},
        {"operation": "sum", "synonyms": {"toubibs": "Médecins"}},
        {"operation": "mean", "synonyms": {"toubibs": "Santé"}},
    ],
)
def test_any_other_reply_leaves_the_question_declined(ask, reply):
    answer = ask(QUESTION, reply)
    assert answer.abstained
    assert "toubibs" in answer.text


def test_a_question_that_code_can_plan_takes_no_model(ask):
    assert "150,50" in ask("Combien ai-je dépensé en santé en mars 2025 ?", None).text
    assert ask.schemas == []
