// The shell, and which screen the address stands for.

import { requestPass } from "./api.js";
import { checkScreen } from "./check.js";
import { messages, reporting } from "./dialogs.js";
import { el, fill } from "./dom.js";
import { homeScreen } from "./home.js";
import { button, iconButton } from "./icons.js";
import { t } from "./language.js";
import { libraryScreen } from "./library.js";
import { closePassage, panel } from "./passage.js";
import { brand, sidebar } from "./sidebar.js";
import { changed, loadLibrary, loadStatus, refreshLibrary } from "./state.js";
import { firstTurnScreen, threadScreen } from "./thread.js";
import { acceptDrops } from "./uploads.js";

const SCREENS = { thread: threadScreen, turn: firstTurnScreen, library: libraryScreen, check: checkScreen };

const main = el("main", { tabindex: -1 });
const menu = iconButton("menu", t("menu"), () => showMenu(true), { "aria-expanded": "false" });
const bar = el("header.bar", menu, brand());
const skip = button(".skip", null, t("skip"), () => main.focus());
const nav = sidebar(() => showMenu(false));
let leaving;

/** On a narrow screen, the sidebar slides over the rest. */
function showMenu(open) {
  if (open === main.inert) return;
  document.body.classList.toggle("menu-open", open);
  main.inert = bar.inert = open;
  menu.setAttribute("aria-expanded", String(open));
  (open ? nav.querySelector("a") : menu).focus();
}

function route() {
  leaving?.abort();
  leaving = new AbortController();
  closePassage();
  showMenu(false);
  const [, name, id] = location.hash.split("/");
  const screen = Object.hasOwn(SCREENS, name) && (id || !["thread", "turn"].includes(name)) ? SCREENS[name] : homeScreen;
  fill(main, screen(leaving.signal, id));
  main.scrollTop = 0;
  // A phone's keyboard would hide half of the screen.
  const field = matchMedia("(pointer: fine)").matches && main.querySelector("[data-first]");
  (field || main).focus({ preventScroll: true });
  changed("route");
}

/** A link that saves a file needs its pass first. One that opens a tab gets it in that tab. */
async function download(event) {
  const link = event.target.closest("a[download][href^='/api/']");
  if (!link) return;
  event.preventDefault();
  await requestPass(link.pathname);
  el("a", { href: link.href, download: true }).click();
}

fill(document.body, skip, bar, nav, el("div.veil", { onclick: () => showMenu(false) }), main, panel, messages);
acceptDrops();
addEventListener("click", reporting(download));
matchMedia("(width < 900px)").onchange = () => showMenu(false);
addEventListener("keydown", (event) => event.key === "Escape" && showMenu(false));
// The library may have been changed from a terminal.
addEventListener("focus", () => refreshLibrary().catch(() => {}));
reporting(() => Promise.all([loadStatus(), loadLibrary()]))().then(() => {
  addEventListener("hashchange", route);
  route();
});
