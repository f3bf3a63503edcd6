// Building elements. Children that are strings become text, so users' words are never markup.

export const byId = (id) => document.getElementById(id);

/** `properties` holds DOM properties, and attributes where the name has a hyphen. */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") made.setAttribute(name, value);
    else made[name] = value;
  }
  return fill(made, ...children);
}

/** Replace the children. Lists are flattened, and what is null, false or empty is left out. */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return parent;
}

const drawnFrom = new WeakMap();

/**
 * Whether a part of the page has to be drawn again, given what it shows. A button that is replaced
 * between press and release loses the click, and the press itself may save a draft.
 */
export function isStale(part, ...shown) {
  const state = JSON.stringify(shown);
  const stale = drawnFrom.get(part) !== state;
  drawnFrom.set(part, state);
  return stale;
}

export const button = (className, onclick, ...children) =>
  element("button", { type: "button", className, onclick }, ...children);

export const colourClass = (category) => `colour-${category.colour.slice(1)}`;

/** A set of labels has a chip for each. */
export const chip = (category, more = "") =>
  category.members
    ? element("span", {}, category.members.map((each, at) => [at > 0 && " ", chip(each, more)]))
    : element("span", { className: `chip ${colourClass(category)} ${more}`, title: category.title }, category.name);

/** The chip of the label with this name, or the bare name if the scheme has none. */
export const chipNamed = (categories, name) => (categories.get(name) ? chip(categories.get(name)) : name);

/** The chips of the labels that words could go to. `choose(label)` follows a press. */
export const ownerChips = (labels, choose) =>
  labels.length ? labels.map((each) => button(`chip ${colourClass(each)}`, () => choose(each), each.name)) : "the label that you give next";

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** A model's confidence, which is never shown as certainty. A named model may give none. */
export const confidence = (share) => (share === null ? "" : `${Math.min(Math.round(share * 100), 99)}%`);
