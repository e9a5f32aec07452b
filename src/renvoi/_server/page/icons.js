// Icons, drawn as strokes on a grid of 24, and the buttons that bear them.

import { el, svg } from "./dom.js";

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18Z";
const PATHS = {
  add: "M12 5v14M5 12h14",
  arrow: "M5 12h14m-5-5 5 5-5 5",
  both: "m12 4 9 5-9 5-9-5 9-5Zm-9 10 9 5 9-5",
  check: "m5 12.5 4.5 4.5L19 7.5",
  chevron: "m7 10 5 5 5-5",
  close: "M6 6l12 12M18 6 6 18",
  contradicted: `${RING}M9 9l6 6m0-6-6 6`,
  copy: "M10 9h9a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1h-9a1 1 0 0 1-1-1v-9a1 1 0 0 1 1-1ZM5 15H4V5a1 1 0 0 1 1-1h10v1",
  documents: "M14 3H7a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V8l-5-5Zm0 0v5h5M9 13h6m-6 4h4",
  download: "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 20h14",
  edit: "m4 20 1-4.5L16.5 4 20 7.5 8.5 19 4 20Zm10-13.5 3.5 3.5",
  filter: "M4 7h16M7 12h10m-7 5h4",
  folder: "M3 7a2 2 0 0 1 2-2h4l2 2.5h8a2 2 0 0 1 2 2V17a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V7Z",
  followup: "M9 5 4 10l5 5M4 10h11a5 5 0 0 1 0 10h-3",
  info: `${RING}M12 11v5m0-8.2v.2`,
  library: "M4 4h4v16H4V4Zm4 2h4v14H8m6-13.2 3.8-1L21.5 19l-3.8 1L14 6.8Z",
  menu: "M4 7h16M4 12h16M4 17h16",
  microphone: "M12 3a3 3 0 0 0-3 3v5a3 3 0 0 0 6 0V6a3 3 0 0 0-3-3Zm-6.5 8a6.5 6.5 0 0 0 13 0M12 17.5V21",
  next: "m10 7 5 5-5 5",
  open: "M14 4h6v6m0-6-9 9m7 1v5a1 1 0 0 1-1 1H5a1 1 0 0 1-1-1V7a1 1 0 0 1 1-1h5",
  partial: `${RING}M7.5 13c1.5-3 3-2.5 4.5-1s3 2 4.5-1`,
  previous: "m14 7-5 5 5 5",
  retry: "M20 4v5h-5m4.5 0A8 8 0 1 0 20 13",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13ZM15.5 15.5 20 20",
  send: "M12 19V5m-6 6 6-6 6 6",
  speaker: "M4 9.5h3.5L12 5.5v13l-4.5-4H4v-5ZM15.5 9a4 4 0 0 1 0 6M18 6a8 8 0 0 1 0 12",
  spinner: "M12 3a9 9 0 0 1 9 9",
  stop: "M7 7h10v10H7V7Z",
  supported: `${RING}m-4 9.3 2.8 2.8L16 9.5`,
  theme: `${RING}m0 0v18m0-14h4m-4 3.3h6m-6 3.4h6M12 17h4`,
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13m-8 4v5m4-5v5",
  unchecked: `${RING}M8.5 12h7`,
  unsupported: `${RING}M12 7.5V13m0 3.2v.2`,
  upload: "M12 16V5M7.5 9.5 12 5l4.5 4.5M5 20h14",
  user: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8ZM4.5 20a7.5 6 0 0 1 15 0",
  verify: "M12 3 5 6v6c0 4.5 3 7.5 7 9 4-1.5 7-4.5 7-9V6l-7-3Zm-3 9 2.2 2.2L15.2 10",
  versions: "M4 8h15m-4-4 4 4-4 4m5 4H5m4-4-4 4 4 4",
  waves: "M4 10v4m4-7v10m4-13v16m4-12v8m4-5v2",
  web: `${RING}M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18Z`,
  zoom: "M14 4h6v6m0-6-6 6m-4 10H4v-6m0 6 6-6",
};

export function icon(name) {
  const attributes = { class: `icon icon-${name}`, viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: PATHS[name] }));
}

export function button(selector, name, label, onclick, attributes = {}) {
  const all = { type: "button", onclick, ...attributes };
  return el(`button.button${selector}`, all, name && icon(name), el("span", label));
}

export function iconButton(name, label, onclick, attributes = {}) {
  const all = { type: "button", title: label, "aria-label": label, onclick, ...attributes };
  return el("button.icon-button", all, icon(name));
}

/** A message with its icon. The tone is `info`, `partial` (a warning) or `unsupported` (a fault). */
export function note(tone, ...content) {
  const role = tone === "unsupported" && "alert";
  return el(`div.note.${tone}`, { role }, icon(tone === "info" ? tone : "unsupported"), el("div", content));
}
