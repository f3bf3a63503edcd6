// This person's labels on this paper: what the server has, and what is on its way.

import { newId } from "./outbox.js";

const EMPTY = Object.freeze({ label: null, evidence: null, note: "", unsure: false, how: "chosen", shown: null, seconds: 0 });

const stateIn = (source) => Object.fromEntries(Object.entries(EMPTY).map(([key, none]) => [key, source[key] ?? none]));
const essence = ({ label, evidence, note, unsure }) => JSON.stringify([label, evidence?.text, evidence?.sentence, evidence?.start, note, unsure]);

export class Labels {
  /** Called with the units whose state changed. */
  onChange = () => {};
  /** The id of the unit that was changed last. */
  last;
  #saved = new Map(); // unit id → { state, version }
  #pending = new Map(); // unit id → the last of its entries in the outbox

  /** `mode` is "paper", "stream" or "queue". */
  constructor(paper, { news, last }, { scheme, versions, outbox, history, mode }) {
    Object.assign(this, { paper, scheme, outbox, history, last, inQueue: mode === "queue", inStream: mode !== "paper" });
    this.categories = new Map(scheme.labels.map((each) => [each.name, each]));
    this.common = {
      scheme: scheme.name,
      assignment: news.assignment.id,
      scheme_version: versions.scheme_version,
      guideline_version: versions.guideline_version || null,
      ...(mode === "stream" && { hand_in: true }),
    };
    this.merge(news.labels);
    for (const entry of outbox.entries.filter((each) => this.#isMine(each))) {
      this.#pending.set(entry.operation.unit, entry);
      if (!entry.inQueue) this.last = entry.operation.unit;
    }
  }

  get(unit) {
    const entry = this.#pending.get(unit.id);
    return entry ? this.#stateOf(entry) : (this.#saved.get(unit.id)?.state ?? EMPTY);
  }

  category(unit) {
    return this.categories.get(this.get(unit).label);
  }

  isIncomplete(unit) {
    return this.category(unit)?.evidence === "required" && !this.get(unit).evidence;
  }

  /** Whether the unit still wants attention. */
  isOpen(unit) {
    const { label, unsure } = this.get(unit);
    return !label || unsure || this.isIncomplete(unit);
  }

  get isSaving() {
    return this.#pending.size > 0;
  }

  /** Change units as one step of undo. `fieldsOf(unit)` gives the fields that change. */
  change(units, fieldsOf, seconds) {
    const step = units
      .map((unit) => ({ unit, before: this.get(unit), after: { ...this.get(unit), ...fieldsOf(unit) } }))
      .filter(({ before, after }) => essence(before) !== essence(after));
    if (!step.length) return;
    this.history.add({ labels: this, changes: step });
    this.#send(step, "after", seconds / step.length);
  }

  /** Take a step of the history. `action` is "undo" or "redo". */
  replay(changes, action) {
    this.#send(changes, action === "undo" ? "before" : "after", 0);
  }

  /** Take in labels from the server that are newer than those known here. */
  merge(labels) {
    const newer = Object.entries(labels).filter(([id, label]) => this.#keep(id, stateIn(label), label.version));
    this.#changedElsewhere(newer.map(([id]) => id).filter((id) => !this.#pending.has(id)));
  }

  /** Take in the server's answers to entries of the outbox, which may be another tab's. */
  settle(answers) {
    const [own, others] = [[], []];
    for (const [entry, answer] of answers.filter(([each]) => this.#isMine(each))) {
      const { id, unit } = entry.operation;
      const waited = this.#pending.get(unit);
      if (waited?.operation.id === id) this.#pending.delete(unit);
      const state = { ...this.#stateOf(entry), evidence: answer.evidence ?? null };
      const kept = answer.status === "saved" && this.#keep(unit, state, answer.version);
      const overtaken = answer.status !== "saved" || this.#saved.get(unit).version > answer.version;
      if (waited ? overtaken && !this.#pending.has(unit) : kept) others.push(unit);
      else if (answer.evidence) own.push(unit);
    }
    this.#changedElsewhere(others);
    this.#tell(own);
  }

  #send(step, side, seconds) {
    const entries = step.map(({ unit, [side]: state }) => {
      const earlier = this.#pending.get(unit.id)?.operation;
      const base = earlier ? earlier.base : (this.#saved.get(unit.id)?.version ?? 0);
      const spent = Math.round((this.get(unit).seconds + seconds) * 1000) / 1000; // over all its changes
      const operation = { id: newId(), unit: unit.id, ...this.common, ...state, seconds: spent, base, follows: earlier?.id };
      // The label's id outlives a renaming, and the text tells the person what a refused entry was.
      const entry = { operation, labelId: this.categories.get(state.label)?.id, text: unit.text, inQueue: this.inQueue };
      this.#pending.set(unit.id, entry);
      this.last = unit.id;
      return entry;
    });
    this.outbox.add(entries);
    this.onChange(step.map(({ unit }) => unit));
  }

  #keep(id, state, version) {
    if (version <= (this.#saved.get(id)?.version ?? 0)) return false;
    this.#saved.set(id, { state, version });
    return true;
  }

  /** Undo must not reach past what was done elsewhere, or it would overwrite that. */
  #changedElsewhere(ids) {
    if (!ids.length) return;
    const gone = new Set(ids);
    this.history.forget(this, (unit) => gone.has(unit.id));
    this.#tell(ids);
  }

  #tell(ids) {
    const units = ids.map((id) => this.paper.byId.get(id)).filter(Boolean);
    if (units.length) this.onChange(units);
  }

  #isMine({ operation }) {
    return operation.assignment === this.common.assignment;
  }

  #stateOf({ operation, labelId }) {
    return { ...stateIn(operation), label: this.scheme.labels.find((each) => each.id === labelId)?.name ?? null };
  }
}
