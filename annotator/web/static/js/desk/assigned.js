// The stream of a person's own papers in one scheme. The server hands each in when it is finished.

import { request } from "./api.js";
import { button, byId, counted } from "./elements.js";
import { say } from "./messages.js";
import { isAnswered, isOpen } from "./questions.js";
import { Stream } from "./stream.js";

const handInIfFinished = ({ questions }) => questions.filter(({ labels }) => labels.handInIfFinished()).length > 0;

export class Assigned extends Stream {
  #counts = new WeakMap(); // how many of a paper's units had a label when it was last shown
  #gained = 0; // labels that the server's count does not hold yet
  #changes = 0;
  #asked = 0;

  /** `state` is the server's account of the whole stream. */
  constructor(desk, first, state) {
    super(desk, first);
    const { labelling, cursor } = this;
    this.state = state;
    this.path = `schemes/${encodeURIComponent(first.labels.scheme.name)}/stream`;
    // A new label is followed by a unit that has none, so that the next key replaces nothing.
    const comesNext = (unit) => labelling.revising || !isAnswered(this.current.questions, unit);
    labelling.following = (unit) => cursor.paper.units.slice(unit.index + 1).find(comesNext);
    labelling.onLast = () => this.#goOn(() => this.#withUnlabelled());
    labelling.leavesAfter = (unit) => !labelling.following(unit);
    labelling.nextOpen = (by) => this.#nextOpen(by);
    cursor.onEdge = (by) => this.#step(by);
  }

  start() {
    this.preload();
    this.news.onPoll = () => this.quietly(() => this.update());
  }

  isWanted({ editable, questions }, unit) {
    return editable && isOpen(questions, unit);
  }

  firstWanted(held) {
    return this.#firstUnlabelled(held) ?? super.firstWanted(held);
  }

  upcoming() {
    return this.state.next;
  }

  enter(held, unit) {
    const arrives = held !== this.current;
    const left = this.current;
    super.enter(held, unit);
    if (arrives) handInIfFinished(left);
    if (arrives) this.quietly(() => request(`assignments/${held.id}/visit`, {}));
  }

  async update() {
    const [turn, changes, wasSaved] = [++this.#asked, this.#changes, !this.outbox.size];
    const state = await request(`${this.path}?after=${this.current.id}`);
    if (turn < this.state.turn) return;
    // A count that was made while labels were on their way may or may not hold them.
    const exact = wasSaved && changes === this.#changes;
    this.state = { ...state, turn, done: exact ? state.done : this.state.done };
    if (exact) this.#gained = 0;
    this.#showProgress();
    this.preload();
  }

  /** `labelled` counts the units of the current paper that have a label. */
  showLabels(labelled) {
    const gained = labelled - (this.#counts.get(this.current) ?? labelled);
    this.#counts.set(this.current, labelled);
    if (gained) {
      this.#gained += gained;
      this.#changes++;
      this.showEnd("");
    }
    this.#showProgress();
  }

  #showProgress() {
    const { done, total, open, unopened } = this.state;
    this.showProgress(Math.min(done + this.#gained, total), total);
    byId("hand-in-button").hidden = unopened > 0 || !open;
  }

  #unfinished(papers) {
    return papers.find((held) => this.firstWanted(held))?.id;
  }

  #unfinishedAfter() {
    return this.#unfinished(this.trail.slice(this.trail.indexOf(this.current) + 1));
  }

  #unseen(among = this.state.next) {
    return among.find(({ id }) => !this.isRefused(id) && !this.trail.includes(this.held(id)))?.id;
  }

  #firstUnlabelled({ editable, paper, questions }) {
    return editable ? paper.units.find((unit) => !isAnswered(questions, unit)) : undefined;
  }

  /** The next paper with an unlabelled unit. What is only unsure or incomplete is left for N. */
  #withUnlabelled() {
    const later = this.trail.slice(this.trail.indexOf(this.current) + 1);
    return (
      later.find((held) => this.#firstUnlabelled(held))?.id ??
      this.#unseen(this.state.next.filter((each) => each.unlabelled))
    );
  }

  /** Arrows pass through the papers as they came, finished or not. */
  #step(by) {
    const held = this.trail[this.trail.indexOf(this.current) + by];
    if (held) this.enter(held, held.paper.units.at(by > 0 ? 0 : -1));
    else if (by > 0) this.#goOn(() => this.#unseen());
  }

  /** It goes round the whole stream before it goes round the paper. */
  #nextOpen(by) {
    const { cursor, current, trail } = this;
    const isWanted = (unit) => this.isWanted(current, unit);
    const unit = cursor.find(isWanted, by);
    if (unit && (unit.index - cursor.unit.index) * by > 0) return cursor.go(unit);
    const before = trail.slice(0, trail.indexOf(current));
    if (by > 0) {
      const here = () => (unit ? current.id : undefined);
      return this.#goOn(() => this.#unfinishedAfter() ?? this.#unseen() ?? this.#unfinished(before) ?? here());
    }
    const held = this.held(this.#unfinished(before.reverse()));
    const last = held?.paper.units.findLast((each) => this.isWanted(held, each));
    if (last) this.enter(held, last);
    else if (unit) cursor.go(unit);
    else say("Nothing before this is unlabelled, unsure or incomplete.");
  }

  #goOn(choose) {
    const { id, questions, news } = this.current;
    // A label hands in the paper that it finishes. This is for one that was finished in another way.
    const needsAsking =
      !handInIfFinished(this.current) &&
      news.assignment.state === "open" &&
      !questions.some(({ labels }) => labels.isSaving) &&
      !this.firstWanted(this.current);
    const asking = needsAsking && this.quietly(() => request(`assignments/${id}/finish`, {}));
    this.leave(choose, async () => {
      if (asking) await asking.then(() => this.quietly(() => this.update()));
      this.#end();
    });
  }

  #end() {
    const { open, papers, next, held_back: heldBack } = this.state;
    const all = papers === 1 ? "Your paper is" : `All ${counted(papers, "paper")} are`;
    if (!open) return this.showEnd(`That was the last. ${all} handed in.`);
    if (heldBack && !next.length) return this.showEnd(`The other papers are waiting. ${heldBack}`, "warning");
    this.showEnd(
      `That was the last. ${counted(open, "paper")} ${open === 1 ? "is" : "are"} not finished, and so not handed in: something is unlabelled, unsure or without its evidence.`,
      "warning",
      button("", () => this.#nextOpen(1), "Go to what is left"),
    );
  }
}
