// The two ways of choosing a label without a key: the dropdown, and a button for each.

import { byId, colourClass, element, fill } from "./elements.js";

const FEW_LABELS = 8;

/**
 * A button runs the command `label-<id>`, and the dropdown calls `choose(name)`, with "" for none.
 * Gives the function that shows a label's name as chosen.
 */
export function labelControls({ labels, groupings, menu }, choose, toPaper) {
  const dropdown = byId("label");
  const option = ({ name, title }) => element("option", { value: name }, title && title.toLowerCase() !== name.toLowerCase() ? `${name}: ${title}` : name);
  const group = ([label, names]) => element("optgroup", { label }, labels.filter((each) => names.includes(each.name)).map(option));
  fill(dropdown, element("option", { value: "" }, "No label"), menu ? Object.entries(groupings[menu]).map(group) : labels.map(option));

  let byKeys = false;
  dropdown.addEventListener("pointerdown", () => (byKeys = false));
  dropdown.addEventListener("keydown", (event) => {
    byKeys = true;
    if (event.key !== "Enter") return;
    event.preventDefault();
    toPaper();
  });
  dropdown.addEventListener("change", () => {
    choose(dropdown.value);
    // Arrows in a closed dropdown change it at every step, so it keeps the focus for them.
    if (!byKeys) toPaper();
    byKeys = false;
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
