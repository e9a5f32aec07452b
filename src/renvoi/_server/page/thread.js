// A thread: its turns, and the composer that adds to it.

import { call } from "./api.js";
import { composer } from "./composer.js";
import { el, fill } from "./dom.js";
import { threadExportLinks } from "./exports.js";
import { icon, iconButton, note } from "./icons.js";
import { t } from "./language.js";
import { closePassage } from "./passage.js";
import { dropQuestion, forgetTurn, keptQuestion, newTurnId, requestOf, Run } from "./runs.js";
import { askOptions, changed, moveChoices, scope, settleSelection, useChoicesOf, watch } from "./state.js";
import { deleteThread, renamed, renameThread } from "./thread-actions.js";
import { TurnView } from "./turn.js";

// After these, the question can only be asked in other words, or elsewhere.
const GIVEN_BACK = ["question_too_long", "thread_not_found"];

/** A thread that has no id yet goes by that of its first turn. */
export const firstTurnScreen = (signal, turnId) => threadScreen(signal, null, turnId);

export function threadScreen(signal, id, firstTurn) {
  const head = el("div.thread-head");
  const list = el("div.turns");
  const views = [];
  let title = "";
  let unfinished = null;
  let ready = false;

  useChoicesOf(id ?? firstTurn);
  const box = composer(signal, { placeholder: t("askNext"), ask, thread: () => id });

  /** A request that has an id is that of the unfinished turn, which is tried again. */
  function ask(given) {
    if (!ready || unfinished?.running) return box.restore(given.question);
    closePassage();
    const request = { ...given, id: given.id ?? newTurnId(), thread: id };
    if (unfinished && unfinished.request.id !== request.id) forgetTurn(unfinished.request);
    if (!id) goBy("turn", (firstTurn = request.id));
    if (request.scope !== "web") settleSelection(request.selection);
    follow(new Run(request, { isNew: true }));
  }

  /** The web is searched again only if both that turn and the switch allow it. */
  function askAgain(view, changes) {
    const where = scope() === "documents" ? "documents" : view.request.scope;
    const fresh = { id: view === unfinished ? view.request.id : null, scope: where, approved_query: null, quotes: false };
    ask({ ...askOptions(where), ...view.request, ...fresh, ...changes });
  }

  function add(request) {
    const view = new TurnView(request, signal, (changes) => askAgain(view, changes));
    views.push(view);
    list.append(view.element);
    views.forEach((earlier, n) => earlier.fold(earlier.question === views[n + 1]?.question));
    return view;
  }

  function follow(run) {
    if (unfinished) views.pop().element.remove();
    const view = add(run.request);
    let wantsQuotes = false;
    unfinished = view;
    view.quoteNow = () => {
      wantsQuotes = true;
      run.stop();
    };
    box.working(() => run.stop());
    view.element.classList.add("live");
    view.element.scrollIntoView();
    if (!box.element.contains(document.activeElement)) view.element.focus({ preventScroll: true });
    run.listen(signal, (event) => {
      view.take(event);
      if (!view.running) box.working(null);
      if (run.isNew && GIVEN_BACK.includes(event.code)) box.restore(run.request.question);
      if (event.kind === "stopped" && wantsQuotes) ask({ ...run.request, quotes: true });
      if (event.kind === "answer") finish(event.answer);
    });
  }

  function finish(answer) {
    unfinished = null;
    // It has no thread if it could not be stored.
    if (id || !answer.thread) return;
    id = answer.thread;
    title = answer.question;
    goBy("thread", id);
    drawHead();
  }

  function goBy(screen, key) {
    moveChoices(key);
    history.replaceState(history.state, "", `#/${screen}/${key}`);
    changed("route");
  }

  function drawHead() {
    title = renamed.get(id) ?? title;
    document.title = [title, "Renvoi"].filter(Boolean).join(" – ");
    const exported = { href: `/api/threads/${id}/export`, download: true, title: t("export"), "aria-label": t("export") };
    const actions = id && [
      iconButton("edit", t("rename"), () => renameThread({ id, title })),
      threadExportLinks(id),
      el("a.icon-button", exported, icon("download")),
      iconButton("trash", t("deleteThread"), () => deleteThread({ id, title })),
    ];
    fill(head, el("h1", title || t("newQuestion")), actions);
  }

  function show(thread) {
    title = thread.title;
    ready = true;
    watch(["threads"], signal, drawHead);
    for (const turn of thread.turns) {
      add({ question: turn.answer.question, scope: turn.answer.scope, selection: turn.selection }).show(turn);
    }
    const run = unfinishedRun(thread, keptQuestion(id ?? firstTurn));
    const requests = [...views.map((view) => view.request), run?.request].filter(Boolean);
    useChoicesOf(id ?? firstTurn, requests.findLast((request) => request.selection || request.scope !== "web")?.selection);
    if (run) follow(run);
    else if (id) views.at(-1).element.scrollIntoView();
    else location.replace("#/");
  }

  async function open() {
    if (id) {
      const thread = await call("GET", `threads/${encodeURIComponent(id)}`);
      return signal.aborted || show(thread);
    }
    // A question from the first screen is sent at once, before this screen can be left.
    const status = keptQuestion(firstTurn)?.isSent === false ? null : await turnStatus(firstTurn);
    if (signal.aborted) return;
    if (!status?.thread) return show({ title, turns: [], unfinished: status ? [status] : [] });
    dropQuestion({ id: firstTurn });
    moveChoices(status.thread);
    location.replace(`#/thread/${status.thread}`);
  }

  const screen = el("div.thread", head, list, el("div.dock", box.element));
  // The screen must be in the page before a turn can scroll into view.
  Promise.resolve()
    .then(open)
    .catch((error) => {
      const message = error.code === "thread_not_found" ? t("threadGone") : error.message;
      fill(screen, el("div.screen", note("unsupported", message)));
    });
  return screen;
}

async function turnStatus(id) {
  try {
    return await call("GET", `turns/${encodeURIComponent(id)}`);
  } catch (error) {
    if (["turn_not_found", "bad_field"].includes(error.code)) return null;
    throw error;
  }
}

/** The turn to follow: the server's, or else the question that this tab still keeps. */
function unfinishedRun({ turns, unfinished }, kept) {
  const status = unfinished.findLast(({ state }) => state === "running") ?? unfinished.at(-1);
  const isKnown = [...turns, ...unfinished].some(({ id }) => id === kept?.request.id);
  if (kept && !isKnown) return new Run(kept.request, { isNew: !kept.isSent });
  if (kept && !status) dropQuestion(kept.request);
  return status ? new Run(requestOf(status), { isNew: false }) : null;
}
