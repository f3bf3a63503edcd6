// The lead's controls: a key or a choice decides, with an optional reason and evidence.

import { request } from "../desk/api.js";
import { byId } from "../desk/elements.js";
import { say } from "../desk/messages.js";
import { labelControls } from "../desk/palette.js";

export class Deciding {
  #drafts = new Map(); // a reason or evidence given before the decision
  #showLabel;
  #typing = null; // saves what is being typed

  /** `goOn()` moves to the next case. */
  constructor(cursor, cases, scheme, goOn) {
    Object.assign(this, { cursor, cases, goOn });
    const toPaper = () => cursor.paper.root.focus({ preventScroll: true });
    const fields = { why: (reason) => ({ reason }), evidence: (text) => ({ evidence: text ? { text } : null }) };
    for (const [id, details] of Object.entries(fields)) {
      const field = byId(id);
      field.addEventListener("input", () => {
        const { unit } = cursor;
        this.#typing = () => this.detail(details(field.value.trim()), unit);
      });
      field.addEventListener("blur", () => this.#saveTyped());
      field.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
        event.preventDefault();
        toPaper();
      });
    }
    this.#showLabel = labelControls(scheme, (name) => (name ? this.give(name, { stay: true }) : this.takeBack()), toPaper);
    addEventListener("beforeunload", (event) => (cases.waiting || cases.failed.size || this.#typing) && event.preventDefault());
  }

  /** Evidence that belonged to another label is not carried over. */
  give(label, { evidence, stay = false } = {}) {
    this.#saveTyped();
    for (const unit of this.cursor.run) {
      const before = this.cases.decision(unit);
      const kept = { reason: before?.reason ?? "", evidence: evidence ?? (before?.label === label ? before.evidence : null) };
      const draft = this.#drafts.get(unit);
      this.#drafts.delete(unit);
      this.cases.decide(unit, { ...kept, ...draft, label });
    }
    if (!stay) this.goOn();
  }

  /** On a unit with gold this is saved at once. On any other it waits for the decision. */
  detail(details, unit = this.cursor.unit) {
    const { gold } = this.cases.get(unit);
    if (gold) return this.cases.decide(unit, { label: gold.label, reason: gold.reason, evidence: gold.evidence, ...details });
    this.#drafts.set(unit, { ...this.#drafts.get(unit), ...details });
    say("This is saved with your decision.");
    return this.show();
  }

  keep() {
    const { gold, wanted } = this.cases.get(this.cursor.unit);
    if (!gold) say("There is no gold to keep. Choose a label.", "warning");
    else if (wanted) this.give(gold.label, { evidence: gold.evidence });
    else this.goOn();
  }

  takeBack() {
    for (const unit of this.cursor.run.filter((each) => this.cases.decision(each))) this.cases.decide(unit, null);
    this.show();
  }

  /** Gives whether the guideline changed. */
  async makeExample() {
    const { id } = this.cursor.unit;
    await this.cases.answered;
    try {
      const reply = await request("examples", { scheme: this.cases.scheme, unit: id });
      say(`Added to the guideline, which is now version ${reply.guideline_version}.`);
      return true;
    } catch (error) {
      say(error.message, "warning");
      return false;
    }
  }

  show() {
    const { cases, cursor } = this;
    const { gold } = cases.get(cursor.unit);
    const { reason = "", evidence } = { ...gold, ...this.#drafts.get(cursor.unit) };
    this.#showLabel(gold?.label);
    for (const [id, value] of [["why", reason], ["evidence", evidence?.text ?? ""]]) {
      if (!(this.#typing && document.activeElement === byId(id))) byId(id).value = value;
    }
    byId("keep").disabled = byId("example").disabled = !gold;
    byId("take-back").disabled = !cases.decision(cursor.unit);
    byId("undo").disabled = !cases.canUndo;
    const [state, words] = cases.failed.size ? ["stuck", `${cases.failed.size} not saved`] : cases.waiting ? ["saving", "Saving…"] : ["saved", "All saved"];
    Object.assign(byId("saving"), { textContent: words }).dataset.state = state;
  }

  #saveTyped() {
    const save = this.#typing;
    this.#typing = null;
    save?.();
  }
}

export function decidingCommands(deciding, scheme) {
  const { cursor, cases } = deciding;
  const group = "Decide";
  return [
    ...scheme.labels.map(({ id, name, key }) => ({ group, name: `label-${id}`, does: name, keys: key ? [key] : [], run: () => deciding.give(name) })),
    { group, name: "keep", does: "Keep the gold that it has", keys: ["Enter"], run: () => deciding.keep() },
    { group, name: "take-back", does: "Take the decision back", keys: ["x", "Delete"], run: () => deciding.takeBack() },
    { group, name: "undo", does: "Undo", keys: ["z", "mod+z"], run: () => cursor.go(cases.undo()) },
    { group, does: "Give a reason", keys: ["m"], run: () => byId("why").focus() },
    { group, does: "Type the evidence", keys: ["e"], run: () => byId("evidence").select() },
  ];
}
