// Where the cursor stands when the page opens.

import { unitInAddress } from "./cursor.js";

export function resume(labelling, { successors }) {
  const { cursor, labels, isWanted } = labelling;
  const { paper } = cursor;
  const key = () => `${labels.inQueue ? "queue-place" : "place"}-${labelling.labels.common.assignment}`;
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
    const last = !labels.inQueue && standing(labels.last);
    // A stream goes on by itself from a paper's end, so it begins at the first gap.
    const gap = labels.inStream && !labels.inQueue && paper.units.find((unit) => !labels.get(unit).label);
    if (gap || !last) return gap || paper.units.find(isWanted);
    return labels.get(last).label ? (paper.units[last.index + 1] ?? last) : last;
  }

  cursor.go(named() ?? beforeReload() ?? afterLastChange() ?? paper.units[0]);
  addEventListener("hashchange", () => cursor.go(named()));
  addEventListener("pagehide", () => remembered(key(), [cursor.unit.id, cursor.unit.index], "sessionStorage"));
}

/** Read a value that the browser keeps, after setting it if one is given. Storage may be forbidden. */
export function remembered(key, value, storage = "localStorage") {
  try {
    if (value !== undefined) window[storage].setItem(key, JSON.stringify(value));
    return JSON.parse(window[storage].getItem(key));
  } catch {
    return null;
  }
}
