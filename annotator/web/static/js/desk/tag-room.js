// Keeps neighbouring tags from covering each other. A tag that would reach the next one moves back
// over the words before it, and is cut short only if there is no room there either.

const GAP = 2;

// It reports a paragraph just before that is first drawn, so those far off screen cost nothing.
const paragraphs = new ResizeObserver((entries) => fit(entries.map((each) => each.target)));

/** Fit the paragraph's tags before it is next drawn, and again whenever its size changes. */
export function fitTags(paragraph) {
  paragraphs.unobserve(paragraph);
  paragraphs.observe(paragraph);
}

/** All are measured before any is moved, so that the page is laid out once. */
function fit(shown) {
  for (const unit of shown.flatMap((each) => [...each.querySelectorAll("[data-fitted]")])) delete unit.dataset.fitted;
  for (const { unit, shift, room } of shown.flatMap(places)) {
    unit.dataset.fitted = "";
    unit.style.setProperty("--tag-shift", `${shift}px`);
    unit.style.setProperty("--tag-room", `${room}px`);
  }
}

/** Distances run in the direction of the writing. */
function places(paragraph) {
  const units = [...paragraph.querySelectorAll("[data-tag]")];
  if (units.length < 2 || !paragraph.checkVisibility()) return [];
  const frame = paragraph.getBoundingClientRect();
  const backwards = getComputedStyle(paragraph).direction === "rtl";
  const tags = units.map((unit) => {
    const { left, right, top, bottom } = unit.getClientRects()[0];
    const width = parseFloat(getComputedStyle(unit, "::before").width);
    return { unit, top, bottom, width, start: backwards ? frame.right - right : left - frame.left };
  });
  const together = (a, b) => a && b && b.top < a.bottom && a.start < b.start;
  let taken = 0;
  return tags.map((tag, at) => {
    const next = tags[at + 1];
    const limit = together(tag, next) ? next.start - GAP : frame.width;
    const start = Math.max(together(tags[at - 1], tag) ? taken : 0, Math.min(tag.start, limit - tag.width));
    taken = Math.min(start + tag.width, limit) + GAP;
    return { unit: tag.unit, shift: start - tag.start, room: Math.ceil(limit - start) };
  });
}
