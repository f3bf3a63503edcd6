// What others change under an open page: other tabs, the lead and the learner.

import { RequestError, outboxName, request, root } from "./api.js";
import { button, byId } from "./elements.js";
import { notice } from "./messages.js";

const INTERVAL = 10_000;
const EAGER_INTERVAL = 2000; // while the page waits for its first suggestions, or to catch up
const EAGER_FOR = 120_000;
const PAUSE = 4000; // without a key or a click, before the page may load itself again
const STATES = {
  handed_in: "You have handed this paper in. The lead can reopen it.",
  closed: "The lead has closed this paper. Your labels are kept.",
};

export class News {
  /** The RequestError of the last try, if it failed. */
  problem = null;
  onStatus = () => {};
  /** Called whenever the page asks for news. */
  onPoll = () => {};
  #held;
  #shownAt = 0;
  #listeners = [];
  #tabs = new BroadcastChannel(`annotator-${outboxName}`);
  #last = Promise.resolve();
  #next = null;
  #asked = 0;
  #touched = 0;
  #outdated = false;

  /** `first` is the loaded paper that the page opens with. */
  constructor(first, { outbox, labelling, panel }) {
    Object.assign(this, { outbox, labelling, panel });
    this.#held = first;
  }

  get latest() {
    return this.#held.news;
  }

  get path() {
    return `assignments/${this.#held.id}`;
  }

  /** Follow the loaded paper that has come onto the page. */
  turnTo(held) {
    this.#held = held;
    this.#shownAt = performance.now();
    this.#outdated = false;
    if (this.problem?.kind === "refused") this.problem = null;
    notice("reload");
    this.#show();
    this.#attempt(() => this.#fetchSuggestions());
  }

  /** The listener gets the first news at `start`, and all later ones. */
  listen(listener) {
    this.#listeners.push(listener);
  }

  start() {
    const poll = () => document.hidden || this.refresh();
    setInterval(() => {
      const eager = this.#outdated || (this.#held.questions.some(({ news }) => news.assisted && !news.suggestions_version) && performance.now() - this.#shownAt < EAGER_FOR);
      if (eager || performance.now() - this.#asked >= INTERVAL) poll();
    }, EAGER_INTERVAL);
    for (const name of ["focus", "online", "visibilitychange"]) addEventListener(name, poll);
    for (const name of ["keydown", "pointerdown", "wheel"]) {
      addEventListener(name, () => (this.#touched = performance.now()), { capture: true, passive: true });
    }
    this.#tabs.onmessage = ({ data }) => data === this.path && poll();
    // The Back button can bring the page out of the browser's memory, as it was long ago.
    addEventListener("pageshow", (event) => event.persisted && location.reload());
    this.turnTo(this.#held);
  }

  /** Resolves once news has come that was asked for after this call, or has failed to. */
  refresh() {
    this.#next ??= this.#last.then(() => {
      this.#next = null;
      this.#asked = performance.now();
      const held = this.#held;
      this.onPoll();
      return this.#attempt(async () => {
        const news = await request(`${this.path}?after=${this.latest.event}`);
        if (held !== this.#held) return;
        held.gone = false;
        held.take(news);
        this.#show();
        await this.#fetchSuggestions();
      });
    });
    return (this.#last = this.#next);
  }

  afterSaving(answers) {
    this.#tabs.postMessage(this.path);
    if (this.problem || this.latest.practice || answers.some((each) => each.status !== "saved")) this.refresh();
  }

  async #attempt(work) {
    const held = this.#held;
    try {
      await work();
      this.problem = null;
      if (this.outbox.problem) this.outbox.flush();
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      const gone = error.kind === "refused" && held.labels.inStream;
      if (gone) held.gone = error.message;
      this.problem = gone ? null : error;
      if (gone && held === this.#held) this.#show();
    }
    this.onStatus();
  }

  #fetchSuggestions() {
    return Promise.all(this.#held.questions.map(({ suggestions, news }) => suggestions.fetch(news.suggestions_version)));
  }

  #show() {
    const { editable, gone, labels, news, questions } = this.#held;
    if (!editable) this.panel.draft.save();
    this.labelling.editable = editable;
    for (const each of questions) each.suggestions.assisted = each.news.assisted;
    notice("state", !editable && `${gone || STATES[news.assignment.state]}${labels.inStream ? " N goes on." : ""}`, "");
    if (!labels.inStream) byId("hand-in-button")?.toggleAttribute("hidden", !editable);
    const unread = questions.find((each) => each.news.unread);
    byId("changed").hidden = !unread;
    if (unread) byId("changed").querySelector("a").href = `${root}/schemes/${encodeURIComponent(unread.scheme.name)}/news`;
    for (const listener of this.#listeners) listener(news);
    this.#offerReload();
    this.onStatus();
  }

  /** Labels given meanwhile are safe, so the page waits for a pause and swallows no key. */
  #offerReload() {
    const { questions, regrouped, gone } = this.#held;
    const what = questions.map(whatChanged).find(Boolean) || (regrouped && "The questions on this paper have changed.");
    if (!what || gone) return;
    this.#outdated = true;
    notice("reload", `${what} This page catches up when you pause.`, "", button("plain", () => location.reload(), "Catch up now"));
    const busy = this.outbox.size || this.panel.draft.exists || this.#held.labels.isHolding || document.querySelector("dialog[open]");
    if (!busy && performance.now() - this.#touched > PAUSE) location.reload();
  }
}

/** Why a question has to be drawn again, if it has. */
function whatChanged({ news, drawnFrom }) {
  const differs = (read) => read(news) !== read(drawnFrom);
  // Suggestions can begin on a page that has a box for them, but those that it has shown must go.
  const switched = news.assisted ? !byId("suggestion") : drawnFrom.assisted;
  drawnFrom.assisted ||= news.assisted;
  return (
    (differs((each) => each.revision) && "The paper's text was mended.") ||
    (differs((each) => each.portion) && "The lead changed the scope, which is what you label.") ||
    (differs((each) => each.scheme_version) && "The lead changed the labels.") ||
    (differs((each) => each.guideline_version) && "The lead changed the guideline.") ||
    (switched && `Suggestions are now ${news.assisted ? "on" : "off"} for this paper.`)
  );
}
