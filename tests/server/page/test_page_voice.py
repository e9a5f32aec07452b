"""The page's voice controls, with Chromium's fake microphone and the real recogniser."""

import re
import sys
import threading

import numpy as np
import pytest
from page_steps import PHONE, answered, ask, audit, press, send
from playwright.sync_api import expect
from scripted_model import ScriptedModel
from served_library import served_library
from sounds import CURRENCY, HISTORY, SIZE, said, speech

from renvoi._voice.audio import SPEAKING_RATE, encoded
from renvoi._voice.transcriber import Transcriber

pytestmark = pytest.mark.system

ALLOWED = {"permissions": ["microphone"]}
# Chromium's own plays its file at once. This one speaks when the test says so.
PROMPTED_MICROPHONE = """() => {
  const context = new AudioContext();
  const output = context.createMediaStreamDestination();
  const silence = new ConstantSourceNode(context, { offset: 0 });
  silence.connect(output);
  silence.start();
  navigator.mediaDevices.getUserMedia = async () => (await context.resume(), output.stream);
  window.utter = async (bytes) => {
    const buffer = await context.decodeAudioData(Uint8Array.from(bytes).buffer);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(output);
    source.start();
  };
}"""
COUNT_SOUNDS = """() => {
  window.playing = 0;
  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function () {
    if (this.buffer.duration > 100) {
      playing += 1;
      this.addEventListener("ended", () => (playing -= 1));
    }
    start.call(this);
  };
}"""


@pytest.fixture(scope="module")
def browser_flags(tmp_path_factory):
    file = tmp_path_factory.mktemp("microphone") / "questions.wav"
    questions = speech(CURRENCY, before=2, after=3.5), speech(HISTORY, after=3)
    file.write_bytes(encoded(np.concatenate(questions), "wav"))
    return [
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={file}%noloop",
    ]


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with served_library(tmp_path_factory.mktemp("voice"), whisper_size=SIZE) as served:
        Transcriber(served.engine._services.settings).loader.require("fr")
        yield served.url


def spoken_by(page):
    """The texts that the page has had synthesised."""
    texts = []

    def note(reply):
        if reply.url.endswith("/speech") and reply.ok:
            texts.append(reply.request.post_data_json["input"])

    page.on("response", note)
    return texts


def until_read(page, texts, words):
    while not any(words in text for text in texts):
        page.wait_for_event("response")


def test_a_hands_free_conversation_keeps_its_subject(visit, url):
    page = visit(url, **ALLOWED)
    texts = spoken_by(page)
    press(page, "Mains libres")
    second = answered(page.locator(".turn").nth(1))
    expect(second).to_contain_text(re.compile("son histoire.*[Pp]érou.*Incas", re.DOTALL))
    until_read(page, texts, "Incas")
    assert "Selon Pérou :" in texts
    assert not any("[" in text for text in texts)
    audit(page)
    press(page, "Corriger la dictée")
    expect(page.locator(".composer textarea")).to_have_value(re.compile("son histoire"))


def test_a_dictated_question_can_be_corrected_before_it_is_sent(visit, url):
    page = visit(url, **ALLOWED, **PHONE)
    texts = spoken_by(page)
    press(page, "Dicter")
    expect(page.locator(".composer textarea")).to_have_value(re.compile("la monnaie du"))
    expect(page.get_by_role("button", name="Dicter")).to_have_attribute("aria-pressed", "false")
    audit(page)
    field = page.locator(".composer textarea")
    field.evaluate("field => field.setSelectionRange(field.value.indexOf(' du '), 999)")
    page.keyboard.type(" d'Haïti ?\n")
    until_read(page, texts, "gourde")


def test_a_hesitation_is_waited_for_and_a_typed_question_gets_no_spoken_answer(visit, url):
    page = visit(url)
    page.evaluate(PROMPTED_MICROPHONE)
    asked = []
    page.on("request", lambda request: request.url.endswith("/speech") and asked.append(request))
    press(page, "Dicter")
    expect(page.locator(".activity")).to_contain_text("J’écoute")
    halves = speech("Quelle est la monnaie", after=1.2), speech("de ce grand pays ?", before=0)
    page.evaluate("utter", list(encoded(np.concatenate(halves), "wav")))
    expect(page.locator(".composer textarea")).to_have_value(re.compile("monnaie.*pays"))
    expect(ask(page, "Quelle est la monnaie d'Haïti ?")).to_contain_text("gourde")
    expect(page.locator(".activity [role=status]")).to_be_empty()
    assert asked == []


def test_a_key_or_a_voice_interrupts_the_answer(visit, url):
    page = visit(url)
    endless = encoded(np.zeros(150 * SPEAKING_RATE), "wav")
    page.route("**/speech", lambda route: route.fulfill(body=endless))
    page.evaluate(PROMPTED_MICROPHONE)
    page.evaluate(COUNT_SOUNDS)

    def playing(count):
        while page.evaluate("playing") != count:
            assert next(patience)
            page.wait_for_timeout(100)

    patience = iter(range(1000, -1, -1))
    press(page, "Mains libres")
    turn = ask(page, CURRENCY)
    playing(1)
    page.keyboard.press("ArrowLeft")
    playing(0)
    press(turn, "Lire à voix haute")
    playing(1)
    # With no transcript to start another turn, only the voice itself can silence this one.
    page.route("**/transcriptions", lambda route: route.fulfill(json={"text": ""}))
    page.evaluate("utter", list(said("Attends un peu.")))
    playing(0)
    expect(page.get_by_role("alert")).to_contain_text("Aucune parole")


def test_speech_starts_with_the_first_final_sentence_and_leaves_out_a_false_one(visit, tmp_path):
    go_on = threading.Event()
    reply = ["La monnaie du Pérou est le sol [1]. Le Pérou devient ", go_on, "libre en 1950 [1]."]
    with (
        ScriptedModel(reply) as model,
        served_library(
            tmp_path, model="scripted", model_url=model.url, whisper_size=SIZE
        ) as served,
    ):
        Transcriber(served.engine._services.settings).loader.require("fr")
        page = visit(served.url)
        texts = spoken_by(page)
        page.evaluate(PROMPTED_MICROPHONE)
        press(page, "Mains libres")
        send(page, CURRENCY)
        until_read(page, texts, "le sol")
        go_on.set()
        until_read(page, texts, "Je n'ai pas lu une phrase")
    assert not any("1950" in text for text in texts)


def test_what_is_refused_or_missing_is_explained(visit, url, monkeypatch):
    page = visit(url)
    press(page, "Dicter")
    expect(page.get_by_role("alert")).to_contain_text("accès au micro a été refusé")
    monkeypatch.setitem(sys.modules, "ctranslate2", None)
    monkeypatch.setenv("PATH", "")
    press(page, "Mains libres")
    expect(page.get_by_role("alert")).to_contain_text('pip install ".[voice]"')
    press(ask(page, CURRENCY), "Lire à voix haute")
    expect(page.locator(".toast")).to_contain_text("apt install espeak-ng")
