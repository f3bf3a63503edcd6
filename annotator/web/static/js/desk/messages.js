// The three ways in which the page speaks: a hint, a standing notice, and words for screen readers.

import { byId, element, fill } from "./elements.js";

/** A line in the panel, until the next one. */
export function say(text, tone = "") {
  const hint = byId("hint");
  if (hint.textContent !== text) Object.assign(hint, { textContent: text, className: `hint ${tone}` });
}

export function speak(text) {
  byId("spoken").textContent = text;
}

/** A line under the paper that stays until it is set again, with no text to take it away. */
export function notice(name, text, tone = "warning", ...controls) {
  const shown = byId(`notice-${name}`);
  if (!text) return shown?.remove();
  if (shown?.firstChild.textContent === text) return undefined;
  const line = shown ?? byId("notices").appendChild(element("p", { id: `notice-${name}` }));
  line.className = `notice ${tone}`;
  return fill(line, element("span", {}, text), controls);
}

/** Run a dialog's `action` on submit. A failure is shown in the dialog, and what was typed stays. */
export function onSubmit(dialog, action) {
  let busy = false;
  dialog.addEventListener("submit", async (event) => {
    if (event.target.method === "dialog" || event.submitter?.formMethod === "dialog") return;
    event.preventDefault();
    if (busy) return;
    busy = true;
    try {
      complain(dialog, "");
      await action(event);
    } catch (error) {
      complain(dialog, error.message);
    } finally {
      busy = false;
    }
  });
  dialog.addEventListener("close", () => complain(dialog, ""));
}

export function complain(dialog, text) {
  Object.assign(dialog.querySelector("[role=alert]"), { textContent: text, hidden: !text });
}
