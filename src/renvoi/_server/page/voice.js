// The composer's voice controls: dictation, and the hands-free mode, which outlasts a change of screen.

import { transcribe } from "./api.js";
import { el, fill, refill } from "./dom.js";
import { button, iconButton, note } from "./icons.js";
import { t } from "./language.js";
import { openMicrophone } from "./microphone.js";
import { modelRow } from "./models.js";
import { hush, isSpeaking, readTurnsIf } from "./speaker.js";
import { changed, loadStatus, state, watch } from "./state.js";

const QUIET_KEYS = ["Shift", "Control", "Alt", "Meta", "Tab"];
// The silence that ends a question. Someone who looks for a word is silent for a second or so.
const PAUSES_S = { dictate: 2.5, handsFree: 1.8 };

const voice = { mode: null, open: false, hearing: false, transcribing: 0, heard: "", problem: "", needsModel: false, dictated: false };
let microphone = null;
let box = null;
let transcripts = Promise.resolve();

function set(changes) {
  Object.assign(voice, changes);
  changed("voice");
}

/** Of the composer, `write(text)` fills the field, `say(text)` asks, and `stop()` takes that back. */
export function voiceControls(signal, composer) {
  box = { ...composer, signal };
  signal.addEventListener("abort", () => setTimeout(left));
  const controls = Object.entries({ dictate: "microphone", handsFree: "waves" }).map(([mode, name]) => {
    const control = iconButton(name, t(mode), () => toggle(mode));
    watch(["voice"], signal, () => (control.ariaPressed = String(voice.mode === mode)));
    return control;
  });
  const activity = el("span", { role: "status" });
  const silence = button(".quiet", "stop", t("hush"), hush);
  const details = el("div");
  watch(["voice", "speaker"], signal, () => {
    const doing = voice.transcribing ? "transcribing" : voice.hearing ? "hearing" : isSpeaking() ? "speaking" : voice.open && "listening";
    if (activity.dataset.doing !== String(doing)) fill(activity, doing && t(doing)).dataset.doing = doing;
    silence.hidden = !isSpeaking();
  });
  watch(["voice", "status"], signal, () => refill(details, detail()));
  return { buttons: el("div.voice-buttons", controls), line: el("div.voice", el("div.activity", activity, silence), details) };
}

export function forgetDictation() {
  voice.dictated = false;
}

function detail() {
  if (voice.problem) return note("unsupported", voice.problem);
  const model = state.status.voice?.model;
  if (voice.needsModel && model.state !== "ready") return modelRow(model);
  const correct = () => {
    box.stop();
    box.write(voice.heard);
    hush();
    set({ heard: "" });
  };
  return voice.heard && el("p.heard", el("span", t("heard", { text: voice.heard })), button(".quiet", "edit", t("correctHeard"), correct, { "data-key": "correct" }));
}

async function toggle(mode) {
  const was = voice.mode;
  const said = close();
  if (was === "dictate" && said) hear(said, was);
  hush();
  if (was === mode) return;
  set({ mode, problem: "", heard: "" });
  const opening = (microphone = { close: () => null });
  try {
    await loadStatus();
    const { cannot_hear, cannot_speak, model } = state.status.voice;
    const lack = cannot_hear ?? (mode === "handsFree" && cannot_speak);
    if (lack) throw new Error(lack);
    if (model.state !== "ready") return set({ mode: null, needsModel: true });
    const opened = await openMicrophone(listeners(mode));
    // It was turned off while the browser was asking.
    if (microphone !== opening) return opened.close();
    microphone = opened;
    set({ open: true });
  } catch (error) {
    if (microphone === opening) set({ mode: null, problem: error.message });
  }
}

const listeners = (mode) => ({
  pause: PAUSES_S[mode],
  isEchoing: isSpeaking,
  starts() {
    hush();
    set({ hearing: true, problem: "" });
  },
  ends(wav) {
    if (mode === "dictate") close();
    hear(wav, mode);
  },
  lost() {
    close();
    set({ problem: t("microphoneAbsent") });
  },
});

function close() {
  const said = microphone?.close();
  microphone = null;
  set({ mode: null, open: false, hearing: false, heard: "" });
  return said;
}

/** One at a time, so that questions keep their order. */
function hear(wav, mode) {
  set({ hearing: false, transcribing: voice.transcribing + 1 });
  transcripts = transcripts
    .then(async () => {
      const text = await transcribe(wav, box.thread());
      if (box.signal.aborted) return;
      if (!text) throw new Error(t("nothingHeard"));
      const asks = mode === "handsFree" && voice.mode === mode;
      set({ heard: asks ? text : "", dictated: true, problem: "" });
      (asks ? box.say : box.write)(text);
    })
    .catch((error) => set({ problem: error.message }))
    .then(() => set({ transcribing: voice.transcribing - 1 }));
}

/** No microphone stays open on a screen that does not show it. */
function left() {
  if (!box.signal.aborted) return;
  close();
  hush();
}

readTurnsIf(() => {
  const wanted = voice.dictated || voice.mode === "handsFree";
  voice.dictated = false;
  return wanted && !state.status.voice.cannot_speak;
});

// Before the field's own handler, or the Enter that asks a question would silence its answer.
addEventListener(
  "keydown",
  ({ key, target }) => {
    const presses = target.closest?.("button") && [" ", "Enter"].includes(key);
    if (key === "Escape" || (voice.mode === "handsFree" && !presses && !QUIET_KEYS.includes(key))) hush();
  },
  { capture: true },
);
