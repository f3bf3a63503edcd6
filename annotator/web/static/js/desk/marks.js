// The tint and the tag on each unit.

import { tagOf } from "./categories.js";
import { colourClass } from "./elements.js";
import { fitTags } from "./tag-room.js";

// A citation with fewer characters than this has no room for a tag of its own.
const ROOM_FOR_A_TAG = 9;

/**
 * `lookOf(unit)` gives { category, suggested, signs, flagged, tag }, each optional: `tag` replaces
 * the category's own, and `signs` follow it. Gives the function that paints a list of units.
 */
export function marker(paper, lookOf) {
  const sharing = tagSharers(paper.units);
  const given = new Map();

  function paint(units) {
    const looks = units.map(lookOf);
    const tags = looks.map((look) => [look.tag ?? (look.category && tagOf(look.category)), look.signs].filter(Boolean).join(" "));
    // Where some on a span are labelled and some are not, the tag must not look finished.
    const labelled = looks.map((look) => Boolean(look.category) && !look.suggested);
    const mixed = labelled.includes(true) && labelled.includes(false);
    const tag = [...new Set(mixed ? tags.map((each, at) => (labelled[at] ? each : "…")) : tags)].filter(Boolean).join(" · ");
    const flagged = looks.some((look) => look.flagged);
    for (const [at, unit] of [...units.entries()].reverse()) {
      const { category, suggested } = looks[at];
      const classes = [
        category && colourClass(category),
        category && (suggested ? "suggested" : "labelled"),
        category?.plain && "plain",
        category?.members && !looks[at].tag && units.every((_, other) => looks[other].category === category) && "several",
        flagged && "flagged",
      ].filter(Boolean);
      for (const each of unit.elements) {
        each.classList.remove(...(given.get(each) ?? []));
        each.classList.add(...classes);
        given.set(each, classes);
        if (classes.includes("several")) each.style.setProperty("--stripes", stripes(category.members));
      }
    }
    if (tag) units[0].elements[0].dataset.tag = tag;
    else delete units[0].elements[0].dataset.tag;
    fitTags(units[0].sentence.paragraph.element);
  }

  return (units) => new Set(units.map((unit) => sharing.get(unit))).forEach(paint);
}

/** A background for a set's tag, which has each label's colour about where its name stands. */
function stripes(labels) {
  const widths = labels.map((each) => tagOf(each).length + 3);
  const sum = (count) => widths.slice(0, count).reduce((a, b) => a + b, 0);
  const edge = (count) => `${(100 * sum(count)) / sum(labels.length)}%`;
  const stops = labels.map(({ colour }, at) => `color-mix(in srgb, ${colour} 45%, var(--surface)) ${edge(at)} ${edge(at + 1)}`);
  return `linear-gradient(to right, ${stops})`;
}

function tagSharers(units) {
  const sharing = new Map();
  for (const unit of units) {
    const before = units[unit.index - 1];
    const crowded = before?.group === unit.group && unit.offset - before.offset < ROOM_FOR_A_TAG;
    const sharers = crowded ? sharing.get(before) : [];
    sharers.push(unit);
    sharing.set(unit, sharers);
  }
  return sharing;
}
