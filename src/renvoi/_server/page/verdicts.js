// Under an answer: its notices, and the line that sums up its verdicts and opens onto each one.

import { el } from "./dom.js";
import { icon, note } from "./icons.js";
import { t } from "./language.js";
import { openPassage } from "./passage.js";
import { verdictWords } from "./verdict-words.js";

const WORST_FIRST = ["contradicted", "unsupported", "partial", "supported", "unchecked"];
const REPAIRS = new Set(["citation_added", "citation_repaired", "citation_dropped"]);

export function noticeList({ notices }, lang) {
  return notices.filter(({ code }) => !REPAIRS.has(code) && code !== "private_subject").map(({ message }) => note("partial", el("span", { lang }, message)));
}

export function verdictList({ summary, nodes }, drawn, { open = false } = {}) {
  if (!summary) return null;
  const { sentences, notices, lang } = drawn;
  const worst = WORST_FIRST.find((verdict) => sentences.some((one) => one.verdict === verdict)) ?? "unchecked";
  const repairs = notices.filter(({ code }) => REPAIRS.has(code));
  const line = [summary, repairs.length && t("repairCount", { n: repairs.length }, lang)].filter(Boolean).join(" ");
  const texts = Map.groupBy(leaves(nodes), (leaf) => leaf.sentence);
  const plain = (index) => (texts.get(index) ?? []).map((leaf) => leaf.text).join("").replace(/ +([.,])(?= |$)/g, "$1");
  return el(
    "details.verdicts",
    { open, lang },
    el(`summary.${worst}`, icon(worst), el("span", line), icon("chevron")),
    el("ol", sentences.map((_, index) => !drawn.evidence[index].remark && row(drawn, index, plain(index)))),
    repairs.map(({ message }) => el("p.repair", icon("edit"), message)),
    el("p.caveat", t("caveat", {}, lang)),
  );
}

function row(drawn, index, text) {
  const { verdict, citations } = drawn.sentences[index];
  const { name, reason } = verdictWords(drawn, index);
  const links = [...Map.groupBy(citations, (citation) => citation.source)].map(([number, [{ repaired }]]) => {
    const onclick = (event) => openPassage(event.currentTarget, drawn, number, index);
    const label = [t("source", { n: number }, drawn.lang), repaired && `(${t("repaired", {}, drawn.lang)})`];
    return el("button.link", { type: "button", onclick }, label.filter(Boolean).join(" "));
  });
  return el("li", el("p.sentence", text), el(`p.verdict.${verdict}`, icon(verdict), el("strong", name), reason && el("span", reason), links));
}

function leaves(nodes) {
  return nodes.flatMap((node) => {
    if (node.kind !== "element") return node.kind === "text" ? [node] : [];
    const inner = leaves(node.children);
    return /^t[dh]$/.test(node.tag) && inner.length ? [...inner, { ...inner.at(-1), text: " " }] : inner;
  });
}
