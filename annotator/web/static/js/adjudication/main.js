// The adjudication page: the annotators' paper, with everyone's labels and the lead's decisions.

import { Categories, tagOf } from "../desk/categories.js";
import { citationBox } from "../desk/citation.js";
import { Cursor, movingCommands, unitInAddress } from "../desk/cursor.js";
import { button, byId } from "../desk/elements.js";
import { guideline } from "../desk/guideline.js";
import { bindCommands } from "../desk/keys.js";
import { marker } from "../desk/marks.js";
import { notice, say, speak } from "../desk/messages.js";
import { drawOutline } from "../desk/outline.js";
import { drawPaper, nameOf } from "../desk/paper.js";
import { PrintedFile } from "../desk/printed-file.js";
import { printedUnits } from "../desk/printed-units.js";
import { sideCommands } from "../desk/side.js";
import { isSlip, watchSlips } from "../desk/slips.js";
import { treeCommands } from "../desk/tree.js";
import { watchPointing } from "../desk/words.js";
import { Cases } from "./cases.js";
import { Deciding, decidingCommands } from "./deciding.js";
import { describe, showOpinions, toggleNames } from "./opinions.js";

const opening = JSON.parse(byId("opening").textContent);
const { scheme, decides } = opening;
const categories = new Categories(scheme);
const paper = drawPaper(byId("paper"), opening.paper, scheme.unit, Object.keys(opening.units));
const cursor = new Cursor(paper);
const cases = new Cases(opening);
const deciding = decides ? new Deciding(cursor, cases, scheme, categories, goOn) : null;

const isWanted = (unit) => cases.get(unit).wanted;
const goldOf = (unit) => categories.get(cases.get(unit).gold?.label);
const outline = drawOutline(paper, cursor, (unit) => ({ category: goldOf(unit), open: isWanted(unit) }));
const showCitation = citationBox(cursor, goldOf);
const checkSlips = watchSlips(cursor, (unit) => cases.decision(unit)?.evidence);
// A decision that has not reached the server leaves its unit looking as it did.
const mark = marker(paper, (unit) => {
  const { labels, gold, guess, changed, wanted } = cases.failed.has(unit) ? cases.stored(unit) : cases.get(unit);
  const given = [...new Set(labels.map((each) => categories.get(each.label)))];
  const tag = gold || !given.length ? undefined : given.map(tagOf).sort().join(" / ");
  const decided = gold?.basis === "adjudicated" && (isSlip(paper, gold.evidence) ? "✓ ≠" : "✓");
  const sign = changed ? "changed" : decided || (guess && wanted && `${guess.label}?`);
  return { category: categories.get(gold?.label), tag, signs: sign, flagged: wanted };
});

function showCurrent() {
  const { unit } = cursor;
  byId("place").textContent = cursor.place;
  const state = { ...cases.get(unit), pending: deciding?.choosing?.pending.get(unit) };
  showOpinions(paper, categories, state, deciding && ((label, evidence) => deciding.give(label, { evidence })));
  deciding?.show();
  showCitation();
}

function showUnits(units) {
  const { open } = outline(units);
  const words = !decides ? "to discuss" : opening.view === "decided" ? "settled" : "to settle";
  byId("left").textContent = `${open.toLocaleString("en")} ${words}`;
  byId("onward")?.classList.toggle("primary", !open);
  mark(units);
  checkSlips(units);
  showCurrent();
}

/** Gives whether there was a case to go to. The last one is not left, so that it can be undone. */
function goOn(by = 1) {
  const next = cursor.find(isWanted, by);
  cursor.go(next);
  if (!next) say(`Nothing more to settle in this paper.${byId("onward") ? " N goes to the next." : ""}`);
  return Boolean(next);
}

async function nextCase() {
  if (goOn()) return;
  cases.retry();
  await cases.answered;
  if (!cases.failed.size && !cases.waiting && !cursor.find(isWanted)) byId("onward")?.click();
}

function leadsCommands(guide) {
  let further = false;
  const take = (passage) => {
    deciding.takeWords(passage, further);
    further = false;
  };
  const pickWords = watchPointing(cursor, { take, say, speak });
  cursor.onMove(() => (further = false));
  const selectWords = (adding) => {
    deciding.returnFor("evidence");
    further = adding;
    pickWords();
  };
  const makeExample = async () => (await deciding.makeExample()) && guide.reload();
  return [
    ...decidingCommands(deciding, scheme),
    { group: "Settle", name: "words", does: "Select the evidence in the paper", keys: ["v"], run: () => selectWords(false) },
    { group: "Settle", does: "Select a further passage", keys: ["shift+v"], run: () => selectWords(true) },
    { group: "Settle", name: "example", does: "Make it an example in the guideline", keys: ["shift+g"], run: makeExample },
    { group: "Move", does: "Extend down", keys: ["shift+ArrowDown"], repeats: true, run: () => cursor.extend(1) },
    { group: "Move", does: "Extend up", keys: ["shift+ArrowUp"], repeats: true, run: () => cursor.extend(-1) },
    { name: "together", run: () => cursor.go(cursor.unit.group.at(-1), { from: cursor.unit.group[0] }), group: "Move", does: paper.kind === "citation" && "All cited together", keys: ["shift+a"] },
    ...treeCommands(cursor, scheme, { give: (category) => deciding.choose(category.name, { on: true }), read: guide.openAt }),
  ];
}

function showFailed() {
  const [[unit, why] = [], ...more] = cases.failed;
  const which = unit && `The final label of ${nameOf(paper, [unit])}${more.length ? ` and ${more.length} more are` : " is"}`;
  notice("unsaved", unit && `${why} ${which} not saved, and kept only while this tab is open.`, "error", button("", () => cases.retry(), "Try again"));
}

/** It may come while the lead is at another case, so it never moves the cursor. */
function showTrouble(unit, message) {
  const name = `trouble-${unit.index}`;
  const look = () => {
    notice(name);
    cursor.go(unit);
  };
  notice(name, message, "warning", button("", look, `Look again at ${nameOf(paper, [unit])}`));
}

function start() {
  cases.onChange = (unit) => {
    showUnits([unit]);
    showFailed();
  };
  cases.onTrouble = showTrouble;
  if (deciding) {
    deciding.onChoice = () => {
      showCurrent();
      speak(byId("verdict").textContent);
    };
  }
  cursor.onMove((unit) => {
    say("");
    showCurrent();
    speak(describe(unit, cases.get(unit)));
  });
  const guide = guideline(cursor, scheme, () => goldOf(cursor.unit) ?? categories.get(cases.get(cursor.unit).labels[0]?.label));
  if (!decides) watchPointing(cursor, { take: () => false, say, speak });
  const printed = printedUnits(cursor);
  printed.turnTo(paper, opening.printed && new PrintedFile(opening.printed));
  bindCommands(
    [
      { group: "Move", name: "next-case", does: "Next case", keys: ["n"], run: nextCase },
      { group: "Move", name: "previous-case", does: "Previous case", keys: ["shift+n"], run: () => goOn(-1) },
      ...movingCommands(cursor),
      ...(decides ? leadsCommands(guide) : []),
      { group: "Look up", name: "names", does: "Hide or show names", keys: ["shift+h"], run: () => (toggleNames(), showCurrent()) },
      ...printed.commands,
      ...guide.commands,
      ...sideCommands(cursor),
    ],
    paper.root,
  );
  showUnits(paper.units);
  cursor.go(unitInAddress(paper) ?? paper.units.find(isWanted) ?? paper.units[0]);
  byId("panel").inert = false;
  cursor.focus();
}

if (paper.units.length) start();
else notice("empty", `This paper has no ${scheme.unit}s to label.`);
byId("desk").dataset.ready = "";
