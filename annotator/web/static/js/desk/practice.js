// On a practice paper: the right answer after each label, and the score.

import { partsOf } from "./categories.js";
import { byId, chipNamed, element, fill } from "./elements.js";

export class Practice {
  /** Called with the units that were marked. */
  onChange = () => {};
  #marks = {};
  #score;
  #shown;

  constructor(cursor, labels, news) {
    Object.assign(this, { cursor, labels });
    news.listen(({ practice }) => {
      if (!practice) return;
      const fresh = Object.keys(practice.units).filter((id) => practice.units[id].gold !== this.#marks[id]?.gold);
      this.#marks = practice.units;
      this.#score = practice.score;
      this.onChange(fresh.map((id) => cursor.paper.byId.get(id)).filter(Boolean));
    });
  }

  /** The right category, once the unit has been answered. */
  answer(unit) {
    return this.labels.categories.get(this.#marks[unit.id]?.gold);
  }

  sign(unit) {
    const mark = this.#marks[unit.id];
    return mark && (mark.first === mark.gold ? "✓" : `✗ ${mark.gold}`);
  }

  /** About the current unit, or else the one just labelled, which the cursor has left. */
  show() {
    if (!this.#score) return;
    const { paper, unit: current } = this.cursor;
    const unit = this.#marks[current.id] ? current : paper.byId.get(this.labels.last);
    const mark = this.#marks[unit?.id];
    const state = JSON.stringify([unit?.id, mark, this.#score]);
    if (state === this.#shown) return;
    this.#shown = state;
    const named = (name) => chipNamed(this.labels.categories, name);
    const right = mark?.first === mark?.gold;
    const line = (...words) => element("p", { dir: "auto" }, words);
    const box = fill(
      byId("feedback"),
      mark
        ? [
            line(element("b", {}, right ? "Right. " : "Not quite. "), `${paper.kind === "sentence" ? "Sentence" : "Citation"} ${unit.index + 1} is `, named(mark.gold), right ? "." : [", and you gave ", named(mark.first), "."]),
            line(mark.explanation || (!right && this.#mistaken(mark)), mark.evidence && [" Evidence: ", element("q", {}, mark.evidence)]),
          ]
        : line(`This is practice. ${this.labels.scheme.multiple ? "Give all the labels and press Enter, and" : "After each label"} you see the right answer here.`),
      element("small", {}, scoreInWords(this.#score)),
    );
    box.className = `suggestion feedback ${mark ? (right ? "right" : "wrong") : ""}`;
  }

  /** What the right label means. Of several, what those mean that were missed or given wrongly. */
  #mistaken({ gold, first }) {
    const { categories } = this.labels;
    if (!categories.multiple) return categories.get(gold)?.description;
    const [right, given] = [gold, first].map((name) => partsOf(categories.get(name)));
    const told = (word, labels, others) => labels.filter((each) => !others.includes(each)).map((each) => `${word} ${each.name}. ${each.description}`.trim());
    return [...told("Missing:", right, given), ...told("Not", given, right)].join(" ");
  }
}

function scoreInWords({ answered, right, finished, passed }) {
  if (!answered) return "Your first answer is the one that counts.";
  const verdict = passed === null ? "" : passed ? " You have passed." : " That is below the pass mark.";
  return `${finished ? "Finished: " : ""}${right} of ${answered} right at the first try.${verdict}`;
}
