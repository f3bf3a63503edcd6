// Keys and buttons for commands, and the list that the question mark shows.

import { byId, element, fill } from "./elements.js";

const SHOWN_AS = { ArrowDown: "↓", ArrowUp: "↑", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc", shift: "Shift", mod: "Ctrl" };
const SCROLLING = /^(shift\+)?(Arrow|Home|End)/;

/** A key as commands name it, such as "j", "shift+z", "mod+z" or "ArrowDown", on any layout. */
export function keyName(event) {
  const { key = "", code, shiftKey } = event;
  const command = event.metaKey || (event.ctrlKey && !event.altKey);
  if (event.isComposing) return "";
  // These need Shift or AltGr on one layout or another.
  if (!command && /^[?/؟]$/.test(key)) return key === "/" ? "/" : "?";
  if (event.altKey) return "";
  if (!command && /^\d$/.test(key)) return key;
  let name = key.length === 1 ? key.toLowerCase() : key;
  // French and Czech keyboards have letters and signs on the digits' row.
  if (/^Digit\d$/.test(code)) name = code.at(-1);
  // Cyrillic, Greek, Arabic and the like have no Latin letters, so the key's place counts.
  else if (/^Key[A-Z]$/.test(code) && /[^\p{ASCII}\p{Script=Latin}]/u.test(key)) name = code.at(-1).toLowerCase();
  return `${command ? "mod+" : ""}${shiftKey ? "shift+" : ""}${name}`;
}

/** A dropdown whose list has been shown keeps the focus, but has no more use for keys. */
const isTyping = (target) => target.matches?.("textarea, select:not([data-listed]), select:is(:open), input:not([type=checkbox], [type=radio])");

/**
 * A command is { name, run, keys, group, does, repeats, keepsFocus, when }, and a button runs it by
 * `data-command`. The focus returns to `home` first, so that the next Enter presses no button.
 * `run` gets the key's event, if a key ran it.
 * While its `when()` is true, a command takes its keys from any other. `varying()` gives those that change with the page's state.
 */
export function bindCommands(commands, home, varying = () => []) {
  const notes = [...byId("key-list").children];
  const showKeys = () => {
    listKeys(all(), notes);
    byId("keys").showModal();
  };
  const help = { name: "keys", group: "Look up", does: "This list", keys: ["?"], run: showKeys };
  const all = () => [...varying(), ...commands, help];
  const byName = (name) => all().findLast((each) => each.name === name);
  const byKey = (key) => all().findLast((each) => !each.when && each.keys?.includes(key));
  const goHome = () => home.focus({ preventScroll: true });

  document.addEventListener("keydown", (event) => {
    const { target } = event;
    if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
    const name = keyName(event);
    if (isTyping(target)) {
      if (name === "Escape") (target.closest(".pane") ? byKey(name).run : goHome)();
      return;
    }
    if (name === "Enter" && target.closest?.("button, a, summary")) return;
    if (SCROLLING.test(name) && target.closest?.(".pane")) return;
    // Any key would change the label there, also one that is no command.
    if (target.matches?.("select") && !/^(shift\+)?(Tab|Shift)$/.test(name)) goHome();
    const command = all().find((each) => each.when?.() && each.keys.includes(name)) ?? byKey(name);
    if (!command) return;
    event.preventDefault();
    // A key that is held down must not label half a paper.
    if (event.repeat && !command.repeats) return;
    if (!command.keepsFocus) goHome();
    command.run(event);
  });

  document.addEventListener(
    "click",
    (event) => {
      const pressed = event.target.closest?.("#desk :is(button, a)");
      if (pressed && event.detail > 0 && !pressed.closest("#tree, form")) goHome();
      if (pressed?.dataset.command) byName(pressed.dataset.command)?.run();
    },
    { capture: true },
  );
}

function listKeys(commands, notes) {
  const listed = commands.filter((each) => each.does && each.keys?.length && (each.when?.() ?? true));
  const shown = (key) => key.split("+").map((part) => SHOWN_AS[part] ?? (part.length === 1 ? part.toUpperCase() : part)).join("+");
  const row = (each) => [element("dt", {}, each.does), element("dd", {}, each.keys.map((key) => element("kbd", {}, shown(key))))];
  const sections = [...new Set(listed.map((each) => each.group))].map((group) =>
    element("section", {}, element("h3", {}, group), element("dl", {}, listed.filter((each) => each.group === group).map(row))),
  );
  fill(byId("key-list"), sections, notes);
}
