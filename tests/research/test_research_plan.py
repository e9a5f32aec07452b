"""How a request is split into points."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from renvoi._research.plan import make_plan
from renvoi._text.spelling import clean, words


@pytest.mark.parametrize(
    ("request_", "questions"),
    [
        ("Fais-moi un rapport sur le bail commercial", ["le bail commercial"]),
        ("que faut il savoir sur la TVA ?", ["la TVA ?"]),
        ("Write a report on parental leave", ["parental leave"]),
        ("Bail : loyer, charges et préavis", ["Bail : loyer", "Bail : charges", "Bail : préavis"]),
        ("Bail :\n- loyer\n- préavis", ["Bail : loyer", "Bail : préavis"]),
        (
            "Quel est le délai pour un vol, un incendie ou un dégât des eaux ?",
            [f"Quel est le délai pour un {x} ?" for x in ("vol", "incendie", "dégât des eaux")],
        ),
        (
            "Qui paie le ramonage et quand faut-il le faire ?",
            ["Qui paie le ramonage ?", "le ramonage : quand faut-il le faire ?"],
        ),
        (
            "Je déménage. Quel est le préavis ? Et qui fait l'état des lieux ?",
            ["Je déménage : Quel est le préavis ?", "Je déménage : qui fait l'état des lieux ?"],
        ),
        (
            "What is the excess for a theft, a fire and a flood?",
            [f"What is the excess for a {x} ?" for x in ("theft", "fire", "flood")],
        ),
        (
            "Que fait le comité social et économique ?",
            ["Que fait le comité social et économique ?"],
        ),
        ("En cas de vol, qui prévenir ?", ["En cas de vol, qui prévenir ?"]),
        ("Qui touche 2,5 jours par mois ?", ["Qui touche 2,5 jours par mois ?"]),
    ],
)
def test_a_request_gives_whole_questions(request_, questions):
    lang = "en" if request_.startswith("W") else "fr"
    assert [point.question for point in make_plan(request_, lang).points] == questions


PIECES = "le la un pour en et ou de qui quand est-il loyer bail Compare rapport sur , : ? . ; - \n"


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES.split(" ")) | st.text(max_size=4), min_size=1, max_size=14))
def test_a_plan_has_a_point_and_adds_no_word(pieces):
    request = clean(" ".join(pieces))
    plan = make_plan(request, "fr")
    assert plan.points
    said = " ".join([plan.subject, *(point.question for point in plan.points)])
    assert set(words(said)) <= set(words(request))
