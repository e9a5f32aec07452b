// The page's language, and its words and numbers in that language.

import { choices } from "./memory.js";
import { WORDS } from "./words.js";

const spoken = navigator.languages.map((tag) => tag.slice(0, 2)).find((tag) => /fr|en/.test(tag));
export const lang = choices.get("lang") ?? spoken ?? "fr";

/** `{name}` takes a value, and `{s}` the plural that the value `n` calls for. */
export function t(key, values = {}, language = lang) {
  const plural = new Intl.PluralRules(language).select(values.n ?? 1) === "one" ? "" : "s";
  return tight(WORDS[key][language === "fr" ? 0 : 1]).replace(/\{(\w+)\}/g, (_, name) => {
    const value = name === "s" ? plural : values[name];
    return typeof value === "number" ? value.toLocaleString(language, { maximumFractionDigits: 1 }) : value;
  });
}

/** French punctuation stays on the line of its word. */
export const tight = (text) => text.replace(/ (?=[:;?!»](?!\w))|(?<=«) /g, "\u00a0");

/** A whole date in words. A year or a month alone stays as it is. */
export function day(date) {
  const whole = /^\d{4}-\d\d-\d\d/.exec(date ?? "");
  if (!whole) return date;
  return new Date(`${whole[0]}T12:00`).toLocaleDateString(lang, { dateStyle: "medium" });
}
