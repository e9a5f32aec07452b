// The cards of an answer's sources.

import { el } from "./dom.js";
import { icon } from "./icons.js";
import { day, t } from "./language.js";
import { openPassage } from "./passage.js";
import { firstWords, sourceOrigin, sourceTitle } from "./source-names.js";

const MAX_EXCERPT = 400;

const placeAndDate = ({ page, date }) => [page && t("page", { page: String(page) }), day(date)];

/** An abstention's sources do not answer. */
function closestOf({ abstained, sources }) {
  return abstained && !sources.some(({ cited }) => cited) ? sources.filter(({ text }) => text) : [];
}

/** They come after the abstention, with no number, under a heading that says what they are. */
export function closestPassages(drawn) {
  const item = (source) => {
    const onclick = (event) => openPassage(event.currentTarget, drawn, source.number);
    const facts = el("small", placeAndDate(source).filter(Boolean).join(" · "));
    const text = el("span.excerpt", { lang: source.lang }, source.text.slice(0, MAX_EXCERPT).toWellFormed());
    return el("li", el("button", { type: "button", onclick, "aria-haspopup": "dialog" }, el("strong", sourceOrigin(source)), facts, text));
  };
  const sources = closestOf(drawn);
  if (!sources.length) return null;
  return el("section.closest", el("h3", t("closest")), el("p", t("closestWhy")), el("ul", sources.map(item)));
}

/** `drawn` holds the answer's sources, sentences and evidence so far. */
export function sourceCards(drawn) {
  if (!drawn.sources.length || closestOf(drawn).length) return null;
  const anyCited = drawn.sources.some((source) => source.cited);
  const names = drawn.sources.map((source) => `${sourceOrigin(source)}\n${sourceTitle(source)}`);
  const card = (source, index) => {
    const repeats = names.indexOf(names[index]) < index;
    const { number, lang } = source;
    const facts = [...placeAndDate(source), lang !== drawn.lang && lang?.toUpperCase()];
    const onclick = (event) => openPassage(event.currentTarget, drawn, number);
    return el(
      "li",
      el(
        anyCited && !source.cited ? "button.card.uncited" : "button.card",
        { type: "button", onclick, "data-key": `card-${number}`, "aria-haspopup": "dialog" },
        el("span.card-origin", el("span.number", String(number)), el("span", { title: sourceOrigin(source) }, sourceOrigin(source))),
        el("span.card-title", { lang }, repeats ? firstWords(source) : sourceTitle(source)),
        el("span.card-facts", icon(source.kind === "web" ? "web" : "documents"), facts.filter(Boolean).join(" · ")),
      ),
    );
  };
  return el("ol.cards", { "aria-label": t("sources") }, drawn.sources.map(card));
}
