// What the annotator can do to the selected units.

import { partsOf } from "./categories.js";
import { byId, counted } from "./elements.js";
import { EvidenceInHand } from "./evidence.js";
import { say } from "./messages.js";
import { carriedOver, passagesOf } from "./passages.js";
import { isAnswered, isOpen } from "./questions.js";

const LONGEST_TEXT = 5000;
const MOST_PASSAGES = 50;
const LONGEST_THOUGHT = 300; // seconds; beyond this the person was away

export class Labelling {
  /** False once the paper is handed in or closed. */
  editable = true;
  /** Go on after `unit` was labelled. The queue has its own way. */
  advance = (unit) => this.#next(unit);
  /** The unit of this paper that comes after one that was labelled, if any. */
  following = (unit) => this.cursor.paper.units[unit.index + 1];
  isWanted = (unit) => isOpen(this.questions, unit);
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
  /** Called with the first of the units that the person has just changed, and for a toggle with words for it. */
  onChanged = () => {};
  /** Called when the next words would go elsewhere than the panel says. */
  onAimed = () => {};
  /** The run that the cursor has just left, when its label lacks evidence. */
  owed;
  #owing; // the question whose label that is
  /** Whether the last label replaced one, or passed over one. */
  revising = false;
  #since = performance.now();
  #at; // the unit that the cursor was last on
  #awaited; // the unit on which the cursor stayed for its evidence
  #cameFrom; // where the cursor stood, as arguments for its `go`, before it came back to that unit
  #toggled = false; // whether the run's labels were toggled, and Enter has not yet followed

  constructor(cursor, questions) {
    this.cursor = cursor;
    this.turnTo(questions);
    this.evidence = new EvidenceInHand(this);
    cursor.onMove((unit, question) => {
      this.labels.sendHeld(cursor.run);
      this.question = question ?? (cursor.run.includes(this.#at) ? this.question : this.#firstOpen(unit));
      this.#at = unit;
      this.evidence.reset();
      this.#toggled = false;
      this.#since = performance.now();
      this.#awaited = this.#cameFrom = this.owed = undefined;
    });
  }

  /** Begin on a paper's questions. One of them, `question`, is being asked. */
  turnTo(questions) {
    Object.assign(this, { questions, question: questions[0], owed: undefined });
  }

  get labels() {
    return this.question.labels;
  }

  get suggestions() {
    return this.question.suggestions;
  }

  /** The question that evidence and notes go to. */
  get worded() {
    return this.owed ? this.#owing : this.question;
  }

  /** Turn to a question about the same run. */
  ask(question) {
    const { unit, anchor } = this.cursor;
    this.cursor.go(unit, { from: anchor, scroll: false, question });
  }

  /** Turn to the run's next open question, or with -1 to the one before. Gives whether there is one. */
  askOpen(by) {
    const { run, unit } = this.cursor;
    const found = this.isWanted(unit) && this.#beyond(by).find(({ labels }) => run.some((each) => labels.isOpen(each)));
    if (found) this.ask(found);
    return Boolean(found);
  }

  /** The dropdown leads on to the unit's next question, once its label has the evidence that it needs. */
  goOnAfterChoice() {
    const { run, unit } = this.cursor;
    const next = !this.labels.scheme.multiple && this.labels.get(unit).label && this.#nextQuestion(run);
    if (!next) return;
    if (run.some((each) => this.labels.isIncomplete(each))) this.#awaited = unit;
    else this.ask(next);
  }

  /** Label the run. The dropdown stays on it, so that evidence can follow. Of several labels, toggle one, or turn it `on`. */
  give(category, { stay = false, on } = {}) {
    if (this.labels.scheme.multiple) return this.#toggle(category, on);
    const { run } = this.cursor;
    const shown = this.#guesses(run);
    this.revising = run.some((unit) => !this.labels.isOpen(unit));
    const fields = (unit) => ({ label: category?.name ?? null, how: "chosen", ...shown.get(unit) });
    if (this.#change(run, fields) && !stay) this.#moveOn(run);
  }

  /** Whether every unit of the run has this label. */
  has(label) {
    return this.cursor.run.every((unit) => partsOf(this.labels.category(unit)).includes(label));
  }

  /** Enter never replaces a label: on one, it only moves on. */
  accept() {
    const { run, unit } = this.cursor;
    this.labels.sendHeld();
    if (this.#toggled && this.editable && run.every((each) => this.labels.get(each).label)) return this.#moveOn(run);
    this.revising = !this.editable || run.every((each) => this.labels.get(each).label);
    if (this.revising) return this.#goOn(run);
    if (run.length > 1) return this.acceptAll(run);
    const seen = this.#guesses(run).get(unit);
    if (!seen.shown && this.suggestions.awaited) return say("The suggestion has not arrived yet.");
    if (!seen.shown) return say("There is no suggestion here. Press a label's key.");
    if (this.#change(run, () => this.#accepted(unit, seen, "accepted"))) this.#moveOn(run);
  }

  /** Of these units, those that are on screen and have a suggestion but no label. */
  acceptAll(among = this.cursor.paper.units) {
    const visible = new Set(this.cursor.onScreen());
    // Read before any is given, since each label changes the suggestion after it.
    const shown = this.#guesses(among.filter((unit) => visible.has(unit) && !this.labels.get(unit).label));
    const units = [...shown.keys()].filter((unit) => shown.get(unit).shown);
    const left = [...shown.keys()].filter((unit) => !shown.get(unit).shown);
    if (!units.length) return say("No suggestion on screen is waiting.");
    if (!this.#change(units, (unit) => this.#accepted(unit, shown.get(unit), "bulk"))) return;
    this.revising = false;
    const lacking = byId("wait").checked && this.leavesAfter(units.at(-1)) && units.find((unit) => this.labels.isIncomplete(unit));
    const unanswered = units.find((unit) => !isAnswered(this.questions, unit));
    if (unanswered && this.cursor.run.length > 1 && this.#nextQuestion(this.cursor.run)) this.#goOn(this.cursor.run);
    else if (lacking) this.cursor.go(lacking, { question: this.question });
    else if (unanswered) this.cursor.go(unanswered, { question: this.questions.find(({ labels }) => !labels.get(unanswered).label) });
    else if (left.length) this.cursor.go(left[0], { question: this.question });
    else this.advance(units.at(-1));
    say(`Accepted ${counted(units.length, "suggestion")} in bulk${left.length ? `, and left ${left.length} with none` : ""}. Z undoes that.`);
  }

  /** Put a span, or `{ text }` for typed words, in the place of the passage in hand. Null removes that. Gives whether it was taken. */
  setEvidence(passage) {
    const { run, unit } = this.cursor;
    if (passage?.text.length > LONGEST_TEXT) {
      say("That is too much for evidence. Select the few words that justify the label.", "warning");
      return false;
    }
    const after = new Map(run.map((each) => [each, this.evidence.with(each, passage)]));
    if ([...after.values()].some((each) => passagesOf(each).length > MOST_PASSAGES)) {
      say(`Evidence can have ${MOST_PASSAGES} passages at most. Remove one first.`, "warning");
      return false;
    }
    this.evidence.keep(unit, passage);
    return this.#write(run, (each) => ({ evidence: after.get(each) }));
  }

  removePassage(passage) {
    this.evidence.reset(this.evidence.label(this.cursor.unit));
    this.#write(this.cursor.run, (unit) => ({ evidence: this.evidence.without(unit, passage) }));
  }

  /** Go on, if the cursor is only here for words. A label that still lacks evidence gets the next words too. */
  goOnAfterWords() {
    const { run, unit } = this.cursor;
    if (this.#awaited !== unit) return;
    if (!run.some((each) => this.labels.isIncomplete(each))) this.#goOn(run);
    else if (this.#cameFrom) {
      const { question } = this;
      this.cursor.go(...this.#cameFrom);
      this.#owe(run, question);
    } else if (this.labels.scheme.multiple) this.#moveOn(run);
  }

  /** The units that evidence and notes go to. */
  get wordsFor() {
    return this.owed ?? this.cursor.run;
  }

  /** The words that Y would take. */
  get span() {
    const unit = this.owed?.[0] ?? this.cursor.unit;
    return this.evidence.passages(unit).length ? null : this.worded.suggestions.span(unit, this.evidence.label(unit) ?? this.evidence.heir(unit));
  }

  takeSpan() {
    if (this.span) this.takeWords(this.span);
    else say("No words are suggested here.");
  }

  takeWords(span) {
    this.returnForWords(false);
    const replaced = this.evidence.passage(this.cursor.unit);
    const taken = this.setEvidence(span);
    if (taken) this.goOnAfterWords();
    if (taken && replaced) say("These words replace the earlier evidence. Z undoes that, and Add keeps both.");
    return taken;
  }

  /** Words that come straight after a label that lacks evidence are for that label, and not the next. */
  returnForWords(scroll = true) {
    const { owed: run, cursor, question } = this;
    if (!run) return;
    const next = [cursor.unit, { from: cursor.anchor, question }];
    cursor.go(run[0], { from: run.at(-1), scroll, question: this.#owing });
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
    if (step.labels !== this.labels) this.ask(this.questions.find(({ labels }) => labels === step.labels));
    if (!this.#isEditable()) return history.forget(step.labels);
    step.labels.replay(history.take(action).changes, action);
    return say(`${action === "undo" ? "Undone" : "Redone"} on ${counted(step.changes.length, this.cursor.paper.kind)}.`);
  }

  nextOpen(by) {
    const unit = this.cursor.find(this.isWanted, by);
    if (unit) this.cursor.go(unit, { question: this.#firstOpen(unit) });
    else this.onNoneWanted();
  }

  /** It goes off only where every unit of the run has it. */
  #toggle(label, on = !this.has(label)) {
    const { run } = this.cursor;
    const { labels } = this;
    const shown = this.#guesses(run);
    const revising = this.#toggled ? this.revising : run.some((unit) => !labels.isOpen(unit));
    const passages = () => run.flatMap((unit) => passagesOf(labels.get(unit).evidence)).length;
    const had = passages();
    const fields = (unit) => {
      const before = labels.category(unit);
      const after = labels.categories.toggled(before, label, on);
      return { label: after?.name ?? null, evidence: carriedOver(labels.get(unit).evidence, before, after, label), how: "chosen", ...shown.get(unit) };
    };
    if (!this.#change(run, fields, `${label.name} ${on ? "on" : "off"}`)) return;
    this.revising = revising;
    this.#toggled = true;
    this.#awaited = this.#cameFrom = undefined;
    this.evidence.reset(on ? label : undefined);
    if (passages() < had) say("A label's evidence goes with it. Z undoes that.");
  }

  #accepted(unit, seen, how) {
    const name = seen.shown;
    const { categories, scheme } = this.labels;
    const { evidence } = this.labels.get(unit);
    const owned = scheme.multiple ? carriedOver(evidence, undefined, categories.get(name), this.evidence.heir(unit, categories.get(name))) : evidence;
    return { label: name, how, ...seen, evidence: owned };
  }

  /** By unit, what its label would record of the suggestion on screen. */
  #guesses(units) {
    const fields = (guess) => ({ shown: guess?.category.name ?? null, shown_by: guess?.shownBy ?? null });
    return new Map(units.map((unit) => [unit, fields(this.suggestions.get(unit))]));
  }

  #isEditable() {
    if (!this.editable) say("This paper is not open for labelling.", "warning");
    return this.editable;
  }

  #change(units, fieldsOf, what) {
    return !this.isBusy() && this.#write(units, fieldsOf, what);
  }

  /** Words are for this paper even while it is being left. */
  #write(units, fieldsOf, what) {
    if (!this.#isEditable()) return false;
    const now = performance.now();
    say("");
    this.owed = undefined;
    this.labels.change(units, fieldsOf, Math.min((now - this.#since) / 1000, LONGEST_THOUGHT));
    this.#since = now;
    this.onChanged(units[0], what);
    return true;
  }

  #moveOn(run) {
    this.#toggled = false;
    const [lacking] = run.flatMap((unit) => this.labels.lacking(unit));
    if (lacking && byId("wait").checked) {
      this.evidence.reset(lacking);
      this.#awaited = this.cursor.unit;
      return say(`${lacking.name} needs evidence. Select the words, or press ↓ to give them later.`, "warning");
    }
    // Words that follow the last answer may be for an earlier one.
    const owing = [this.question, ...this.questions].find(({ labels }) => run.some((unit) => labels.isIncomplete(unit)));
    const leaves = !this.#nextQuestion(run) && this.leavesAfter(run.at(-1));
    this.#goOn(run);
    if (!owing) return undefined;
    const [{ name }] = run.flatMap((unit) => owing.labels.lacking(unit));
    if (leaves) return say(`${name} needs evidence. That paper stays open, and N comes round to it.`, "warning");
    if (!run.includes(this.cursor.unit) || owing !== this.question) this.#owe(run, owing);
    return say(`${name} needs evidence. Select its words now, or press V or E to go back for them.`, "warning");
  }

  #owe(run, question) {
    this.owed = run;
    this.#owing = question;
  }

  /** To the run's next question, or after the last to the next unit. */
  #goOn(run) {
    const next = this.#nextQuestion(run);
    if (next) this.ask(next);
    else this.advance(run.at(-1));
  }

  /** After a new label comes a question with none, so that the next key replaces nothing. It may be one that was passed over. */
  #nextQuestion(run) {
    const lacks = ({ labels }) => run.some((unit) => !labels.get(unit).label);
    const passedOver = (each) => this.editable && lacks(each) && !run.some((unit) => each.labels.get(unit).unsure);
    return this.#beyond(1).find((each) => this.revising || lacks(each)) ?? this.#beyond(-1).findLast(passedOver);
  }

  /** The questions after the one that is being asked, or with -1 those before it, the nearest first. */
  #beyond(by) {
    const all = by > 0 ? this.questions : this.questions.toReversed();
    return all.slice(all.indexOf(this.question) + 1);
  }

  #firstOpen(unit) {
    return this.questions.find(({ labels }) => labels.isOpen(unit)) ?? this.questions[0];
  }

  #next(unit) {
    const next = this.following(unit);
    this.cursor.go(next ?? unit);
    if (!next) this.onLast();
  }

  #sayWhatIsLeft() {
    const open = this.cursor.paper.units.filter((each) => isOpen(this.questions, each)).length;
    say(open ? `That was the last. ${open} still to do: press N.` : "That was the last, and all is done. You can hand the paper in.");
  }
}
