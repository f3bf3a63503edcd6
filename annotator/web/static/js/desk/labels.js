// This person's labels on this paper: what the server has, and what is on its way.

import { Categories } from "./categories.js";
import { newId } from "./outbox.js";
import { evidenceOf, lackingIn, passageKey, passagesOf } from "./passages.js";

const EMPTY = Object.freeze({ label: null, evidence: null, note: "", unsure: false, how: "chosen", shown: null, shown_by: null, seconds: 0 });

const stateIn = (source) => Object.fromEntries(Object.entries(EMPTY).map(([key, none]) => [key, source[key] ?? none]));
const essence = ({ label, evidence, note, unsure }) => JSON.stringify([label, passagesOf(evidence).map(passageKey), note, unsure]);

/** Evidence whose passages are for these labels, in order. It stays as it is if their number differs. */
function withOwners(evidence, names) {
  const passages = passagesOf(evidence);
  return passages.length === names?.length ? evidenceOf(passages.map((each, at) => ({ ...each, label: names[at] }))) : evidence;
}

export class Labels {
  /** Called with the units whose state changed. */
  onChange = () => {};
  /** The id of the unit that was changed last. */
  last;
  #saved = new Map(); // unit id → { state, version }
  #pending = new Map(); // unit id → the last of its entries in the outbox
  #held = new Map(); // unit → { state, seconds } of an answer in practice that is still being put together
  #handInDue = false;

  /** `mode` is "paper", "stream" or "queue". */
  constructor(paper, { news, last }, { scheme, versions, outbox, history, mode }) {
    Object.assign(this, { paper, scheme, outbox, history, last, inQueue: mode === "queue", inStream: mode !== "paper" });
    this.categories = new Categories(scheme);
    this.isPractice = Boolean(news.practice);
    this.common = {
      scheme: scheme.name,
      assignment: news.assignment.id,
      scheme_version: versions.scheme_version,
      guideline_version: versions.guideline_version || null,
      // The label that finishes a paper may not be its unit's last.
      ...(mode === "stream" && { hand_in: scheme.multiple ? "later" : true }),
    };
    this.merge(news.labels);
    for (const entry of outbox.entries.filter((each) => this.#isMine(each))) {
      this.#pending.set(entry.operation.unit, entry);
      this.#handInDue = this.common.hand_in === "later";
      if (!entry.inQueue) this.last = entry.operation.unit;
    }
  }

  get(unit) {
    return this.#held.get(unit)?.state ?? this.#sent(unit);
  }

  category(unit) {
    return this.categories.get(this.get(unit).label);
  }

  /** Those of its labels that need evidence and have none. */
  lacking(unit) {
    return lackingIn(this.category(unit), this.get(unit).evidence);
  }

  isIncomplete(unit) {
    return this.lacking(unit).length > 0;
  }

  /** Whether the unit still wants attention. */
  isOpen(unit) {
    const { label, unsure } = this.get(unit);
    return !label || unsure || this.isIncomplete(unit);
  }

  get isSaving() {
    return this.#pending.size > 0;
  }

  get isHolding() {
    return this.#held.size > 0;
  }

  /** Send the answers in practice that were held back, since only the first that is saved counts. */
  sendHeld(except = []) {
    const due = [...this.#held].filter(([unit]) => !except.includes(unit)).map(([unit, change]) => ({ unit, ...change }));
    for (const { unit } of due) this.#held.delete(unit);
    const changes = due.filter(({ unit, state }) => essence(state) !== essence(this.#sent(unit)));
    if (changes.length) this.#send(changes);
  }

  /** On leaving a stream's paper whose changes put off its hand-in. Gives whether that was asked for. */
  handInIfFinished() {
    const { units } = this.paper;
    if (!this.#handInDue || units.some((unit) => this.isOpen(unit))) return false;
    this.#handInDue = false;
    const unit = units.at(-1);
    const operation = { id: newId(), unit: unit.id, ...this.common, label: this.get(unit).label, hand_in: "only" };
    this.outbox.add([{ operation, text: unit.text }]);
    return true;
  }

  /** Change units as one step of undo. `fieldsOf(unit)` gives the fields that change. */
  change(units, fieldsOf, seconds) {
    const step = units
      .map((unit) => ({ unit, before: this.get(unit), after: { ...this.get(unit), ...fieldsOf(unit) } }))
      .filter(({ before, after }) => essence(before) !== essence(after));
    if (!step.length) return;
    this.history.add({ labels: this, changes: step });
    this.#take(step, "after", seconds / step.length);
  }

  /** Take a step of the history. `action` is "undo" or "redo". */
  replay(changes, action) {
    this.#take(changes, action === "undo" ? "before" : "after", 0);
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
      const sent = this.#stateOf(entry);
      // The answer has the passages' places, but names their labels as the scheme does today.
      const state = { ...sent, evidence: withOwners(answer.evidence ?? null, passagesOf(sent.evidence).map((each) => each.label)) };
      const kept = answer.status === "saved" && this.#keep(unit, state, answer.version);
      const overtaken = answer.status !== "saved" || this.#saved.get(unit).version > answer.version;
      if (waited ? overtaken && !this.#pending.has(unit) : kept) others.push(unit);
      else if (answer.evidence) own.push(unit);
    }
    this.#changedElsewhere(others);
    this.#tell(own);
  }

  #sent(unit) {
    const entry = this.#pending.get(unit.id);
    return entry ? this.#stateOf(entry) : (this.#saved.get(unit.id)?.state ?? EMPTY);
  }

  #take(step, side, seconds) {
    const changes = step.map(({ unit, [side]: state }) => ({ unit, state, seconds: seconds + (this.#held.get(unit)?.seconds ?? 0) }));
    const waits = this.isPractice && this.scheme.multiple && changes.some(({ unit }) => !this.#sent(unit).label);
    if (!waits) return this.#send(changes);
    for (const { unit, ...change } of changes) this.#held.set(unit, change);
    return this.onChange(step.map(({ unit }) => unit));
  }

  #send(changes) {
    const idOf = (name) => this.categories.get(name)?.id;
    const entries = changes.map(({ unit, state, seconds }) => {
      this.#held.delete(unit);
      const earlier = this.#pending.get(unit.id)?.operation;
      const base = earlier ? earlier.base : (this.#saved.get(unit.id)?.version ?? 0);
      const spent = Math.round((this.get(unit).seconds + seconds) * 1000) / 1000; // over all its changes
      const operation = { id: newId(), unit: unit.id, ...this.common, ...state, seconds: spent, base, follows: earlier?.id };
      // Labels' ids outlive a renaming, and the text tells the person what a refused entry was.
      const entry = { operation, labelId: idOf(state.label), text: unit.text, inQueue: this.inQueue };
      if (this.scheme.multiple) entry.passageLabelIds = passagesOf(state.evidence).map((each) => idOf(each.label));
      this.#pending.set(unit.id, entry);
      this.last = unit.id;
      return entry;
    });
    this.#handInDue = this.common.hand_in === "later";
    this.outbox.add(entries);
    this.onChange(changes.map(({ unit }) => unit));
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

  /** Whether an entry is a change to one of this paper's units. */
  #isMine({ operation }) {
    return operation.assignment === this.common.assignment && operation.hand_in !== "only";
  }

  #stateOf({ operation, labelId, passageLabelIds }) {
    const nameOf = (id) => this.categories.withId(id)?.name;
    const state = stateIn(operation);
    return { ...state, label: nameOf(labelId) ?? null, evidence: withOwners(state.evidence, passageLabelIds?.map(nameOf)) };
  }
}
