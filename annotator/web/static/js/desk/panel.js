// The controls for the current unit: suggestion, dropdown, label buttons, evidence and note.

import { byId, chip, element, fill } from "./elements.js";
import { highlight } from "./offsets.js";
import { labelControls } from "./palette.js";
import { remembered } from "./resuming.js";

const percent = (share) => `${Math.min(Math.round(share * 100), 99)}%`;

export class Panel {
  /** Called when a field comes to hold words that are not saved yet, or ceases to. */
  onDraft = () => {};
  #showLabel;
  #draft = null; // saves what is being typed

  constructor(labelling, scheme) {
    Object.assign(this, { labelling, scheme });
    const { cursor, labels } = labelling;
    const toPaper = () => cursor.paper.root.focus({ preventScroll: true });
    const step = (name) => {
      this.#draft = () => labelling.give(labels.categories.get(name), { stay: true });
      this.onDraft();
    };
    const choose = (name) => {
      step(name);
      this.saveDraft();
    };
    this.#showLabel = labelControls(scheme, choose, toPaper, step);
    byId("label").addEventListener("blur", () => this.saveDraft());

    const fields = {
      evidence: (text) => labelling.setEvidence(text ? { text } : null),
      note: (text) => labelling.setNote(text),
    };
    for (const [id, save] of Object.entries(fields)) {
      const field = byId(id);
      field.addEventListener("input", () => {
        this.#draft = () => save(field.value.trim());
        this.onDraft();
      });
      field.addEventListener("blur", () => this.saveDraft());
      field.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
        event.preventDefault();
        toPaper();
      });
    }
    for (const name of ["visibilitychange", "pagehide"]) addEventListener(name, () => this.saveDraft());

    byId("wait").checked = remembered("wait-for-evidence") === true;
    byId("wait").addEventListener("change", () => {
      remembered("wait-for-evidence", byId("wait").checked);
      toPaper();
    });
  }

  get hasDraft() {
    return this.#draft !== null;
  }

  saveDraft() {
    const save = this.#draft;
    if (!save) return;
    this.#draft = null;
    save();
    this.onDraft();
  }

  show() {
    const { cursor, labels, editable } = this.labelling;
    const { unit, run, paper } = cursor;
    const state = labels.get(unit);
    const label = run.every((each) => labels.get(each).label === state.label) ? state.label : null;
    const noun = paper.kind === "sentence" ? "Sentence" : "Citation";
    byId("place").textContent = run.length > 1 ? `${run.length} ${paper.kind}s selected` : `${noun} ${unit.index + 1} of ${paper.units.length}`;
    byId("controls").disabled = !editable;
    if (!this.#draft) this.#showLabel(label);
    byId("unsure").setAttribute("aria-pressed", state.unsure);
    byId("undo").disabled = !labels.canUndo;
    byId("redo").disabled = !labels.canRedo;
    for (const [id, value] of [["evidence", state.evidence?.text ?? ""], ["note", state.note]]) {
      const field = byId(id);
      if (field.value !== value && !(this.#draft && document.activeElement === field)) field.value = value;
    }
    this.#showEvidence(unit, state);
    this.#showSuggestion(unit, state);
  }

  /** The current unit in words, for a screen reader. */
  describe(withText = true) {
    const { cursor, labels, suggestions } = this.labelling;
    const { unit } = cursor;
    const { label, unsure, evidence, note } = labels.get(unit);
    const guess = !label && suggestions.get(unit);
    return [
      cursor.run.length > 1 && byId("place").textContent,
      withText && (unit.citation ? `${unit.text}, in: ${unit.sentence.text}` : unit.text),
      label ? `Labelled ${label}` : "No label",
      guess && `Suggested ${guess.category.name}, ${percent(guess.confidence)}`,
      unsure && "Unsure",
      labels.isIncomplete(unit) && "Needs evidence",
      evidence && `Evidence: ${evidence.text}`,
      note && `Note: ${note}`,
    ].filter(Boolean).join(". ");
  }

  #showEvidence(unit, { label, evidence }) {
    const { cursor, labels, span } = this.labelling;
    const lacking = labels.isIncomplete(unit);
    const here = evidence?.sentence === unit.sentence.id;
    // Typed words have no `sentence` at all until the server has looked for them.
    const missing = evidence?.sentence === null ? "Not found in the paper" : "";
    const where = evidence?.sentence ? (here ? "In this sentence" : "In another sentence") : missing;
    byId("evidence").setAttribute("aria-invalid", lacking);
    byId("evidence-state").textContent = evidence ? where : lacking ? (span ? "Needed" : `Incomplete: ${label} needs evidence`) : "";
    byId("evidence-state").classList.toggle("lacking", lacking);
    byId("evidence-state").classList.toggle("grow", !(span && lacking));
    byId("drop-evidence").hidden = !evidence;
    byId("take-span").hidden = !span;
    byId("span").textContent = span?.text ?? "";
    highlight(cursor.paper, "evidence", evidence);
    highlight(cursor.paper, "suggested-evidence", span);
  }

  #showSuggestion(unit, { label }) {
    const { suggestions, cursor } = this.labelling;
    if (!byId("suggestion")) return;
    const guess = suggestions.get(unit);
    const several = cursor.run.length > 1;
    fill(byId("guess"), guess ? [chip(guess.category, "suggested"), " ", element("b", {}, percent(guess.confidence)), " suggested"] : suggestions.any ? "No suggestion" : "No suggestions yet");
    byId("reason").textContent = byId("reason").title = guess?.reason ? `Why: ${guess.reason}` : guess ? "No one cue stands out." : "";
    fill(byId("second"), guess?.second && ["or ", chip(guess.second.category, "suggested"), ` ${percent(guess.second.confidence)}`]);
    byId("accept").firstChild.data = several ? "Accept run " : label ? `Keep ${label} ` : "Accept ";
    byId("accept").classList.toggle("primary", Boolean(guess) && (several || !label));
  }
}
