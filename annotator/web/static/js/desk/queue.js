// The stream of the queue's most useful units, a batch at a time.

import { request } from "./api.js";
import { byId } from "./elements.js";
import { Stream } from "./stream.js";

const NEARLY_DONE = 4; // units left in a batch when the next is asked for

/** A batch is a list of { id, revision, portion, units }, one for each assignment. */
export class Queue extends Stream {
  query = "?queue=1";
  commands = [
    { name: "skip", group: "Move", does: "Skip this one", keys: ["shift+u"], run: () => this.#skip() },
  ];
  #given = new Map(); // by assignment. Labelled units stay, since undo may open them again.
  #later = null; // the next batch, once it has been asked for

  constructor(desk, first, batch) {
    super(desk, first);
    const { labelling } = this;
    this.path = `schemes/${encodeURIComponent(first.labels.scheme.name)}/queue`;
    this.#begin(batch);
    // Nobody hands these in, so this is the time to ask for evidence.
    Object.assign(byId("wait"), { checked: true, disabled: true });
    labelling.advance = () => labelling.nextOpen(1);
    labelling.onNoneWanted = () => this.#goOn();
  }

  start() {
    this.preload();
  }

  /** Whether the queue gave this unit, whatever has become of it. */
  isGiven(unit, held = this.current) {
    return this.#given.get(held.id)?.units.has(unit.id) ?? false;
  }

  isWanted(held, unit) {
    return held.editable && this.isGiven(unit, held) && !held.labels.get(unit).unsure && held.labels.isOpen(unit);
  }

  upcoming() {
    return [...[...this.#given.values()].filter((each) => this.#left(each)), ...(this.#later ?? [])];
  }

  async update() {
    this.#begin((await request(this.path, { more: false })).batch);
    this.preload();
    this.markTasks();
  }

  forget(held) {
    if (this.trail.includes(held)) this.#given.delete(held.id);
    super.forget(held);
  }

  showLabels() {
    const left = [...this.#given.values()].reduce((sum, each) => sum + this.#left(each), 0);
    byId("batch").textContent = `${left} left in this batch`;
    if (left) this.showEnd("");
    if (left && left <= NEARLY_DONE && !this.#later) this.quietly(() => this.#askAhead());
  }

  #left({ id, units }) {
    const held = this.held(id);
    if (!held) return this.isRefused(id) ? 0 : units.size;
    return [...units].filter((unit) => held.paper.byId.has(unit) && this.isWanted(held, held.paper.byId.get(unit)))
      .length;
  }

  #begin(batch) {
    for (const id of this.#given.keys()) if (!this.trail.includes(this.held(id))) this.#given.delete(id);
    for (const each of batch) {
      const units = new Set([...(this.#given.get(each.id)?.units ?? []), ...each.units]);
      this.#given.set(each.id, { ...each, units });
    }
    this.#later = null;
  }

  async #askAhead() {
    const asking = [];
    this.#later = asking;
    await this.outbox.flush();
    const { batch } = await request(this.path, { more: true });
    if (this.#later !== asking) return;
    const fresh = (each) => each.units.filter((unit) => !this.#given.get(each.id)?.units.has(unit));
    this.#later = batch.map((each) => ({ ...each, units: fresh(each) })).filter((each) => each.units.length);
    this.preload();
  }

  #goOn() {
    const choose = () => [...this.#given.values()].find((each) => this.#left(each))?.id;
    if (choose() === undefined && this.#later?.length) {
      this.#begin(this.#later);
      this.markTasks();
    }
    this.leave(choose, () => this.showEnd(byId("batch").dataset.whenEmpty));
  }

  #skip() {
    if (this.labelling.isWanted(this.cursor.unit)) this.labelling.setUnsure(true);
    this.labelling.advance();
  }
}
