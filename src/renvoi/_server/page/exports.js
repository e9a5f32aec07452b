// Save an answer or a thread as a file.

import { el } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./language.js";

/** A link for each format that suits an answer. */
export function exportLinks({ thread }, { formats, number }) {
  return formats.map((format) => exportLink(thread, { format, turn: number }, t(`export_${format}`)));
}

/** The links that save a whole thread. */
export function threadExportLinks(thread) {
  return ["docx", "pdf"].map((format) => exportLink(thread, { format }, t("exportThread", { format: format.toUpperCase() })));
}

function exportLink(thread, query, title) {
  const href = `/api/threads/${thread}/export?${new URLSearchParams(query)}`;
  return el("a.button.quiet.export", { href, download: true, title }, icon("download"), el("span", query.format.toUpperCase()));
}
