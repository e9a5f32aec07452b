// What a source is called: where it comes from, and which part of it this is.

import { t } from "./language.js";

export function sourceOrigin(source) {
  const host = /^https?:/i.test(source.url) && URL.parse(source.url)?.hostname.replace(/^www\./, "");
  return host || source.title || t("source", { n: source.number });
}

export function sourceTitle(source) {
  if (source.kind === "web" && source.title) return source.title;
  return source.section.split(" › ").at(-1) || source.text.slice(0, 120).toWellFormed();
}
