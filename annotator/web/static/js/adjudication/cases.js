// What was said about each unit, and the lead's decisions on their way to the server.

import { request } from "../desk/api.js";

const votes = (state) => JSON.stringify(state.labels.map((each) => [each.annotator, each.label]));

export class Cases {
  /** Called with a unit whose state changed. */
  onChange = () => {};
  /** Called with a unit and a message when its decision was refused, or needs another look. */
  onTrouble = () => {};
  /** Settles once every decision made so far has been answered. */
  answered = Promise.resolve();
  waiting = 0;
  /** Why a decision did not reach the server, by unit. It stands here until it is sent again. */
  failed = new Map();
  #stored;
  #shown = new Map(); // decisions that the server does not have yet
  #earlier = [];
  #unanswered = new Map(); // decisions whose reply was lost, and that the server may have all the same

  constructor({ units, scheme }) {
    this.#stored = units;
    this.scheme = scheme.name;
  }

  /** { labels, gold, guess, changed, wanted } */
  get(unit) {
    return this.#shown.get(unit) ?? this.stored(unit);
  }

  /** The same as the server has it. */
  stored(unit) {
    return this.#stored[unit.id];
  }

  /** The lead's own decision, as opposed to gold that follows from the labels. */
  decision(unit) {
    const { gold } = this.get(unit);
    return gold?.basis === "adjudicated" ? gold : null;
  }

  get canUndo() {
    return this.#earlier.length > 0;
  }

  /** As one step of undo. `decisionOf(unit)` gives { label, reason, evidence }, or null to take it back. */
  decide(units, decisionOf) {
    if (!units.length) return;
    this.#earlier.push(units.map((unit) => [unit, this.decision(unit)]));
    for (const unit of units) this.#send(unit, decisionOf(unit));
  }

  /** Gives the units that it changed. */
  undo() {
    const step = this.#earlier.pop() ?? [];
    for (const [unit, decision] of step) this.#send(unit, decision);
    return step.map(([unit]) => unit);
  }

  retry() {
    for (const unit of [...this.failed.keys()]) this.#send(unit, this.decision(unit));
  }

  #send(unit, decision) {
    const seen = this.get(unit);
    const shown = { ...seen, gold: decision && { ...decision, basis: "adjudicated" }, changed: false, wanted: !decision };
    const body = { scheme: this.scheme, unit: unit.id, label: decision?.label ?? null, reason: decision?.reason, evidence: decision?.evidence };
    this.#shown.set(unit, shown);
    this.failed.delete(unit);
    this.waiting++;
    this.onChange(unit);
    this.answered = this.answered.then(async () => {
      let trouble, failure;
      try {
        const tried = [...(this.#unanswered.get(unit) ?? []), body];
        this.#unanswered.set(unit, tried);
        const known = [this.stored(unit).gold, ...tried].map((each) => [each?.label ?? null, each?.reason ?? ""]);
        const stored = (this.#stored[unit.id] = await request(`decisions${location.search}`, { ...body, known }));
        this.#unanswered.delete(unit);
        if (decision && votes(stored) !== votes(seen)) trouble = "The final label is saved, but someone's label changed after you opened the paper.";
      } catch (error) {
        if (error.kind === "refused") trouble = `The final label was not saved. ${error.message}`;
        else failure = error.message;
      }
      if (this.#shown.get(unit) === shown) {
        if (failure) this.failed.set(unit, failure);
        else this.#shown.delete(unit);
      }
      this.waiting--;
      this.onChange(unit);
      if (trouble) this.onTrouble(unit, trouble);
      // The server answers again.
      if (!failure && !this.waiting) this.retry();
    });
  }
}
