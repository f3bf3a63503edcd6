// The model's guesses, which follow the label on the sentence before.

import { request } from "./api.js";
import { partsOf } from "./categories.js";
import { evidenceOf, passagesOf } from "./passages.js";

// A guess is shown once its confidence has come this share of the way from chance to certainty.
const WORTH_SHOWING = 0.15;

const own = (byLabel = {}, name) => (Object.hasOwn(byLabel, name) ? byLabel[name] : undefined);

const reasonsApart = (category, reasons) =>
  partsOf(category).filter(({ name }) => own(reasons, name)).map(({ name }) => `${name}: ${reasons[name]}`).join("; ");

export class Suggestions {
  /** Called with the units whose suggestion may have changed. */
  onChange = () => {};
  /** Whether this paper may have suggestions. */
  assisted = false;
  /** True while the first suggestions for this paper are on their way. */
  awaited = false;
  #version;
  #byUnit = new Map();
  #held = new Map(); // what the selected units showed when a new model came

  /** For one question on the paper that has come onto the page. There are none until they are fetched. */
  constructor(cursor, { labels, news }) {
    Object.assign(this, { cursor, labels, assisted: news.assisted, awaited: Boolean(news.suggestions_version) });
  }

  /** Units that the cursor has left may show a new model's guesses. */
  afterMove() {
    const { run } = this.cursor;
    const left = [...this.#held.keys()].filter((unit) => !run.includes(unit));
    for (const unit of left) this.#held.delete(unit);
    if (left.length) this.onChange(left);
  }

  whyNone(unit) {
    if (!this.assisted) return "Blind: no suggestions";
    if (this.#guess(unit)) return "Too unsure to suggest";
    return this.#version !== undefined ? "No suggestion" : this.awaited ? "…" : "No suggestions yet";
  }

  /** { category, confidence, reason, second, by, shownBy }, or null. `by` is a named model, which may give no confidence. */
  get(unit) {
    const guess = this.#guess(unit);
    const { labels, multiple } = this.labels.categories;
    const chance = 1 / (labels.length + (multiple ? 1 : 0));
    // What is not shown is not accepted or recorded as shown either.
    return guess && (guess.confidence === null || guess.confidence >= chance + WORTH_SHOWING * (1 - chance)) ? guess : null;
  }

  #guess(unit) {
    const stored = this.#stored(unit);
    if (!stored) return null;
    // After context, as after a sentence with no label, the guess is the one that assumes nothing.
    const given = unit.follows && this.labels.get(unit.follows).label;
    const following = own(stored.after, given);
    const [guess, second] = following ?? stored.guesses;
    const known = (each) => {
      // A label that was just renamed is unknown until the model has trained again.
      const category = this.labels.categories.get(each?.label);
      return category ? { category, confidence: each.confidence } : null;
    };
    const best = known(guess);
    const sequence = following && guess.label !== stored.guesses[0].label && `follows ${given}`;
    const reason = own(stored.reasons, guess.label) ?? reasonsApart(best?.category, stored.reasons);
    return best && { ...best, by: stored.by, shownBy: stored.shown_by, second: known(second), reason: [reason, sequence].filter(Boolean).join(", ") };
  }

  /** The words that the model would give as evidence for one label on the unit. */
  span(unit, label) {
    const span = label && own(this.#stored(unit)?.evidence, label.name);
    return evidenceOf(passagesOf(span).map((each) => ({ ...each, sentence: each.sentence && `${this.cursor.paper.id}/${each.sentence}` })));
  }

  /** `version` is the newest that the server has for this person, or null. */
  async fetch(version) {
    if (!version || version === this.#version) return;
    const { labels } = this;
    const reply = await request(`assignments/${labels.common.assignment}/suggestions`);
    if (labels.paper !== this.cursor.paper) return;
    this.awaited = false;
    if (!reply.suggestions) return this.onChange(this.cursor.run);
    for (const unit of this.cursor.run) {
      if (this.get(unit)) this.#held.set(unit, this.#stored(unit));
    }
    const whose = { by: reply.by, shown_by: reply.shown_by };
    this.#byUnit = new Map(reply.suggestions.map((each) => [`${this.cursor.paper.id}/${each.unit}`, { ...whose, ...each }]));
    this.#version = reply.version;
    return this.onChange(this.cursor.paper.units);
  }

  #stored(unit) {
    return this.#held.get(unit) ?? this.#byUnit.get(unit.id);
  }
}
