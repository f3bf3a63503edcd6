// Handing the paper in, after a look at what is left.

import { request } from "./api.js";
import { shortName } from "./citation.js";
import { button, byId, counted, element, fill, isStale } from "./elements.js";
import { onSubmit } from "./messages.js";
import { saveAll } from "./saving.js";
import { slipOf } from "./slips.js";

const LISTED = 200;

/** In a `stream`, it hands in all the papers that were left unfinished. */
export function handInCommands(labelling, news, outbox, stream) {
  if (!byId("hand-in-button")) return [];
  const dialog = byId("hand-in");
  const { cursor } = labelling;

  function line(run, remark) {
    const [first, last] = [run[0], run.at(-1)];
    const go = () => {
      dialog.close();
      cursor.go(first, { from: last });
    };
    const inRange = first.group.some((each) => each !== first && each.elements[0] === first.elements[0]);
    const members = inRange ? ` (${[...new Set([first, last])].map((each) => shortName(cursor.paper, each)).join(run.length > 2 ? " to " : " and ")})` : "";
    const words = first.citation ? `“${first.text}”${members} in: ${first.sentence.text}` : first.text;
    const numbers = run.length > 1 ? `${first.index + 1}–${last.index + 1}` : first.index + 1;
    return element("li", {}, button("plain", go, `${numbers}. `, remark(first), element("bdi", {}, words)));
  }

  /** Neighbours in a range such as [3–6] share a line. */
  function list(title, found, remark = () => "") {
    const runs = [];
    for (const unit of found) {
      const before = runs.at(-1)?.at(-1);
      if (before?.index === unit.index - 1 && before.elements[0] === unit.elements[0] && remark(before) === remark(unit)) runs.at(-1).push(unit);
      else runs.push([unit]);
    }
    const more = runs.length > LISTED && element("li", { className: "quiet" }, `and ${runs.slice(LISTED).flat().length} more`);
    return found.length > 0 && [element("h3", {}, `${title} (${found.length})`), element("ul", {}, runs.slice(0, LISTED).map((run) => line(run, remark)), more)];
  }

  function draw() {
    const { questions } = labelling;
    const { paper } = cursor;
    const { units, kind } = paper;
    const lacking = (unit) => questions.flatMap(({ labels }) => labels.lacking(unit));
    const slip = (unit) => questions.map(({ labels }) => slipOf(paper, labels.get(unit).evidence)).find(Boolean);
    const unanswered = (unit) => questions.filter(({ labels }) => !labels.get(unit).label);
    const incomplete = units.filter((unit) => lacking(unit).length);
    const slips = units.filter(slip);
    const unlabelled = units.filter((unit) => unanswered(unit).length);
    const unsure = units.filter((unit) => questions.some(({ labels }) => labels.get(unit).unsure));
    const joined = questions.length > 1;
    let summary = `${unlabelled.length ? `${counted(unlabelled.length, kind)} of ${units.length} would stay unlabelled${joined ? " in some question" : ""}` : `Every ${kind} has a label${joined ? " in each question" : ""}`}.`;
    summary += " Once the paper is handed in, only the lead can reopen it.";
    const without = stream ? stream.state.unlabelled : unlabelled.length;
    if (stream) summary = `${counted(stream.state.open, "paper")} would be handed in, with ${counted(without, kind)} unlabelled. Only the lead can then reopen them.`;
    if (news.latest.parked.length) summary += " The labels that you have not placed go to the lead.";
    if (incomplete.length) summary = `Give evidence for ${counted(incomplete.flatMap(lacking).length, "label")} first. Choose one to go there.`;
    byId("hand-in-summary").textContent = summary;
    const typed = (unit) => `“${slip(unit).text}” for `;
    const needy = (unit) => (joined || questions[0].scheme.multiple ? `${lacking(unit).map((each) => each.name).join(", ")} in ` : "");
    const missing = (unit) => (unanswered(unit).length < questions.length ? `(${unanswered(unit).map((each) => each.title).join(", ")}) ` : "");
    if (isStale(byId("left"), [incomplete, slips, unlabelled, unsure].map((found) => found.map((unit) => unit.id)), slips.map(typed), incomplete.map(needy), unlabelled.map(missing))) {
      fill(byId("left"), list("Incomplete", incomplete, needy), list("Evidence not found in the paper", slips, typed), list("Unlabelled", unlabelled, missing), list("Unsure", unsure));
    }
    Object.assign(byId("confirm-hand-in"), {
      disabled: incomplete.length > 0,
      textContent: without && !incomplete.length ? "Hand in all the same" : "Hand in",
    });
  }

  function open() {
    if (byId("hand-in-button").hidden) return;
    labelling.labels.sendHeld();
    draw();
    dialog.showModal();
    // The answer to the last change may show a slip.
    outbox.flush().then(() => stream?.quietly(() => stream.update())).then(draw);
  }

  onSubmit(dialog, async () => {
    await saveAll(outbox);
    const { next } = await request(`${(stream ?? news).path}/hand-in`, {});
    location.assign(next);
  });
  return [{ name: "hand-in", group: "The lead", does: "Hand in", keys: ["shift+h"], run: open }];
}
