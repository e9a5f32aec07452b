// The built-in writer: what it costs, how far its download is, and the way back to quotes.

import { call } from "./api.js";
import { reporting } from "./dialogs.js";
import { el, refill } from "./dom.js";
import { button, note } from "./icons.js";
import { t } from "./language.js";
import { isUnderWay, loadStatus, state, watch } from "./state.js";

/** With `offer`, the operator gets its switch. Otherwise it only shows while it is being fetched. */
export function writerPanel(signal, { offer = false } = {}) {
  const section = el("section.models.writer", { "aria-label": t("writer") });
  watch(["status"], signal, () => {
    const { writer, chat_model: isOn } = state.status;
    const isFetched = Boolean(writer) && isUnderWay(writer.model) && (offer || isOn);
    section.hidden = !(isFetched || (offer && writer?.may_switch));
    refill(section, !section.hidden && row(writer, isOn));
  });
  return section;
}

function row(writer, isOn) {
  const { model } = writer;
  const inGigabytes = (megabytes) => Math.round(megabytes / 100) / 10;
  const sizes = { size: inGigabytes(model.megabytes), kept: inGigabytes(writer.kept_megabytes) };
  const isAtHand = model.state === "ready";
  const about = isOn && isAtHand ? t("writerOn") : [t("writerWhy"), model.state === "missing" && ` ${t("writerCost", sizes)}`];
  return el(
    "div.job",
    el("div.job-name", t("writer"), el("small", about)),
    isUnderWay(model) ? progress(model) : switchButton(model, isOn && isAtHand, sizes),
    model.message && note("partial", model.message),
  );
}

function progress({ state: stage, downloaded, megabytes }) {
  const value = downloaded < megabytes && downloaded;
  const label = t(stage, { done: Math.floor(downloaded), size: megabytes });
  return [el("span.job-state", label), el("progress", { max: megabytes, value, "aria-label": t("writer") })];
}

function switchButton(model, isOn, sizes) {
  const turn = reporting(async () => {
    await call(isOn ? "DELETE" : "PUT", "writer");
    await loadStatus();
  });
  const keys = { missing: "writerDownload", failed: "retry", ready: isOn ? "writerOff" : "writerUse" };
  return button("", model.state === "missing" ? "download" : null, t(keys[model.state], sizes), turn, { "data-key": "writer" });
}
