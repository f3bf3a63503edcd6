// Everyone's labels on the current unit, side by side, and what they come to.

import { button, byId, chip, colourClass, element, fill, isStale } from "../desk/elements.js";
import { highlight } from "../desk/offsets.js";

const HIDDEN = "adjudication hides names";
const BASES = { adjudicated: "Decided", imported: "Imported gold", unanimous: "Unanimous", single: "Labelled by one person" };

export const namesHidden = () => localStorage.getItem(HIDDEN) === "yes";
export const hideNames = (hidden) => localStorage.setItem(HIDDEN, hidden ? "yes" : "no");

/** `take(label, evidence)` decides, and is left out for those who only read. */
export function showOpinions(paper, categories, state, take) {
  const { gold, guess } = state;
  const hidden = namesHidden();
  // In the people's order, a card's place would give its name away.
  const labels = hidden ? state.labels.toSorted((a, b) => a.label.localeCompare(b.label)) : state.labels;

  function choice(label, evidence, more = "") {
    const category = categories.get(label);
    if (!take) return chip(category, more);
    const control = button(`chip ${colourClass(category)} ${more}`, () => take(label, evidence), label);
    return Object.assign(control, { title: `Decide ${label}` });
  }

  const card = (className, ...children) => element("div", { className: `opinion ${className}`, role: "listitem" }, children);
  const badge = (text, tone = "") => element("span", { className: `badge ${tone}` }, text);
  const cards = labels.map((each) =>
    card(
      "",
      !hidden && element("b", { dir: "auto", title: each.annotator }, each.annotator),
      choice(each.label, each.evidence),
      each.evidence && element("q", { dir: "auto" }, each.evidence.text),
      each.note && element("p", { className: "note", dir: "auto" }, each.note),
      each.unsure && badge("unsure", "warning"),
      each.how !== "chosen" && badge(each.how === "bulk" ? "accepted in bulk" : "accepted"),
      each.when_blind && badge(`${each.when_blind} when blind`),
      !each.handed_in && !hidden && badge("not handed in"),
    ),
  );
  if (guess) {
    const sure = `${Math.min(Math.round(guess.confidence * 100), 99)}% sure`;
    cards.push(card("model", element("b", {}, "The model"), choice(guess.label, null, "suggested"), element("p", {}, sure)));
  }
  const list = byId("opinions");
  if (isStale(list, labels, guess, hidden)) fill(list, cards.length ? cards : card("quiet", `Nobody has labelled this ${paper.kind}.`));
  for (const [at, each] of labels.entries()) list.children[at].classList.toggle("chosen", each.label === gold?.label && gold.basis === "adjudicated");
  byId("names").setAttribute("aria-pressed", hidden);
  byId("verdict").classList.toggle("warning", state.changed);
  fill(byId("verdict"), verdict(state, categories, Boolean(take)));
  highlight(paper, "evidence", gold?.evidence);
  highlight(paper, "suggested-evidence", ...labels.map((each) => each.evidence));
}

function verdict({ labels, gold, changed }, categories, decides) {
  if (gold) {
    const category = categories.get(gold.label);
    return [
      `${BASES[gold.basis]}: `,
      chip(category),
      changed && " A label changed after this decision. Keep it, or decide again.",
      decides && category.evidence === "required" && !gold.evidence && " It has no evidence yet.",
      !decides && gold.reason && ` ${gold.reason}`,
    ];
  }
  if (!labels.length) return "Not labelled.";
  const [most, second] = [...Map.groupBy(labels, (each) => each.label)].sort((a, b) => b[1].length - a[1].length);
  const lead = most[1].length === second?.[1].length ? "A tie." : `${most[1].length} of ${labels.length} say ${most[0]}.`;
  return `${lead} There is no gold until ${decides ? "you decide" : "the lead decides"}.`;
}

/** The unit and what was said of it, for a screen reader. */
export function describe(unit, { labels }) {
  const said = labels.map((each) => (namesHidden() ? each.label : `${each.annotator}: ${each.label}`));
  if (namesHidden()) said.sort();
  return [unit.citation ? `${unit.text}, in: ${unit.sentence.text}` : unit.text, ...said, byId("verdict").textContent].join(". ");
}
