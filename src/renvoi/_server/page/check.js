// The screen that checks an answer from elsewhere against its sources.

import { call } from "./api.js";
import { announce } from "./dialogs.js";
import { el, fill, form } from "./dom.js";
import { button, icon, iconButton, note } from "./icons.js";
import { t } from "./language.js";
import { tab } from "./memory.js";
import { modelList } from "./models.js";
import { closePassage } from "./passage.js";
import { prose } from "./prose.js";
import { withinButton } from "./selection.js";
import { sourceCards } from "./sources.js";
import { changed, limitsOf, mayDownload, state, useChoicesOf, watch } from "./state.js";
import { copyButton } from "./turn.js";
import { noticeList, verdictList } from "./verdicts.js";

const draft = tab.get("check") ?? { text: "", against: "given", sources: [{ title: "", text: "" }] };
// The last check, with the request that it is of: its `outcome`, its `failure`, or neither yet.
let last = tab.get("checked");

function save() {
  tab.set("check", draft);
  changed("check");
}

function currentRequest() {
  return { text: draft.text, ...(draft.against === "given" ? { sources: draft.sources } : limitsOf(state.selection)) };
}

/** The last check, unless the text or its sources have been changed since. */
const currentCheck = () => (last?.request === JSON.stringify(currentRequest()) ? last : null);
const isRunning = (check) => Boolean(check) && !check.outcome && !check.failure;

async function check() {
  const request = currentRequest();
  const own = (last = { request: JSON.stringify(request) });
  changed("check");
  try {
    own.outcome = await mayDownload(() => call("POST", "verify", request));
    if (last === own) tab.set("checked", own);
  } catch (error) {
    own.failure = error.message;
  }
  changed("check");
  return own;
}

export function checkScreen(signal) {
  document.title = `${t("check")} – Renvoi`;
  useChoicesOf("check");
  const result = el("section.result", { tabindex: -1, "aria-label": t("result") });
  const downloads = modelList(signal);
  const sources = el("div.given");
  const submit = el("button.button.primary", icon("verify"), t("checkNow"));

  function drawSources() {
    save();
    if (draft.against === "library") return fill(sources, el("p.hint", t("againstLibraryHint")), withinButton(signal));
    const add = () => {
      draft.sources.push({ title: "", text: "" });
      drawSources();
      [...sources.querySelectorAll("textarea")].at(-1).focus();
    };
    fill(sources, draft.sources.map((_, index) => sourceFields(index, drawSources)), button(".quiet", "add", t("addSource"), add));
  }

  function drawResult() {
    const shown = currentCheck();
    submit.ariaDisabled = isRunning(shown) ? "true" : null;
    closePassage();
    if (isRunning(shown)) fill(result, el("p.waiting", icon("spinner"), t("checking")), downloads);
    else fill(result, shown?.outcome && report(shown.outcome), shown?.failure && note("unsupported", shown.failure));
  }

  async function run() {
    if (submit.ariaDisabled) return;
    const running = check();
    result.scrollIntoView({ block: "nearest" });
    const ended = await running;
    if (signal.aborted || ended !== currentCheck()) return;
    if (ended.outcome) announce(ended.outcome.display.summary);
    result.focus({ preventScroll: true });
    result.scrollIntoView();
  }

  const choice = (name) => {
    const onchange = () => {
      draft.against = name;
      drawSources();
    };
    const radio = el("input.unseen", { type: "radio", name: "against", checked: draft.against === name, onchange });
    return el("label", radio, t(`against_${name}`));
  };
  drawSources();
  watch(["check", "selection"], signal, drawResult);
  const text = field("textarea", draft, "text", { rows: 5, required: true, "data-first": true, placeholder: t("checkPlaceholder") });
  const against = el("div.segments", { role: "radiogroup", "aria-label": t("sources") }, ["given", "library"].map(choice));
  const fields = [el("label.labelled", el("span", t("answerToCheck")), text), el("div.against", el("span", t("sources")), against)];
  return el("div.screen", el("h1", t("check")), el("p.lead", t("checkLead")), form(".check", run, fields, sources, submit), result);
}

function field(tag, holder, key, attributes) {
  const oninput = () => {
    holder[key] = control.value;
    save();
  };
  const control = el(`${tag}.field`, { ...attributes, oninput });
  control.value = holder[key];
  return control;
}

function sourceFields(index, redraw) {
  const source = draft.sources[index];
  const n = index + 1;
  const remove = () => {
    draft.sources.splice(index, 1);
    redraw();
  };
  return el(
    "div.given-source",
    el("span.number", String(n)),
    field("input", source, "title", { placeholder: t("optionalTitle"), "aria-label": t("sourceTitle", { n }) }),
    draft.sources.length > 1 && iconButton("close", t("removeSource", { n }), remove),
    field("textarea", source, "text", { rows: 3, required: true, placeholder: t("pasteSource"), "aria-label": t("sourceText", { n }) }),
  );
}

function report({ answer, display }) {
  const drawn = { ...answer, evidence: display.evidence };
  return [
    el("h2", t("result")),
    sourceCards(drawn),
    el("div.prose", { lang: answer.lang }, prose(display.nodes, drawn)),
    el("div.foot", noticeList(display, answer.lang), verdictList(display, drawn, { open: true }), el("div.actions", copyButton(display))),
  ];
}
