// The tint and the tag on each unit.

import { partsOf, tagOf } from "./categories.js";
import { colourClass } from "./elements.js";
import { fitTags } from "./tag-room.js";

// A citation with fewer characters than this has no room for a tag of its own.
const ROOM_FOR_A_TAG = 9;

let ruler;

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
    const texts = mixed ? tags.map((each, at) => (labelled[at] ? each : "…")) : tags;
    const shown = [...new Set(texts)].filter(Boolean);
    const tag = shown.join(" · ");
    const parts = shown.flatMap((text) => colouredParts(text, looks[texts.indexOf(text)]));
    const striped = parts.length > 1 && parts.some((part) => part.colour);
    const flagged = looks.some((look) => look.flagged);
    for (const [at, unit] of [...units.entries()].reverse()) {
      const { category, suggested } = looks[at];
      const classes = [
        category && colourClass(category),
        category && (suggested ? "suggested" : "labelled"),
        category?.plain && "plain",
        striped && "several",
        flagged && "flagged",
      ].filter(Boolean);
      for (const each of unit.elements) {
        each.classList.remove(...(given.get(each) ?? []));
        each.classList.add(...classes);
        given.set(each, classes);
      }
    }
    if (striped) units[0].elements[0].style.setProperty("--stripes", stripes(parts));
    if (tag) units[0].elements[0].dataset.tag = tag;
    else delete units[0].elements[0].dataset.tag;
    fitTags(units[0].sentence.paragraph.element);
  }

  return (units) => new Set(units.map((unit) => sharing.get(unit))).forEach(paint);
}

/** What a tag says of one unit, cut into its labels. Only a label that was given has a colour. */
function colouredParts(text, { category, suggested, tag }) {
  if (!category || suggested || category.plain) return [{ text }];
  if (tag) return [{ text, colour: category.colour }];
  const signs = text.slice(tagOf(category).length);
  return partsOf(category).map((label, at, all) => ({
    text: tagOf(label) + (at === all.length - 1 ? signs : ""),
    joint: at < all.length - 1 ? " + " : undefined,
    colour: label.colour,
  }));
}

/** A tag's background, with each colour under its label's name. In ems, so that it holds for a tag that is cut short. */
function stripes(parts) {
  let start = 0.5; // the border and padding
  const stops = parts.map(({ text, joint = " · ", colour }) => {
    const edge = start + ems(text) + ems(joint) / 2;
    start += ems(text + joint);
    return `${colour ? `color-mix(in srgb, ${colour} 45%, var(--surface))` : "var(--surface)"} 0 ${edge}em`;
  });
  return `linear-gradient(to right, ${stops})`;
}

/** The width of words in a tag, whose type desk-paper.css sets. */
function ems(text) {
  ruler ??= Object.assign(document.createElement("canvas").getContext("2d"), {
    font: `600 10px ${getComputedStyle(document.body).getPropertyValue("--sans")}`,
  });
  return ruler.measureText(text).width / 10 + 0.02 * text.length;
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
