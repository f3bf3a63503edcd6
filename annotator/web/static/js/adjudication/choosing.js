// Where a unit may have several labels: the set that the lead puts together before confirming it.

import { partsOf } from "../desk/categories.js";
import { byId, fill, isStale, ownerChips } from "../desk/elements.js";
import { carriedOver, evidenceOf, isFor, lackingIn, ownedBy, passagesOf } from "../desk/passages.js";

export class Choosing {
  /** { category, evidence } by unit, until it is confirmed or dropped. */
  pending = new Map();
  #owner;

  constructor(cursor, cases, categories) {
    Object.assign(this, { cursor, cases, categories });
    cursor.onMove(() => (this.#owner = undefined));
  }

  /** It starts from the gold or, without that, from the labels that everyone gave. */
  of(unit) {
    const { gold, labels } = this.cases.get(unit);
    if (this.pending.has(unit)) return this.pending.get(unit);
    if (gold) return { category: this.categories.get(gold.label), evidence: gold.evidence };
    return { category: this.categories.together(givenByAll(this.categories, labels)), evidence: null };
  }

  /** A run gets the label unless all of it has it. */
  toggle(label, on = !this.cursor.run.every((unit) => partsOf(this.of(unit).category).includes(label))) {
    for (const unit of this.cursor.run) {
      const before = this.of(unit);
      const category = this.categories.toggled(before.category, label, on);
      this.pending.set(unit, {
        category,
        evidence: category ? carriedOver(before.evidence, before.category, category, label) : null,
      });
    }
    if (on) this.#owner = label;
  }

  /** Gives whether the current run had anything to drop. */
  drop() {
    return this.cursor.run.filter((unit) => this.pending.delete(unit)).length > 0;
  }

  /** The label that the next words go to. */
  get owner() {
    const { category, evidence } = this.of(this.cursor.unit);
    const labels = partsOf(category);
    if (labels.includes(this.#owner)) return this.#owner;
    return stillLacking(this.categories, category, evidence, this.cases.get(this.cursor.unit).labels)[0] ?? labels[0];
  }

  nextOwner() {
    const labels = partsOf(this.of(this.cursor.unit).category);
    this.#owner = labels[(labels.indexOf(this.owner) + 1) % labels.length];
  }

  passages(unit) {
    return passagesOf(this.of(unit).evidence).filter((each) => isFor(each, this.owner));
  }

  /** The unit's evidence, with these passages in place of the owner's. */
  withPassages(unit, passages) {
    const { category, evidence } = this.of(unit);
    const { owner } = this;
    this.#owner = owner;
    const others = ownedBy(evidence, partsOf(category)).filter((each) => !isFor(each, owner));
    return evidenceOf([...others, ...passages.map((each) => ({ ...each, label: owner?.name }))]);
  }

  showOwners(onChange) {
    const labels = partsOf(this.of(this.cursor.unit).category);
    const choose = (label) => {
      this.#owner = label;
      onChange();
    };
    const owners = byId("owners");
    if (isStale(owners, labels)) fill(owners, ownerChips(labels, choose));
    for (const [at, each] of labels.entries()) owners.children[at].setAttribute("aria-pressed", each === this.owner);
  }
}

const gave = (categories, answer, label) => partsOf(categories.get(answer.label)).includes(label);

/** How many of these answers hold each label that any of them holds. */
export function countsOf(categories, answers) {
  const counts = categories.labels.map((label) => [
    label,
    answers.filter((each) => gave(categories, each, label)).length,
  ]);
  return counts.filter(([, count]) => count);
}

const givenByAll = (categories, answers) =>
  countsOf(categories, answers).flatMap(([label, count]) => (count === answers.length ? label : []));

/** The labels that need evidence and have none, where no annotator's can stand in. */
export function stillLacking(categories, category, evidence, answers) {
  const standsIn = (label) =>
    answers.some((each) => gave(categories, each, label) && passagesOf(each.evidence).some((one) => isFor(one, label)));
  return lackingIn(category, evidence).filter((label) => !standsIn(label));
}
