// The two ways of choosing a label without a key: the dropdown, and a button for each.

import { byId, colourClass, element, fill } from "./elements.js";

const FEW_LABELS = 8;
const LONGEST_PRESS = 1000; // milliseconds; a key that is held for longer repeats

/**
 * A button runs the command `label-<id>`. The dropdown calls `choose(name)`, with "" for none.
 * Gives the function that shows a label's name as chosen.
 */
export function labelControls({ labels, groupings, menu }, draft, choose) {
  const dropdown = byId("label");
  const option = ({ name, title }) => element("option", { value: name }, title && title.toLowerCase() !== name.toLowerCase() ? `${name}: ${title}` : name);
  const group = ([label, names]) => element("optgroup", { label }, labels.filter((each) => names.includes(each.name)).map(option));
  fill(dropdown, element("option", { value: "" }, "No label"), menu ? Object.entries(groupings[menu]).map(group) : labels.map(option));

  let shown = "";
  watchDropdown(dropdown, draft, { choose, saved: () => shown });

  const control = (category) =>
    element(
      "button",
      { className: colourClass(category), title: category.description, "data-command": `label-${category.id}`, "aria-label": category.name },
      element("kbd", {}, category.key),
      element("span", {}, category.name),
    );
  const buttons = new Map(labels.map((each) => [each.name, control(each)]));
  for (const { name, key } of labels.filter((each) => each.key)) buttons.get(name).setAttribute("aria-keyshortcuts", key);
  byId("palette").classList.toggle("many", labels.length > FEW_LABELS && labels.every((each) => each.name.length <= 7));
  fill(byId("palette"), [...buttons.values()]);

  return (label) => {
    shown = label ?? "";
    draft.show("label", shown);
    for (const [name, each] of buttons) each.setAttribute("aria-pressed", name === label);
  };
}

/**
 * A choice from the open list counts at once. Arrows and letters change the closed dropdown at
 * every step, so those are a draft, which Esc drops.
 *
 * Chromium also reports the marked line as a change when Esc closes the list. A real choice is
 * followed there by a click, and comes in Firefox while the list is open. Any other change is a
 * draft for long enough to see whether Esc is released.
 */
function watchDropdown(dropdown, draft, { choose, saved }) {
  const { cursor } = draft;
  let stepping = false;
  let doubt; // the timer of a change that may have come from Esc
  // No event tells that the list has closed on the same label, so its opening ends the dropdown's turn.
  const listed = (yes) => dropdown.toggleAttribute("data-listed", yes);
  const take = () => {
    draft.save();
    cursor.focus();
  };
  const drop = () => {
    draft.drop();
    dropdown.value = saved();
    cursor.focus();
  };

  dropdown.addEventListener("pointerdown", () => listed(true));
  dropdown.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && doubt) drop();
    else if (dropdown.hasAttribute("data-listed")) return;
    else if (event.key === " " || event.key === "F4" || (event.altKey && event.key.startsWith("Arrow"))) {
      event.stopPropagation(); // this key opens the list
      listed(true);
    } else if (event.key === "Escape") drop();
    else if (event.key === "Enter") {
      event.preventDefault();
      cursor.focus();
    } else stepping = true;
  });
  dropdown.addEventListener("change", () => {
    const name = dropdown.value;
    const fromList = dropdown.hasAttribute("data-listed");
    draft.hold(dropdown, () => choose(name));
    clearTimeout(doubt);
    if (fromList && !dropdown.matches(":is(:open)")) doubt = setTimeout(take, LONGEST_PRESS);
    else if (fromList || !stepping) take();
  });
  dropdown.addEventListener("click", () => doubt && take());
  dropdown.addEventListener("keyup", ({ key }) => doubt && key === "Escape" && drop());
  dropdown.addEventListener("blur", () => {
    if (document.activeElement === dropdown) return; // only the window was left
    clearTimeout(doubt);
    doubt = undefined;
    stepping = false;
    listed(false);
    draft.save();
  });
}
