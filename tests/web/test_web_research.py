"""What a report sends to a provider."""

import pytest
from haiti_web import PAGES, PRESIDENT, searching
from labour_pages import assert_sound

from renvoi import RenvoiError
from renvoi._text.spelling import words

PRIVATE = {
    "title": "Haïti : le projet Zéphyrin",
    "url": "",
    "text": """Notre projet en Haïti est dirigé par Gaspard Vauquelin.

## Rachat de Quimperlex

En Haïti, nous rachèterons la société Quimperlex pour 2 millions.""",
}
SECRETS = {"zephyrin", "vauquelin", "quimperlex", "rachat"}


@pytest.fixture
def engine(on_site, web_engine):
    on_site.routes |= PAGES | {"/search": searching(on_site)}
    engine = web_engine()
    engine.add_documents([PRIVATE])
    return engine


def test_leads_from_documents_stay_here_and_leads_from_pages_are_sent(on_site, engine):
    events = list(engine.stream("Fais le point sur Haïti", research=True, scope="both"))
    report = events[-1].answer
    assert_sound(report)
    asked = " ".join(event.question for event in events if event.kind == "progress")
    assert "Zéphyrin" in asked
    assert {source.kind for source in report.sources if source.cited} == {"web", "document"}
    assert "Président d'Haïti" in on_site.queries()
    assert SECRETS.isdisjoint(words(str(on_site.asked)))
    assert report.withheld_query is None

    engine.ask("Et Quimperlex ?", thread=report.thread)
    engine.ask("Quel âge a-t-il ?", thread=report.thread, scope="both", subject="Gaspard Vauquelin")
    assert SECRETS.isdisjoint(words(str(on_site.asked)))


@pytest.mark.parametrize("scope", ["web", "both"])
def test_a_private_subject_waits_for_consent(on_site, engine, scope):
    thread = engine.ask("Qui dirige notre projet en Haïti ?").thread
    question = "Quel âge a-t-il et où est-il né ?"
    options = {"thread": thread, "scope": scope, "subject": "Gaspard Vauquelin", "research": True}
    withheld = engine.ask(question, **options).withheld_query
    assert "Gaspard Vauquelin" in withheld
    assert on_site.asked == []
    assert engine.ask(question, **options, approved_query=withheld).withheld_query is None
    assert "Gaspard Vauquelin" in on_site.queries()[0]


def test_an_outage_midway_keeps_what_was_found(on_site, engine):
    question = "Qui est le président actuel d'Haïti et quelle est la hauteur du phare de Cordouan ?"
    for event in engine.stream(question, research=True, scope="web"):
        if event.kind == "progress" and event.searches == 2:
            del on_site.routes["/search"]
    assert PRESIDENT in event.answer.text
    assert "Interrompu par une panne du web" in event.answer.text
    with pytest.raises(RenvoiError):
        engine.ask("Où est le Canada ?", research=True, scope="web")
