// What others change under an open page: other tabs, the lead and the learner.

import { RequestError, outboxName, request } from "./api.js";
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
  #opened;
  #listeners = [];
  #tabs = new BroadcastChannel(`annotator-${outboxName}`);
  #last = Promise.resolve();
  #next = null;
  #asked = 0;
  #touched = 0;
  #outdated = false;

  constructor(first, { outbox, labelling, panel }) {
    Object.assign(this, { latest: first, outbox, labelling, panel });
    this.#opened = first;
    this.path = `assignments/${first.assignment.id}`;
  }

  /** The listener gets the first news at `start`, and all later ones. */
  listen(listener) {
    this.#listeners.push(listener);
  }

  start() {
    const poll = () => document.hidden || this.refresh();
    setInterval(() => {
      const eager = this.#outdated || (this.latest.assisted && !this.latest.suggestions_version && performance.now() < EAGER_FOR);
      if (eager || performance.now() - this.#asked >= INTERVAL) poll();
    }, EAGER_INTERVAL);
    for (const name of ["focus", "online", "visibilitychange"]) addEventListener(name, poll);
    for (const name of ["keydown", "pointerdown", "wheel"]) {
      addEventListener(name, () => (this.#touched = performance.now()), { capture: true, passive: true });
    }
    this.#tabs.onmessage = ({ data }) => data === this.path && poll();
    // The Back button can bring the page out of the browser's memory, as it was long ago.
    addEventListener("pageshow", (event) => event.persisted && location.reload());
    this.#take(this.latest);
    this.#attempt(() => this.labelling.suggestions.fetch(this.latest.suggestions_version));
  }

  /** Resolves once news has come that was asked for after this call, or has failed to. */
  refresh() {
    this.#next ??= this.#last.then(() => {
      this.#next = null;
      this.#asked = performance.now();
      return this.#attempt(async () => {
        this.#take(await request(`${this.path}?after=${this.latest.event}`));
        await this.labelling.suggestions.fetch(this.latest.suggestions_version);
      });
    });
    return (this.#last = this.#next);
  }

  afterSaving(answers) {
    this.#tabs.postMessage(this.path);
    if (this.problem || this.latest.practice || answers.some((each) => each.status !== "saved")) this.refresh();
  }

  async #attempt(work) {
    try {
      await work();
      this.problem = null;
      if (this.outbox.problem) this.outbox.flush();
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      this.problem = error;
    }
    this.onStatus();
  }

  #take(news) {
    this.latest = news;
    const { state } = news.assignment;
    if (state !== "open") this.panel.draft.save();
    this.labelling.editable = state === "open";
    notice("state", STATES[state], "");
    byId("hand-in-button")?.toggleAttribute("hidden", state !== "open");
    byId("changed")?.toggleAttribute("hidden", !news.unread);
    for (const listener of this.#listeners) listener(news);
    this.#offerReload(news);
    this.onStatus();
  }

  /** Labels given meanwhile are safe, so the page waits for a pause and swallows no key. */
  #offerReload(news) {
    const differs = (read) => read(news) !== read(this.#opened);
    const what =
      (differs((each) => each.revision) && "The paper's text was mended.") ||
      (differs((each) => each.scheme_version) && "The lead changed the labels.") ||
      (differs((each) => each.guideline_version) && "The lead changed the guideline.") ||
      (differs((each) => each.assisted) && `Suggestions are now ${news.assisted ? "on" : "off"} for this paper.`);
    if (!what) return;
    this.#outdated = true;
    notice("reload", `${what} This page catches up when you pause.`, "", button("plain", () => location.reload(), "Catch up now"));
    const busy = this.outbox.size || this.panel.draft.exists || document.querySelector("dialog[open]");
    if (!busy && performance.now() - this.#touched > PAUSE) location.reload();
  }
}
