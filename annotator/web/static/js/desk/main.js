// The labelling page: putting its parts together.

import { citationBox, whichMember } from "./citation.js";
import { Cursor, movingCommands } from "./cursor.js";
import { byId } from "./elements.js";
import { guideline } from "./guideline.js";
import { handInCommands } from "./handing.js";
import { bindCommands } from "./keys.js";
import { Labelling, labellingCommands } from "./labelling.js";
import { Labels } from "./labels.js";
import { marker } from "./marks.js";
import { mendCommands } from "./mending.js";
import { say, speak } from "./messages.js";
import { News } from "./news.js";
import { Outbox } from "./outbox.js";
import { drawOutline } from "./outline.js";
import { Panel } from "./panel.js";
import { drawPaper } from "./paper.js";
import { watchParked } from "./placing.js";
import { Practice } from "./practice.js";
import { Queue } from "./queue.js";
import { Remarks } from "./remarks.js";
import { resume } from "./resuming.js";
import { showSaving } from "./saving.js";
import { searchCommands } from "./search.js";
import { sideCommands } from "./side.js";
import { isSlip, watchSlips } from "./slips.js";
import { Suggestions } from "./suggestions.js";
import { treeCommands } from "./tree.js";
import { watchPointing } from "./words.js";

const outboxOpens = Outbox.open();
const opening = JSON.parse(byId("opening").textContent);
const { scheme } = opening;
const paper = drawPaper(byId("paper"), opening.paper, scheme.unit);
const outbox = await outboxOpens;

const cursor = new Cursor(paper);
const labels = new Labels(paper, opening, outbox);
const suggestions = new Suggestions(cursor, labels, opening.news.assignment);
const labelling = new Labelling(cursor, labels, suggestions);
const panel = new Panel(labelling, scheme);
const news = new News(opening.news, { outbox, labelling, panel });
const queue = opening.queue && new Queue(labelling, outbox, opening.queue);
const remarks = new Remarks(cursor, news, opening);
const practice = new Practice(cursor, labels, news);
const toPlace = watchParked(news, outbox, labelling);
const showCitation = citationBox(cursor, (unit) => labels.category(unit));
const checkSlips = watchSlips(cursor, (unit) => labels.get(unit).evidence);
const outline = drawOutline(paper, cursor, (unit) => ({ category: labels.category(unit), open: labelling.isWanted(unit) }), (unit) => !queue || queue.units.has(unit));

const mark = marker(paper, (unit) => {
  const { unsure, note, evidence } = labels.get(unit);
  const given = labels.category(unit);
  const incomplete = labels.isIncomplete(unit);
  const slip = isSlip(paper, evidence);
  const signs = [practice.sign(unit), incomplete && "!", slip && "≠", unsure && "?", note && "✎", remarks.sign(unit)];
  const guess = given ? null : suggestions.get(unit)?.category;
  return { category: given ?? guess, suggested: Boolean(guess), flagged: unsure || incomplete || slip, signs: signs.filter(Boolean).join(" ") };
});

// One key both changes a label and moves, and the panel need only show where that ends.
let due = false;
function showCurrent() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    panel.show();
    showCitation();
    remarks.show();
    practice.show();
  });
}

function showStatus() {
  showSaving({ outbox, problem: outbox.problem ?? news.problem, typing: panel.draft.exists, toPlace: toPlace() });
}

function showLabels(units) {
  const { labelled, open } = outline(units);
  Object.assign(byId("progress"), { max: paper.units.length, value: labelled });
  byId("count").textContent = `${labelled.toLocaleString("en")} of ${paper.units.length.toLocaleString("en")}`;
  byId("hand-in-button")?.classList.toggle("primary", !open);
  queue?.show();
  checkSlips(units);
  // The suggestion for the next unit follows this one's label.
  repaint(units.flatMap((unit) => [unit, paper.units[unit.index + 1] ?? unit]));
}

function repaint(units) {
  mark(units);
  showCurrent();
}

let given = ""; // said before the unit that the cursor goes on to
labels.onChange = showLabels;
labelling.onChanged = (unit) => {
  const { label } = labels.get(unit);
  given = label ? `${label} given` : "";
  queueMicrotask(() => {
    given = "";
    speak(panel.describe(false));
  });
};
suggestions.onChange = remarks.onChange = practice.onChange = repaint;
panel.draft.onChange = outbox.onStatus = news.onStatus = showStatus;
outbox.onAnswers = (answers) => {
  labels.settle(answers);
  news.afterSaving(answers.map(([, answer]) => answer));
};
news.listen((latest) => {
  labels.merge(latest.labels);
  showCurrent();
});
cursor.onMove(() => {
  showCurrent();
  say(whichMember(cursor));
  const before = given;
  queueMicrotask(() => speak([before, panel.describe(), byId("remarks").textContent].filter(Boolean).join(". ")));
});

const guide = guideline(cursor, scheme, () => practice.answer(cursor.unit) ?? labels.category(cursor.unit) ?? suggestions.get(cursor.unit)?.category);
const pickWords = watchPointing(cursor, { take: (span) => labelling.takeWords(span), say, speak });
const selectWords = () => {
  labelling.returnForWords();
  pickWords();
};
bindCommands(
  [
    ...labellingCommands(labelling, scheme),
    ...movingCommands(cursor),
    { name: "words", group: "Evidence", does: "Select words in the paper", keys: ["v"], run: selectWords },
    ...guide.commands,
    ...treeCommands(cursor, scheme, { give: (category) => labelling.give(category), read: guide.openAt }),
    ...searchCommands(cursor, labels),
    ...sideCommands(cursor),
    ...remarks.commands,
    ...mendCommands(labelling, news, outbox),
    ...(queue ? queue.commands : handInCommands(labelling, news, outbox)),
  ],
  paper.root,
);

showLabels(paper.units);
resume(cursor, labels, labelling.isWanted, opening);
byId("panel").inert = false;
cursor.focus();
news.start();
if (!labels.last && !queue && labelling.editable) say(`Press a label's key, or click its button, to label the marked ${paper.kind}. ? lists all keys.`);
queue?.start();
outbox.flush();
byId("desk").dataset.ready = performance.mark("ready").startTime;
// Fetched now, so that it is there when the network is not.
setTimeout(guide.load, 1500);
