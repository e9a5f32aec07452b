// What replaces what: the lines under a document, and the dialog that corrects them.

import { call } from "./api.js";
import { choose, reporting, toast } from "./dialogs.js";
import { documentList } from "./documents.js";
import { el, fill, refill } from "./dom.js";
import { button } from "./icons.js";
import { t } from "./language.js";
import { changed } from "./state.js";

const ASKED_AT_ONCE = 200;
const MAX_LINES = 3;

async function linksOf(documents) {
  const links = [];
  for (let at = 0; at < documents.length; at += ASKED_AT_ONCE) {
    const ids = documents.slice(at, at + ASKED_AT_ONCE).map(({ id }) => ["id", id]);
    links.push(...(await call("GET", `library/revisions?${new URLSearchParams(ids)}`)).revisions);
  }
  return [...new Map(links.map((link) => [`${link.earlier.id} ${link.later.id}`, link])).values()];
}

/** A link as one of its two documents sees it. Files are named if labels do not tell them apart. */
function wording({ earlier, later, revision }, id) {
  const other = id === later.id ? earlier : later;
  const label = earlier.label === later.label && other.name ? `${other.label} (${other.name})` : other.label;
  return t(`${revision}_${id === later.id ? "later" : "earlier"}`, { label });
}

/** The lines to show under each of these documents, by id. */
export async function revisionNotes(documents) {
  const links = (await linksOf(documents)).filter(({ revision }) => revision !== "none");
  const linesOf = ({ id }) => {
    const own = links.filter(({ earlier, later }) => earlier.id === id || later.id === id);
    const lines = own.slice(0, MAX_LINES).map((link) => el(link.earlier.id === id ? "small.revision.partial" : "small.revision", wording(link, id)));
    return [id, [lines, own.length > MAX_LINES && el("small", t("andMore", { n: own.length - MAX_LINES }))]];
  };
  return new Map(documents.map(linesOf));
}

const pathOf = (earlier, later) => `library/revisions/${earlier.id}/${later.id}`;

export const editRevisions = reporting(async (document) => {
  const list = el("ul.revisions", { tabindex: -1 });
  const problem = el("p", { role: "alert" });

  const change = (work) => async () => {
    try {
      fill(problem);
      await work();
      await draw();
      list.focus();
      changed("library");
    } catch (error) {
      fill(problem, error.message);
    }
  };

  function row(link) {
    const path = pathOf(link.earlier, link.later);
    const text = el("span", wording(link, document.id), link.declared && el("small", t("declared")));
    if (link.declared) return el("li", text, button("", null, t("undoCorrection"), change(() => call("DELETE", path))));
    return el("li", text, button("", null, t("notSo"), change(() => call("PUT", path, { replaces: false }))));
  }

  async function draw() {
    const links = await linksOf([document]);
    refill(list, links.length ? links.map(row) : el("li.empty", t("noRevision")));
  }

  const declare = (key) =>
    change(async () => {
      const other = await pickDocument(t(`${key}Which`, document));
      if (!other) return;
      const path = key === "itReplaces" ? pathOf(other, document) : pathOf(document, other);
      await call("PUT", path, { replaces: true });
    });
  await draw();
  const adders = ["itReplaces", "itIsReplaced"].map((key) => button("", "add", t(key), declare(key)));
  const content = [el("p", t("revisionsWhy")), list, problem, el("div.actions", adders)];
  await choose(t("revisionsOf", document), content, { done: t("close") }, { cancellable: false });
});

async function pickDocument(title) {
  const chosen = new Map();
  const closing = new AbortController();
  const isApplied = await choose(title, documentList(closing.signal, chosen, { single: true }).element, { done: t("save") });
  closing.abort();
  if (isApplied && !chosen.size) toast(t("nothingTicked"));
  return isApplied ? [...chosen.values()][0] : null;
}
