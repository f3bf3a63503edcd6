// About the current citation: those cited with it, its reference, and the work's other mentions.

import { button, byId, chip, element, fill, isStale } from "./elements.js";
import { slice } from "./offsets.js";
import { referenceText } from "./paper.js";

const BEFORE = 60; // characters of context around another mention
const AFTER = 40;

/** A citation's number in the reference list, or else its author and year. */
export function shortName(paper, unit) {
  const reference = paper.references.get(unit.citation.reference);
  const named = reference?.authors.length && `${reference.authors[0]} ${reference.year}`;
  return reference?.label.match(/^\d+$/)?.[0] || named || unit.text;
}

/** Which member of a range such as [3–6] is current, since the text cannot show it. Else "". */
export function whichMember({ paper, unit, run }) {
  const sharing = unit.group.filter((each) => each.elements[0] === unit.elements[0]);
  if (run.length > 1) return "";
  const inRange = unit.citation && unit.sentence.citations.filter((each) => each.elements[0] === unit.elements[0]);
  if (inRange?.length > sharing.length) return `Label [${shortName(paper, unit)}]. Not all of this range is asked for.`;
  if (sharing.length < 2) return "";
  return `[${shortName(paper, unit)}] is ${sharing.indexOf(unit) + 1} of ${sharing.length} in this range. Shift+A selects all.`;
}

/** The note that a citation is the mark of. A paragraph's notes follow it, each after its number. */
function noteOf(paper, unit) {
  const opening = `${unit.text.normalize("NFKC")} `;
  for (let at = unit.sentence.paragraph.index + 1; paper.paragraphs[at]?.kind === "footnote"; at++) {
    if (paper.paragraphs[at].text.startsWith(opening)) return paper.paragraphs[at].text;
  }
  return null;
}

/** `categoryOfUnit(unit)` gives the label to show on a unit. Gives the function that draws the box. */
export function citationBox(cursor, categoryOfUnit) {
  const { paper } = cursor;
  const box = byId("citation");
  if (paper.kind !== "citation") return () => {};
  box.hidden = false;
  const mentions = new Map();
  // A mention that is only context has no label, and is shown without moving the cursor.
  const asContext = (citation, sentence) => ({ citation, sentence, text: citation.text, elements: citation.elements, isContext: true });
  const every = [...paper.sentences.values()].flatMap((sentence) => sentence.citations.map((each) => paper.byId.get(each.id) ?? asContext(each, sentence)));
  const categoryOf = (unit) => (unit.isContext ? undefined : categoryOfUnit(unit));
  const goTo = (unit) => (unit.isContext ? cursor.reveal(unit.sentence.element) : cursor.go(unit));
  for (const unit of every.filter((each) => each.citation.reference)) {
    if (!mentions.has(unit.citation.reference)) mentions.set(unit.citation.reference, []);
    mentions.get(unit.citation.reference).push(unit);
  }
  const labelOf = (unit) => categoryOf(unit) && [" ", chip(categoryOf(unit))];
  let marked = [];

  function member(unit, run) {
    const control = button("", () => cursor.go(unit), shortName(paper, unit), labelOf(unit));
    control.setAttribute("aria-pressed", run.includes(unit));
    return control;
  }

  function mention(unit) {
    const { start, end } = unit.citation;
    const { text } = unit.sentence;
    const before = start > BEFORE ? `…${slice(text, start - BEFORE, start).replace(/^\S*\s/, "")}` : slice(text, 0, start);
    const after = slice(text, end + AFTER) ? `${slice(text, end, end + AFTER).replace(/\s\S*$/, "")}…` : slice(text, end);
    return element("li", {}, button("plain", () => goTo(unit), element("bdi", {}, before, element("b", {}, unit.text), after), labelOf(unit)));
  }

  return () => {
    const { unit, run } = cursor;
    const reference = paper.references.get(unit.citation.reference);
    const others = (mentions.get(unit.citation.reference) ?? []).filter((each) => each !== unit);
    if (!isStale(box, unit.id, run.map((each) => each.id), [...unit.group, ...others].map((each) => categoryOf(each)?.id))) return;
    for (const each of marked) each.classList.remove("same-work");
    marked = others.flatMap((each) => each.elements);
    for (const each of marked) each.classList.add("same-work");
    const all = element("button", { "data-command": "together" }, `All ${unit.group.length} `, element("kbd", {}, "⇧A"));
    const note = noteOf(paper, unit);
    const hadFocus = box.contains(document.activeElement);
    fill(
      box,
      element(
        "p",
        { className: reference ? "entry" : "quiet", id: "reference", dir: "auto" },
        unit.citation.self && [element("span", { className: "badge" }, "self-citation"), " "],
        unit.citation.kind === "name" && [element("span", { className: "badge" }, "name only"), " "],
        reference ? referenceText(reference) : "This citation matches no entry of the reference list.",
      ),
      note && [element("h3", {}, "The note"), element("p", { className: "entry", id: "cited-in", dir: "auto" }, note)],
      unit.group.length > 1 &&
        element("div", { className: "row members", role: "group", "aria-label": "Cited together" }, all, unit.group.map((each) => member(each, run))),
      reference && element("h3", {}, others.length ? `Other mentions (${others.length})` : "Cited only here"),
      others.length > 0 && element("ul", {}, others.map(mention)),
    );
    if (hadFocus) cursor.focus();
  };
}
