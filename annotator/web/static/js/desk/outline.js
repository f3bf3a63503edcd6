// The paper's sections, each with a strip of its labels and a count of what is left.

import { partsOf } from "./categories.js";
import { button, byId, chip, element, fill } from "./elements.js";

const PLAIN_OPACITY = 0.8;
const HEIGHT = 12; // of a strip, which a unit's labels share from top to bottom

let stopFollowing; // takes the last paper's outline off the cursor

/**
 * `stateOf(unit)` gives { category, open, labelled }, the last only if a category is not enough. A section with none that `isTask(unit)` gets no count.
 * Gives the function that brings a list of units up to date, which in turn gives the paper's totals.
 */
export function drawOutline(paper, cursor, stateOf, isTask = () => true) {
  const rows = new Map();
  const states = new Map();
  const counts = new Map();
  const totals = { labelled: 0, open: 0 };
  const tally = element("p", { className: "tally" });

  for (const section of paper.sections.filter((each) => each.units.length || (each.title && each.level <= 1))) {
    const strip = section.units.length > 0 && element("canvas", { width: section.units.length, height: HEIGHT, "aria-hidden": true });
    const left = element("small");
    const open = () => {
      const first = section.units.find((unit) => states.get(unit).open) ?? section.units[0];
      if (first) cursor.go(first);
      else cursor.reveal(section.heading);
    };
    const title = section.title || "Text";
    const control = button(strip ? "" : "context", open, element("span", { dir: "auto", title }, title), left, strip);
    // One pixel's width a unit, stretched: a paper of any length costs the same to keep up to date.
    const pen = strip && strip.getContext("2d", { willReadFrequently: true });
    rows.set(section, { control, left, pen, open: 0, hasTask: section.units.some(isTask) });
  }
  const items = [...rows].map(([section, row]) => element("li", { className: section.level > 1 ? "deep" : "" }, row.control));
  fill(byId("outline"), element("ol", {}, items), tally);

  let current;
  const follow = ({ section }) => {
    const { control } = rows.get(section);
    if (control === current) return;
    current?.removeAttribute("aria-current");
    (current = control).setAttribute("aria-current", "true");
    requestAnimationFrame(() => control.scrollIntoView({ block: "nearest" }));
  };
  stopFollowing?.();
  stopFollowing = cursor.onMove(follow);
  if (cursor.unit) follow(cursor.unit);

  function count(row, { category, open, labelled = category }, by) {
    for (const label of partsOf(category)) counts.set(label, (counts.get(label) ?? 0) + by);
    totals.labelled += labelled ? by : 0;
    totals.open += open ? by : 0;
    row.open += open ? by : 0;
  }

  return (units) => {
    for (const unit of units) {
      const row = rows.get(unit.section);
      const state = stateOf(unit);
      count(row, states.get(unit) ?? {}, -1);
      count(row, state, 1);
      if (states.get(unit)?.category) row.pen.clearRect(unit.place, 0, 1, HEIGHT);
      states.set(unit, state);
      const labels = partsOf(state.category);
      for (const [at, { colour, plain }] of labels.entries()) {
        Object.assign(row.pen, { fillStyle: colour, globalAlpha: plain ? PLAIN_OPACITY : 1 });
        row.pen.fillRect(unit.place, (at * HEIGHT) / labels.length, 1, HEIGHT / labels.length);
      }
    }
    for (const row of new Set(units.map((unit) => rows.get(unit.section)))) {
      row.left.textContent = row.open ? `${row.open} left` : row.hasTask ? "done" : "";
    }
    const used = [...counts].filter(([, number]) => number).sort((a, b) => b[1] - a[1]);
    fill(tally, used.map(([category, number]) => fill(chip(category), `${category.name} ${number}`)));
    return totals;
  };
}
