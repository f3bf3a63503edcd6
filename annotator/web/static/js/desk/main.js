// The labelling page: putting its parts together.

import { Assigned } from "./assigned.js";
import { citationBox, whichMember } from "./citation.js";
import { Cursor, movingCommands } from "./cursor.js";
import { byId } from "./elements.js";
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
import { printedUnits } from "./printed-units.js";
import { isAnswered, lookOf } from "./questions.js";
import { Queue } from "./queue.js";
import { Remarks } from "./remarks.js";
import { resume } from "./resuming.js";
import { showSaving } from "./saving.js";
import { SchemeTools } from "./scheme-tools.js";
import { searchCommands } from "./search.js";
import { sideCommands } from "./side.js";
import { watchSlips } from "./slips.js";
import { Suggestions } from "./suggestions.js";
import { watchPointing } from "./words.js";

const outboxOpens = Outbox.open();
const opening = JSON.parse(byId("opening").textContent);
const mode = opening.queue ? "queue" : opening.stream ? "stream" : "paper";
const outbox = await outboxOpens;
const page = { root: byId("paper"), scheme: opening.scheme, schemes: new Map(), outbox, history: new History(), mode };

// These belong to the paper that is on the page, and change with it.
let current = new LoadedPaper(opening, page);
let { paper, questions } = current;
let outline;
let showCitation;
let slipChecks;

const cursor = new Cursor(paper);
const printed = printedUnits(cursor);
const labelling = new Labelling(cursor, questions);
const panel = new Panel(labelling);
const news = new News(current, { outbox, labelling, panel });
const remarks = new Remarks(cursor, news, () => labelling.question.id);
const practice = new Practice(cursor, current.labels, news);
const toPlace = watchParked(news, outbox, labelling);
// Words that are selected by keys are for the label whose key ends them.
const goesFirst = (key) => labelling.labels.scheme.multiple && labelling.labels.scheme.labels.some((each) => each.key === key && !labelling.has(each));
const tools = new SchemeTools(labelling, {
  pickWords: watchPointing(cursor, { take: (span) => labelling.takeWords(span), say, speak, goesFirst }),
  inQuestion: () => practice.answer(cursor.unit) ?? labelling.evidence.label(cursor.unit) ?? labelling.suggestions.get(cursor.unit)?.category,
});
const desk = { labelling, outbox, news, draw, show, markTasks, showProgress };
const queue = opening.queue && new Queue(desk, current, opening.queue);
const assigned = opening.stream && new Assigned(desk, current, opening.stream);
const stream = queue ?? assigned;

/** Draw a paper that the stream will soon come to. */
function draw(json) {
  const held = new LoadedPaper(json, page);
  // By then the stream holds it.
  setTimeout(() => printed.loadAhead(held.printed, stream.firstWanted(held)));
  return held;
}

/** Turn every part to a loaded paper. */
function turnTo(held) {
  for (const { labels } of questions) labels.onChange = () => {};
  current = held;
  ({ paper, questions } = held);
  for (const each of questions) {
    each.labels.onChange = showLabels;
    each.suggestions = Object.assign(new Suggestions(cursor, each), { onChange: repaint });
  }
  labelling.turnTo(questions);
  if (cursor.paper !== paper) cursor.turnTo(paper);
  printed.turnTo(paper, held.printed);
  remarks.turnTo(held);
  held.mark ??= marker(paper, (unit) => lookOf(held.questions, unit, { before: practice.sign(unit), after: remarks.sign(unit) }));
  showCitation = citationBox(cursor, (unit) => labelling.labels.category(unit));
  slipChecks = questions.map((question) =>
    watchSlips(cursor, (unit) => question.labels.get(unit).evidence, (passage) => {
      labelling.ask(question);
      labelling.evidence.choose(passage);
    }),
  );
  markTasks();
}

/** Show which units are to do, in the outline and in the text. */
function markTasks() {
  const stateOf = (unit) => ({ category: current.labels.category(unit), labelled: isAnswered(questions, unit), open: labelling.isWanted(unit) });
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
    tools.show();
    showCitation();
    remarks.show();
    practice.show();
    if (current.labels.isPractice) showStatus();
  });
}

function showStatus() {
  showSaving({ outbox, problem: outbox.problem ?? news.problem, typing: panel.draft.exists || current.labels.isHolding, toPlace: toPlace() });
}

function showLabels(units) {
  const { labelled, open } = outline(units);
  if (stream) stream.showLabels(labelled);
  else {
    showProgress(labelled, paper.units.length);
    byId("hand-in-button")?.classList.toggle("primary", !open);
  }
  for (const check of slipChecks) check(units);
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
  const { label } = labelling.labels.get(unit);
  given = label ? `${label} given` : "";
  queueMicrotask(() => {
    given = "";
    speak([what, panel.describe(false)].filter(Boolean).join(". "));
  });
};
remarks.onChange = practice.onChange = repaint;
panel.draft.onChange = outbox.onStatus = news.onStatus = showStatus;
outbox.onAnswers = (answers) => {
  for (const each of stream ? [stream] : questions.map(({ labels }) => labels)) each.settle(answers);
  news.afterSaving(answers.map(([, answer]) => answer));
};
news.listen(() => {
  for (const each of questions) each.labels.merge(each.news.labels);
  showHeading(current, mode === "queue");
  showCurrent();
});
cursor.onMove(() => {
  for (const { suggestions } of questions) suggestions.afterMove();
  showCurrent();
  say(whichMember(cursor));
  const before = given;
  queueMicrotask(() => speak([before, panel.describe(), byId("remarks").textContent].filter(Boolean).join(". ")));
});

bindCommands(
  [
    ...movingCommands(cursor),
    ...searchCommands(labelling),
    ...printed.commands,
    ...sideCommands(cursor),
    ...remarks.commands,
    ...mendCommands(labelling, news, outbox),
    ...(queue ? queue.commands : handInCommands(labelling, news, outbox, assigned)),
  ],
  paper.root,
  () => tools.commands,
);

turnTo(current);
resume(labelling, opening);
byId("panel").inert = false;
cursor.focus();
news.start();
const howTo = labelling.labels.scheme.multiple ? `Turn on every label of the marked ${paper.kind}, by key or button, and press Enter.` : `Press a label's key, or click its button, to label the marked ${paper.kind}.`;
if (!questions.some(({ labels }) => labels.last) && !queue && !opening.stream?.done && labelling.editable) say(`${howTo} ? lists all keys.`);
stream?.start();
outbox.flush();
byId("desk").dataset.ready = performance.mark("ready").startTime;
setTimeout(() => tools.load(), 1500);
