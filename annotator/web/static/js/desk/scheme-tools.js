// What each scheme brings to the page: its keys, its guideline and its decision tree.

import { labellingCommands } from "./commands.js";
import { byId } from "./elements.js";
import { guideline } from "./guideline.js";
import { shownPane, showPane } from "./side.js";
import { treeCommands } from "./tree.js";

export class SchemeTools {
  #byScheme = new Map();
  #shown;

  /** `pickWords()` starts selecting words, and `inQuestion()` gives the label at which the guideline opens. */
  constructor(labelling, { pickWords, inQuestion }) {
    Object.assign(this, { labelling, pickWords, inQuestion, blank: byId("guideline").cloneNode() });
  }

  /** Those of the question that is being asked. */
  get commands() {
    return this.#of(this.labelling.question.scheme).commands;
  }

  /** Fetch the paper's guidelines, so that they are there when the network is not. */
  load() {
    for (const { scheme } of this.labelling.questions) this.#of(scheme).guide.load();
  }

  /** Put the guideline of the question that is being asked beside the paper, where it was last read. */
  show() {
    const { cursor, question, questions } = this.labelling;
    const opener = byId("which-label");
    opener.hidden = !questions.some((each) => each.scheme.tree.length);
    opener.disabled = !question.scheme.tree.length;
    const tools = this.#of(question.scheme);
    if (tools === this.#shown) return;
    const before = byId("guideline");
    const hadFocus = before.contains(document.activeElement);
    if (this.#shown && !before.hidden) this.#shown.top = before.scrollTop;
    this.#shown = tools;
    before.replaceWith(Object.assign(tools.pane, { hidden: before.hidden }));
    if (shownPane() === "tree") showPane(cursor);
    if (tools.pane.hidden) return;
    tools.pane.scrollTop = tools.top;
    tools.guide.load();
    if (hadFocus) tools.pane.focus();
  }

  #of(scheme) {
    if (!this.#byScheme.has(scheme)) {
      const { labelling } = this;
      const pane = this.blank.cloneNode();
      const guide = guideline(labelling.cursor, scheme, this.inQuestion, pane);
      const tree = treeCommands(labelling.cursor, scheme, {
        give: (category) => labelling.give(category, { on: true }),
        read: guide.openAt,
      });
      this.#byScheme.set(scheme, {
        pane,
        guide,
        top: 0,
        commands: [...labellingCommands(labelling, scheme, this.pickWords), ...guide.commands, ...tree],
      });
    }
    return this.#byScheme.get(scheme);
  }
}
