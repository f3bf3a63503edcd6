// The steps that undo and redo take, in whichever papers they were made.

/** A step is { labels, changes }: one paper's labels, and a { unit, before, after } for each unit. */
export class History {
  #steps = { undo: [], redo: [] };

  add(step) {
    this.#steps.undo.push(step);
    this.#steps.redo = [];
  }

  /** The step that `action`, "undo" or "redo", would take. */
  next(action) {
    return this.#steps[action].at(-1);
  }

  /** Give that step, and keep it for the opposite action. */
  take(action) {
    const step = this.#steps[action].pop();
    if (step) this.#steps[action === "undo" ? "redo" : "undo"].push(step);
    return step;
  }

  /** Drop the changes to one paper's labels: all of them, or those whose unit passes a test. */
  forget(labels, test = () => true) {
    const rest = (step) =>
      step.labels === labels ? { labels, changes: step.changes.filter(({ unit }) => !test(unit)) } : step;
    for (const [action, steps] of Object.entries(this.#steps)) {
      this.#steps[action] = steps.map(rest).filter((step) => step.changes.length);
    }
  }
}
