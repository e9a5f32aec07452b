// The library's screen.

import { call } from "./api.js";
import { choose, reporting } from "./dialogs.js";
import { documentList, placeOf } from "./documents.js";
import { el, fill, sourceLink } from "./dom.js";
import { button, icon, iconButton } from "./icons.js";
import { t } from "./language.js";
import { editRevisions, revisionNotes } from "./revisions.js";
import { documentSelection, folderSelection } from "./selection.js";
import { chooseScope, chooseSelection, refreshLibrary, state, useChoicesOf, watch } from "./state.js";
import { uploadList } from "./upload-list.js";
import { dropZone, forgetUploadsOf } from "./uploads.js";
import { watchList } from "./watches.js";

const REMOVED_AT_ONCE = 200;

export function libraryScreen(signal) {
  document.title = `${t("library")} – Renvoi`;
  const chosen = new Map();
  const removable = () => [...chosen.values()].filter(({ shared }) => !shared);
  const remove = reporting(async (documents) => {
    if (!(await confirmRemoval(documents))) return;
    try {
      await removeAll(documents, (id) => chosen.delete(id));
    } finally {
      list.draw();
      await refreshLibrary();
    }
  });
  const count = el("span");
  const removal = button("", "trash", "", () => remove(removable()));
  const selection = el("div.selection", { hidden: true }, count, removal, button(".primary", "search", t("askWithin"), () => askWithin(documentSelection(chosen))));
  const onChoice = () => {
    const n = removable().length;
    selection.hidden = !chosen.size;
    removal.hidden = !n;
    fill(removal.lastChild, t(n < chosen.size ? "removeOwn" : "remove", { n }));
    fill(count, t("documentCount", { n: chosen.size }));
  };
  const actions = (document) => documentActions(document, remove);
  const list = documentList(signal, chosen, { onChoice, actions, folderActions, notesOf: revisionNotes });
  watch(["documentCount"], signal, () => (list.element.hidden = !state.documentCount));
  reporting(refreshLibrary)();
  const heading = [el("h1", t("library")), el("p.lead", t(state.status.user ? "libraryLeadShared" : "libraryLead"))];
  return el("div.screen", heading, dropZone(t("dropFiles")), uploadList(signal), watchList(signal), list.element, selection);
}

function documentActions(document, remove) {
  const { id, label: title, url, shared } = document;
  return [
    iconButton("search", t("askOne", { title }), () => askWithin(documentSelection(new Map([[id, document]]))), { "data-key": `ask-${id}` }),
    iconButton("versions", t("revisionsOf", document), () => editRevisions(document), { "data-key": `versions-${id}`, "aria-haspopup": "dialog" }),
    sourceLink(".icon-button", url, icon("open"), el("span.unseen", t("openOne", { title }))),
    shared ? el("span.icon-button.no-button") : iconButton("trash", t("removeOne", { title }), () => remove([document]), { "data-key": `remove-${id}` }),
  ];
}

function folderActions(folder) {
  return iconButton("search", t("askFolder", folder), () => askWithin(folderSelection(folder)), { "data-key": `ask-${folder.id}` });
}

function askWithin(selection) {
  useChoicesOf("new");
  chooseSelection(selection);
  chooseScope("documents");
  location.hash = "#/";
}

/** The dialog names each file, as many may share a label. */
function confirmRemoval(documents) {
  const n = documents.length;
  const title = n > 1 ? t("removeMany", { n }) : t("removeOne", { title: documents[0].label });
  const item = (document) => el("li", placeOf(document) || document.label, document.name && document.name !== document.label && el("small", document.label));
  const files = el("ul.named-files", { tabindex: 0, "aria-label": title }, documents.map(item));
  return choose(title, [files, el("p", t("removeWarning"))], { remove: t("remove") }, { grave: true });
}

async function removeAll(documents, onRemoved) {
  for (let at = 0; at < documents.length; at += REMOVED_AT_ONCE) {
    const ids = documents.slice(at, at + REMOVED_AT_ONCE).map(({ id }) => id);
    await call("DELETE", `documents?${new URLSearchParams([["ignore_missing", true], ...ids.map((id) => ["id", id])])}`);
    ids.forEach(onRemoved);
    forgetUploadsOf(ids);
  }
}
