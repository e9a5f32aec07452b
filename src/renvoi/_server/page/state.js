// What several parts of the page show: the server's status, the library, and where to search.

import { call } from "./api.js";
import { choices, tab } from "./memory.js";

const POLL_MS = 600;
const changes = new EventTarget();
const timers = {};
// The thread whose draft, scope and selection are in use.
let owner = "new";

export const state = {
  status: { web: false, chat_model: false, models: [] },
  documentCount: 0,
  indexing: [],
  selection: null,
};

export function changed(topic) {
  changes.dispatchEvent(new Event(topic));
}

/** Draw now, and at each change until the signal aborts. */
export function watch(topics, signal, draw) {
  for (const topic of topics) changes.addEventListener(topic, () => draw(), { signal });
  draw();
}

/** Load again soon. If the server is away, the user's next action says so. */
export function poll(load, delay = POLL_MS) {
  clearTimeout(timers[load.name]);
  timers[load.name] = setTimeout(() => load().catch(() => {}), delay);
}

export const isUnderWay = (model) => model.state === "downloading" || model.state === "preparing";

export async function loadStatus() {
  update("status", await call("GET", "status"));
  const { models, voice, writer } = state.status;
  if ([...models, voice.model, writer?.model].filter(Boolean).some(isUnderWay)) poll(loadStatus);
}

/** Wait for work that may start a model's download at any point. */
export async function mayDownload(work) {
  const look = () => state.status.models.some((model) => model.state === "missing") && loadStatus().catch(() => {});
  const timer = setInterval(look, POLL_MS);
  return work().finally(() => clearInterval(timer));
}

/** Resolves to true if lists of documents were told to load again. */
export async function loadLibrary() {
  const { documents, indexing } = await call("GET", "library/summary");
  const hasChanged = documents !== state.documentCount || indexing.length < state.indexing.length;
  update("documentCount", documents);
  update("indexing", indexing);
  if (indexing.length) poll(loadLibrary);
  if (hasChanged) changed("library");
  return hasChanged;
}

/** For a change that may leave the number of documents as it was. */
export async function refreshLibrary() {
  if (!(await loadLibrary())) changed("library");
}

/** Each thread has its own draft and choices. `selection` is that of its last turn. */
export function useChoicesOf(key, selection = null) {
  owner = key;
  const chosen = tab.get(`selection:${owner}`);
  update("selection", chosen ? chosen.selection : selection);
}

/** A new thread takes its choices with it as it gets an id, so that the next starts from the defaults. */
export function moveChoices(to, from = owner) {
  if (to === from) return;
  for (const name of ["scope", "selection", "draft"]) {
    const value = tab.get(`${name}:${from}`);
    if (value) tab.set(`${name}:${to}`, value);
    tab.set(`${name}:${from}`, null);
  }
  if (owner === from) owner = to;
}

export const draft = () => tab.get(`draft:${owner}`) ?? "";
export const keepDraft = (text) => tab.set(`draft:${owner}`, text);

/** Choose the documents or the folder of the next question. Null is the whole library. */
export function chooseSelection(selection) {
  tab.set(`selection:${owner}`, { selection });
  update("selection", selection);
}

/** Once a question is asked, the server keeps its selection with the thread. */
export function settleSelection(selection) {
  tab.set(`selection:${owner}`, null);
  update("selection", selection);
}

/** A selection as a request gives it. */
export function limitsOf(selection) {
  return selection ? { within: selection.within, folder: selection.folder, ignore_missing: true } : {};
}

export function chooseScope(name) {
  tab.set(`scope:${owner}`, name);
  changed("scope");
}

/** The web is searched only once chosen, here or in the server's settings. */
export function scope() {
  if (!state.status.web) return "documents";
  return tab.get(`scope:${owner}`) ?? state.status.scope;
}

/** The options of the next question, as the composer shows them. */
export function askOptions(where = scope()) {
  const selection = where === "web" ? null : state.selection;
  return { scope: where, selection, strict: Boolean(state.status.chat_model && choices.get("strict")) };
}

function update(topic, value) {
  if (JSON.stringify(value) === JSON.stringify(state[topic])) return;
  state[topic] = value;
  changed(topic);
}
