"""The real recogniser and synthesiser, through the official client and the command."""

import json
import os
import subprocess
import sys

import httpx2
import numpy as np
import openai
import pytest
from live_server import SIGNED, sent_events
from served_library import served_library
from sounds import CURRENCY, HISTORY, SIZE, noises, said, speech

from renvoi._text.spelling import words
from renvoi._voice import audio
from renvoi._voice.spectrum import windows

system = pytest.mark.system


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with served_library(tmp_path_factory.mktemp("voice"), whisper_size=SIZE) as served:
        yield served


def transcribe(served, data, **options):
    return served.openai.audio.transcriptions.create(model="whisper-1", file=("a", data), **options)


def speak(served, text, **options):
    options = {"model": "tts-1", "voice": "alloy", **options}
    return served.openai.audio.speech.create(input=text, **options).content


def refusal(call, *arguments, **options):
    with pytest.raises(openai.APIStatusError) as caught:
        call(*arguments, **options)
    return caught.value.status_code, caught.value.code


def converted(wav, name, folder):
    subprocess.run(["ffmpeg", "-v", "error", "-i", "-", folder / name], input=wav, check=True)
    return (folder / name).read_bytes()


def renvoi(*arguments, start=("-m", "renvoi")):
    command = [sys.executable, *start, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_a_spoken_conversation_keeps_its_subject(served):
    thread = None
    for question in CURRENCY, HISTORY:
        body = {"question": transcribe(served, said(question)).text, "thread": thread}
        stream = httpx2.post(f"{served.url}/api/ask", headers=SIGNED, json=body, timeout=None).text
        *events, (_, last) = sent_events(stream)
        thread = last["answer"]["thread"]
    assert last["answer"]["followup"]["subject"].title() == "Pérou"
    spoken = last["display"]["spoken"]
    assert spoken[0] == {"text": "Selon Pérou :", "lang": "fr"}
    assert any("Incas" in part["text"] for part in spoken)
    assert [part for kind, one in events if kind == "verdict" for part in one["spoken"]] == spoken


def test_english_is_told_from_french(served):
    question = "What is the capital of Portugal?"
    heard = transcribe(served, said(question, "en-US"), response_format="verbose_json")
    assert (heard.language, words(heard.text)) == ("english", words(question))
    assert heard.segments[0].end == heard.duration > 2


def test_a_long_recording_is_cut_at_a_pause(served):
    samples = np.concatenate([speech("Bonjour.", after=27.5), speech(CURRENCY, before=0)])
    wav = audio.encoded(samples, "wav")
    assert sum(map(len, windows(audio.recording(wav)))) == len(audio.recording(wav))
    first, second = transcribe(served, wav, response_format="srt").strip().split("\n\n")
    assert first.startswith("1\n00:00:00,000 --> 00:00:2")
    assert "la monnaie du" in second


@pytest.mark.parametrize("name", noises())
def test_noise_is_no_question(served, name):
    assert transcribe(served, noises()[name]).text == ""


def test_a_wrong_file_or_field_is_refused(served):
    wav = said(CURRENCY)
    long = audio.encoded(np.zeros(121 * audio.SPEAKING_RATE), "wav")
    assert refusal(transcribe, served, b"") == (400, "audio_empty")
    assert refusal(transcribe, served, audio.encoded(np.zeros(0), "wav")) == (400, "audio_empty")
    assert refusal(transcribe, served, wav[: len(wav) // 2]) == (400, "audio_cut")
    assert refusal(transcribe, served, long) == (413, "audio_too_long")
    assert refusal(transcribe, served, bytes(26_000_000)) == (413, "body_too_large")
    assert refusal(transcribe, served, wav, language="de") == (400, "bad_argument")
    assert refusal(transcribe, served, wav, response_format="x") == (400, "bad_field")
    assert refusal(speak, served, "a" * 4097) == (400, "speech_too_long")
    assert refusal(speak, served, "a", speed=9) == (400, "bad_field")
    reply = httpx2.post(f"{served.url}/v1/audio/transcriptions", headers=SIGNED, json={})
    assert (reply.status_code, reply.json()["error"]["param"]) == (400, "file")


@system
@pytest.mark.parametrize("name", ["a.webm", "a.mp3", "a.m4a"])
def test_a_compressed_file_is_heard_unless_it_is_cut(served, name, tmp_path):
    data = converted(said(CURRENCY), name, tmp_path)
    assert "la monnaie du" in transcribe(served, data, response_format="text")
    assert refusal(transcribe, served, data[: len(data) // 2]) == (400, "audio_cut")


@system
def test_ffmpeg_reads_nothing_but_a_short_recording(served, tmp_path):
    long = converted(audio.encoded(np.zeros(130 * audio.SPEAKING_RATE), "wav"), "a.flac", tmp_path)
    assert refusal(transcribe, served, long) == (413, "audio_too_long")
    playlist = f"ffconcat version 1.0\nfile {tmp_path / 'a.flac'}\n".encode()
    for data in playlist, b"RIFF", b"not a sound":
        assert refusal(transcribe, served, data) == (400, "audio_unreadable")


@system
def test_speech_is_playable_in_each_format(served):
    text = "What is the capital of **Canada** [1]?"
    assert words(transcribe(served, speak(served, text), language="en").text)[-2:] == [
        "of",
        "canada",
    ]
    seconds = len(speak(served, text, response_format="pcm")) / 2 / 24_000
    for form in "wav", "opus", "aac", "flac":
        samples = audio.recording(speak(served, text, response_format=form))
        assert len(samples) / audio.WHISPER_RATE == pytest.approx(seconds, abs=0.2)
        assert samples.std() > 0.01
    assert len(speak(served, text, response_format="pcm", speed=2)) < 0.7 * seconds * 48_000


@system
def test_a_text_like_an_option_is_read_as_text(served, tmp_path):
    sound = speak(served, f"-w {tmp_path}/written.wav", response_format="wav")
    assert audio.recording(sound).std() > 0.01
    assert not (tmp_path / "written.wav").exists()


def test_piper_is_preferred_and_gets_its_text_as_data(served, tmp_path, monkeypatch):
    (tmp_path / "sound.wav").write_bytes(said("Bonjour."))
    (tmp_path / "piper").write_text(
        f'#!/bin/sh\ncd {tmp_path}; echo "$ORT_DISABLE_TELEMETRY $*" >options\n'
        '/bin/cat >text; /bin/cp sound.wav "$6"'
    )
    (tmp_path / "piper").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert refusal(speak, served, "Bonjour") == (501, "synthesiser_missing")
    voice = served.folder / "home/voices/fr_FR-test.onnx"
    voice.parent.mkdir()
    voice.touch()
    try:
        assert audio.recording(speak(served, "-h été", response_format="wav")).std() > 0.01
        assert refusal(speak, served, "Bonjour") == (501, "ffmpeg_missing")
        speak(served, "-h été", response_format="wav")
    finally:
        voice.unlink()
    assert (tmp_path / "text").read_text(encoding="utf-8") == "-h été.\n"
    assert (tmp_path / "options").read_text().startswith(f"1 --model {voice} --length_scale 1")


@system
def test_the_command_hears_questions_and_saves_the_answers(served, tmp_path, monkeypatch):
    monkeypatch.setenv("RENVOI_HOME", str(served.folder / "home"))
    monkeypatch.setenv("RENVOI_WHISPER_SIZE", SIZE)
    monkeypatch.chdir(tmp_path)
    for name, data in {"1": said(CURRENCY), "2": said(HISTORY), "3": noises()["hum"]}.items():
        (tmp_path / name).write_bytes(data)
    done = renvoi("ask", "--audio", "1", "--audio", "2", "--speak", "a.mp3", "--json")
    assert "Entendu : « Quel" in done.stderr
    assert "Incas" in json.loads(done.stdout.splitlines()[1])["text"]
    assert len(audio.recording((tmp_path / "a.mp3").read_bytes())) > 5 * audio.WHISPER_RATE
    wrong = {"Aucune parole": "--audio=3", "inaccessible": "--audio=4", ".wav": "--speak=a.txt"}
    for message, option in {**wrong, "vide": "--json"}.items():
        done = renvoi("ask", option)
        assert (done.returncode, message in done.stderr) == (2, True)


def test_without_the_extra_voice_says_how_to_get_it(served, monkeypatch):
    absent = dict.fromkeys(["ctranslate2", "python_multipart", "multipart"])
    program = (
        f"import sys; sys.modules.update({absent}); import renvoi._server.app, renvoi.__main__"
    )
    done = renvoi("ask", "--audio", os.devnull, start=("-c", program))
    assert (done.returncode, ".[voice]" in done.stderr) == (1, True)
    monkeypatch.setitem(sys.modules, "ctranslate2", None)
    assert refusal(transcribe, served, said(CURRENCY)) == (501, "voice_extra_missing")
    assert (
        ".[voice]"
        in httpx2.get(f"{served.url}/api/status", headers=SIGNED).json()["voice"]["cannot_hear"]
    )


@system
def test_a_name_that_the_thread_holds_is_spelt_as_it_is_there(served):
    thread = served.engine.ask("Merci Cordouan").thread
    spoken = said("Combien mesure le phare de Cordouan ?")
    assert "Cordouan" not in transcribe(served, spoken, language="fr").text
    named = transcribe(served, spoken, language="fr", extra_body={"thread": thread})
    assert "Cordouan" in named.text
