// The two ways of choosing a label without a key: the dropdown, and a button for each.

import { byId, colourClass, element, fill } from "./elements.js";

const FEW_LABELS = 8;

/**
 * A button runs the command `label-<id>`, and the dropdown calls `choose(name)`, with "" for none.
 * Arrows change a closed dropdown at every step, and `step(name)` gets those passing choices.
 * Gives the function that shows a label's name as chosen.
 */
export function labelControls({ labels, groupings, menu }, choose, toPaper, step = choose) {
  const dropdown = byId("label");
  const option = ({ name, title }) => element("option", { value: name }, title && title.toLowerCase() !== name.toLowerCase() ? `${name}: ${title}` : name);
  const group = ([label, names]) => element("optgroup", { label }, labels.filter((each) => names.includes(each.name)).map(option));
  fill(dropdown, element("option", { value: "" }, "No label"), menu ? Object.entries(groupings[menu]).map(group) : labels.map(option));

  let stepping = false;
  for (const name of ["pointerdown", "keyup", "focus"]) dropdown.addEventListener(name, () => (stepping = false));
  dropdown.addEventListener("keydown", (event) => {
    stepping = !event.altKey && event.key !== " ";
    if (event.key !== "Enter") return;
    event.preventDefault();
    toPaper();
  });
  dropdown.addEventListener("change", () => {
    (stepping ? step : choose)(dropdown.value);
    if (!stepping) toPaper();
  });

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
    dropdown.value = label ?? "";
    for (const [name, each] of buttons) each.setAttribute("aria-pressed", name === label);
  };
}
