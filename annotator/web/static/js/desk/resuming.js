// Where the cursor stands when the page opens.

import { unitInAddress } from "./cursor.js";
import { isAnswered } from "./questions.js";
import { remembered } from "./storage.js";

export function resume(labelling, { successors, asked }) {
  const { cursor, labels, questions, isWanted } = labelling;
  const { paper } = cursor;
  const key = () => `${labels.inQueue ? "queue-place" : "place"}-${labelling.questions[0].id}`;
  const standing = (id) => cursor.paper.byId.get(id) ?? cursor.paper.byId.get(successors[id]?.[0]);

  function named() {
    const { paper } = cursor;
    const unit = unitInAddress(paper) ?? standing(`${paper.id}/${location.hash.slice(1)}`);
    // Left there, it would pull the cursor back at every reload.
    if (location.hash) history.replaceState(null, "", location.pathname + location.search);
    return unit;
  }

  function beforeReload() {
    const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
    const [id, index] = (reloaded && remembered(key(), undefined, "sessionStorage")) || [];
    return standing(id) ?? paper.units[Math.min(index, paper.units.length - 1)];
  }

  function afterLastChange() {
    // Of several questions, the one that has come least far counts.
    const lasts = labels.inQueue ? [] : questions.map((each) => standing(each.labels.last));
    const last = lasts.every(Boolean) && lasts.sort((a, b) => a.index - b.index)[0];
    // A stream goes on by itself from a paper's end, so it begins at the first gap.
    const gap = labels.inStream && !labels.inQueue && paper.units.find((unit) => !isAnswered(questions, unit));
    if (gap || !last) return gap || paper.units.find(isWanted);
    return isAnswered(questions, last) ? (paper.units[last.index + 1] ?? last) : last;
  }

  cursor.go(named() ?? beforeReload() ?? afterLastChange() ?? paper.units[0], { question: questions.find((each) => each.id === asked) });
  addEventListener("resize", () => cursor.reveal(cursor.unit.elements[0]));
  addEventListener("hashchange", () => cursor.go(named()));
  addEventListener("pagehide", () => remembered(key(), [cursor.unit.id, cursor.unit.index], "sessionStorage"));
}
