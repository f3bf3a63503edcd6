// How a unit stands in all the questions that are asked of it, and the list that shows their answers.

import { tagOf } from "./categories.js";
import { byId, chip, element, fill, isStale } from "./elements.js";
import { isSlip } from "./slips.js";

export const isAnswered = (questions, unit) => questions.every(({ labels }) => labels.get(unit).label);

export const isOpen = (questions, unit) => questions.some(({ labels }) => labels.isOpen(unit));

/** For `marker`. The tint is the first question's, and the tag has every answer. `signs` are those of other parts. */
export function lookOf(questions, unit, signs) {
  const some = (test) => questions.some(({ labels }) => test(labels.get(unit), labels));
  const incomplete = some((_, labels) => labels.isIncomplete(unit));
  const slip = some(({ evidence }, { paper }) => isSlip(paper, evidence));
  const unsure = some((state) => state.unsure);
  const all = [
    signs.before,
    incomplete && "!",
    slip && "≠",
    unsure && "?",
    some(({ note }) => note) && "✎",
    signs.after,
  ];
  const answers = questions.map(({ labels, suggestions }) => {
    const given = labels.category(unit);
    const guess = given ? null : suggestions.get(unit)?.category;
    return { category: given ?? guess, suggested: Boolean(guess) };
  });
  const look = { ...answers[0], flagged: unsure || incomplete || slip, signs: all.filter(Boolean).join(" ") };
  if (answers.length === 1 || !answers.some((each) => each.category)) return look;
  // Beside a label, a suggestion must not look like one.
  const mixed = some(({ label }) => label);
  const answerTag = ({ category, suggested }) => {
    const tag = category ? tagOf(category) : "…";
    return mixed && suggested ? `(${tag})` : tag;
  };
  return { ...look, tag: answers.map(answerTag).join(" / ") };
}

/** A line for each question, where there are several. Pressing one asks it. */
export function showQuestions(labelling) {
  const { questions, question: asked, cursor } = labelling;
  const list = byId("questions");
  list.hidden = questions.length < 2;
  if (list.hidden) return;
  const line = ({ title }, at) => {
    const onclick = () => labelling.ask(labelling.questions[at]);
    return element("button", { type: "button", onclick, title }, element("bdi", {}, title), element("span"));
  };
  if (
    isStale(
      list,
      questions.map((each) => each.title),
    )
  )
    fill(list, questions.map(line));
  for (const [at, question] of questions.entries()) {
    const { labels, suggestions } = question;
    const control = list.children[at];
    const given = cursor.shared((unit) => labels.category(unit), null);
    const guess = given === undefined && cursor.shared((unit) => suggestions.get(unit)?.category, null);
    const signs = [
      cursor.run.some((unit) => labels.isIncomplete(unit)) && "needs evidence",
      cursor.run.some((unit) => labels.get(unit).unsure) && "unsure",
    ]
      .filter(Boolean)
      .join(", ");
    control.setAttribute("aria-pressed", question === asked);
    if (!isStale(control, given?.name ?? String(given), guess?.name, signs)) continue;
    const none = element("small", {}, given === null ? "Different labels" : "No label");
    const suggested = guess && [element("span", { className: "unseen" }, "suggested "), chip(guess, "suggested")];
    fill(
      control.lastChild,
      signs && element("small", { className: "lacking" }, signs),
      given ? chip(given) : suggested || none,
    );
  }
}
