// Questions in a dialog, and short messages.

import { el, fill, form } from "./dom.js";
import { button } from "./icons.js";
import { t } from "./language.js";

const TOAST_MS = 6000;
const spoken = el("div.unseen", { role: "status" });
const toasts = el("div.toasts", { role: "status" });
export const messages = [spoken, toasts];

/** For screen readers only. */
export function announce(text) {
  fill(spoken, text);
}

export function toast(text) {
  const message = el("p.toast", text);
  fill(toasts, message);
  setTimeout(() => message.remove(), TOAST_MS);
}

/** Run an action, and show its failure. */
export const reporting = (action) => (...given) => action(...given).catch((error) => toast(error.message));

/** Resolves to the key of the chosen answer, or to "". The last answer is the one Enter gives. */
export function choose(title, content, answers, { grave = false, cancellable = true, focusesLast = false } = {}) {
  const keys = Object.keys(answers);
  const buttons = keys.map((key) => {
    if (key !== keys.at(-1)) return button("", null, answers[key], () => dialog.close(key));
    return el(`button.button.${grave ? "grave" : "primary"}`, answers[key]);
  });
  const actions = el("div.dialog-actions", cancellable && button("", null, t("cancel"), () => dialog.close()), buttons);
  const body = form("", () => dialog.close(keys.at(-1)), el("h2", title), content, actions);
  const dialog = el("dialog.dialog", { "aria-label": title }, body);
  document.body.append(dialog);
  dialog.showModal();
  if (focusesLast) buttons.at(-1).focus();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}
