"""A model's « Oui » or « Non », and a reply that is true but beside the question."""

from haiti import PRESIDENT, TRUE


def test_strict_mode_holds_back_a_wrong_no(writing, server):
    server.says(f"Non. {TRUE}")
    answer = writing.ask("Jean Exemple est-il le président d'Haïti ?", strict=True)
    assert answer.text == TRUE
    assert [notice.code for notice in answer.notices] == ["sentences_held"]


def test_a_right_yes_is_supported(writing, server):
    server.says("Oui [1].")
    answer = writing.ask("Jean Exemple est-il le président d'Haïti ?")
    assert [sentence.verdict for sentence in answer.sentences] == ["supported"]


def test_quotes_replace_a_true_reply_that_does_not_answer(writing, server):
    server.says("Il siège à Port-au-Prince [1].")
    events = list(writing.stream("En quelle année le président d'Haïti a-t-il été élu ?"))
    answer = events[-1].answer
    assert "2024" in answer.text
    assert [notice.code for notice in answer.notices] == ["answer_beside_question"]
    assert [event.step for event in events if event.kind == "step"].count("write") == 2


def test_a_count_of_paid_days_is_not_taken_for_a_price(writing, server):
    text = "Chaque salarié a droit à 27 jours de congés payés par an."
    writing.add_documents([{"title": "Congés payés", "text": text}])
    server.says("Un salarié a droit à 27 jours de congés payés par an [1].")
    assert writing.ask("Combien de jours de congés payés ?").notices == []


def test_a_reply_that_answers_is_kept(writing, server):
    server.says(TRUE)
    assert writing.ask(PRESIDENT).notices == []
