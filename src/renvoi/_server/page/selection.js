// The part of the library that a question is limited to: its name, and the button that chooses it.

import { choose, reporting } from "./dialogs.js";
import { browse, documentList } from "./documents.js";
import { el, fill } from "./dom.js";
import { button, iconButton } from "./icons.js";
import { t } from "./language.js";
import { chooseSelection, state, watch } from "./state.js";

const MAX_NAMES = 3;
const MAX_LOOKED_UP = 200;

export const folderSelection = ({ id, name }) => ({ within: null, folder: id, names: [name] });

/** `chosen` maps ids to documents, or to null for those that were never loaded. */
export function documentSelection(chosen) {
  const names = [...chosen.values()].filter(Boolean).slice(0, MAX_NAMES).map(({ label }) => label);
  return chosen.size ? { within: [...chosen.keys()], folder: null, names } : null;
}

export function selectionName(selection, { inFull = false } = {}) {
  if (!selection) return t("allDocuments");
  const { within, folder, names, removed = 0 } = selection;
  if (!names.length) return t(folder ? "folderGone" : "selectionGone", { n: removed });
  if (folder) return t("folderNamed", { name: names[0] });
  const n = within.length - removed;
  if (n > 1 && !inFull) return t("documentCount", { n });
  const parts = [...names, n > names.length && t("andMore", { n: n - names.length }), removed > 0 && inFull && t("selectionGone", { n: removed })];
  return parts.filter(Boolean).join(" · ");
}

/** The selection's documents that are still in the library. */
async function tickedDocuments(ids) {
  const asked = ids.slice(0, MAX_LOOKED_UP);
  const found = asked.length ? (await browse([["limit", MAX_LOOKED_UP], ...asked.map((id) => ["id", id])])).rows : [];
  return new Map([...found.map((document) => [document.id, document]), ...ids.slice(MAX_LOOKED_UP).map((id) => [id, null])]);
}

const pick = reporting(async () => {
  const before = state.selection;
  const chosen = await tickedDocuments(before?.within ?? []);
  const closing = new AbortController();
  const folderActions = (folder) => {
    const take = (event) => {
      chooseSelection(folderSelection(folder));
      event.target.closest("dialog").close();
    };
    return button("", null, t("chooseFolder"), take, { "aria-label": t("chooseFolderNamed", folder) });
  };
  const hint = before?.folder ? t("withinFolderHint", { name: selectionName(before) }) : t("withinHint");
  const content = [el("p", hint), documentList(closing.signal, chosen, { folderActions }).element];
  const isApplied = await choose(t("within"), content, { done: t("apply") });
  closing.abort();
  if (isApplied && (chosen.size || !before?.folder)) chooseSelection(documentSelection(chosen));
});

export function withinButton(signal) {
  const open = button(".quiet", "filter", "", pick, { title: t("within"), "aria-haspopup": "dialog" });
  const clear = iconButton("close", t("allDocuments"), () => {
    chooseSelection(null);
    open.focus();
  });
  const element = el("span.within", open, clear);
  watch(["selection"], signal, () => {
    fill(open.lastChild, selectionName(state.selection));
    element.classList.toggle("narrowed", Boolean(state.selection));
    clear.hidden = !state.selection;
  });
  return element;
}
