// Files on their way into the library: taking them, sending them, and noting how each one fared.

import { upload } from "./api.js";
import { announce, choose, reporting } from "./dialogs.js";
import { el } from "./dom.js";
import { button, icon } from "./icons.js";
import { t } from "./language.js";
import { tab } from "./memory.js";
import { changed, loadLibrary, poll, refreshLibrary, state } from "./state.js";

// In a folder, these are no failure: the file is just not a document.
const NOT_DOCUMENTS = ["unsupported_format", "no_text_in_picture", "lock_file"];
// These are no fault of the file, and the next ones would fare no better.
const SERVER_FAULTS = ["unreachable", "cancelled", "store_unavailable", "reader_unavailable"];

/**
 * `queue` and `held` list each file with its folder and its `name` there. `held` were not sent, for
 * the reason `why`. `sent` is the share of the first file that has gone, or -1 while it waits.
 */
export const uploads = { queue: [], held: [], why: "", sent: 0, results: tab.get("uploads") ?? [] };
let stopping = new AbortController();
// What to do with each taken name, once the user has said so for all of them.
let ifTaken = null;

const inNoFolder = (file) => ({ file, folder: "", name: file?.name });

export function dropZone(title) {
  const onchange = () => {
    add([...picker.files].map(inNoFolder));
    picker.value = "";
  };
  const picker = el("input", { type: "file", multiple: true, hidden: true, onchange });
  const words = el("div", el("strong", title), el("small", t("formats", { size: state.status.upload_megabytes })));
  return el("div.drop-zone", icon("upload"), words, button("", null, t("chooseFiles"), () => picker.click()), picker);
}

/** Files and folders may be dropped anywhere. */
export function acceptDrops() {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  const over = (on) => document.body.classList.toggle("dropping", on);
  document.body.dataset.drop = t("dropHere");
  // Without "dragenter", files are refused if they are let go just as they reach another element.
  for (const kind of ["dragenter", "dragover"]) {
    addEventListener(kind, (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      over(true);
    });
  }
  addEventListener("dragleave", (event) => event.relatedTarget || over(false));
  addEventListener("drop", reporting(async (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    over(false);
    if (!document.querySelector(".drop-zone")) location.hash = "#/library";
    const emptyFolders = [];
    const found = [...event.dataTransfer.items].map(async (item) => {
      const entry = item.webkitGetAsEntry();
      if (!entry?.isDirectory) return inNoFolder(item.getAsFile());
      const files = await filesIn(entry);
      if (!files.length) emptyFolders.push({ name: entry.name, ...skipped("emptyFolder") });
      return files;
    });
    add((await Promise.all(found)).flat().filter(({ file }) => file), emptyFolders);
  }));
  // The server finishes a file that it has, but those that wait here would be lost.
  addEventListener("beforeunload", (event) => uploads.queue.length > (uploads.sent < 1 ? 0 : 1) && event.preventDefault());
}

async function filesIn(entry, folder = "") {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [{ file: await new Promise((...ends) => entry.file(...ends)), folder, name: folder + entry.name }];
  const reader = entry.createReader();
  const files = [];
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    files.push(...(await Promise.all(batch.map((child) => filesIn(child, `${folder}${entry.name}/`)))).flat());
  }
  return files;
}

/** `settled` are results that need no upload. */
async function add(files, settled = []) {
  const { queue } = uploads;
  if (queue.push(...files) > files.length) return report([...uploads.results, ...settled]);
  stopping = new AbortController();
  ifTaken = null;
  report([...uploads.results.filter(({ reasons }) => reasons.length), ...settled]);
  while (queue.length) {
    const { name } = queue[0];
    const reply = await send(queue[0]).catch((error) => ({ outcome: "failed", failures: [error], error }));
    const isHeld = reply?.error && (stopping.signal.aborted || SERVER_FAULTS.includes(reply.error.code));
    if (isHeld) hold(stopping.signal.aborted ? t("uploadsStopped") : reply.error.message);
    await refreshLibrary().catch(() => {});
    if (isHeld) return;
    const result = { name, document: reply?.document?.id, ...resultOf(queue.shift(), reply) };
    announce(`${name} – ${t(`upload_${result.outcome}`)}`);
    report([...uploads.results.filter((earlier) => earlier.name !== name), result]);
  }
}

function hold(why) {
  Object.assign(uploads, { held: [...uploads.held, ...uploads.queue.splice(0)], why });
  changed("uploads");
}

export const stopUploads = () => stopping.abort();

export const resumeUploads = () => add(uploads.held.splice(0));

export function dropHeldUploads() {
  uploads.held = [];
  changed("uploads");
}

/** What was said of a file no longer holds once its document is removed. */
export function forgetUploadsOf(documents) {
  report(uploads.results.filter(({ document }) => !documents.includes(document)));
}

function skipped(why) {
  return { outcome: "skipped", reasons: [t(why)] };
}

/** A file's outcome, with the reasons why all or part of it is not indexed. No reply means that the user declined. */
function resultOf({ folder }, reply) {
  if (!reply) return skipped("nameKept");
  const { outcome, failures, left_out = [], document } = reply;
  const code = outcome === "failed" && !document && failures[0]?.code;
  if (folder && NOT_DOCUMENTS.includes(code)) return skipped(`skipped_${code}`);
  const describe = ({ path, message }) => (path?.includes(" › ") ? `${path} – ${message}` : message);
  return { outcome, reasons: [...failures, ...left_out].map(describe) };
}

async function send(item, ifExists = "refuse") {
  const { signal } = stopping;
  const size = state.status.upload_megabytes;
  signal.throwIfAborted();
  if (item.file.size > size * 1e6) throw new Error(t("tooLarge", { size }));
  // The browser would report a file that has been moved since as a lost connection.
  await item.file.slice(0, 1).arrayBuffer().catch(() => Promise.reject(new Error(t("fileUnreadable"))));
  const onProgress = (share) => {
    uploads.sent = share;
    if (share === 1) poll(loadLibrary);
    changed("uploads");
  };
  onProgress(0);
  try {
    return await upload(item, ifExists, onProgress, signal);
  } catch (error) {
    // A folder may hold more files than a user can send in a minute.
    if (error.wait) {
      onProgress(-1);
      const waited = AbortSignal.any([signal, AbortSignal.timeout(error.wait * 1000)]);
      if (!waited.aborted) await new Promise((resolve) => (waited.onabort = resolve));
      return send(item, ifExists);
    }
    if (error.code !== "name_taken") throw error;
    const answer = ifTaken ?? (await askAboutTakenName(item));
    return answer ? send(item, answer) : null;
  }
}

/** Enter keeps both files: replacing erases one. */
async function askAboutTakenName(item) {
  const forAll = el("input", { type: "checkbox" });
  const content = [el("p", t("nameTakenText", item)), uploads.queue.length > 1 && el("label.for-all", forAll, t("sameForNext"))];
  const answer = await choose(t("nameTaken"), content, { replace: t("replace"), keep_both: t("keepBoth") }, { focusesLast: true });
  if (forAll.checked) ifTaken = answer;
  return answer;
}

export function report(results) {
  uploads.results = results;
  tab.set("uploads", results.filter(({ reasons }) => reasons.length));
  changed("uploads");
}
