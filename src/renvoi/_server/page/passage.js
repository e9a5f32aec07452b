// The panel that shows a cited passage in its context. It lies beside the answer if there is room.

import { call } from "./api.js";
import { el, fill, sourceLink } from "./dom.js";
import { button, icon, iconButton, note } from "./icons.js";
import { day, t } from "./language.js";
import { pdfPage, versionQuery } from "./pdf-page.js";
import { sourceOrigin, sourceTitle } from "./source-names.js";
import { verdictWords } from "./verdict-words.js";

const LONGEST_SHOWN = 5000;
const beside = matchMedia("(width >= 1100px)");
let opener = null;

export const panel = el("dialog.panel", {
  "aria-label": t("passage"),
  onclick: (event) => event.target === panel && closePassage(),
});
beside.onchange = closePassage;
// Over the answer, the panel has an entry in the history, so that Back closes it.
panel.oncancel = closePassage;
addEventListener("popstate", () => history.state?.sheet || closePassage());
if (history.state?.sheet) history.replaceState(null, "");
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !document.querySelector(".dialog")) closePassage();
});

export function closePassage() {
  if (!panel.open) return;
  const focused = document.activeElement;
  const back = panel.contains(focused) ? opener : focused;
  panel.close();
  if (history.state?.sheet) history.back();
  opener.classList.remove("open");
  back.focus({ preventScroll: true });
}

/** With no `index`, the source as a whole, and not what one sentence cites in it. */
export function openPassage(control, drawn, number, index) {
  const source = drawn.sources.find((one) => one.number === number);
  const ofSource = (cited) => cited.source === number;
  const sentences = index === undefined ? drawn.sentences : [drawn.sentences[index]];
  const citations = sentences.flatMap((sentence) => sentence.citations).filter(ofSource);
  const text = passageText(source, drawn.evidence[index]?.passages.filter(ofSource) ?? []);
  const body = el("div.panel-body", { tabindex: 0, role: "group", "aria-label": t("passage") });
  let outdated = false;
  const show = (...content) => {
    if (outdated) return;
    fill(body, content);
    centre(body, body.querySelector("mark, rect.quote") ?? body.querySelector("rect"));
  };
  const isPdf = source.document && /^\/api\/.*#page=\d+$/.test(source.url);
  const tools = el("div.panel-tools");
  const close = iconButton("close", t("close"), closePassage);
  const quote = isPdf && citations.length > 0 && el("p.panel-quote", { lang: source.lang }, citations[0].quote);
  const isClosest = drawn.abstained && !source.cited;
  const about = index === undefined ? isClosest && el("p.verdict", t("closestOne")) : [verdict(drawn, index), quote];
  panel.ariaLabel = body.ariaLabel = t(isClosest ? "closest" : "passage");
  fill(panel, el("div.panel-frame", header(source, close, isClosest), about, tools, body));

  opener?.classList.remove("open");
  opener = control;
  opener.classList.add("open");
  if (!panel.open && !beside.matches) history.pushState({ sheet: true }, "");
  if (!panel.open) panel[beside.matches ? "show" : "showModal"]();
  close.focus();
  if (beside.matches) control.scrollIntoView({ block: "nearest" });
  const link = sourceLink(".button.quiet", source.url, icon("open"), t(source.kind === "web" ? "openPage" : "openFile"));
  fill(tools, isPdf && pageOrText(source, citations, text, show), link);
  if (!isPdf) show(text);
  changeOf(source).then((message) => {
    if (!message) return;
    // Neither the page nor the link would show what was cited, and the verdict is of the past.
    show(text);
    outdated = true;
    if (tools.contains(document.activeElement)) close.focus();
    tools.parentElement.querySelector(".verdict")?.remove();
    fill(tools, note("partial", message));
  });
}

/** Why a source's document is no longer the one that was cited, if it is not. */
async function changeOf(source) {
  if (!source.document || !source.version) return null;
  try {
    return await call("GET", `documents/${source.document}/version${versionQuery(source)}`);
  } catch (error) {
    return ["file_changed", "file_gone"].includes(error.code) ? error.message : null;
  }
}

function header(source, close, isClosest) {
  const facts = [sourceOrigin(source), source.page && t("page", { page: String(source.page) }), day(source.date)];
  const title = source.section || source.kind === "web" ? sourceTitle(source) : facts.shift();
  const names = el("div", el("h2", { lang: source.lang }, title), el("p", facts.filter(Boolean).join(" · ")));
  return el("div.panel-head", !isClosest && el("span.number", String(source.number)), names, close);
}

function verdict(drawn, index) {
  const { name, reason } = verdictWords(drawn, index);
  const { verdict } = drawn.sentences[index];
  return el(`p.verdict.${verdict}`, { lang: drawn.lang }, icon(verdict), el("strong", name), reason && el("span", reason));
}

function passageText({ text, lang }, passages) {
  const block = (...content) => el("blockquote.passage", { lang }, content);
  if (passages.length) return passages.map(({ before, quote, after }) => block(before, el("mark", quote), after));
  return block(text.slice(0, LONGEST_SHOWN).toWellFormed(), text.length > LONGEST_SHOWN && "…");
}

/** The page comes first. If it cannot be shown, the text does, with the reason. */
function pageOrText(source, citations, text, show) {
  let page = el("p.waiting", icon("spinner"), t("drawingPage"));
  const choose = (chosen) => {
    for (const one of [asPage, asText]) one.ariaPressed = String(one === chosen);
    show(chosen === asPage ? page : text);
  };
  const asPage = button("", null, t("asPage"), () => choose(asPage));
  const asText = button("", null, t("asText"), () => choose(asText));
  const figure = pdfPage(source, citations, () => choose(asPage));
  figure
    .catch((error) => [note("partial", error.code === "document_not_found" ? t("documentGone") : error.message), text])
    .then((content) => {
      page = content;
      if (asPage.ariaPressed === "true") show(page);
    });
  choose(asPage);
  return el("div.segments", asPage, asText);
}

function centre(frame, target) {
  if (!target) return frame.scrollTo(0, 0);
  const [outer, inner] = [frame, target].map((one) => one.getBoundingClientRect());
  frame.scrollBy(inner.left - outer.left - outer.width / 8, inner.top - outer.top - outer.height / 3);
}
