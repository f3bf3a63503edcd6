// The lead's controls: a key or a choice decides, with an optional reason and evidence.

import { request } from "../desk/api.js";
import { Draft } from "../desk/draft.js";
import { byId } from "../desk/elements.js";
import { say } from "../desk/messages.js";
import { labelControls } from "../desk/palette.js";
import { nameOf } from "../desk/paper.js";
import { isSlip } from "../desk/slips.js";

export class Deciding {
  #early = new Map(); // a reason or evidence given before the decision
  #showLabel;
  #left; // the run that was just decided, until the lead moves or changes anything
  #returnTo; // the case that the cursor came back from for that run's sake

  /** `goOn()` moves to the next case. */
  constructor(cursor, cases, scheme, goOn) {
    const draft = new Draft(cursor);
    Object.assign(this, { cursor, cases, scheme, goOn, draft });
    const finish = () => this.#resume();
    draft.watch("why", { enter: () => this.returnFor("reason"), save: (reason) => this.detail({ reason }), finish });
    draft.watch("evidence", { enter: () => this.returnFor("evidence"), save: (text) => this.detail({ evidence: text ? { text } : null }), finish });
    draft.onChange = () => this.#showSaving();
    this.#showLabel = labelControls(scheme, draft, (name) => (name ? this.give(name, { stay: true }) : this.takeBack()));
    cursor.onMove(() => (this.#left = this.#returnTo = undefined));
    addEventListener("beforeunload", (event) => (cases.waiting || cases.failed.size || draft.exists) && event.preventDefault());
  }

  /** Evidence that belonged to another label is not carried over. */
  give(label, { evidence, stay = false } = {}) {
    const { run } = this.cursor;
    this.#left = undefined;
    this.cases.decide(run, (unit) => {
      const before = this.cases.decision(unit);
      const kept = { reason: before?.reason ?? "", evidence: evidence ?? (before?.label === label ? before.evidence : null) };
      const early = this.#early.get(unit);
      this.#early.delete(unit);
      return { ...kept, ...early, label };
    });
    if (!stay) this.#leave(run);
  }

  /** A "reason" or "evidence" that comes straight after a decision which lacks it is for that decision. */
  returnFor(detail, scroll = true) {
    if (!this.#lacks(detail)) return;
    const [run, next] = [this.#left, this.cursor.unit];
    this.cursor.go(run.at(-1), { from: run[0], scroll });
    this.#returnTo = next;
    say(`Back at ${nameOf(this.cursor.paper, run)}, which you just decided. Enter goes on.`);
  }

  takeWords(evidence) {
    this.returnFor("evidence", false);
    this.detail({ evidence });
    this.#resume();
  }

  /** Go to the case that the cursor came back from. What the decision still lacks can follow. */
  #resume() {
    const { run } = this.cursor;
    if (!this.#returnTo) return;
    this.cursor.go(this.#returnTo);
    this.#left = run;
    this.show();
  }

  /** On a unit with gold this is saved at once. On any other it waits for the decision. */
  detail(details) {
    const { cases, cursor } = this;
    const goldOf = (unit) => cases.get(unit).gold;
    this.#left = undefined;
    cases.decide(cursor.run.filter(goldOf), (unit) => ({ ...goldOf(unit), ...details }));
    for (const unit of cursor.run.filter((each) => !goldOf(each))) {
      this.#early.set(unit, { ...this.#early.get(unit), ...details });
      say("This is saved with your decision.");
    }
    this.show();
  }

  /** Each unit of a run keeps its own. */
  keep() {
    const { cases, cursor } = this;
    if (!cursor.run.every((unit) => cases.get(unit).gold)) return say("There is no label to keep. Choose one.", "warning");
    const wanted = cursor.run.filter((unit) => cases.get(unit).wanted);
    cases.decide(wanted, (unit) => cases.get(unit).gold);
    return this.#leave(wanted.length ? cursor.run : undefined);
  }

  takeBack() {
    this.#left = undefined;
    this.cases.decide(this.cursor.run.filter((each) => this.cases.decision(each)), () => null);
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
    const { cases, cursor, draft } = this;
    const { gold } = cases.get(cursor.unit);
    const details = (unit) => ({ ...cases.get(unit).gold, ...this.#early.get(unit) });
    this.#showLabel(cursor.shared((unit) => details(unit).label));
    for (const [id, detail, read] of [["why", "reason", (each) => each.reason], ["evidence", "evidence", (each) => each.evidence?.text]]) {
      const field = byId(id);
      const owed = this.#lacks(detail);
      field.dataset.placeholder ??= field.placeholder;
      field.placeholder = owed ? `For ${nameOf(cursor.paper, this.#left)}, just decided` : field.dataset.placeholder;
      draft.show(id, owed ? "" : cursor.shared((unit) => read(details(unit)) ?? "", ""));
    }
    byId("evidence").setAttribute("aria-invalid", isSlip(cursor.paper, gold?.evidence));
    byId("keep").disabled = byId("example").disabled = !gold;
    byId("take-back").disabled = !cursor.run.some((unit) => cases.decision(unit));
    byId("undo").disabled = !cases.canUndo;
    this.#showSaving();
  }

  #showSaving() {
    const { failed, waiting } = this.cases;
    let [state, words] = ["saved", "All saved"];
    if (failed.size) [state, words] = ["stuck", `${failed.size} not saved`];
    else if (waiting) [state, words] = ["saving", "Saving…"];
    else if (this.draft.exists) [state, words] = ["saving", "Enter saves"];
    Object.assign(byId("saving"), { textContent: words }).dataset.state = state;
  }

  #leave(decided) {
    this.goOn();
    if (!decided?.includes(this.cursor.unit)) this.#left = decided;
    this.show();
  }

  /** Evidence is lacking only where the label needs it, and no annotator's can stand in. */
  #lacks(detail) {
    return this.#left?.some((unit) => {
      const { gold, labels } = this.cases.get(unit);
      if (!gold || gold[detail]) return false;
      const needed = this.scheme.labels.find((each) => each.name === gold.label).evidence === "required";
      return detail === "reason" || (needed && !labels.some((each) => each.label === gold.label && each.evidence));
    });
  }
}

export function decidingCommands(deciding, scheme) {
  const { cursor, cases } = deciding;
  const group = "Decide";
  const typeEvidence = () => {
    byId("evidence").focus();
    byId("evidence").select();
  };
  return [
    ...scheme.labels.map(({ id, name, key }) => ({ group, name: `label-${id}`, does: name, keys: key ? [key] : [], run: () => deciding.give(name) })),
    { group, name: "keep", does: "Keep the label that it has", keys: ["Enter"], run: () => deciding.keep() },
    { group, name: "take-back", does: "Take the decision back", keys: ["x", "Delete"], run: () => deciding.takeBack() },
    { group, name: "undo", does: "Undo", keys: ["z", "mod+z"], run: () => cursor.go(cases.undo()[0]) },
    { group, does: "Go to the dropdown", keys: ["l"], run: () => byId("label").focus() },
    { group, does: "Give a reason", keys: ["m"], run: () => byId("why").focus() },
    { group, does: "Type the evidence", keys: ["e"], run: typeEvidence },
  ];
}
