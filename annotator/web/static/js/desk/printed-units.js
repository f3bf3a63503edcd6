// The printed pages where a cursor moves through the paper: in labelling and in adjudication.

import { byId } from "./elements.js";
import { localId } from "./paper.js";
import { PrintedPages } from "./printed.js";

export function printedUnits(cursor) {
  let hasFile = false;
  const pages = new PrintedPages(byId("desk"), (clicked, { shiftKey }) => {
    // Among citations, a sentence stands for its first.
    const unit = cursor.paper.unitAt(clicked) ?? cursor.paper.units.find((each) => each.sentence.element === clicked);
    if (shiftKey) cursor.extendTo(unit);
    else cursor.go(unit);
    cursor.focus();
  });
  pages.onLayout = () => cursor.reveal(cursor.unit.elements[0]);
  return {
    commands: [
      {
        name: "printed",
        group: "Look up",
        does: "The printed page",
        keys: ["shift+p"],
        when: () => hasFile,
        run: () => pages.toggle(),
      },
    ],
    /** `file` is a `PrintedFile`, or nothing for a paper that is no PDF. */
    turnTo(paper, file) {
      hasFile = Boolean(file);
      const sentences = [...paper.sentences.values()].map((each) => [localId(each.id), each.element]);
      const units = paper.units
        .filter((each) => each.elements[0] !== each.sentence.element)
        .map((each) => [localId(each.id), each.elements[0]]);
      pages.turnTo({ file, root: paper.root, elements: new Map(file ? [...sentences, ...units] : []) });
    },
    loadAhead: (file, unit) => unit && pages.loadAhead(file, localId(unit.id)),
  };
}
