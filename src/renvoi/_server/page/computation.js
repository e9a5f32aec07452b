// The working of a computed answer: a chart of its groups, its rows, and their export.

import { el, fill, svg } from "./dom.js";
import { lang } from "./language.js";

const MAX_BARS = 24;
// A series this short reads better as bars.
const MIN_POINTS = 5;
const OPEN_ROWS = 15;
const [WIDTH, HEIGHT, MARGIN] = [640, 200, 26];
const NUMBER = /^[-+(]?[€£$]? ?\d[\d\s.,'’]*\)? ?[€£$%]?$/;

const WORDS = {
  rows: ["Détail du calcul : {n} ligne{s}", "Working: {n} row{s}"],
  someRows: ["Détail du calcul : {shown} lignes affichées sur {n}", "Working: {shown} rows shown of {n}"],
  exportRows: ["Exporter ces lignes (CSV)", "Export these rows (CSV)"],
  exportGroups: ["Exporter les résultats (CSV)", "Export the results (CSV)"],
  groupColumns: [["Groupe", "Résultat", "Lignes"], ["Group", "Result", "Rows"]],
  file: ["calcul.csv", "computation.csv"],
};
const word = (key) => WORDS[key][lang === "fr" ? 0 : 1];

/** The working of an answer, or null if it was not computed. */
export function computationView(answer) {
  const computation = answer.sentences.find((sentence) => sentence.computation)?.computation;
  if (!computation) return null;
  return el("div.computation", chart(computation), computation.rows.length > 0 && working(computation));
}

function chart({ groups, is_series: isSeries, plan }) {
  if (groups.length < 2) return null;
  const drawing = isSeries && groups.length >= MIN_POINTS ? line(groups) : bars(groups.slice(0, MAX_BARS));
  return el("figure.chart", { "aria-label": plan }, drawing);
}

function bars(groups) {
  const largest = Math.max(...groups.map((group) => Math.abs(group.value))) || 1;
  const bar = (group) => {
    const filled = el(group.value < 0 ? "span.bar.negative" : "span.bar");
    filled.style.width = `${(100 * Math.abs(group.value)) / largest}%`;
    return [el("span.name", group.label), el("span.track", filled), el("span.figure", group.text)];
  };
  return el("div.bars", groups.map(bar));
}

function line(groups) {
  const values = groups.map((group) => Number(group.value));
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const x = (index) => MARGIN + (index * (WIDTH - 2 * MARGIN)) / (groups.length - 1);
  const y = (value) => HEIGHT - MARGIN - ((value - low) * (HEIGHT - 2 * MARGIN)) / (high - low || 1);
  const label = (index, top, text) => {
    const share = index / (groups.length - 1);
    const anchor = share < 0.1 ? "start" : share > 0.9 ? "end" : "middle";
    return svg("text", { x: x(index), y: top, "text-anchor": anchor }, text);
  };
  const dot = (group, index) =>
    svg("circle", { cx: x(index), cy: y(values[index]), r: 4 }, svg("title", `${group.label} · ${group.text}`));
  const peak = values.indexOf(Math.max(...values));
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": "true" },
    svg("line", { x1: MARGIN, x2: WIDTH - MARGIN, y1: y(0), y2: y(0) }),
    svg("polyline", { points: values.map((value, index) => `${x(index)},${y(value)}`).join(" ") }),
    groups.map(dot),
    label(peak, y(values[peak]) - 10, groups[peak].text),
    [0, groups.length - 1].map((index) => label(index, HEIGHT - 6, groups[index].label)),
  );
}

function working(computation) {
  const { rows, count, columns, groups } = computation;
  const title = word(rows.length < count ? "someRows" : "rows")
    .replace("{n}", count.toLocaleString(lang))
    .replace("{s}", count > 1 ? "s" : "")
    .replace("{shown}", rows.length.toLocaleString(lang));
  const results = groups.map((group) => [group.label, decimal(group.value), String(group.count)]);
  const body = el("div");
  const draw = () =>
    fill(
      body,
      el("div.rows", { tabindex: 0, role: "region", "aria-label": title }, table(computation)),
      el(
        "div.exports",
        exportButton("exportRows", [columns, ...rows]),
        groups.length > 0 && exportButton("exportGroups", [word("groupColumns"), ...results]),
      ),
    );
  // A long table is only drawn once it is opened.
  const open = rows.length <= OPEN_ROWS && !groups.length;
  if (open) draw();
  const ontoggle = () => body.firstChild || draw();
  return el("details.working", { open, ontoggle }, el("summary", title), body);
}

function table({ columns, numeric, rows }) {
  const cells = (tag, texts) => el("tr", texts.map((text, index) => el(numeric[index] ? `${tag}.number` : tag, text)));
  return el("table", el("thead", cells("th", columns)), el("tbody", rows.map((row) => cells("td", row))));
}

const decimal = (value) => (lang === "fr" ? value.replace(".", ",") : value);

/** Rows as CSV. A text that a spreadsheet would run as a formula gets an apostrophe. */
export function asCsv(rows) {
  const cell = (text) => {
    const inert = /^\s*[=+\-@]/.test(text) && !NUMBER.test(text) ? `'${text}` : text;
    return `"${inert.replaceAll('"', '""')}"`;
  };
  return `\ufeff${rows.map((row) => row.map(cell).join(lang === "fr" ? ";" : ",")).join("\r\n")}\r\n`;
}

function exportButton(key, rows) {
  const onclick = () => {
    const href = URL.createObjectURL(new Blob([asCsv(rows)], { type: "text/csv" }));
    el("a", { href, download: word("file") }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return el("button", { type: "button", onclick }, word(key));
}
