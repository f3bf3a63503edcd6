// The column beside the paper, which shows one pane at a time.

import { byId } from "./elements.js";

export const shownPane = () => byId("desk").dataset.side;

/** Show the pane with this id. With none, the outline shows where there is room for it. */
export function showPane(cursor, name = "") {
  const changed = shownPane() !== name;
  byId("desk").dataset.side = name;
  for (const pane of document.querySelectorAll(".pane")) {
    pane.hidden = pane.id !== (name || "outline");
    if (!pane.hidden) byId("side-title").textContent = pane.dataset.title;
    document.querySelector(`.bar [data-command="${pane.id}"]`)?.setAttribute("aria-expanded", pane.id === name);
  }
  if (changed) cursor.reveal(cursor.unit.elements[0]);
  if (!name) cursor.focus();
}

/** A pane's key opens it, and closes it from inside. Its button opens and closes it in turn. */
export function paneCommands(cursor, name, does, key, enter) {
  const open = () => {
    showPane(cursor, name);
    enter();
  };
  const byKey = () => (shownPane() === name && byId(name).contains(document.activeElement) ? showPane(cursor) : open());
  return [
    { group: "Look up", does, keys: [key], keepsFocus: true, run: byKey },
    { name, run: () => (shownPane() === name ? showPane(cursor) : open()) },
  ];
}

export function sideCommands(cursor) {
  const close = () => (shownPane() ? showPane(cursor) : cursor.go(cursor.unit));
  return [
    ...paneCommands(cursor, "outline", "Outline", "shift+o", () => byId("outline").querySelector("[aria-current]").focus()),
    { name: "close-side", group: "Look up", does: "Back to the paper", keys: ["Escape"], run: close },
  ];
}
