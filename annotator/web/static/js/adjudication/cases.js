// What was said about each unit, and the lead's decisions on their way to the server.

import { request } from "../desk/api.js";

const votes = (state) => JSON.stringify(state.labels.map((each) => [each.annotator, each.label]));

export class Cases {
  /** Called with a unit whose state changed. */
  onChange = () => {};
  /** Called with a unit and a message when its decision was not saved, or needs another look. */
  onTrouble = () => {};
  /** Settles once every decision made so far has been answered. */
  answered = Promise.resolve();
  waiting = 0;
  /** The decisions that could not be saved, by unit. */
  failed = new Map();
  #stored;
  #shown = new Map(); // decisions that the server has not answered yet
  #earlier = [];

  constructor({ units, scheme }) {
    this.#stored = units;
    this.scheme = scheme.name;
  }

  /** { labels, gold, guess, changed, wanted } */
  get(unit) {
    return this.#shown.get(unit) ?? this.#stored[unit.id];
  }

  /** The lead's own decision, as opposed to gold that follows from the labels. */
  decision(unit) {
    const { gold } = this.get(unit);
    return gold?.basis === "adjudicated" ? gold : null;
  }

  get canUndo() {
    return this.#earlier.length > 0;
  }

  /** `decision` is { label, reason, evidence }, or null to take the decision back. */
  decide(unit, decision) {
    this.#earlier.push([unit, this.decision(unit)]);
    this.#send(unit, decision);
  }

  /** Gives the unit that it changed. */
  undo() {
    const [unit, decision] = this.#earlier.pop() ?? [];
    if (unit) this.#send(unit, decision);
    return unit;
  }

  retry() {
    for (const [unit, decision] of [...this.failed]) this.#send(unit, decision);
  }

  #send(unit, decision) {
    const seen = this.get(unit);
    const shown = { ...seen, gold: decision && { ...decision, basis: "adjudicated" }, changed: false, wanted: !decision };
    const body = { scheme: this.scheme, unit: unit.id, label: null, ...decision };
    this.#shown.set(unit, shown);
    this.failed.delete(unit);
    this.waiting++;
    this.onChange(unit);
    this.answered = this.answered.then(async () => {
      let trouble;
      try {
        const stored = (this.#stored[unit.id] = await request(`decisions${location.search}`, body));
        if (decision && votes(stored) !== votes(seen)) trouble = "Saved, but a label here changed after you opened the paper. Look again.";
      } catch (error) {
        trouble = `${error.message} This decision was not saved.`;
        if (this.#shown.get(unit) === shown) this.failed.set(unit, decision);
      }
      if (this.#shown.get(unit) === shown) this.#shown.delete(unit);
      this.waiting--;
      this.onChange(unit);
      if (trouble) this.onTrouble(unit, trouble);
    });
  }
}
