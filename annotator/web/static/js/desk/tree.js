// Walking the scheme's decision tree, by yes and no, to a label.

import { button, byId, chip, element, fill } from "./elements.js";
import { paneCommands, showPane, shownPane } from "./side.js";

/** `give(category)` labels the current unit, and `read(category)` opens the guideline there. */
export function treeCommands(cursor, scheme, { give, read }) {
  if (!scheme.tree.length) return [];
  const pane = byId("tree");
  const steps = new Map(scheme.tree.map((step) => [step.id, step]));
  const path = element("ol");
  const now = element("div", { "aria-live": "polite" });
  const choices = element("div", { className: "row" });
  let answers = [];
  let actions = {};
  let about; // the unit that the answers are about

  function walk(to) {
    answers = to;
    about = cursor.unit;
    const end = answers.length ? answers.at(-1).step[answers.at(-1).word] : scheme.tree[0].id;
    const step = steps.get(end);
    const category = scheme.labels.find((each) => each.name === end);
    const answer = (word) => () => walk([...answers, { step, word }]);
    const take = () => {
      showPane(cursor);
      give(category);
    };
    actions = step ? { y: answer("yes"), n: answer("no") } : { Enter: take, g: () => read(category) };
    actions.Backspace = () => walk(answers.slice(0, -1));
    const choice = (key, words, className = "") =>
      button(className, actions[key], `${words} `, element("kbd", {}, { Enter: "↵", Backspace: "⌫" }[key] ?? key.toUpperCase()));

    const hadFocus = pane.contains(document.activeElement);
    fill(path, answers.map((each) => element("li", {}, `${each.step.question} `, element("b", {}, each.word === "yes" ? "Yes." : "No."))));
    fill(now, element("p", { className: "step" }, step ? step.question : [chip(category), ` ${category.description}`]));
    fill(
      choices,
      step ? [choice("y", "Yes"), choice("n", "No")] : [choice("Enter", `Give ${category.name}`, "primary"), choice("g", "Read about it", "plain")],
      answers.length > 0 && choice("Backspace", "Back", "plain"),
    );
    if (hadFocus) pane.focus();
    if (!pane.hidden) choices.scrollIntoView({ block: "nearest" });
  }

  cursor.onMove((unit) => unit !== about && answers.length && walk([]));

  const open = () => {
    fill(pane, path, now, choices).focus();
    walk([]);
  };
  // Y, N and Enter mean other things on the paper, which must not happen by a slip while the tree shows.
  const walking = ["y", "n", "Enter", "Backspace", "g"].map((key) => ({
    keys: [key],
    keepsFocus: true,
    when: () => shownPane() === "tree" && (key !== "g" || key in actions),
    run: () => actions[key]?.(),
  }));
  return [...paneCommands(cursor, "tree", "Which label? Answer yes or no", "h", open), ...walking];
}
