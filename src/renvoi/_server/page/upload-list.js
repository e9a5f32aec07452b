// The progress of the uploads, and how each file fared.

import { el, fill, refill } from "./dom.js";
import { button, icon, iconButton } from "./icons.js";
import { t } from "./language.js";
import { state, watch } from "./state.js";
import { dropHeldUploads, report, resumeUploads, stopUploads, uploads } from "./uploads.js";

const MAX_SUCCESSES_SHOWN = 3;
const MAX_SKIPPED_SHOWN = 3;

export function uploadList(signal) {
  const list = el("section.uploads", { "aria-label": t("uploads") });
  // It outlives each refill, and so stays open.
  const moreSkipped = el("details.more-skipped");
  const waitingCount = el("span.job-name");
  // It stays the same element, so that a click is not lost between two files.
  const waiting = el("div.job", waitingCount, button("", "stop", t("stopUploads"), stopUploads, { "data-key": "stop" }));
  const running = el("div.upload-rows");
  const ended = el("div.upload-rows");
  list.append(running, waiting, ended);
  watch(["uploads", "indexing"], signal, () => {
    const { queue, held, sent, results } = uploads;
    // The server also knows of a file that was sent before a reload, or from another tab.
    const jobs = queue.length && (sent < 1 || !state.indexing.length) ? [ownJob()] : state.indexing;
    const successes = results.filter(({ reasons }) => !reasons.length);
    const many = successes.length > MAX_SUCCESSES_SHOWN;
    const folded = new Set(results.filter(({ outcome }) => outcome === "skipped").slice(MAX_SKIPPED_SHOWN));
    fill(moreSkipped, el("summary", t("moreSkipped", { n: folded.size })), [...folded].map(resultRow));
    list.hidden = !jobs.length && !results.length && !held.length;
    waiting.hidden = !queue.length;
    fill(waitingCount, queue.length > 1 && t("filesWaiting", { n: queue.length - 1 }));
    fill(running, jobs.map(jobRow));
    refill(
      ended,
      held.length > 0 && heldRow(),
      results.filter((result) => !folded.has(result) && (!many || result.reasons.length)).map(resultRow),
      folded.size > 0 && moreSkipped,
      many && el("p.job-state", tally(successes)),
      results.length > 1 && el("div.job", button(".quiet", "close", t("dismissAll"), () => report([]), { "data-key": "dismiss" })),
    );
  });
  return list;
}

function tally(results) {
  const groups = [...Map.groupBy(results, ({ outcome }) => outcome)];
  return groups.map(([outcome, { length }]) => `${t(`upload_${outcome}`)} (${length})`).join(" · ");
}

function heldRow() {
  return el(
    "div.job",
    el("div.job-name", t("filesNotSent", { n: uploads.held.length })),
    button("", "retry", t("retry"), resumeUploads, { "data-key": "resume" }),
    iconButton("close", t("dismiss"), dropHeldUploads),
    el("p.job-reason", uploads.why),
  );
}

function ownJob() {
  const { queue, sent } = uploads;
  return { name: queue[0].name, step: sent < 0 ? "wait" : sent < 1 ? "send" : "read", done: sent, total: 1 };
}

function jobRow({ name, step, done, total }) {
  const value = (step === "send" || step === "ocr") && done;
  const progress = el("progress", { max: total || 1, value, "aria-label": name });
  return el("div.job", el("div.job-name", name), el("span.job-state", t(`upload_${step}`, { done, total })), progress);
}

function resultRow(result) {
  const { name, outcome, reasons } = result;
  const tone = outcome === "failed" ? "unsupported" : outcome === "skipped" ? "unchecked" : reasons.length ? "partial" : "supported";
  const dismiss = () => report(uploads.results.filter((other) => other !== result));
  return el(
    "div.job",
    el("div.job-name", name),
    el(`span.job-state.${tone}`, icon(tone), t(`upload_${outcome}`)),
    iconButton("close", t("dismiss"), dismiss),
    reasons.map((reason) => el("p.job-reason", reason)),
  );
}
