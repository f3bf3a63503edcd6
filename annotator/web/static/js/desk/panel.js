// The controls for the current unit: suggestion, dropdown, label buttons, evidence and note.

import { Draft } from "./draft.js";
import { byId, chip, confidence, element, fill, isStale } from "./elements.js";
import { showEvidence } from "./evidence-panel.js";
import { labelControls } from "./palette.js";
import { nameOf, readOut } from "./paper.js";
import { passagesOf } from "./passages.js";
import { showQuestions } from "./questions.js";
import { remembered } from "./storage.js";

export class Panel {
  #showLabel;

  constructor(labelling) {
    const { cursor, question } = labelling;
    const draft = new Draft(cursor);
    Object.assign(this, { labelling, draft });
    const choose = (name) => labelling.give(labelling.labels.categories.get(name), { stay: true });
    this.#showLabel = labelControls(question.scheme, draft, choose, () => labelling.goOnAfterChoice());
    const moves = { enter: () => labelling.returnForWords(), finish: () => labelling.goOnAfterWords() };
    draft.watch("evidence", { ...moves, save: (text) => labelling.setEvidence(text ? { text } : null) });
    draft.watch("note", { ...moves, save: (text) => labelling.setNote(text) });

    // In a stream, going on may take the words off the page, so there it is ticked at first.
    const { inStream } = labelling.labels;
    const choice = inStream ? "wait-for-evidence-in-streams" : "wait-for-evidence";
    byId("wait").checked = remembered(choice) ?? inStream;
    byId("wait").addEventListener("change", () => {
      remembered(choice, byId("wait").checked);
      cursor.focus();
    });
  }

  show() {
    const { cursor, labels, editable, wordsFor, owed, question, questions, worded } = this.labelling;
    const { unit } = cursor;
    const state = labels.get(unit);
    byId("place").textContent = cursor.place;
    byId("controls").disabled = !editable;
    this.#showLabel(cursor.run.map((each) => labels.get(each).label), question.scheme);
    if (isStale(byId("controls"), question.id)) this.#turnTo(question.scheme);
    showQuestions(this.labelling);
    if (question.scheme.multiple) byId("go-on").disabled = !cursor.run.every((each) => labels.get(each).label);
    byId("unsure").setAttribute("aria-pressed", state.unsure);
    byId("undo").disabled = !labels.history.next("undo");
    byId("redo").disabled = !labels.history.next("redo");
    const whose = questions.length > 1 ? `, ${worded.title}` : owed ? ", just labelled" : "";
    byId("words-for").textContent = `For ${nameOf(cursor.paper, wordsFor)}${whose}`;
    byId("words").classList.toggle("owed", Boolean(owed));
    this.draft.show("note", cursor.shared((each) => worded.labels.get(each).note, "", wordsFor));
    showEvidence(this.labelling, this.draft);
    this.#showSuggestion(unit, state);
  }

  /** The current unit in words, for a screen reader. */
  describe(withText = true) {
    const { cursor, labels, suggestions, question, questions } = this.labelling;
    const { unit } = cursor;
    const { label, unsure, evidence, note } = labels.get(unit);
    const guess = !label && suggestions.get(unit);
    return [
      cursor.run.length > 1 && byId("place").textContent,
      withText && readOut(unit),
      questions.length > 1 && question.title,
      label ? `Labelled ${label}` : "No label",
      guess && [`Suggested ${guess.category.name}`, confidence(guess.confidence), guess.by && `by ${guess.by}`].filter(Boolean).join(", "),
      unsure && "Unsure",
      ...labels.lacking(unit).map(({ name }) => (question.scheme.multiple ? `${name} needs evidence` : "Needs evidence")),
      ...passagesOf(evidence).map((each) => `Evidence${each.label ? ` for ${each.label}` : ""}: ${each.text}`),
      note && `Note: ${note}`,
    ].filter(Boolean).join(". ");
  }

  #turnTo({ multiple }) {
    const goOn = byId("go-on");
    goOn.hidden = !multiple;
    goOn.parentElement.classList.toggle("with-button", multiple);
    byId("label").labels[0].textContent = multiple ? "Labels" : "Label";
    byId("palette").ariaLabel = multiple ? "Turn labels on and off" : "Give a label and move on";
    byId("wait").parentElement.hidden = !this.labelling.questions.some(({ scheme }) => scheme.labels.some((each) => each.evidence === "required"));
  }

  #showSuggestion(unit, { label }) {
    const { suggestions, cursor, question } = this.labelling;
    if (!byId("suggestion")) return;
    const guess = suggestions.get(unit);
    const several = cursor.run.length > 1;
    fill(byId("guess"), guess ? [chip(guess.category, "suggested"), " ", element("b", {}, confidence(guess.confidence))] : suggestions.whyNone(unit));
    // The box keeps its room on a blind paper of a stream, so that the buttons below it stay in their places.
    byId("suggestion").classList.toggle("off", !suggestions.assisted);
    byId("reason").textContent = byId("reason").title = [guess?.by && `Suggested by the model ${guess.by}`, guess?.reason && `Why: ${guess.reason}`].filter(Boolean).join(". ");
    fill(byId("second"), guess?.second && ["or ", chip(guess.second.category, "suggested"), ` ${confidence(guess.second.confidence)}`]);
    const goesOn = label && !question.scheme.multiple; // several labels have a button of their own for that
    byId("accept").firstChild.data = several ? "Accept these " : goesOn ? "Go on " : "Accept ";
    byId("accept").disabled = !(several || goesOn || (guess && !label));
    byId("accept").classList.toggle("primary", Boolean(guess) && (several || !label));
  }
}
