// The watched folders and mailboxes, and how each is doing.

import { call } from "./api.js";
import { el, fill } from "./dom.js";
import { icon } from "./icons.js";
import { lang, t } from "./language.js";
import { refreshLibrary, state } from "./state.js";
import { WORDS } from "./words.js";

const REFRESH_MS = 2000;
const MAX_ROWS_UNFOLDED = 4;
const TONES = { current: "supported", reading: "unchecked", stopped: "unchecked", unreachable: "partial", failed: "unsupported" };

export function watchList(signal) {
  // They outlive each refresh, so the fold stays open and keeps the focus.
  const [first, others, summary] = [el("ul"), el("ul"), el("summary")];
  const fold = el("details", summary, others);
  const list = el("section.watches", { "aria-label": t("watches"), hidden: true }, el("h2", t("watches")), first, fold);
  let shown = null;
  let lastChanges = null;
  const refresh = async () => {
    const { watches } = await call("GET", "library/watches");
    if (signal.aborted || JSON.stringify(watches) === shown) return;
    shown = JSON.stringify(watches);
    list.hidden = !watches.length;
    const folded = watches.length > MAX_ROWS_UNFOLDED ? watches.filter((watch) => watch.kind !== "files" && !reasons(watch).length) : [];
    fold.hidden = !folded.length;
    fill(first, watches.filter((watch) => !folded.includes(watch)).map(watchRow));
    fill(summary, t("watchesFolded", { n: folded.length }));
    fill(others, folded.map(watchRow));
    const changes = watches.map(({ changed }) => changed).join();
    const hasChanged = lastChanges !== null && changes !== lastChanges;
    lastChanges = changes;
    if (hasChanged) await refreshLibrary();
  };
  const poll = async () => {
    if (signal.aborted) return;
    // The rest of the screen says so if the server is gone.
    if (!document.hidden) await refresh().catch(() => {});
    setTimeout(poll, REFRESH_MS);
  };
  // Only whoever runs the server has watches.
  if (!state.status.user) poll();
  return list;
}

function watchRow(watch) {
  const tone = TONES[watch.status];
  const status = watch.waiting && watch.status === "reading" ? t("watchWaiting", { n: watch.waiting }) : t(`watch_${watch.status}`);
  return el(
    "li.job",
    el("div.job-name", watch.name || t("watchFiles"), el("small", description(watch))),
    el(`span.job-state.${tone}`, icon(tone), status),
    reasons(watch).map((reason) => el("p.job-reason", reason)),
  );
}

function description({ kind, polled, checked }) {
  if (kind === "files") return t("watchFilesHint");
  if (kind === "folder") return t(polled ? "watchPolled" : "watchFolder");
  if (!checked) return t("watchMailbox");
  return t("watchChecked", { time: new Date(checked).toLocaleString(lang, { dateStyle: "medium", timeStyle: "short" }) });
}

function reasons({ status, error, missing, failed, failed_names: names }) {
  const listed = names.join(", ") + (names.length < failed ? "…" : "");
  return [
    status === "unreachable" && t("watchUnplugged"),
    error && t(`watch_${error}` in WORDS ? `watch_${error}` : "watchFault"),
    missing > 0 && status !== "unreachable" && t("watchMissing", { n: missing }),
    failed > 0 && (names.length ? t("watchFailedFiles", { n: failed, names: listed }) : t("watchFailedMails", { n: failed })),
  ].filter(Boolean);
}
