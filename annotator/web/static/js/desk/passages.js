// Evidence as a list of passages. In JSON it is its first passage, with the others in `more`.
// A passage's `label` names the one of a unit's labels that it is for. Without it, it is for all.

import { partsOf } from "./categories.js";

export function passagesOf(evidence) {
  if (!evidence) return [];
  const { more, ...first } = evidence;
  return [first, ...(more ?? [])];
}

/** What tells a passage from another. */
export const passageKey = ({ text, sentence, start, label }) => JSON.stringify([text, sentence, start, label]);

/** The evidence that these passages make, each once, or null. */
export function evidenceOf(passages) {
  const [first, ...more] = new Map(passages.map((each) => [passageKey(each), each])).values();
  return more.length ? { ...first, more } : (first ?? null);
}

/** Whether a passage is evidence for a label. With no label, every passage is. */
export const isFor = (passage, label) => !label || !passage.label || passage.label === label.name;

/** Those of a value's labels that need evidence and have none. */
export const lackingIn = (category, evidence) =>
  partsOf(category).filter(
    (label) => label.evidence === "required" && !passagesOf(evidence).some((each) => isFor(each, label)),
  );

/** Its passages, with each that names no label given to every one of these. */
export const ownedBy = (evidence, labels) =>
  passagesOf(evidence).flatMap((each) =>
    each.label || !labels.length ? each : labels.map(({ name }) => ({ ...each, label: name })),
  );

/**
 * The evidence that a unit keeps when its labels go from `before` to `after`, in a scheme of several.
 * A label's words go with it. Words on a unit with no label wait for the next, which is `heir`.
 */
export function carriedOver(evidence, before, after, heir) {
  if (!after) return evidenceOf(passagesOf(evidence).map(({ label: _, ...passage }) => passage));
  const passages = ownedBy(evidence, partsOf(before ?? heir));
  return evidenceOf(passages.filter((each) => partsOf(after).some((label) => isFor(each, label))));
}
