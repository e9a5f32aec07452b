// Where a question is typed, with the choice of where to search.

import { el, fill, form } from "./dom.js";
import { button, icon } from "./icons.js";
import { t } from "./language.js";
import { choices } from "./memory.js";
import { withinButton } from "./selection.js";
import { askOptions, chooseScope, draft, keepDraft, scope, state, watch } from "./state.js";
import { forgetDictation, voiceControls } from "./voice.js";

/** `thread()` gives its thread's id. `working(stop)` turns the send button into a stop button, or back. */
export function composer(signal, { placeholder, ask, thread = () => null }) {
  let stop = null;
  let said = "";
  const research = researchSwitch();
  const field = el("textarea", { rows: 1, placeholder, "aria-label": t("question"), "data-first": true, enterkeyhint: "send" });
  // The second click of a double click would land on Stop.
  const send = el("button.send", { onclick: (event) => event.detail > 1 && event.preventDefault() });
  const draw = () => {
    if (!signal.aborted) keepDraft(field.value);
    send.title = send.ariaLabel = t(stop ? "stop" : "send");
    send.classList.toggle("idle", !stop && !field.value.trim());
    fill(send, icon(stop ? "stop" : "send"));
  };
  const submit = () => {
    if (stop) return stop();
    const question = field.value.trim();
    if (!question) return field.focus();
    field.value = "";
    draw();
    ask({ question, ...askOptions(), research: research.take() });
  };
  field.value = draft();
  // A question that takes the place of a transcript was not spoken, and gets no spoken answer.
  field.onbeforeinput = () => {
    if (field.selectionEnd - field.selectionStart === field.value.length) forgetDictation();
  };
  field.oninput = draw;
  field.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (!stop) submit();
  };
  const within = withinButton(signal);
  watch(["scope", "documentCount", "selection"], signal, () => (within.hidden = scope() === "web" || !(state.documentCount || state.selection)));
  const options = el("div.options", scopeSwitch(signal), within, research.element, state.status.chat_model && strictSwitch());
  // A turn that is stopped is not kept, so a spoken follow-up waits for the one that it leans on.
  const say = (text = "") => {
    const question = (said = `${said} ${text}`.trim());
    if (stop || !question || signal.aborted) return;
    said = "";
    ask({ question, ...askOptions(), research: research.take() });
  };
  const voice = voiceControls(signal, {
    say,
    thread,
    stop: () => (said ? (said = "") : stop?.()),
    write(text) {
      field.value = `${field.value} ${text}`.trim();
      field.focus();
      draw();
    },
  });
  draw();
  return {
    element: form(".composer", submit, field, options, el("div.sending", voice.buttons, send), voice.line),
    working(action) {
      stop = action;
      setTimeout(say);
      draw();
    },
    /** Give back a question that was turned down, unless another has been started. */
    restore(question) {
      field.value ||= question;
      draw();
    },
  };
}

function scopeSwitch(signal) {
  const { web } = state.status;
  const options = ["documents", "web", "both"].map((name) => {
    const disabled = !web && name !== "documents";
    const radio = el("input.unseen", { type: "radio", name: "scope", disabled, onchange: () => chooseScope(name) });
    watch(["scope"], signal, () => (radio.checked = scope() === name));
    const title = t(disabled ? "webOff" : `scope_${name}_hint`, { recipients: state.status.web_recipients ?? "" });
    return el("label", { title }, radio, icon(name), el("span", t(`scope_${name}`)));
  });
  const group = el("div.segments", { role: "radiogroup", "aria-label": t("scope") }, options);
  if (web) return group;
  // A finger cannot hover, and a disabled control takes no focus.
  const reason = el("p.web-off", { id: "web-off", hidden: true }, t("webOff"));
  group.setAttribute("aria-describedby", reason.id);
  group.onpointerup = (event) => (reason.hidden = !event.target.closest("label:has(:disabled)"));
  return [group, reason];
}

/** It holds for one question: what follows a report is usually a quick follow-up. */
function researchSwitch() {
  const isOn = () => element.ariaPressed === "true";
  const toggle = () => (element.ariaPressed = String(!isOn()));
  const element = button(".quiet", "search", t("research"), toggle, { title: t("researchHint"), "aria-pressed": "false" });
  const take = () => {
    const wasOn = isOn();
    element.ariaPressed = "false";
    return wasOn;
  };
  return { element, take };
}

function strictSwitch() {
  const toggle = () => {
    choices.set("strict", !choices.get("strict"));
    control.ariaPressed = String(Boolean(choices.get("strict")));
  };
  const attributes = { title: t("strictHint"), "aria-pressed": String(Boolean(choices.get("strict"))) };
  const control = button(".quiet", "verify", t("strict"), toggle, attributes);
  return control;
}
