// Everyone's labels on the current unit, side by side, and what they come to.

import { partsOf } from "../desk/categories.js";
import { button, byId, chip, colourClass, confidence, element, fill, isStale } from "../desk/elements.js";
import { highlight } from "../desk/offsets.js";
import { readOut } from "../desk/paper.js";
import { isFor, lackingIn, passagesOf } from "../desk/passages.js";
import { ifAllowed } from "../desk/storage.js";
import { countsOf } from "./choosing.js";

const HIDDEN = "adjudication hides names";
const BASES = { adjudicated: "Settled", imported: "Imported as final", unanimous: "Unanimous", single: "Labelled by one person" };

let hidden = ifAllowed(() => localStorage.getItem(HIDDEN)) === "yes";

export function toggleNames() {
  hidden = !hidden;
  ifAllowed(() => localStorage.setItem(HIDDEN, hidden ? "yes" : "no"));
}

/** `take(label, evidence)` decides, and is left out for those who only read. */
export function showOpinions(paper, categories, state, take) {
  const { gold, guess, pending } = state;
  // In the people's order, a card's place would give its name away.
  const labels = hidden ? state.labels.toSorted((a, b) => a.label.localeCompare(b.label)) : state.labels;

  /** Each label over its passages. */
  function choice(label, evidence, more = "") {
    const category = categories.get(label);
    const quotes = (part) => passagesOf(evidence).filter((each) => isFor(each, part)).map((each) => element("q", { dir: "auto" }, each.text));
    const control = (className, words) => Object.assign(button(className, () => take(label, evidence), words), { title: `Settle on ${label}` });
    if (take && !categories.multiple) return [control(`chip ${colourClass(category)} ${more}`, label), quotes(category)];
    return [take && control("take", "Take"), partsOf(category).map((part) => [chip(part, more), quotes(part)])];
  }

  const card = (className, ...children) => element("div", { className: `opinion ${className}`, role: "listitem" }, children);
  const badge = (text, tone = "") => element("span", { className: `badge ${tone}` }, text);
  const cards = labels.map((each) =>
    card(
      "",
      !hidden && element("b", { dir: "auto", title: each.annotator }, each.annotator),
      choice(each.label, each.evidence),
      each.note && element("p", { className: "note", dir: "auto" }, each.note),
      each.unsure && badge("unsure", "warning"),
      each.how !== "chosen" && badge(each.how === "bulk" ? "accepted in bulk" : "accepted"),
      each.when_blind && badge(`${each.when_blind} when blind`),
      !each.handed_in && !hidden && badge("not handed in"),
    ),
  );
  if (guess) {
    const sure = `${confidence(guess.confidence)} sure`;
    cards.push(card("model", element("b", {}, "The model"), choice(guess.label, null, "suggested"), element("p", {}, sure)));
  }
  const list = byId("opinions");
  if (isStale(list, labels, guess, hidden)) fill(list, cards.length ? cards : card("quiet", `Nobody has labelled this ${paper.kind}.`));
  for (const [at, each] of labels.entries()) list.children[at].classList.toggle("chosen", each.label === gold?.label && gold.basis === "adjudicated");
  byId("names").setAttribute("aria-pressed", hidden);
  byId("verdict").classList.toggle("warning", state.changed);
  fill(byId("verdict"), verdict(state, categories, Boolean(take)));
  highlight(paper, "evidence", (pending ?? gold)?.evidence);
  highlight(paper, "suggested-evidence", ...labels.map((each) => each.evidence));
}

function verdict({ labels, gold, changed, pending }, categories, decides) {
  if (pending) return pending.category ? ["Enter settles on: ", chip(pending.category)] : "No label is chosen.";
  if (gold) {
    const category = categories.get(gold.label);
    const bare = lackingIn(category, gold.evidence).map((each) => each.name);
    return [
      `${BASES[gold.basis]}: `,
      chip(category),
      changed && " Someone's label has changed since. Keep the final label, or choose another.",
      decides && bare.length > 0 && (category.members ? ` No evidence yet for ${bare.join(", ")}.` : " It has no evidence yet."),
      !decides && gold.reason && ` ${gold.reason}`,
    ];
  }
  if (!labels.length) return "Not labelled.";
  const until = `There is no final label until ${decides ? "you settle" : "the lead settles"} this.`;
  if (categories.multiple) {
    const disputed = countsOf(categories, labels).filter(([, count]) => count < labels.length);
    return `People differ on ${disputed.map(([{ name }, count]) => `${name} (${count} of ${labels.length})`).join(", ")}. ${until}`;
  }
  const [most, second] = [...Map.groupBy(labels, (each) => each.label)].sort((a, b) => b[1].length - a[1].length);
  const lead = most[1].length === second?.[1].length ? "A tie." : `${most[1].length} of ${labels.length} say ${most[0]}.`;
  return `${lead} ${until}`;
}

/** The unit and what was said of it, for a screen reader. */
export function describe(unit, { labels }) {
  const said = labels.map((each) => (hidden ? each.label : `${each.annotator}: ${each.label}`));
  if (hidden) said.sort();
  return [readOut(unit), ...said, byId("verdict").textContent].join(". ");
}
