// The keys and buttons for what the annotator can do to the selected units.

import { fullName } from "./categories.js";
import { byId } from "./elements.js";
import { say, speak } from "./messages.js";

/** `pickWords()` starts selecting words by keys or taps. */
export function labellingCommands(labelling, scheme, pickWords) {
  const { cursor, evidence } = labelling;
  const grouped = (group, commands) => commands.map((each) => ({ group, ...each }));
  const enter = (id) => () => labelling.editable && byId(id).focus();
  const together = () => cursor.go(cursor.unit.group[0], { from: cursor.unit.group.at(-1) });
  const nextQuestion = () => {
    const { questions, question } = labelling;
    labelling.ask(questions[(questions.indexOf(question) + 1) % questions.length]);
  };
  const selectWords = () => {
    labelling.returnForWords();
    pickWords();
  };
  const adding = (begin) => () => {
    evidence.add();
    begin();
  };
  const toggleAdding = () => {
    evidence.add(!evidence.adding);
    say(evidence.adding ? "Select or type the further passage. It may be anywhere in the paper." : "");
  };
  const nextLabel = () => {
    labelling.returnForWords();
    const { labels } = evidence;
    if (!labels.length) return say("Give a label first.");
    evidence.reset(labels[(labels.indexOf(evidence.label(cursor.unit)) + 1) % labels.length]);
    return speak(`Evidence for ${evidence.label(cursor.unit)?.name ?? "no label"}`);
  };
  return [
    ...grouped(scheme.multiple ? "Turn labels on and off" : "Label and move on", [
      ...scheme.labels.map((category) => ({
        name: `label-${category.id}`,
        does: fullName(category),
        keys: category.key ? [category.key] : [],
        run: () => labelling.give(category),
      })),
      {
        name: "accept",
        does: scheme.multiple ? "Go on, or accept the suggestion" : "Accept the suggestion",
        keys: ["Enter"],
        run: () => labelling.accept(),
      },
      { name: "accept-screen", does: "Accept all on screen", keys: ["shift+Enter"], run: () => labelling.acceptAll() },
    ]),
    ...grouped("Move", [
      {
        name: "next-open",
        does: "Next unlabelled, unsure or incomplete",
        keys: ["n"],
        run: () => labelling.askOpen(1) || labelling.nextOpen(1),
      },
      { does: "The one before", keys: ["shift+n"], run: () => labelling.askOpen(-1) || labelling.nextOpen(-1) },
      { does: "Next question", keys: ["shift+q"], when: () => labelling.questions.length > 1, run: nextQuestion },
      {
        name: "extend",
        does: "Select the next one too",
        keys: ["shift+ArrowDown", "shift+ArrowRight", "shift+j"],
        repeats: true,
        run: () => cursor.extend(1),
      },
      {
        does: "Select the one before too",
        keys: ["shift+ArrowUp", "shift+ArrowLeft", "shift+k"],
        repeats: true,
        run: () => cursor.extend(-1),
      },
      ...(scheme.unit === "citation"
        ? [{ name: "together", does: "Select all cited together", keys: ["shift+a"], run: together }]
        : []),
    ]),
    ...grouped("Evidence", [
      { name: "words", does: "Select words in the paper", keys: ["v"], run: selectWords },
      { does: "Type words", keys: ["e"], run: enter("evidence") },
      { does: "Select a further passage", keys: ["shift+v"], run: adding(selectWords) },
      { does: "Type a further passage", keys: ["shift+e"], run: adding(enter("evidence")) },
      { name: "add-passage", run: toggleAdding },
      ...(scheme.multiple ? [{ does: "Give words to the next label", keys: ["shift+l"], run: nextLabel }] : []),
      { name: "take-span", does: "Take the suggested words", keys: ["y"], run: () => labelling.takeSpan() },
      {
        name: "drop-evidence",
        does: "Remove the passage in the field",
        keys: ["shift+x"],
        run: () => labelling.owed || labelling.setEvidence(null),
      },
    ]),
    ...grouped("Change", [
      { does: "Go to the list of labels", keys: ["l"], run: enter("label") },
      { name: "unsure", does: "Unsure", keys: ["u"], run: () => labelling.setUnsure() },
      { does: "Write a note", keys: ["m"], run: enter("note") },
      { name: "clear", does: "Clear", keys: ["x", "Delete"], run: () => labelling.clear() },
      { name: "undo", does: "Undo", keys: ["z", "mod+z"], run: () => labelling.replay("undo") },
      { name: "redo", does: "Redo", keys: ["shift+z", "mod+shift+z"], run: () => labelling.replay("redo") },
      { keys: ["mod+y"], run: () => labelling.replay("redo") },
    ]),
  ];
}
