// The way to each screen, the stored threads, and the choice of language and theme.

import { call } from "./api.js";
import { reporting } from "./dialogs.js";
import { el, fill, refill } from "./dom.js";
import { button, icon, iconButton } from "./icons.js";
import { lang, t } from "./language.js";
import { choices } from "./memory.js";
import { dropQuestion, forgetTurn } from "./runs.js";
import { signOut } from "./session.js";
import { moveChoices, poll, state, watch } from "./state.js";
import { deleteThread, renameThread } from "./thread-actions.js";

const THEMES = ["auto", "light", "dark"];
const DAY_MS = 86_400_000;
const TYPING_MS = 150;
const RUNNING_POLL_MS = 1500;

export function brand() {
  return el("a.brand", { href: "#/" }, el("img", { src: "/page/logo.svg", alt: "" }), "Renvoi");
}

export function sidebar(close) {
  const count = el("span.count");
  const user = el("p.user");
  const link = (href, name, label, ...more) => el("a.nav-link", { href }, icon(name), label, more);
  const nav = el(
    "nav.sidebar",
    { "aria-label": t("menu"), onclick: (event) => event.target.closest("a") && close() },
    el("div.sidebar-head", brand(), iconButton("close", t("close"), close)),
    link("#/", "add", t("newQuestion")),
    link("#/library", "library", t("library"), count),
    link("#/check", "verify", t("check")),
    threadList(() => markCurrent(nav)),
    user,
    button(".quiet.sign-out", null, t("signOut"), signOut),
    el("div.sidebar-foot", themeButton(), languageButton()),
  );
  watch(["documentCount"], undefined, () => fill(count, state.documentCount && state.documentCount.toLocaleString(lang)));
  watch(["status"], undefined, () => {
    user.hidden = !state.status.user;
    fill(user, icon("user"), el("span", t("signedIn", state.status)));
  });
  watch(["route"], undefined, () => markCurrent(nav));
  return nav;
}

function markCurrent(nav) {
  for (const link of nav.querySelectorAll("a:not(.brand)")) {
    link.ariaCurrent = link.hash === (location.hash || "#/") ? "page" : null;
  }
}

function threadList(drawn) {
  const list = el("div.threads");
  let timer;
  let latest;
  let shown;
  let firstTurns = [];
  const oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(load, TYPING_MS);
  };
  const label = t("searchThreads");
  const search = el("input", { type: "search", placeholder: t("search"), "aria-label": label, maxlength: 500, oninput });
  async function loadThreads() {
    const mine = (latest = call("GET", `threads?${new URLSearchParams({ q: search.value })}`));
    const { threads, unfinished } = await mine;
    if (mine !== latest) return;
    const running = unfinished.filter(({ state }) => state === "running");
    if (running.length) poll(loadThreads, RUNNING_POLL_MS);
    const ended = firstTurns.filter((earlier) => !unfinished.some(({ id }) => id === earlier.id));
    firstTurns = unfinished.filter(({ thread }) => !thread);
    ended.forEach(handOver);
    const content = JSON.stringify([threads, unfinished, search.value]);
    if (content === shown) return;
    shown = content;
    const busy = new Set(running.map(({ thread }) => thread));
    const section = (name, rows) => [el("h2", t(name)), el("ul", rows)];
    const groups = [...Map.groupBy(threads, age)].map(([name, group]) => section(name, group.map((thread) => row(thread, busy.has(thread.id)))));
    if (firstTurns.length) groups.unshift(section("unfinished", firstTurns.map(firstTurnRow)));
    refill(list, groups.length ? groups : el("p.empty", t(search.value ? "noMatch" : "noThreads")));
    drawn();
  }

  const load = reporting(loadThreads);
  watch(["threads"], undefined, load);
  return [el("label.search", icon("search"), search), list];
}

function age(thread) {
  const days = Math.ceil((new Date().setHours(0, 0, 0, 0) - new Date(thread.updated)) / DAY_MS);
  return days < 1 ? "today" : days < 2 ? "yesterday" : days < 8 ? "thisWeek" : "earlier";
}

/** A first turn has ended out of sight: what was typed under it goes to its thread. */
async function handOver({ id }) {
  if (location.hash === `#/turn/${id}`) return;
  const status = await call("GET", `turns/${id}`).catch(() => null);
  if (!status?.thread) return;
  dropQuestion({ id });
  moveChoices(status.thread, id);
}

const runningMark = () => el("span.running", { role: "img", "aria-label": t("running") }, icon("spinner"));

function firstTurnRow({ id, state, request }) {
  const title = request.question;
  const forget = async () => {
    await forgetTurn(request);
    if (location.hash === `#/turn/${id}`) location.hash = "#/";
  };
  return el(
    "li",
    el("a", { href: `#/turn/${id}`, title, "data-key": id }, title),
    state === "running" ? runningMark() : iconButton("trash", t("deleteOne", { title }), forget),
  );
}

function row(thread, isRunning) {
  const { id, title } = thread;
  return el(
    "li",
    el("a", { href: `#/thread/${id}`, title, "data-key": id }, title),
    isRunning && runningMark(),
    iconButton("edit", t("renameOne", { title }), () => renameThread(thread), { "data-key": `rename-${id}` }),
    iconButton("trash", t("deleteOne", { title }), () => deleteThread(thread)),
  );
}

function themeButton() {
  const control = button(".quiet", "theme", "", () => apply(THEMES[(THEMES.indexOf(theme) + 1) % THEMES.length]));
  let theme;
  const apply = (name) => {
    theme = document.documentElement.dataset.theme = name;
    choices.set("theme", name);
    fill(control.lastChild, t(`theme_${name}`));
  };
  apply(choices.get("theme") ?? "auto");
  return control;
}

export function languageButton() {
  const other = lang === "fr" ? "en" : "fr";
  const change = () => {
    choices.set("lang", other);
    location.reload();
  };
  return button(".quiet", null, t("language", {}, other), change, { lang: other });
}
