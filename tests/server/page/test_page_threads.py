"""Questions that are left, reloaded, stopped or repeated, and what each thread keeps."""

import re
import threading

import pytest
from household import empty
from live_server import PATIENCE_S, serving
from page_steps import PHONE, answered, ask, audit, press, send
from playwright.sync_api import expect
from quoted_answers import OLD_PAGE, with_closest_passages, with_remark
from scripted_model import STALL, ScriptedModel
from served_library import new_engine

from renvoi._store.turn_notes import TurnNotes

pytestmark = pytest.mark.system

TEXT = "Le phare de Cordouan mesure 67 m. Il a été allumé en 1611."
HEIGHT, LIT = (
    "Combien mesure le phare de Cordouan ?",
    "Quand le phare de Cordouan a-t-il été allumé ?",
)
REPLY = "Le phare de Cordouan mesure 67 m [1]."


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    # No verdict matters here, and the checker is slow to load.
    settings = {"model": "scripted", "vectors": "off", "checker": str(home / "none")}
    with (
        ScriptedModel("") as model,
        new_engine(home, model_url=model.url, **settings) as engine,
        serving(engine) as url,
    ):
        yield engine, url, model


@pytest.fixture
def engine(served):
    empty(served[0])
    served[0].add_documents([{"title": "Cordouan", "text": TEXT}])
    return served[0]


@pytest.fixture
def model(served):
    served[2].says(REPLY)
    return served[2]


@pytest.fixture
def page(visit, served, engine, model):
    return visit(served[1])


def new_question(page):
    page.get_by_role("link", name="Nouvelle question").click()
    expect(page.locator(".home")).to_be_visible()


@pytest.mark.parametrize("action", ["reload", "stop"])
def test_a_turn_that_is_stored_and_not_yet_delivered_shows_once(page, engine, monkeypatch, action):
    stored, deliver, append = threading.Event(), threading.Event(), TurnNotes.append

    def held(*arguments):
        answer = append(*arguments)
        stored.set()
        assert deliver.wait(PATIENCE_S)
        return answer

    monkeypatch.setattr(TurnNotes, "append", held)
    turn = send(page, HEIGHT)
    expect(turn.locator(".prose")).to_contain_text("67 m")
    assert stored.wait(PATIENCE_S)
    if action == "reload":
        page.reload()
        expect(turn.locator(".prose")).to_contain_text("67 m")
    else:
        with page.expect_request("**/stop"):
            press(page, "Arrêter")
    deliver.set()
    expect(turn.get_by_role("button", name="Copier avec les sources")).to_be_visible()
    [thread] = engine.threads()
    assert thread.turns == 1
    expect(page).to_have_url(re.compile(thread.id))
    expect(page.locator(".threads a")).to_have_count(1)


def test_questions_that_are_left_go_on_and_are_listed(page, engine, model):
    go_on = threading.Event()
    model.says([go_on, REPLY])
    expect(send(page, HEIGHT).locator(".card")).to_be_visible()
    page.get_by_label("Votre question").fill("Et son âge")
    page.go_back()
    expect(page.locator(".home")).to_be_visible()
    page.go_forward()
    expect(page.locator(".question")).to_contain_text("Combien")
    new_question(page)
    expect(send(page, LIT).locator(".card")).to_be_visible()
    page.reload()
    expect(page.locator(".threads .running")).to_have_count(2)
    audit(page)
    go_on.set()
    answered(page.locator(".turn"))
    expect(page.locator(".threads a[href^='#/thread/']")).to_have_count(2)
    assert len(model.calls) == 2

    page.get_by_label("Votre question").fill("Et sa couleur")
    page.locator(".threads a", has_text="Combien").click()
    expect(page.get_by_label("Votre question")).to_have_value("Et son âge")
    page.locator(".threads a", has_text="Quand").click()
    expect(page.get_by_label("Votre question")).to_have_value("Et sa couleur")


def test_a_question_that_never_arrived_is_sent_after_a_reload(page, engine):
    page.route("**/api/ask", lambda route: route.abort(), times=1)
    expect(ask(page, HEIGHT).get_by_role("alert")).to_contain_text("ne répond pas")
    page.reload()
    expect(page).to_have_url(re.compile("#/thread/"))
    assert len(engine.threads()) == 1


def test_a_double_click_sends_once_and_wrong_words_get_plain_ones(page, engine, model):
    ask(page, HEIGHT)
    model.says([go_on := threading.Event(), REPLY], REPLY)
    page.get_by_label("Votre question").fill("Quand a-t-il été allumé ?")
    page.get_by_role("button", name="Envoyer").dblclick()
    second = page.locator(".turn").nth(1)
    expect(second.locator(".card")).to_be_visible()
    go_on.set()
    press(answered(second), "Corriger")
    page.keyboard.type("???\n")
    expect(page.get_by_role("alert")).to_contain_text("Ce sujet ne contient aucun mot")
    press(page, "Renommer la conversation")
    page.keyboard.type(" \n")
    expect(page.locator(".toast")).to_have_text("Le titre est vide. Écrivez-en un.")

    [thread] = engine.threads()
    assert thread.turns == 2
    engine.delete_thread(thread.id)
    send(page, "Et sa couleur ?")
    expect(page.get_by_role("alert")).to_contain_text("Cette conversation a été supprimée")
    expect(page.get_by_label("Votre question")).to_have_value("Et sa couleur ?")


def test_a_silent_model_is_named_and_quotes_can_be_had_at_once(page, engine, model):
    model.says([STALL])
    turn = send(page, HEIGHT)
    expect(turn.locator(".silence")).to_contain_text("Le modèle de langue n’a encore rien écrit")
    press(turn, "Citer les sources sans attendre")
    expect(turn.locator("summary")).to_contain_text("exacte")
    assert model.hung_up.wait(PATIENCE_S)
    assert [thread.turns for thread in engine.threads()] == [1]


def test_remarks_closest_passages_and_the_back_button_on_a_phone(visit, served, engine):
    append = engine._services.store.threads.append
    page = visit(served[1], **PHONE)
    for as_sentence in False, True:
        thread = append("local", with_remark(as_sentence=as_sentence, notices=[OLD_PAGE])).thread
        page.goto(f"{served[1]}/#/thread/{thread}")
        page.reload()
        expect(page.locator(".prose .remark")).to_have_text("Auparavant (Bail, 18 août 2023) :")
        expect(page.locator(".verdicts li")).to_have_count(2)
        expect(page.locator(".flag")).to_have_count(0)
        expect(page.locator(".card").first).to_contain_text(re.compile("Avenant.*3 mars 2025"))
        expect(page.locator(".note")).to_have_text(re.compile(r"pages récentes\.$"))

    page.goto(address := f"{served[1]}/#/thread/{append('local', with_closest_passages()).thread}")
    expect(page.locator(".closest h3")).to_have_text("Passages les plus proches")
    expect(page.locator(".card, .chip, .verdicts")).to_have_count(0)
    expect(page.locator(".prose")).to_have_text(re.compile(r"au web\.$"))
    audit(page)
    page.locator(".closest button").first.tap()
    expect(page.locator(".panel")).to_contain_text("ne répond pas à la question")
    page.go_back()
    expect(page.locator(".panel")).to_be_hidden()
    assert page.url == address
    page.locator(".closest button").first.tap()
    press(page.locator(".panel"), "Fermer")
    page.wait_for_function("() => !history.state")
    page.go_back()
    expect(page.locator(".prose .remark")).to_be_visible()


def test_a_check_shows_only_under_its_own_text(visit, served):
    page = visit(served[1], permissions=["clipboard-read"], **PHONE)
    page.goto(f"{served[1]}/#/check")
    text = page.get_by_label("Réponse à vérifier")
    text.fill("Le phare mesure 80 m [1].")
    page.get_by_label("Texte de la source 1").fill(TEXT)
    held = []
    page.route("**/api/verify", lambda route: held.append(route), times=1)
    press(page, "Vérifier")
    page.goto(f"{served[1]}/#/")
    expect(page.locator(".home")).to_be_visible()
    page.go_back()
    expect(page.locator(".result")).to_contain_text("Vérification, phrase")
    held[0].continue_()
    expect(page.locator(".result .prose")).to_contain_text("80 m")
    press(page, "Copier avec les sources")
    assert page.evaluate("navigator.clipboard.readText()").startswith("Le phare")
    text.fill("Le phare est blanc [1].")
    expect(page.locator(".result")).to_be_empty()
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    audit(page)


def test_a_model_that_is_not_there_is_told_in_french(visit, tmp_path):
    with ScriptedModel("") as model:
        pass
    with (
        new_engine(tmp_path, model="x", model_url=model.url, vectors="off") as engine,
        serving(engine) as url,
    ):
        engine.add_documents([{"title": "Cordouan", "text": TEXT}])
        expect(ask(visit(url), HEIGHT).locator(".note")).to_have_text(
            f"Aucun serveur ne répond à {model.url}. Démarrez le serveur du modèle, puis "
            "réessayez. Des citations exactes tiennent lieu de réponse."
        )
