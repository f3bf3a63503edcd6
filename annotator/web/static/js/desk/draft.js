// What is being typed or stepped through in the panel, and is not saved yet.
//
// A draft is saved before the cursor moves, and saving one never moves the cursor. It therefore
// goes to the units that the panel names.

import { byId } from "./elements.js";

export class Draft {
  /** Called when a draft begins or ends. */
  onChange = () => {};
  #field = null;
  #save;

  constructor(cursor) {
    this.cursor = cursor;
    cursor.beforeMove = () => this.save();
    for (const name of ["visibilitychange", "pagehide"]) addEventListener(name, () => this.save());
  }

  get exists() {
    return this.#field !== null;
  }

  /**
   * Make the text field with this id save its words by `save(text)` when it is left.
   * `enter()` may first go to the unit that they are meant for, and `finish()` may go on after Enter.
   */
  watch(id, { save, enter, finish }) {
    const field = byId(id);
    field.addEventListener("focus", () => enter?.());
    field.addEventListener("input", () => this.hold(field, () => save(field.value.trim())));
    field.addEventListener("blur", () => this.save());
    field.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.cursor.focus();
      if (!event.repeat) finish?.();
    });
  }

  hold(field, save) {
    if (field !== this.#field) this.save();
    this.#field = field;
    this.#save = save;
    this.onChange();
  }

  save() {
    if (!this.exists) return;
    this.#field = null;
    this.#save();
    this.onChange();
  }

  drop() {
    this.#field = null;
    this.onChange();
  }

  /** Put a saved value into a field, unless that would wipe out the draft. */
  show(id, value) {
    const field = byId(id);
    if (field !== this.#field && field.value !== value) field.value = value;
  }
}
