// The library as a list to browse and tick. The server filters it, and sends it a page at a time.

import { call } from "./api.js";
import { reporting } from "./dialogs.js";
import { el, refill } from "./dom.js";
import { button, icon } from "./icons.js";
import { day, t } from "./language.js";
import { watch } from "./state.js";

const PAGE_ROWS = 50;
const MAX_TICKED_SHOWN = 20;
const ALL_ROWS = 1_000_000;
const TYPING_MS = 150;

export const browse = (query) => call("GET", `library?${new URLSearchParams(query)}`);

/** A document's file with its folders, which tells it from any other. */
export const placeOf = ({ path, name }) => [path, name].filter(Boolean).join("/");

/**
 * It keeps `chosen`, a map from ids to documents, up to date. With `single`, only one is ticked.
 * `actions` and `folderActions` give a row's own buttons, and `notesOf` promises lines to add by id.
 */
export function documentList(signal, chosen, { onChoice = () => {}, actions = () => null, folderActions = () => null, notesOf, single } = {}) {
  let view = { folder: "", group: null, limit: PAGE_ROWS };
  let page = null;
  let notes = new Map();
  let isAllTicked = false;
  let isLoading = false;
  let isStale = false;
  let timer;

  const list = el("ul.documents");
  const ticked = el("div.ticked");
  const trail = el("div.trail");
  const label = t("filterDocuments");
  const filter = el("input", { type: "search", placeholder: label, "aria-label": label, maxlength: 500 });
  const all = el("input", { type: "checkbox", hidden: single, "aria-label": t("selectAll"), title: t("selectAll") });
  const more = button(".quiet", "chevron", t("more"), () => go({ limit: view.limit + PAGE_ROWS }), { hidden: true });
  const query = () => ({ folder: view.folder, group: view.group?.id ?? "", q: filter.value });

  /** One request at a time. If the view or the library changes meanwhile, it is made again. */
  const load = reporting(async () => {
    isStale = true;
    if (isLoading) return;
    isLoading = true;
    try {
      while (isStale && !signal.aborted) {
        isStale = false;
        await fetchPage();
      }
    } finally {
      isLoading = false;
    }
  });

  async function fetchPage() {
    try {
      page = await browse({ ...query(), limit: view.limit });
    } catch (error) {
      if (error.code !== "folder_gone") throw error;
      return go({ folder: view.group ? view.folder : "", group: null });
    }
    const loaded = page;
    draw();
    // What replaces what takes longer to work out, and must not hold up the list.
    const annotate = reporting(async () => {
      const found = await notesOf(loaded.rows.filter(({ kind }) => kind === "document"));
      if (page !== loaded) return;
      notes = found;
      draw();
    });
    if (notesOf) annotate();
  }

  function go(changes) {
    view = { ...view, limit: PAGE_ROWS, ...changes };
    if (!changes.limit) isAllTicked = false;
    return load();
  }

  /** The button that was pressed is about to go. */
  function enter(changes) {
    trail.focus({ preventScroll: true });
    go(changes);
  }

  function tick(documents, on) {
    if (single) chosen.clear();
    for (const document of documents) {
      if (on) chosen.set(document.id, document);
      else chosen.delete(document.id);
    }
    isAllTicked &&= on;
    draw();
  }

  function documentRow(document, showsPath) {
    const { id, label, name, passages, shared, pending_pages: pending } = document;
    const file = showsPath ? placeOf(document) : name;
    const facts = [day(document.date), file !== label && file, t("passages", { n: passages })];
    const names = el(
      "span",
      el("strong", label),
      el("small", facts.filter(Boolean).join(" · ")),
      pending > 0 && el("small.partial", t("pendingPages", { n: pending })),
      notes.get(id),
    );
    const onchange = (event) => tick([document], event.target.checked);
    const box = el("input", { type: single ? "radio" : "checkbox", checked: chosen.has(id), onchange, "data-key": id });
    const mark = shared && el("em.shared", { title: t("sharedWhy") }, t("shared"));
    return el("li", el("label", box, names, mark), el("div.row-actions", actions(document)));
  }

  function row(entry) {
    if (entry.kind === "document") return documentRow(entry, Boolean(filter.value.trim()));
    const isFolder = entry.kind === "folder";
    const dates = [...new Set([entry.first, entry.last])].filter(Boolean).map(day).join(" – ");
    const facts = [t(isFolder ? "documentCount" : "lookAlikes", { n: entry.documents }), dates];
    const onclick = () => enter(isFolder ? { folder: entry.id } : { group: entry });
    const names = el("span", el("strong", entry.name), el("small", facts.filter(Boolean).join(" · ")));
    const opener = el("button.opener", { type: "button", onclick, "data-key": `open-${entry.id}` }, icon(isFolder ? "folder" : "both"), names, icon("next"));
    return el(`li.${entry.kind}`, opener, isFolder && el("div.row-actions", folderActions(entry)));
  }

  function drawTrail() {
    const steps = [{ id: "", name: t("allDocuments") }, ...page.trail, view.group].filter(Boolean);
    const step = ({ id, name }, index) => {
      if (index === steps.length - 1) return el("strong", { "aria-current": "location" }, name);
      return [el("button.link", { type: "button", onclick: () => enter({ folder: id, group: null }) }, name), icon("next")];
    };
    const folder = !view.group && page.trail.at(-1);
    refill(trail, steps.map(step), el("small", { role: "status" }, t("documentCount", { n: page.documents })), folder && folderActions(folder));
  }

  function draw() {
    if (!page) return;
    const focused = document.activeElement.dataset.key;
    const inView = new Set(page.rows.filter(({ kind }) => kind === "document").map(({ id }) => id));
    const elsewhere = [...chosen].filter(([id]) => !inView.has(id));
    const shown = elsewhere.map(([, document]) => document).filter(Boolean).slice(0, MAX_TICKED_SHOWN);
    all.checked = isAllTicked;
    all.indeterminate = !isAllTicked && chosen.size > 0;
    more.hidden = page.total <= page.rows.length;
    ticked.hidden = !elsewhere.length;
    drawTrail();
    refill(list, page.rows.length ? page.rows.map(row) : el("li.empty", t("noMatch")));
    refill(ticked, el("p", t("tickedElsewhere", { n: elsewhere.length })), el("ul.documents", shown.map((document) => documentRow(document, true))));
    // A row that is unticked there goes, with the focus.
    if (focused && document.activeElement === document.body) trail.focus({ preventScroll: true });
    onChoice();
  }

  trail.tabIndex = -1;
  ticked.hidden = true;
  filter.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => go({}), TYPING_MS);
  };
  // In a dialog, Enter would submit its form.
  filter.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  all.onchange = reporting(async () => {
    const on = (isAllTicked = all.checked);
    tick((await browse({ ...query(), flat: true, limit: ALL_ROWS })).rows, on);
  });
  watch(["library"], signal, load);
  const head = el("div.list-head", all, el("label.search", icon("search"), filter));
  return { element: el("div.document-list", head, trail, el("div.rows", list, more, ticked)), draw };
}
