// What a source is called: where it comes from, and which part of it this is.

import { t, tight } from "./language.js";

export function sourceOrigin(source) {
  const host = /^https?:/i.test(source.url) && URL.parse(source.url)?.hostname.replace(/^www\./, "");
  return host || source.label || source.title || t("source", { n: source.number });
}

export function sourceTitle(source) {
  if (source.kind === "web" && source.title) return tight(source.title);
  return tight(source.section.split(" › ").at(-1)) || firstWords(source);
}

export const firstWords = (source) => source.text.slice(0, 120).toWellFormed();
