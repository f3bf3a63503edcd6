// The panel's part about evidence: whose words the field holds, their state, and all the passages.

import { button, byId, chip, element, fill, isStale, ownerChips } from "./elements.js";
import { highlight, rangeOf } from "./offsets.js";
import { isFor, passageKey, passagesOf } from "./passages.js";
import { isSlip } from "./slips.js";

export function showEvidence(labelling, draft) {
  const {
    cursor,
    evidence,
    span,
    owed,
    wordsFor,
    worded: { labels },
  } = labelling;
  const { paper, unit } = cursor;
  const [label, passage] = [evidence.label(unit), evidence.passage(unit)];
  const lacking = Boolean(owed) || labels.lacking(unit).includes(label);
  const slip = isSlip(paper, passage);
  draft.show(
    "evidence",
    cursor.shared((each) => evidence.passage(each)?.text ?? "", "", wordsFor),
  );
  const line = byId("evidence-state");
  if (lacking) line.textContent = span || owed ? "Needed" : `Incomplete: ${label.name} needs evidence`;
  else if (evidence.adding) line.textContent = "A further passage";
  else if (passage?.sentence)
    line.textContent = passage.sentence === unit.sentence.id ? "In this sentence" : "In another sentence";
  else line.textContent = slip ? "Not found in the paper" : "";
  line.classList.toggle("lacking", lacking || slip);
  line.classList.toggle("grow", !(span && lacking));
  byId("evidence").setAttribute("aria-invalid", lacking || slip);
  byId("drop-evidence").hidden = !passage || Boolean(owed);
  byId("add-passage").hidden = !evidence.passages(unit).length || Boolean(owed);
  byId("add-passage").setAttribute("aria-pressed", evidence.adding);
  byId("take-span").hidden = !span;
  byId("span").textContent = byId("span").title = passagesOf(span)
    .map(({ text }) => text)
    .join(" … ");
  const passages = passagesOf(labels.get(unit).evidence);
  highlight(paper, "evidence", ...evidence.passages(unit));
  highlight(paper, "other-evidence", ...passages.filter((each) => !isFor(each, label)));
  highlight(paper, "suggested-evidence", span);
  byId("owners").parentElement.hidden = !labels.scheme.multiple;
  byId("evidence").removeAttribute("aria-label");
  if (labels.scheme.multiple) showOwners(labelling);
  const allInField = passages.length === 1 && passage;
  listPassages(labelling, owed || allInField ? [] : passages, passage);
}

/** A button for each label that words could go to. */
function showOwners(labelling) {
  const {
    evidence,
    wordsFor,
    cursor,
    worded: { labels },
  } = labelling;
  const row = byId("owners");
  const chosen = new Set(wordsFor.map((unit) => evidence.label(unit)));
  const lacking = new Set(wordsFor.flatMap((unit) => labels.lacking(unit)));
  const owners = evidence.labels;
  const choose = (label) => {
    labelling.returnForWords();
    evidence.reset(label);
    cursor.focus();
  };
  if (
    isStale(
      row,
      labels.scheme.name,
      owners.map((each) => each.id),
    )
  )
    fill(row, ownerChips(owners, choose));
  for (const [at, label] of owners.entries()) {
    const each = row.children[at];
    each.setAttribute("aria-pressed", chosen.has(label));
    each.setAttribute("aria-label", `Words for ${label.name}${lacking.has(label) ? ", which needs some" : ""}`);
    each.classList.toggle("lacking", lacking.has(label));
  }
  const names = owners
    .filter((each) => chosen.has(each))
    .map((each) => each.name)
    .join(", ");
  byId("evidence").setAttribute("aria-label", names ? `Evidence for ${names}` : "Evidence");
}

/** A passage's words put it into the field and show it in the paper. */
function listPassages(labelling, passages, current) {
  const { cursor, labels, evidence } = labelling;
  const list = byId("passages");
  const line = (passage) => {
    const owner = labels.categories.get(passage.label);
    const choose = () => {
      evidence.choose(passage);
      const range = rangeOf(cursor.paper, passage);
      if (range) cursor.reveal(range);
    };
    const remove = () => {
      labelling.removePassage(passage);
      cursor.focus();
    };
    const words = button(
      "plain grow",
      choose,
      owner && [chip(owner), " "],
      isSlip(cursor.paper, passage) && "≠ ",
      element("q", { dir: "auto" }, passage.text),
    );
    const cross = button("plain", remove, "×");
    cross.setAttribute("aria-label", `Remove “${passage.text}”${owner ? ` from ${owner.name}` : ""}`);
    return element("li", {}, Object.assign(words, { title: passage.text }), cross);
  };
  if (isStale(list, labels.scheme.name, passages)) fill(list, passages.map(line));
  list.hidden = !passages.length;
  for (const [at, each] of passages.entries())
    list.children[at].firstChild.setAttribute(
      "aria-pressed",
      Boolean(current) && passageKey(each) === passageKey(current),
    );
}
