// The two ways of choosing a label without a key: the dropdown, and a button for each.

import { Categories, fullName, partsOf, plainName } from "./categories.js";
import { byId, colourClass, element, fill } from "./elements.js";

const FEW_LABELS = 8;
const UNSCROLLED_LABELS = 12; // as in the style sheet
const WHOLE_SET = ";"; // the value of the line that sums a set up, which can be no label's name
const LONGEST_PRESS = 1000; // milliseconds; a key that is held for longer repeats

/**
 * A button runs the command `label-<id>`. The dropdown calls `choose(name)`, with "" for none, or
 * where a unit may have several labels with the one to toggle.
 * Gives the function that shows a value's name as chosen, or a list of those of a run's units.
 */
export function labelControls(scheme, draft, choose) {
  const { labels, multiple } = scheme;
  const categories = new Categories(scheme);
  const dropdown = byId("label");
  const first = element("option", { value: multiple ? WHOLE_SET : "" }, "No label");
  const options = new Map(labels.map((each) => [each, element("option", { value: each.name }, fullName(each))]));
  fill(dropdown, first, inGroups(scheme, options));

  let shown = first.value;
  watchDropdown(dropdown, draft, { choose: (name) => (multiple && name === WHOLE_SET) || choose(name), saved: () => shown });

  const buttons = new Map(labels.map((each) => [each, labelButton(each)]));
  const palette = fill(byId("palette"), [...buttons.values()]);
  palette.classList.toggle("many", labels.length > FEW_LABELS && labels.every((each) => each.name.length <= 7 && !plainName(each)));

  return (names) => {
    const values = [names].flat().map((name) => categories.get(name));
    const [value, ...others] = new Set(values);
    if (multiple) setText(first, others.length ? "Different labels" : (value?.name ?? "No label"));
    else shown = others.length ? "" : (value?.name ?? "");
    draft.show("label", shown);
    for (const [label, each] of buttons) {
      const having = values.filter((one) => partsOf(one).includes(label)).length;
      const pressed = having === values.length ? "true" : having && multiple ? "mixed" : "false";
      if (pressed === "true" && each.getAttribute("aria-pressed") !== pressed) bringIntoView(palette, each);
      each.setAttribute("aria-pressed", pressed);
      if (multiple) setText(options.get(label), `${pressed === "true" ? "✓ " : ""}${fullName(label)}`);
    }
  };
}

/** An open list is disturbed by any change to its lines. */
function setText(option, text) {
  if (option.textContent !== text) option.textContent = text;
}

/** The groups stand in the order of their first labels. */
function inGroups({ labels, groupings, menu }, options) {
  if (!menu) return [...options.values()];
  const groupOf = ({ name }) => Object.entries(groupings[menu]).find(([, names]) => names.includes(name))[0];
  return [...Map.groupBy(labels, groupOf)].map(([label, members]) => element("optgroup", { label }, members.map((each) => options.get(each))));
}

function labelButton(category) {
  const { id, name, key, description } = category;
  const title = plainName(category);
  return element(
    "button",
    { className: colourClass(category), title: description, "data-command": `label-${id}`, "aria-label": `${name} ${title}`.trim(), ...(key && { "aria-keyshortcuts": key }) },
    element("kbd", {}, key),
    element("span", {}, name, title && [" ", element("small", {}, title)]),
  );
}

/** Only a long palette scrolls, and then nothing around it. */
function bringIntoView(palette, control) {
  if (palette.children.length <= UNSCROLLED_LABELS) return;
  const [frame, box] = [palette, control].map((each) => each.getBoundingClientRect());
  palette.scrollTop += Math.min(box.top - frame.top, 0) + Math.max(box.bottom - frame.bottom, 0);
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
