// The queue of most useful units: going from one to the next, on to the next paper, and back by undo.

import { csrfToken } from "./api.js";
import { button, byId, element } from "./elements.js";
import { notice, say } from "./messages.js";
import { remembered } from "./resuming.js";
import { saveAll } from "./saving.js";
import { isSlip } from "./slips.js";

// What one page of the queue tells the next: { assignment, address, units, history, undoing }.
const TRAIL = "queue-trail";

export class Queue {
  #leaving = false;
  #trail = remembered(TRAIL, undefined, "sessionStorage");
  #warned = new Set(); // units at whose slip the page has stopped once

  constructor(labelling, outbox, batch) {
    const { cursor, labels } = labelling;
    Object.assign(this, { labelling, cursor, labels, outbox, batch });
    remembered(TRAIL, null, "sessionStorage");
    const returned = this.#trail?.assignment === labels.common.assignment;
    if (returned) labels.takeHistory(this.#trail.history);
    else if (this.#trail?.history.steps.length) labelling.undoEarlier = () => this.#goBack();
    // The server no longer counts what was labelled, but undo may open it again.
    const ids = [...batch.units, ...(returned ? this.#trail.units : [])];
    this.units = new Set(ids.map((id) => cursor.paper.byId.get(id)).filter(Boolean));
    for (const unit of this.units) unit.elements.forEach((each) => each.classList.add("wanted"));

    // Nobody hands these in, so this is the time to ask for evidence.
    Object.assign(byId("wait"), { checked: true, disabled: true });
    labelling.isBusy = () => this.#leaving;
    labelling.isWanted = (unit) => this.units.has(unit) && !labels.get(unit).unsure && labels.isOpen(unit);
    labelling.advance = () => labelling.nextOpen(1);
    labelling.onNoneWanted = () => this.#leave();
    this.commands = [{ name: "skip", group: "Move", does: "Skip this one of the queue", keys: ["shift+u"], run: () => this.#skip() }];
  }

  /** Call it once the page is drawn. */
  start() {
    if (this.#trail?.undoing) this.labelling.replay("undo");
  }

  show() {
    const left = this.#waiting().length + this.batch.elsewhere;
    byId("batch").textContent = `${left} left in this batch`;
    const ended = !left && new URLSearchParams(location.search).get("queue") === "empty";
    const home = element("a", { href: byId("my-work").href }, "Go to My work");
    notice("queue-empty", ended && byId("queue").dataset.whenEmpty, "good", home);
  }

  #waiting() {
    return [...this.units].filter(this.labelling.isWanted);
  }

  #skip() {
    if (this.labelling.isWanted(this.cursor.unit)) this.labelling.setUnsure(true);
    this.labelling.advance();
  }

  async #leave() {
    if (this.#leaving) return;
    this.#leaving = true;
    say("Finding the next…");
    const saved = await saveAll(this.outbox).then(() => true, () => false);
    notice("queue", !saved && "The next units come once your labels are saved.", "", button("plain", this.labelling.advance, "Try again"));
    const slips = [...this.units].filter((unit) => isSlip(this.cursor.paper, this.labels.get(unit).evidence) && !this.#warned.has(unit));
    for (const unit of slips) this.#warned.add(unit);
    if (!saved || slips.length || this.#waiting().length) {
      this.#leaving = false;
      say(slips.length ? "Check the evidence. N goes on." : "");
      return;
    }
    const { common, history } = this.labels;
    const address = `${location.pathname}?queue=1`;
    remembered(TRAIL, { assignment: common.assignment, address, history, units: [...this.units].map((unit) => unit.id) }, "sessionStorage");
    byId("queue").elements.csrf_token.value = csrfToken();
    byId("queue").elements.unit.value = this.cursor.unit.id.split("/").at(-1);
    byId("queue").submit();
  }

  #goBack() {
    this.#leaving = true;
    say("Going back to the paper before…");
    remembered(TRAIL, { ...this.#trail, undoing: true }, "sessionStorage");
    location.assign(`${this.#trail.address}#${this.#trail.history.steps.at(-1)[0].unit.split("/").at(-1)}`);
  }
}
