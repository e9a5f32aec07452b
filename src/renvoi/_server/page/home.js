// The first screen: a question, and what is left to do before it can be answered.

import { composer } from "./composer.js";
import { el, fill } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./language.js";
import { modelList } from "./models.js";
import { keepQuestion, newTurnId } from "./runs.js";
import { moveChoices, state, useChoicesOf, watch } from "./state.js";
import { uploadList } from "./upload-list.js";
import { dropZone } from "./uploads.js";
import { writerPanel } from "./writer.js";

export function homeScreen(signal) {
  document.title = "Renvoi";
  useChoicesOf("new");
  const ask = (request) => {
    const id = newTurnId();
    keepQuestion({ ...request, id });
    moveChoices(id);
    location.hash = `#/turn/${id}`;
  };
  const lead = el("p.lead");
  watch(["status"], signal, () => fill(lead, t(state.status.chat_model ? "promiseModel" : "promiseQuotes")));
  const start = el("div.start");
  watch(["documentCount"], signal, () => fill(start, state.documentCount ? promises() : dropZone(t("firstDocuments"))));
  return el(
    "div.screen.home",
    el("h1", t("welcome")),
    lead,
    composer(signal, { placeholder: t("askFirst"), ask }).element,
    start,
    uploadList(signal),
    modelList(signal, { offer: true }),
    writerPanel(signal, { offer: true }),
  );
}

function promises() {
  const card = (href, name, title, text) => el("a.tip", { href }, icon(name), el("strong", title), el("span", text));
  return el(
    "div.tips",
    card("#/library", "library", t("documentCount", { n: state.documentCount }), t("tipLibrary")),
    card("#/check", "verify", t("check"), t("tipCheck")),
  );
}
