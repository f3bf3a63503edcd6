// The lead's controls: a key or a choice decides, with an optional reason and evidence.
// Where a unit may have several labels, keys turn them on and off, and Enter decides.

import { request } from "../desk/api.js";
import { Draft } from "../desk/draft.js";
import { byId } from "../desk/elements.js";
import { say } from "../desk/messages.js";
import { labelControls } from "../desk/palette.js";
import { nameOf } from "../desk/paper.js";
import { evidenceOf, passagesOf } from "../desk/passages.js";
import { isSlip } from "../desk/slips.js";
import { Choosing, stillLacking } from "./choosing.js";

const BETWEEN_PASSAGES = " … ";

export class Deciding {
  /** Called when the labels or evidence that wait for Enter have changed. */
  onChoice = () => {};
  #early = new Map(); // a reason or evidence given before the decision
  #showLabel;
  #left; // the run that was just decided, until the lead moves or changes anything
  #returnTo; // the case that the cursor came back from for that run's sake

  /** `goOn()` moves to the next case. */
  constructor(cursor, cases, scheme, categories, goOn) {
    const draft = new Draft(cursor);
    Object.assign(this, { cursor, cases, categories, goOn, draft });
    this.choosing = scheme.multiple ? new Choosing(cursor, cases, categories) : null;
    const finish = () => this.#resume();
    draft.watch("why", { enter: () => this.returnFor("reason"), save: (reason) => this.detail({ reason }), finish });
    draft.watch("evidence", { enter: () => this.returnFor("evidence"), save: (text) => this.#givePassages((before) => retyped(before, text)), finish });
    draft.onChange = () => this.#showSaving();
    this.#showLabel = labelControls(scheme, draft, (name) => (name ? this.choose(name, { stay: true }) : this.takeBack()));
    cursor.onMove(() => (this.#left = this.#returnTo = undefined));
    addEventListener("beforeunload", (event) => (cases.waiting || cases.failed.size || draft.exists || this.choosing?.pending.size) && event.preventDefault());
  }

  /** What a label's key does. Among several labels, `on` keeps it from turning one off. */
  choose(name, { stay, on } = {}) {
    if (!this.choosing) return this.give(name, { stay });
    this.#left = undefined;
    say("");
    this.choosing.toggle(this.categories.get(name), on);
    return this.onChoice();
  }

  /** Evidence that belonged to another label is not carried over. */
  give(label, { evidence, stay = false } = {}) {
    const { run } = this.cursor;
    this.#left = undefined;
    say("");
    this.choosing?.drop();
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
    say(`Back at ${nameOf(this.cursor.paper, run)}, which you just settled. Enter goes on.`);
  }

  /** They replace the passages that were there, unless they are `further` ones. */
  takeWords(passage, further) {
    this.returnFor("evidence", false);
    this.#givePassages((before) => (further ? [...before, passage] : [passage]));
    this.#resume();
  }

  /** Those that the evidence field shows: among several labels, one label's. */
  #passages(unit) {
    return this.choosing?.passages(unit) ?? passagesOf(this.#details(unit).evidence);
  }

  #details(unit) {
    return { ...this.cases.get(unit).gold, ...this.#early.get(unit) };
  }

  #givePassages(change) {
    const { cases, choosing, cursor } = this;
    const passages = change(this.#passages(cursor.unit));
    if (!choosing) return this.detail({ evidence: evidenceOf(passages) });
    const changed = new Map(cursor.run.map((unit) => [unit, choosing.withPassages(unit, passages)]));
    const settled = cursor.run.filter((unit) => cases.get(unit).gold && !choosing.pending.has(unit));
    this.#left = undefined;
    for (const [unit, evidence] of changed) if (!settled.includes(unit)) choosing.pending.set(unit, { ...choosing.of(unit), evidence });
    cases.decide(settled, (unit) => ({ ...cases.get(unit).gold, evidence: changed.get(unit) }));
    return this.onChoice();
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
      say("This is saved with the final label.");
    }
    this.show();
  }

  /** What Enter would decide for a unit, if anything. */
  #standing(unit) {
    if (!this.choosing) return this.cases.get(unit).gold;
    const { category, evidence } = this.choosing.of(unit);
    return category && { ...this.#details(unit), label: category.name, evidence };
  }

  /** Each unit of a run keeps its own. */
  keep() {
    const { cases, choosing, cursor } = this;
    const standing = new Map(cursor.run.map((unit) => [unit, this.#standing(unit)]));
    if (![...standing.values()].every(Boolean)) return say("There is no label to keep. Choose one.", "warning");
    const wanted = cursor.run.filter((unit) => cases.get(unit).wanted || !cases.get(unit).gold || choosing?.pending.has(unit));
    choosing?.drop();
    for (const unit of choosing ? wanted : []) this.#early.delete(unit);
    cases.decide(wanted, (unit) => standing.get(unit));
    return this.#leave(wanted.length ? cursor.run : undefined);
  }

  /** Labels that wait for Enter are dropped first. */
  undo() {
    if (this.choosing?.drop()) this.onChoice();
    else this.cursor.go(this.cases.undo()[0]);
  }

  takeBack() {
    this.#left = undefined;
    if (this.choosing?.drop()) this.onChoice();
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
    const { cases, choosing, cursor, draft } = this;
    const { gold } = cases.get(cursor.unit);
    const words = (unit) => this.#passages(unit).map((each) => each.text).join(BETWEEN_PASSAGES);
    const waits = cursor.run.some((unit) => choosing?.pending.has(unit));
    this.#showLabel(choosing ? cursor.run.map((unit) => choosing.of(unit).category?.name) : cursor.shared((unit) => this.#details(unit).label));
    choosing?.showOwners(() => this.show());
    for (const [id, detail, read] of [["why", "reason", (unit) => this.#details(unit).reason], ["evidence", "evidence", words]]) {
      const field = byId(id);
      const owed = this.#lacks(detail);
      field.dataset.placeholder ??= field.placeholder;
      field.placeholder = owed ? `For ${nameOf(cursor.paper, this.#left)}, just settled` : field.dataset.placeholder;
      draft.show(id, owed ? "" : cursor.shared((unit) => read(unit) ?? "", ""));
    }
    byId("evidence").setAttribute("aria-invalid", isSlip(cursor.paper, gold?.evidence));
    byId("keep").disabled = !this.#standing(cursor.unit);
    byId("example").disabled = !gold;
    byId("take-back").disabled = !cursor.run.some((unit) => cases.decision(unit));
    byId("undo").disabled = !cases.canUndo && !waits;
    this.#showSaving();
  }

  #showSaving() {
    const { failed, waiting } = this.cases;
    let [state, words] = ["saved", "All saved"];
    if (failed.size) [state, words] = ["stuck", `${failed.size} not saved`];
    else if (waiting) [state, words] = ["saving", "Saving…"];
    else if (this.draft.exists) [state, words] = ["saving", "Enter saves"];
    else if (this.choosing?.pending.size) [state, words] = ["saving", `${this.choosing.pending.size} to confirm`];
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
      if (!gold) return false;
      return detail === "reason" ? !gold.reason : stillLacking(this.categories, this.categories.get(gold.label), gold.evidence, labels).length > 0;
    });
  }
}

/** The passages that the field's new text stands for. Those that it leaves alone keep their places. */
function retyped(before, text) {
  const pieces = before.length > 1 ? text.split(BETWEEN_PASSAGES.trim()).map((each) => each.trim()) : [text];
  return pieces.filter(Boolean).map((piece) => (before.length > 1 && before.find((each) => each.text === piece)) || { text: piece });
}

function commandsForSets(deciding, group) {
  const nextOwner = () => {
    deciding.choosing.nextOwner();
    deciding.show();
  };
  const places = [1, 2, 3, 4];
  const take = (place) => byId("opinions").children[place - 1]?.querySelector("button")?.click();
  return [
    ...places.map((place) => ({ group, does: `Take answer ${place} whole`, keys: [`shift+${place}`], run: () => take(place) })),
    { group, does: "Give words to the next label", keys: ["shift+l"], run: nextOwner },
  ];
}

export function decidingCommands(deciding, scheme) {
  const group = "Settle";
  const typeEvidence = () => {
    byId("evidence").focus();
    byId("evidence").select();
  };
  return [
    ...scheme.labels.map(({ id, name, key }) => ({ group, name: `label-${id}`, does: name, keys: key ? [key] : [], run: () => deciding.choose(name) })),
    { group, name: "keep", does: scheme.multiple ? "Confirm the labels" : "Keep the label that it has", keys: ["Enter"], run: () => deciding.keep() },
    { group, name: "take-back", does: "Clear the final label", keys: ["x", "Delete"], run: () => deciding.takeBack() },
    { group, name: "undo", does: "Undo", keys: ["z", "mod+z"], run: () => deciding.undo() },
    { group, does: "Go to the list of labels", keys: ["l"], run: () => byId("label").focus() },
    { group, does: "Give a reason", keys: ["m"], run: () => byId("why").focus() },
    { group, does: "Type the evidence", keys: ["e"], run: typeEvidence },
    ...(scheme.multiple ? commandsForSets(deciding, group) : []),
  ];
}
