// The two ways of choosing a label without a key: the dropdown, and a button for each.

import { Categories, fullName, partsOf, plainName } from "./categories.js";
import { byId, colourClass, element, fill } from "./elements.js";

const FEW_LABELS = 8;
const UNSCROLLED_LABELS = 12; // as in the style sheet
const WHOLE_SET = ";"; // the value of the line that sums a set up, which can be no label's name
const LONGEST_PRESS = 1000; // milliseconds; a key that is held for longer repeats

/**
 * A button runs the command `label-<id>`. The dropdown calls `choose(name)`, with "" for none, or
 * where a unit may have several labels with the one to toggle. `chosen()` follows a choice that was confirmed.
 * Gives the function that shows a value's name as chosen, or a list of those of a run's units.
 * Given another scheme as well, it turns the controls to that.
 */
export function labelControls(scheme, draft, choose, chosen = () => {}) {
  const [dropdown, palette] = [byId("label"), byId("palette")];
  const drawn = new Map(); // by scheme
  let [controls, shown] = [];

  function turnTo(asked) {
    if (controls?.scheme === asked) return;
    // The palette keeps the room of the largest, so that what is below it stays in its place.
    if (controls) controls.height ??= palette.offsetHeight;
    if (controls) palette.style.minHeight = `${Math.max(...[...drawn.values()].map((each) => each.height))}px`;
    if (!drawn.has(asked)) drawn.set(asked, drawControls(asked));
    controls = drawn.get(asked);
    const { labels } = asked;
    shown = controls.first.value;
    fill(dropdown, controls.lines);
    fill(palette, controls.parts);
    palette.classList.toggle("many", !asked.menu && labels.length > FEW_LABELS && labels.every((each) => each.name.length <= 7 && !plainName(each)));
  }

  turnTo(scheme);
  watchDropdown(dropdown, draft, { choose: (name) => (controls.scheme.multiple && name === WHOLE_SET) || choose(name), chosen, saved: () => shown });

  return (names, asked = scheme) => {
    turnTo(asked);
    const { categories, first, options, buttons } = controls;
    const { multiple } = asked;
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

function drawControls(scheme) {
  const { labels, multiple, menu } = scheme;
  const first = element("option", { value: multiple ? WHOLE_SET : "" }, "No label");
  const options = new Map(labels.map((each) => [each, element("option", { value: each.name }, fullName(each))]));
  // Titles that say little more than the names give their room to the groups' headings.
  const headed = menu && labels.every(({ name, title }) => !title || title.toLowerCase().includes(name.toLowerCase()));
  const buttons = new Map(labels.map((each) => [each, labelButton(each, !headed)]));
  const lines = menu ? inGroups(scheme, options, (label, own) => element("optgroup", { label }, own)) : [...options.values()];
  const parts = headed ? inGroups(scheme, buttons, (name, own) => [element("h3", { dir: "auto" }, name), own]) : [...buttons.values()];
  return { scheme, categories: new Categories(scheme), first, options, buttons, parts, lines: [first, lines] };
}

/** An open list is disturbed by any change to its lines. */
function setText(option, text) {
  if (option.textContent !== text) option.textContent = text;
}

/** The groups stand in the order of their first labels. */
function inGroups({ labels, groupings, menu }, controls, draw) {
  const groupOf = ({ name }) => Object.entries(groupings[menu]).find(([, names]) => names.includes(name))[0];
  return [...Map.groupBy(labels, groupOf)].map(([name, members]) => draw(name, members.map((each) => controls.get(each))));
}

function labelButton(category, titled) {
  const { id, name, key, description } = category;
  const title = plainName(category);
  return element(
    "button",
    { className: colourClass(category), title: description, "data-command": `label-${id}`, "aria-label": `${name} ${title}`.trim(), ...(key && { "aria-keyshortcuts": key }) },
    element("kbd", {}, key),
    element("span", {}, name, titled && title && [" ", element("small", {}, title)]),
  );
}

/** Only a long palette scrolls, and then nothing around it. */
function bringIntoView(palette, control) {
  if (palette.querySelectorAll("button").length <= UNSCROLLED_LABELS) return;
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
function watchDropdown(dropdown, draft, { choose, chosen, saved }) {
  const { cursor } = draft;
  let stepping = false;
  let doubt; // the timer of a change that may have come from Esc
  // No event tells that the list has closed on the same label, so its opening ends the dropdown's turn.
  const listed = (yes) => dropdown.toggleAttribute("data-listed", yes);
  const take = () => {
    const made = draft.exists;
    draft.save();
    cursor.focus();
    if (made) chosen();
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
      take();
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
