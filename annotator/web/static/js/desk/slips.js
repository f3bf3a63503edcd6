// Typed evidence that is not in the paper, which is most often a slip of the fingers.

import { button, byId } from "./elements.js";
import { notice } from "./messages.js";
import { nameOf } from "./paper.js";
import { passagesOf } from "./passages.js";

/** The first of its passages that is not in the paper, if any. */
export const slipOf = (paper, evidence) => passagesOf(evidence).find((each) => isMissing(paper, each));

export const isSlip = (paper, evidence) => Boolean(slipOf(paper, evidence));

/** The server gives null for words that are in no sentence. Those may still be in a caption or a heading. */
function isMissing(paper, passage) {
  if (passage.sentence !== null) return false;
  const others = [
    ...paper.paragraphs.filter((each) => !each.sentences.length).map((each) => each.text),
    ...paper.sections.map((each) => each.title),
  ];
  const words = passage.text.toLowerCase();
  return !others.some((text) => text.toLowerCase().includes(words));
}

/**
 * The server looks for typed words, so the cursor may have moved on when a slip is known.
 * `evidenceOf(unit)` gives a unit's evidence, and `edit(passage)` puts a passage into the field.
 * Gives the function that checks units which have changed, and keeps a notice up about the newest slip.
 */
export function watchSlips(cursor, evidenceOf, edit = () => {}) {
  const { paper } = cursor;
  const slipIn = (unit) => slipOf(paper, evidenceOf(unit))?.text ?? null;
  const known = new Map(paper.units.map((unit) => [unit, slipIn(unit)]));
  let announced = [];
  notice("slip"); // of the paper before

  /** Neighbours with the same words are corrected together. */
  function runAround({ index }) {
    const same = (at) => known.get(paper.units[at]) === known.get(paper.units[index]);
    let [first, last] = [index, index];
    while (same(first - 1)) first--;
    while (same(last + 1)) last++;
    return paper.units.slice(first, last + 1);
  }

  function announce(units) {
    announced = units;
    const correct = () => {
      cursor.go(units.at(-1), { from: units[0] });
      edit(slipOf(paper, evidenceOf(units.at(-1))));
      byId("evidence").focus();
    };
    const text =
      units.length > 0 &&
      `The evidence “${known.get(units[0]).slice(0, 80)}” for ${nameOf(paper, units)} is not in the paper.`;
    notice(
      "slip",
      text,
      "warning",
      button("", correct, "Correct it"),
      button("plain", () => announce([]), "Keep it"),
    );
  }

  return (units) => {
    const changed = units.filter((unit) => slipIn(unit) !== known.get(unit));
    for (const unit of changed) known.set(unit, slipIn(unit));
    const fresh = changed.find((unit) => known.get(unit));
    if (fresh) announce(runAround(fresh));
    else if (changed.some((unit) => announced.includes(unit))) announce([]);
  };
}
