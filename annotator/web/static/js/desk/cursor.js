// The current unit, the run that Shift extends from it, and keeping them in view.

const READING_LINE = 0.3; // where on the sheet the current unit is put when it has to scroll
const SETTLING_FRAMES = 8;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class Cursor {
  /** A sentence with no unit of its own that was clicked since the last move. */
  pointed = null;
  /** Called while the cursor still stands where it was. */
  beforeMove = () => {};
  /** Called with 1 or -1 for a step beyond the paper's last unit or its first. */
  onEdge = () => {};
  #anchor;
  #dressed = [];
  #listeners = new Set();

  constructor(paper) {
    this.sheet = paper.root.parentElement;
    this.turnTo(paper);
  }

  /** Put a paper on the page. Nobody is told until the cursor goes to a unit of it. */
  turnTo(paper) {
    this.paper = paper;
    this.unit = this.#anchor = paper.units[0];
    paper.root.replaceChildren(...paper.blocks);
    this.sheet.scrollTop = 0;
  }

  /** The selected units, in reading order. */
  get run() {
    const ends = [this.#anchor.index, this.unit.index];
    return this.paper.units.slice(Math.min(...ends), Math.max(...ends) + 1);
  }

  /** The end of the run from which it was extended. */
  get anchor() {
    return this.#anchor;
  }

  /** The heading of the panel. */
  get place() {
    const { unit, run, paper } = this;
    if (run.length > 1) return `${run.length} ${paper.kind}s selected`;
    return `${paper.kind === "sentence" ? "Sentence" : "Citation"} ${unit.index + 1} of ${paper.units.length}`;
  }

  /** What the selected units, or the given ones, have in common by `read(unit)`, or else `mixed`. */
  shared(read, mixed, units = this.run) {
    const values = new Set(units.map(read));
    return values.size === 1 ? read(units[0]) : mixed;
  }

  /** Give the keys back to the paper. */
  focus() {
    this.paper.root.focus({ preventScroll: true });
  }

  /** Gives the function that takes the listener off again. */
  onMove(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Go to a unit. With `from`, select all between the two. Listeners get the `question` to ask there. Nothing happens without a unit. */
  go(unit, { from = unit, scroll = true, question } = {}) {
    if (!unit) return;
    this.beforeMove();
    this.unit = unit;
    this.pointed = null;
    this.#anchor = from;
    this.#dress();
    for (const listener of this.#listeners) listener(unit, question);
    if (scroll) this.reveal(unit.elements[0]);
  }

  extendTo(unit, scroll = true) {
    this.go(unit, { from: this.#anchor, scroll });
  }

  /** Leave the run, at whichever end of it the cursor stands. `by` is 1 or -1. A key that is `held` stays in the paper. */
  step(by, held = false) {
    const unit = this.paper.units[this.#end(by).index + by];
    if (unit) return this.go(unit);
    this.extendTo(this.unit);
    return held || this.onEdge(by);
  }

  extend(by) {
    this.extendTo(this.paper.units[this.unit.index + by]);
  }

  /** The first unit beyond the run that passes a test, going round the paper's end. `by` is 1 or -1. */
  find(test, by = 1) {
    const { units } = this.paper;
    const { index } = this.#end(by);
    for (let steps = 1; steps <= units.length; steps++) {
      const unit = units.at((index + steps * by) % units.length);
      if (test(unit)) return unit;
    }
    return undefined;
  }

  /** The units that can be read whole without scrolling. */
  onScreen() {
    const view = this.sheet.getBoundingClientRect();
    const box = (each) => each.getBoundingClientRect();
    const shows = (each) => box(each).bottom > view.top && box(each).top < view.bottom;
    const near = new Set(this.paper.paragraphs.filter(({ element }) => element && shows(element.parentElement) && shows(element)));
    const whole = (each) => box(each).top >= view.top && box(each).bottom <= view.bottom;
    return this.paper.units.filter((unit) => near.has(unit.sentence.paragraph) && whole(unit.sentence.element));
  }

  /** Scroll only when an element or range nears an edge, so that the text mostly stands still. */
  reveal(target) {
    const view = this.sheet.getBoundingClientRect();
    const box = target.getBoundingClientRect();
    if (box.top >= view.top + view.height * 0.08 && box.bottom <= view.bottom - view.height * 0.18) return;
    const line = Math.min(view.height * READING_LINE, Math.max((view.height - box.height) / 2, 16));
    const visible = box.top >= view.top && box.bottom <= view.bottom;
    const distance = () => target.getBoundingClientRect().top - view.top - line;
    this.sheet.scrollBy({ top: distance(), behavior: visible && !calm.matches ? "smooth" : "instant" });
    if (visible) return;
    // Paragraphs take their true height only once they are near the screen, and each correction
    // can bring more of them near.
    const { unit } = this;
    const settle = (frames) => {
      if (this.unit !== unit) return;
      this.sheet.scrollBy({ top: distance(), behavior: "instant" });
      if (frames) requestAnimationFrame(() => settle(frames - 1));
    };
    requestAnimationFrame(() => settle(SETTLING_FRAMES));
  }

  #end(by) {
    return this.run.at(by > 0 ? -1 : 0);
  }

  #dress() {
    for (const [each, name] of this.#dressed) each.classList.remove(name);
    const { sentence, citation } = this.unit;
    this.#dressed = [
      ...this.run.flatMap((unit) => unit.elements.map((each) => [each, "selected"])),
      [this.unit.elements[0], "current"],
      [sentence.paragraph.element, "here"],
      ...(citation ? [[sentence.element, "around"]] : []),
    ];
    for (const [each, name] of this.#dressed) each.classList.add(name);
  }
}

export function movingCommands(cursor) {
  const group = "Move";
  return [
    { group, name: "next", does: "Next", keys: ["ArrowDown", "ArrowRight", "j"], repeats: true, run: (key) => cursor.step(1, key?.repeat) },
    { group, name: "previous", does: "Previous", keys: ["ArrowUp", "ArrowLeft", "k"], repeats: true, run: (key) => cursor.step(-1, key?.repeat) },
    { group, does: "First", keys: ["Home"], run: () => cursor.go(cursor.paper.units[0]) },
    { group, does: "Last", keys: ["End"], run: () => cursor.go(cursor.paper.units.at(-1)) },
  ];
}

/** The unit that an address's `#s12` names. A sentence stands for its first citation, and the reverse. */
export function unitInAddress(paper) {
  const id = `${paper.id}/${location.hash.slice(1)}`;
  const holds = ({ sentence }) => sentence.id === id || sentence.citations.some((each) => each.id === id);
  return location.hash ? (paper.byId.get(id) ?? paper.units.find(holds)) : undefined;
}
