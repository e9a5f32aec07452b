// Draw the nodes of an answer: its text, a chip for each citation, a flag on each failed sentence.

import { el } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./language.js";
import { openPassage } from "./passage.js";
import { sourceOrigin } from "./source-names.js";
import { FAILED, verdictWords } from "./verdict-words.js";

const TAGS = new Set("p ul ol li blockquote pre hr br code strong em s table thead tbody tr th td".split(" "));

/** While `drafting`, what no sentence holds yet is greyed. */
export function prose(nodes, drawn, { drafting = false } = {}) {
  const chips = new Map();
  let ended = 0;

  function draw(node, index, siblings) {
    if (node.kind === "cite") return el("span.cite", chip(node));
    if (node.kind === "end") return end(node.sentence);
    if (node.kind === "text") return text(node, siblings[index + 1]);
    const children = node.children.map(draw);
    if (node.tag === "em" && isRemark(node)) return el("em.remark", children);
    if (node.tag === "heading") return el("h3", children);
    const element = el(TAGS.has(node.tag) ? node.tag : "span", { start: node.start }, children);
    return node.tag === "table" || node.tag === "pre" ? el("div.wide", { tabindex: 0 }, element) : element;
  }

  /** Italics outside any claim are Renvoi's own words, between the quotes. */
  function isRemark({ children }) {
    const isOwn = ({ kind, sentence }) => kind === "text" && (sentence === null ? !drafting : drawn.evidence[sentence].remark);
    return children.some(isOwn);
  }

  function text({ text, sentence }, next) {
    if (sentence === null) return drafting && ended === drawn.sentences.length ? el("span.draft", text) : text;
    if (next?.kind === "end" && /^\s?[.!?]$/.test(text)) return text;
    const kept = next?.kind === "cite" ? text.trimEnd() : text;
    return el(`span.said.${drawn.sentences[sentence].verdict}`, { "data-sentence": sentence }, kept);
  }

  function chip({ source: number, sentence: index }) {
    const source = drawn.sources.find((one) => one.number === number);
    if (!source) {
      const label = t("noSuchSource", { n: number });
      return el("span.chip.invalid", { title: label, role: "img", "aria-label": label }, String(number));
    }
    const sentence = drawn.sentences[index];
    const repaired = sentence.citations.some((one) => one.source === number && one.repaired);
    const facts = [t("source", { n: number }), sourceOrigin(source), verdictWords(drawn, index).name, repaired && t("repaired")];
    const label = facts.filter(Boolean).join(" · ");
    chips.set(index, (chips.get(index) ?? 0) + 1);
    const attributes = { ...opener(index, number), title: label, "aria-label": label, "data-key": `${index}-${chips.get(index)}` };
    return el(`button.chip.${sentence.verdict}${repaired ? ".repaired" : ""}`, attributes, String(number));
  }

  function end(index) {
    ended = index + 1;
    const { verdict, citations } = drawn.sentences[index];
    if (!FAILED.has(verdict)) return null;
    const { name, reason } = verdictWords(drawn, index);
    const words = [icon(verdict), el("strong", name), " ", reason];
    if (!citations.length) return [" ", el(`span.flag.${verdict}`, words)];
    return [" ", el(`button.flag.${verdict}`, { ...opener(index, citations[0].source), "data-key": `${index}-flag` }, words)];
  }

  function opener(index, number) {
    const light = (on) => (event) => {
      const parts = event.currentTarget.closest(".prose").querySelectorAll(`[data-sentence="${index}"]`);
      for (const part of parts) part.classList.toggle("lit", on);
    };
    return {
      type: "button",
      "aria-haspopup": "dialog",
      onclick: (event) => openPassage(event.currentTarget, drawn, number, index),
      onpointerenter: light(true),
      onpointerleave: light(false),
    };
  }

  return nodes.map(draw);
}
