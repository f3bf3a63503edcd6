// The labelling page: putting its parts together.

import { Assigned } from "./assigned.js";
import { citationBox, whichMember } from "./citation.js";
import { labellingCommands } from "./commands.js";
import { Cursor, movingCommands } from "./cursor.js";
import { byId } from "./elements.js";
import { guideline } from "./guideline.js";
import { handInCommands } from "./handing.js";
import { showHeading, showProgress } from "./heading.js";
import { History } from "./history.js";
import { bindCommands } from "./keys.js";
import { Labelling } from "./labelling.js";
import { LoadedPaper } from "./loaded.js";
import { marker } from "./marks.js";
import { mendCommands } from "./mending.js";
import { notice, say, speak } from "./messages.js";
import { News } from "./news.js";
import { Outbox } from "./outbox.js";
import { drawOutline } from "./outline.js";
import { Panel } from "./panel.js";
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
const { scheme_version, guideline_version } = opening.news;
const mode = opening.queue ? "queue" : opening.stream ? "stream" : "paper";
const outbox = await outboxOpens;
const page = { root: byId("paper"), scheme, versions: { scheme_version, guideline_version }, outbox, history: new History(), mode };
const draw = (json) => new LoadedPaper(json, page);

// These belong to the paper that is on the page, and change with it.
let current = draw(opening);
let { paper, labels } = current;
let outline;
let showCitation;
let checkSlips;

const cursor = new Cursor(paper);
const suggestions = new Suggestions(cursor);
const labelling = new Labelling(cursor, labels, suggestions);
const panel = new Panel(labelling, scheme);
const news = new News(current, { outbox, labelling, panel });
const remarks = new Remarks(cursor, news);
const practice = new Practice(cursor, labels, news);
const toPlace = watchParked(news, outbox, labelling);
const desk = { labelling, outbox, news, draw, show, markTasks, showProgress };
const queue = opening.queue && new Queue(desk, current, opening.queue);
const assigned = opening.stream && new Assigned(desk, current, opening.stream);
const stream = queue ?? assigned;

function lookOf(unit) {
  const { unsure, note, evidence } = labels.get(unit);
  const given = labels.category(unit);
  const incomplete = labels.isIncomplete(unit);
  const slip = isSlip(paper, evidence);
  const signs = [practice.sign(unit), incomplete && "!", slip && "≠", unsure && "?", note && "✎", remarks.sign(unit)];
  const guess = given ? null : suggestions.get(unit)?.category;
  return { category: given ?? guess, suggested: Boolean(guess), flagged: unsure || incomplete || slip, signs: signs.filter(Boolean).join(" ") };
}

/** Turn every part to a loaded paper. */
function turnTo(held) {
  labels.onChange = () => {};
  current = held;
  ({ paper, labels } = held);
  labels.onChange = showLabels;
  labelling.labels = labels;
  if (cursor.paper !== paper) cursor.turnTo(paper);
  suggestions.turnTo(held);
  remarks.turnTo(held);
  held.mark ??= marker(paper, lookOf);
  showCitation = citationBox(cursor, (unit) => labels.category(unit));
  checkSlips = watchSlips(cursor, (unit) => labels.get(unit).evidence, (passage) => labelling.evidence.choose(passage));
  markTasks();
}

/** Show which units are to do, in the outline and in the text. */
function markTasks() {
  const stateOf = (unit) => ({ category: labels.category(unit), open: labelling.isWanted(unit) });
  outline = drawOutline(paper, cursor, stateOf, (unit) => !queue || queue.isGiven(unit));
  for (const unit of paper.units.filter((each) => queue?.isGiven(each))) unit.elements.forEach((each) => each.classList.add("wanted"));
  showLabels(paper.units);
}

/** Go on in another paper of the stream. */
function show(held, unit) {
  notice("mended");
  turnTo(held);
  news.turnTo(held);
  given = [given, `Paper: ${held.title || paper.id}`].filter(Boolean).join(". ");
  cursor.go(unit);
  given = "";
  news.refresh();
}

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
    if (labels.isPractice) showStatus();
  });
}

function showStatus() {
  showSaving({ outbox, problem: outbox.problem ?? news.problem, typing: panel.draft.exists || labels.isHolding, toPlace: toPlace() });
}

function showLabels(units) {
  const { labelled, open } = outline(units);
  if (stream) stream.showLabels(labelled);
  else {
    showProgress(labelled, paper.units.length);
    byId("hand-in-button")?.classList.toggle("primary", !open);
  }
  checkSlips(units);
  // The suggestion for the next unit follows this one's label.
  repaint(units.flatMap((unit) => [unit, paper.units[unit.index + 1] ?? unit]));
}

function repaint(units) {
  current.mark(units);
  showCurrent();
}

let given = ""; // said before the unit that the cursor goes on to
labelling.onAimed = showCurrent;
labelling.onChanged = (unit, what) => {
  const { label } = labels.get(unit);
  given = label ? `${label} given` : "";
  queueMicrotask(() => {
    given = "";
    speak([what, panel.describe(false)].filter(Boolean).join(". "));
  });
};
suggestions.onChange = remarks.onChange = practice.onChange = repaint;
panel.draft.onChange = outbox.onStatus = news.onStatus = showStatus;
outbox.onAnswers = (answers) => {
  (stream ?? labels).settle(answers);
  news.afterSaving(answers.map(([, answer]) => answer));
};
news.listen((latest) => {
  labels.merge(latest.labels);
  showHeading(current, mode === "queue");
  showCurrent();
});
cursor.onMove(() => {
  showCurrent();
  say(whichMember(cursor));
  const before = given;
  queueMicrotask(() => speak([before, panel.describe(), byId("remarks").textContent].filter(Boolean).join(". ")));
});

const guide = guideline(cursor, scheme, () => practice.answer(cursor.unit) ?? labelling.evidence.label(cursor.unit) ?? suggestions.get(cursor.unit)?.category);
// Words that are selected by keys are for the label whose key ends them.
const goesFirst = (key) => scheme.multiple && scheme.labels.some((each) => each.key === key && !labelling.has(each));
const pickWords = watchPointing(cursor, { take: (span) => labelling.takeWords(span), say, speak, goesFirst });
bindCommands(
  [
    ...labellingCommands(labelling, scheme, pickWords),
    ...movingCommands(cursor),
    ...guide.commands,
    ...treeCommands(cursor, scheme, { give: (category) => labelling.give(category, { on: true }), read: guide.openAt }),
    ...searchCommands(labelling),
    ...sideCommands(cursor),
    ...remarks.commands,
    ...mendCommands(labelling, news, outbox),
    ...(queue ? queue.commands : handInCommands(labelling, news, outbox, assigned)),
  ],
  paper.root,
);

turnTo(current);
resume(labelling, opening);
byId("panel").inert = false;
cursor.focus();
news.start();
const howTo = scheme.multiple ? `Turn on every label of the marked ${paper.kind}, by key or button, and press Enter.` : `Press a label's key, or click its button, to label the marked ${paper.kind}.`;
if (!labels.last && !queue && !opening.stream?.done && labelling.editable) say(`${howTo} ? lists all keys.`);
stream?.start();
outbox.flush();
byId("desk").dataset.ready = performance.mark("ready").startTime;
// Fetched now, so that it is there when the network is not.
setTimeout(guide.load, 1500);
