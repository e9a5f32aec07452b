"""The page with a scripted chat model, and the real checker."""

import threading

import pytest
from live_server import PATIENCE_S, serving
from page_steps import answered, ask, audit, choose_files, press, send
from playwright.sync_api import expect
from scripted_model import STALL, ScriptedModel
from served_library import new_engine

pytestmark = pytest.mark.system

TEXT = "Le phare de Cordouan mesure 67 m. Il a été allumé en 1611."
HEIGHT = "Combien mesure le phare de Cordouan ?"
TRUE, FALSE = "Le phare de Cordouan a été allumé en 1611", "Le phare de Cordouan mesure 80 m"
TAG = "<img src=x onerror=alert(1)>"
LINK = "[ici](javascript:alert(1))"


@pytest.fixture(scope="module")
def model():
    with ScriptedModel("") as model:
        yield model


@pytest.fixture(scope="module")
def url(tmp_path_factory, model):
    with new_engine(
        tmp_path_factory.mktemp("home"), model="scripted", model_url=model.url
    ) as engine:
        engine.add_documents([{"title": "Cordouan", "text": TEXT}])
        with serving(engine) as url:
            yield url


def test_a_false_figure_shows_as_failed_in_words(visit, url, model):
    go_on = threading.Event()
    model.says([f"{TRUE} [4]. ", "Le phare de Cor", go_on, "douan mesure 80 m [1]."])
    page = visit(url)
    turn = send(page, HEIGHT)
    expect(turn.locator(".prose")).to_contain_text("Le phare de Cor", use_inner_text=True)
    expect(turn.locator(".steps .current")).to_have_text("Rédaction et vérification")
    expect(turn.locator(".card")).to_contain_text("Cordouan")
    go_on.set()
    expect(answered(turn).locator(".flag")).to_have_text("Contredite la source dit 67 m, pas 80 m")
    expect(turn.locator(".said.contradicted")).to_have_text(FALSE)
    summary = turn.locator("summary")
    expect(summary).to_have_text("2 phrases : 1 confirmée, 1 contredite. 1 renvoi corrigé.")
    summary.click()
    expect(turn.locator(".repair")).to_contain_text("[4] a été remplacé par [1]")
    turn.locator(".flag").click()
    expect(page.locator("mark")).to_contain_text("67 m")
    audit(page)

    model.says(f"{TRUE} [1]. {FALSE} [1].")
    press(page, "Strict")
    expect(ask(page, "Que sait-on du phare de Cordouan ?").locator(".prose")).to_have_text(
        f"{TRUE}1."
    )


def test_a_turn_outlives_a_reload_and_can_be_stopped_and_retried(visit, url, model):
    model.says(["Un début", STALL], f"{TRUE} [1].")
    page = visit(url)
    turn = send(page, HEIGHT)
    expect(turn.locator(".prose")).to_have_text("Un début")
    page.reload()
    expect(turn.locator(".prose")).to_have_text("Un début")
    assert not model.hung_up.is_set()
    press(page, "Arrêter")
    expect(turn).to_contain_text("Réponse arrêtée")
    assert model.hung_up.wait(PATIENCE_S)
    page.reload()
    expect(turn).to_contain_text("Réponse arrêtée")
    press(turn, "Réessayer")
    expect(turn.locator("summary")).to_have_text("1 phrase : 1 confirmée.")
    expect(page.locator(".turn")).to_have_count(1)


def test_a_refused_question_says_why_and_is_given_back(visit, url):
    page = visit(url)
    expect(ask(page, "mot " * 1001 + "?").get_by_role("alert")).to_contain_text("4000 caractères")
    expect(page.get_by_label("Votre question")).to_have_value("mot " * 1001 + "?")


def test_an_answer_from_elsewhere_is_checked(visit, url):
    page = visit(url)
    page.get_by_role("navigation").get_by_role("link", name="Vérifier une réponse").click()
    page.get_by_label("Réponse à vérifier").fill(f"{FALSE} [2].")
    page.get_by_label("Texte de la source 1").fill("La mer est calme.")
    press(page, "Ajouter une source")
    page.keyboard.insert_text("Le phare de Cordouan mesure 80 m de haut.")
    press(page, "Vérifier")
    expect(page.locator(".verdicts li")).to_contain_text("Confirmée")
    page.reload()
    expect(page.locator(".verdicts li")).to_contain_text("Confirmée")
    audit(page)
    page.get_by_text("Ma bibliothèque").click()
    press(page, "Vérifier")
    expect(page.locator(".verdicts li")).to_contain_text("la source dit 67 m, pas 80 m")


def test_html_and_script_links_stay_text(visit, url, model):
    page = visit(url)
    alerts = []
    page.context.on("dialog", lambda dialog: (alerts.append(dialog.message), dialog.dismiss()))

    def stays_text(place, *texts):
        for text in texts:
            expect(page.locator(place).first).to_contain_text(text)
        assert page.locator("body :is(script, img:not([src^='/page/']), [onerror])").count() == 0
        links = page.locator("a").evaluate_all("links => links.map((link) => link.href)")
        assert all(link.startswith(url) for link in links)

    page.get_by_role("navigation").get_by_role("link", name="Bibliothèque").click()
    said = f"Le moulin de Valmy porte la mention {TAG} et {LINK} sur sa porte."
    html = f"<p>{said.replace('<', '&lt;')}</p><script>document.title = 'ran'; alert(1)</script>"
    choose_files(page, {f"{TAG}.html": html})
    stays_text(".documents", TAG)
    stays_text(".uploads", TAG)
    with page.expect_popup() as opened:
        page.locator(".documents li", has_text=TAG).get_by_role("link").click()
    # The tab first shows the screen that asks for the file's pass.
    expect(opened.value.locator("p", has_text="Valmy")).to_have_text(said)
    opened.value.wait_for_load_state()
    assert opened.value.evaluate("[origin, document.title]") == ["null", ""]

    script = "<script>alert(1)</script>"
    model.says(f"{said[:-1]} [1].\n\n{script} ![x](http://127.0.0.1:1/x.png) <javascript:alert(1)>")
    page.get_by_role("link", name="Nouvelle question").click()
    turn = ask(page, f"Quelle mention porte le moulin de Valmy {TAG} ?")
    stays_text(".prose", TAG, "(javascript:alert(1))", script, "<javascript:alert(1)>")
    stays_text(".threads", TAG)
    turn.locator(".card").first.click()
    stays_text(".panel", f"{TAG}.html", said)
    assert alerts == []
