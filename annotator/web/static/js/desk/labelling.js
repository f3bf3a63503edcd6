// What the annotator can do to the selected units.

import { byId, counted } from "./elements.js";
import { say } from "./messages.js";

const LONGEST_TEXT = 5000;
const LONGEST_THOUGHT = 300; // seconds; beyond this the person was away

export class Labelling {
  /** False once the paper is handed in or closed. */
  editable = true;
  /** Go on after `unit` was labelled. The queue has its own way. */
  advance = (unit) => this.#next(unit);
  /** The unit of this paper that comes after one that was labelled, if any. */
  following = (unit) => this.cursor.paper.units[unit.index + 1];
  isWanted = (unit) => this.labels.isOpen(unit);
  /** Called when the person asks for the next wanted unit, and this paper has none. */
  onNoneWanted = () => say("Nothing is unlabelled, unsure or incomplete.");
  /** Called on going on from the paper's last unit. */
  onLast = () => this.#sayWhatIsLeft();
  /** Whether going on from this unit leaves the paper. */
  leavesAfter = () => false;
  /** Shows the paper that these labels belong to, at a unit. */
  returnTo = (_labels, unit) => this.cursor.go(unit);
  /** True while the paper is being left, when a key would be meant for the next one. */
  isBusy = () => false;
  /** Called with the first of the units that the person has just changed. */
  onChanged = () => {};
  /** The run that the cursor has just left, when its label lacks evidence. */
  owed;
  /** Whether the last label replaced one, or passed over one. */
  revising = false;
  #since = performance.now();
  #awaited; // the unit on which the cursor stayed for its evidence
  #cameFrom; // where the cursor stood before it came back to that unit

  constructor(cursor, labels, suggestions) {
    Object.assign(this, { cursor, labels, suggestions });
    cursor.onMove(() => {
      this.#since = performance.now();
      this.#awaited = this.#cameFrom = this.owed = undefined;
    });
  }

  /** Label the run. The dropdown stays on it, so that evidence can follow. */
  give(category, { stay = false } = {}) {
    const { run } = this.cursor;
    const shown = this.#guesses(run);
    this.revising = run.some((unit) => !this.labels.isOpen(unit));
    const fields = (unit) => ({ label: category?.name ?? null, how: "chosen", shown: shown.get(unit) });
    if (this.#change(run, fields) && !stay) this.#moveOn(run);
  }

  /** Enter never replaces a label: on one, it only moves on. */
  accept() {
    const { run, unit } = this.cursor;
    this.revising = !this.editable || run.every((each) => this.labels.get(each).label);
    if (this.revising) return this.advance(run.at(-1));
    if (run.length > 1) return this.acceptAll(run);
    const name = this.#guesses(run).get(unit);
    if (!name && this.suggestions.awaited) return say("The suggestion has not arrived yet.");
    if (!name) return say("There is no suggestion here. Press a label's key.");
    if (this.#change(run, () => ({ label: name, how: "accepted", shown: name }))) this.#moveOn(run);
  }

  /** Of these units, those that are on screen and have a suggestion but no label. */
  acceptAll(among = this.cursor.paper.units) {
    const visible = new Set(this.cursor.onScreen());
    // Read before any is given, since each label changes the suggestion after it.
    const shown = this.#guesses(among.filter((unit) => visible.has(unit) && !this.labels.get(unit).label));
    const units = [...shown.keys()].filter((unit) => shown.get(unit));
    if (!units.length) return say("No suggestion on screen is waiting.");
    if (!this.#change(units, (unit) => ({ label: shown.get(unit), how: "bulk", shown: shown.get(unit) }))) return;
    this.revising = false;
    const lacking = byId("wait").checked && this.leavesAfter(units.at(-1)) && units.find((unit) => this.labels.isIncomplete(unit));
    if (lacking) this.cursor.go(lacking);
    else this.advance(units.at(-1));
    say(`Accepted ${counted(units.length, "suggestion")} in bulk. Z undoes that.`);
  }

  /** `evidence` is a span, `{ text }` for typed words, or null. Gives whether it was taken. */
  setEvidence(evidence) {
    if (evidence?.text.length > LONGEST_TEXT) {
      say("That is too much for evidence. Select the few words that decide it.", "warning");
      return false;
    }
    return this.#write(this.cursor.run, () => ({ evidence }));
  }

  /** Go on, if the cursor is only here for words. A label that still lacks evidence gets the next words too. */
  goOnAfterWords() {
    const { run, unit } = this.cursor;
    if (this.#awaited !== unit) return;
    if (!run.some((each) => this.labels.isIncomplete(each))) this.advance(run.at(-1));
    else if (this.#cameFrom) {
      this.cursor.go(this.#cameFrom);
      this.owed = run;
    }
  }

  /** The units that evidence and notes go to. */
  get wordsFor() {
    return this.owed ?? this.cursor.run;
  }

  /** The words that Y would take. */
  get span() {
    const unit = this.owed?.[0] ?? this.cursor.unit;
    return this.labels.get(unit).evidence ? null : this.suggestions.span(unit);
  }

  takeSpan() {
    if (this.span) this.takeWords(this.span);
    else say("No words are suggested here.");
  }

  takeWords(span) {
    this.returnForWords(false);
    const replaced = this.labels.get(this.cursor.unit).evidence;
    const taken = this.setEvidence(span);
    if (taken) this.goOnAfterWords();
    if (taken && replaced) say("These words replace the earlier evidence. Z undoes that.");
    return taken;
  }

  /** Words that come straight after a label that lacks evidence are for that label, and not the next. */
  returnForWords(scroll = true) {
    const [run, next] = [this.owed, this.cursor.unit];
    if (!run) return;
    this.cursor.go(run[0], { from: run.at(-1), scroll });
    this.#awaited = run[0];
    this.#cameFrom = next;
  }

  setNote(note) {
    this.#write(this.cursor.run, () => ({ note }));
  }

  setUnsure(unsure = !this.labels.get(this.cursor.unit).unsure) {
    this.#change(this.cursor.run, () => ({ unsure }));
  }

  clear() {
    this.#change(this.cursor.run, () => ({ label: null, evidence: null, unsure: false, how: "chosen" }));
  }

  /** `action` is "undo" or "redo". It works even while the paper is being left. */
  replay(action) {
    const { history } = this.labels;
    const step = history.next(action);
    if (!step) return say(`Nothing to ${action}.`);
    this.returnTo(step.labels, step.changes[0].unit);
    if (!this.#isEditable()) return history.forget(step.labels);
    step.labels.replay(history.take(action).changes, action);
    return say(`${action === "undo" ? "Undone" : "Redone"} on ${counted(step.changes.length, this.cursor.paper.kind)}.`);
  }

  nextOpen(by) {
    const unit = this.cursor.find(this.isWanted, by);
    if (unit) this.cursor.go(unit);
    else this.onNoneWanted();
  }

  #guesses(units) {
    return new Map(units.map((unit) => [unit, this.suggestions.get(unit)?.category.name ?? null]));
  }

  #isEditable() {
    if (!this.editable) say("This paper is not open for labelling.", "warning");
    return this.editable;
  }

  #change(units, fieldsOf) {
    return !this.isBusy() && this.#write(units, fieldsOf);
  }

  /** Words are for this paper even while it is being left. */
  #write(units, fieldsOf) {
    if (!this.#isEditable()) return false;
    const now = performance.now();
    say("");
    this.owed = undefined;
    this.labels.change(units, fieldsOf, Math.min((now - this.#since) / 1000, LONGEST_THOUGHT));
    this.#since = now;
    this.onChanged(units[0]);
    return true;
  }

  #moveOn(run) {
    const lacking = run.find((unit) => this.labels.isIncomplete(unit));
    const name = lacking && this.labels.get(lacking).label;
    if (lacking && byId("wait").checked) {
      this.#awaited = this.cursor.unit;
      return say(`${name} needs evidence. Select the words, or press ↓ to give them later.`, "warning");
    }
    const leaves = this.leavesAfter(run.at(-1));
    this.advance(run.at(-1));
    if (!lacking) return undefined;
    if (leaves) return say(`${name} needs evidence. That paper stays open, and N comes round to it.`, "warning");
    if (!run.includes(this.cursor.unit)) this.owed = run;
    return say(`${name} needs evidence. Select its words now, or press V or E to go back for them.`, "warning");
  }

  #next(unit) {
    const next = this.following(unit);
    this.cursor.go(next ?? unit);
    if (!next) this.onLast();
  }

  #sayWhatIsLeft() {
    const open = this.cursor.paper.units.filter((each) => this.labels.isOpen(each)).length;
    say(open ? `That was the last. ${open} still to do: press N.` : "That was the last, and all is done. You can hand the paper in.");
  }
}

export function labellingCommands(labelling, scheme) {
  const { cursor } = labelling;
  const grouped = (group, commands) => commands.map((each) => ({ group, ...each }));
  const enter = (id) => () => labelling.editable && byId(id).focus();
  const together = () => cursor.go(cursor.unit.group[0], { from: cursor.unit.group.at(-1) });
  return [
    ...grouped("Label and move on", [
      ...scheme.labels.map((category) => ({
        name: `label-${category.id}`,
        does: category.title && category.title.toLowerCase() !== category.name.toLowerCase() ? `${category.name}: ${category.title}` : category.name,
        keys: category.key ? [category.key] : [],
        run: () => labelling.give(category),
      })),
      { name: "accept", does: "Accept the suggestion", keys: ["Enter"], run: () => labelling.accept() },
      { name: "accept-screen", does: "Accept all on screen", keys: ["shift+Enter"], run: () => labelling.acceptAll() },
    ]),
    ...grouped("Move", [
      { name: "next-open", does: "Next unlabelled, unsure or incomplete", keys: ["n"], run: () => labelling.nextOpen(1) },
      { does: "The one before", keys: ["shift+n"], run: () => labelling.nextOpen(-1) },
      { name: "extend", does: "Extend the run", keys: ["shift+ArrowDown", "shift+ArrowRight", "shift+j"], repeats: true, run: () => cursor.extend(1) },
      { does: "Extend it backwards", keys: ["shift+ArrowUp", "shift+ArrowLeft", "shift+k"], repeats: true, run: () => cursor.extend(-1) },
      ...(scheme.unit === "citation" ? [{ name: "together", does: "Select all cited together", keys: ["shift+a"], run: together }] : []),
    ]),
    ...grouped("Evidence", [
      { does: "Type words", keys: ["e"], run: enter("evidence") },
      { name: "take-span", does: "Take the suggested words", keys: ["y"], run: () => labelling.takeSpan() },
      { name: "drop-evidence", does: "Remove the evidence", keys: ["shift+x"], run: () => labelling.owed || labelling.setEvidence(null) },
    ]),
    ...grouped("Change", [
      { does: "Go to the dropdown", keys: ["l"], run: enter("label") },
      { name: "unsure", does: "Unsure", keys: ["u"], run: () => labelling.setUnsure() },
      { does: "Write a note", keys: ["m"], run: enter("note") },
      { name: "clear", does: "Clear", keys: ["x", "Delete"], run: () => labelling.clear() },
      { name: "undo", does: "Undo", keys: ["z", "mod+z"], run: () => labelling.replay("undo") },
      { name: "redo", does: "Redo", keys: ["shift+z", "mod+shift+z"], run: () => labelling.replay("redo") },
      { keys: ["mod+y"], run: () => labelling.replay("redo") },
    ]),
  ];
}
