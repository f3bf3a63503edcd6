// Going from paper to paper on one page, with the next ones loaded beforehand.
//
// Loading a paper tells the server nothing. It counts as opened, and its suggestions are fetched,
// only when it is shown.

import { RequestError, request, root } from "./api.js";
import { button, byId, element } from "./elements.js";
import { stampOf } from "./loaded.js";
import { notice, say } from "./messages.js";
import { passagesOf } from "./passages.js";
import { saveAll } from "./saving.js";
import { isSlip } from "./slips.js";

const AHEAD = 3; // papers that are loaded before they are needed
const BEHIND = 50; // papers that undo can go back into
const AFTER_PAINT = 40; // milliseconds for which a new paper has the browser to itself

/**
 * A subclass gives the order of the papers:
 *   upcoming()            the assignments that will be needed, as { id, revision, portion }
 *   update()              asks the server what those are
 *   isWanted(held, unit)  whether a unit of a loaded paper is still to do
 */
export class Stream {
  /** The papers that have been shown, in the order of their first showing. */
  trail = [];
  /** Follows the page's address, and that of a paper's JSON. */
  query = "";
  #loaded = new Map(); // by assignment id
  #loading = new Map();
  #refused = new Set();
  #warned = new WeakSet(); // units at whose slip the page has stopped once
  #leaving = null; // stands for the wait that is under way

  /** `desk` is { labelling, outbox, news, draw(opening), show(held, unit), markTasks(), showProgress(done, total) }. */
  constructor(desk, first) {
    Object.assign(this, desk, { cursor: desk.labelling.cursor, current: first });
    this.#loaded.set(first.id, first);
    this.trail.push(first);
    const { labelling } = desk;
    labelling.isBusy = () => this.#leaving !== null;
    labelling.isWanted = (unit) => this.isWanted(this.current, unit);
    labelling.returnTo = ({ paper }, unit) =>
      this.enter(
        [...this.#loaded.values()].find((held) => held.paper === paper),
        unit,
      );
    // Whoever moves the cursor, as undo does, no longer wants to leave.
    this.cursor.onMove(() => {
      this.#leaving = null;
    });
  }

  held(id) {
    return this.#loaded.get(id);
  }

  /** Whether the server would not give this assignment's paper. */
  isRefused(id) {
    return this.#refused.has(id);
  }

  firstWanted(held) {
    return held.paper.units.find((unit) => this.isWanted(held, unit));
  }

  /** Give the server's answers to every paper that they may concern. */
  settle(answers) {
    for (const { labels } of [...this.#loaded.values()].flatMap((held) => held.questions)) labels.settle(answers);
  }

  enter(held, unit = this.firstWanted(held) ?? held.paper.units[0]) {
    if (held === this.current) return this.cursor.go(unit);
    this.cursor.beforeMove();
    this.current = held;
    if (!this.trail.includes(held)) this.trail.push(held);
    if (this.trail.length > BEHIND && this.trail[0] !== held) this.forget(this.trail[0]);
    // Replaced and not added, so that Back leads to My work however many papers have passed.
    history.replaceState(null, "", `${root}/desk/${held.id}${this.query}`);
    notice("stream");
    this.show(held, unit);
    setTimeout(() => this.preload(), AFTER_PAINT);
  }

  /**
   * Go to the assignment whose id `choose()` gives. If it gives none, the server is asked and
   * `choose` gets a second try, after which `atEnd()` is called.
   */
  async leave(choose, atEnd) {
    if (this.#leaving) return;
    const ready = !this.#hasUncheckedWords() && this.held(choose());
    if (ready) return this.#stopsAtSlip() || this.enter(ready);
    const wait = {};
    this.#leaving = wait;
    say("Finding the next…");
    try {
      if (this.#hasUncheckedWords()) await this.outbox.flush();
      if (this.#stopsAtSlip()) return;
      const next = await this.#find(choose);
      if (this.#leaving !== wait) return;
      say("");
      notice("stream");
      if (!next) atEnd();
      // Words that were begun during the wait are meant for this paper.
      else if (document.querySelector("dialog[open], #words :focus")) say("N goes on.");
      else this.enter(next);
    } catch (error) {
      say("");
      const again = button("plain", () => this.leave(choose, atEnd), "Try again");
      const offline = error.kind !== "refused";
      notice("stream", offline ? "The next paper needs the server." : error.message, "", again);
    } finally {
      if (this.#leaving === wait) this.#leaving = null;
    }
  }

  /** Load the next few papers, and let go of those that have changed or are no longer coming. */
  async preload() {
    const upcoming = this.upcoming().filter(({ id }) => !this.isRefused(id));
    const stamps = new Map(upcoming.map((each) => [each.id, stampOf(each)]));
    for (const held of [...this.#loaded.values()].filter((each) => each !== this.current)) {
      const keep = stamps.has(held.id) ? stamps.get(held.id) === stampOf(held.drawnFrom) : this.trail.includes(held);
      if (!keep) this.forget(held);
    }
    const unseen = upcoming.filter(({ id }) => !this.trail.includes(this.held(id)));
    await this.quietly(async () => {
      for (const { id } of unseen.slice(0, AHEAD)) await this.#load(id);
    });
  }

  /** For requests that nobody waits for. The top bar already tells when the server is away. */
  async quietly(work) {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
    }
  }

  forget(held) {
    this.#loaded.delete(held.id);
    this.trail = this.trail.filter((each) => each !== held);
    for (const { labels } of held.questions) labels.history.forget(labels);
  }

  /** Say that nothing more follows, or with no text that this is no longer so. */
  showEnd(text, tone = "good", ...controls) {
    notice("stream", text, tone, controls, element("a", { href: byId("my-work").href }, "Go to My work"));
  }

  async #find(choose) {
    let asked = false;
    for (let id = choose(); id !== undefined || !asked; id = choose()) {
      if (id === undefined) {
        await saveAll(this.outbox);
        await this.update();
        asked = true;
      } else if (await this.#load(id)) return this.held(id);
    }
    return undefined;
  }

  /** Gives the paper, or nothing if the server refuses it. */
  #load(id) {
    if (this.held(id)) return this.held(id);
    if (!this.#loading.has(id)) {
      const loading = this.#fetch(id).finally(() => this.#loading.delete(id));
      this.#loading.set(id, loading);
    }
    return this.#loading.get(id);
  }

  async #fetch(id) {
    try {
      this.#loaded.set(id, this.draw(await request(`assignments/${id}/paper${this.query}`)));
    } catch (error) {
      if (error.kind !== "refused") throw error;
      this.#refused.add(id);
    }
    return this.held(id);
  }

  /** Typed evidence, which only the server can look for. Without a server, the stream goes on. */
  #hasUncheckedWords() {
    const { paper, questions } = this.current;
    const isUnchecked = ({ evidence }) => passagesOf(evidence).some((each) => each.sentence === undefined);
    return (
      !this.outbox.problem && questions.some(({ labels }) => paper.units.some((unit) => isUnchecked(labels.get(unit))))
    );
  }

  #stopsAtSlip() {
    const { paper, questions } = this.current;
    const slips = paper.units.filter(
      (unit) => questions.some(({ labels }) => isSlip(paper, labels.get(unit).evidence)) && !this.#warned.has(unit),
    );
    for (const unit of slips) this.#warned.add(unit);
    if (slips.length) say("Check the evidence. N goes on.");
    return slips.length > 0;
  }
}
