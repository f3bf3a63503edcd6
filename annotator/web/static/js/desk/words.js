// Pointing in the paper: a click moves the cursor, and a selection gives words.
// Words are selected by dragging, by keys, or by tapping the first and the last.

import { keyName } from "./keys.js";
import { offsetIn, rangeIn, spanIn } from "./offsets.js";

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const WORD = /[\p{L}\p{N}\p{S}]/u;
const LEAST_DRAG = 6; // pixels; less is a click with an unsteady hand

function wordsOf(paragraph) {
  return (paragraph.words ??= [...segmenter.segment(paragraph.text)]
    .filter(({ segment }) => WORD.test(segment))
    .map(({ index, segment }) => ({ start: index, end: index + segment.length })));
}

/** The span that a range covers in its first paragraph, grown to whole words. */
function selectedSpan(paper, range) {
  const paragraph = paper.paragraphAt(range.startContainer);
  if (!paragraph) return null;
  const inside = paragraph.element.contains(range.endContainer);
  let start = offsetIn(paragraph.element, range.startContainer, range.startOffset);
  let end = inside ? offsetIn(paragraph.element, range.endContainer, range.endOffset) : paragraph.text.length;
  for (const word of wordsOf(paragraph)) {
    if (word.start < start && start < word.end) start = word.start;
    if (word.start < end && end < word.end) end = word.end;
  }
  const text = paragraph.text.slice(start, end);
  if (!text.trim()) return null;
  return spanIn(paragraph, start + text.length - text.trimStart().length, start + text.trimEnd().length);
}

/**
 * `take(span)` gets the words and `say(text)` the directions. Gives the function that starts selecting by keys.
 * A key for which `goesFirst(name)` is true does its work before the words that it ends are taken.
 */
export function watchPointing(cursor, { take, say, speak, goesFirst = () => false }) {
  const picker = new WordPicker(cursor, { take, say, speak, goesFirst });
  let press;
  let moved = false; // by the last single click

  function takeSelection() {
    const selection = getSelection();
    const span = !selection.isCollapsed && selectedSpan(cursor.paper, selection.getRangeAt(0));
    if (!span) return false;
    picker.stop();
    // Once taken, the words show as evidence, which the browser's own colour would hide.
    if (take(span) !== false) selection.removeAllRanges();
    return true;
  }

  cursor.paper.root.addEventListener("mousedown", (event) => {
    if (event.button) return;
    press = event;
    if (!event.shiftKey) return;
    event.preventDefault(); // Shift extends the run, and not the browser's selection
    cursor.focus();
  });

  document.addEventListener("mouseup", (event) => {
    if (!press) return;
    const { paper } = cursor;
    const { target, clientX, clientY, shiftKey } = press;
    press = undefined;
    const dragged = Math.hypot(event.clientX - clientX, event.clientY - clientY) >= LEAST_DRAG;
    if (picker.active && !dragged) return picker.tap(event);
    // A double click takes a word, unless it only goes to a unit or is on a citation.
    const onWord = event.detail === 2 && !moved && !(paper.kind === "citation" && paper.unitAt(target));
    if ((dragged || onWord) && takeSelection()) return;
    if (event.detail > 1) return getSelection().removeAllRanges();
    const unit = paper.unitAt(target);
    moved = Boolean(unit) && (unit !== cursor.unit || cursor.run.length > 1);
    if (shiftKey) cursor.extendTo(unit, false);
    else cursor.go(unit, { scroll: false });
    if (!unit) cursor.pointed = paper.paragraphAt(target)?.sentences.find((each) => each.element.contains(target));
  });

  return () => {
    if (picker.active) picker.finish();
    else if (!takeSelection()) picker.start();
  };
}

class WordPicker {
  active = false;

  constructor(cursor, callbacks) {
    Object.assign(this, { cursor }, callbacks);
    document.addEventListener("keydown", (event) => this.active && this.#key(event), { capture: true });
    cursor.paper.root.addEventListener("blur", (event) => event.relatedTarget?.dataset.command === "words" || this.stop());
    cursor.onMove(() => this.stop());
  }

  start() {
    this.paper = this.cursor.paper;
    this.paragraphs = this.paper.paragraphs.filter((each) => each.element && WORD.test(each.text));
    const { paragraph, offset } = this.cursor.unit.sentence;
    if (!this.paragraphs.includes(paragraph)) return;
    this.cursor.focus();
    Object.assign(this, { active: true, tapped: false, moved: false });
    this.say("Arrows move, Shift extends, Enter takes the words. Or tap the first word, then the last.");
    this.#put(paragraph, this.#wordFrom(paragraph, offset));
  }

  stop() {
    if (!this.active) return;
    this.active = false;
    CSS.highlights?.delete("words");
    this.say("");
  }

  finish() {
    this.stop();
    this.take(spanIn(this.paragraph, ...this.#ends()));
  }

  tap({ target, clientX: x, clientY: y }) {
    const paragraph = this.paper.paragraphAt(target);
    const under = (box) => box.left <= x && x <= box.right && box.top - 6 <= y && y <= box.bottom + 6;
    const hit = ({ start, end }) => [...rangeIn(paragraph.element, start, end).getClientRects()].some(under);
    const at = paragraph ? wordsOf(paragraph).findIndex(hit) : -1;
    if (at < 0) return;
    const second = this.tapped && paragraph === this.paragraph;
    this.#put(paragraph, at, second, false);
    this.tapped = true;
    if (second) this.finish();
  }

  #key(event) {
    const name = keyName(event);
    const arrow = name.match(/^(shift\+)?Arrow(\w+)/);
    if (arrow) {
      const rightToLeft = getComputedStyle(this.paragraph.element).direction === "rtl";
      const by = { Up: -1, Down: 1, Left: rightToLeft ? 1 : -1, Right: rightToLeft ? -1 : 1 }[arrow[2]];
      this.moved = true;
      if (/Up|Down/.test(name)) this.#bySentence(by, event.shiftKey);
      else this.#byWord(by, event.shiftKey);
    } else if (name === "Enter") this.finish();
    else if (name === "Escape" || name === "v") this.stop();
    else {
      // A label's key takes the words as well, which saves pressing Enter first.
      if (this.moved && this.goesFirst(name)) document.addEventListener("keydown", () => this.finish(), { once: true });
      else if (/^\w$/.test(name) && this.moved) this.finish();
      else if (/^\w$/.test(name)) this.stop();
      return;
    }
    event.preventDefault();
  }

  #byWord(by, extend) {
    if (wordsOf(this.paragraph)[this.at + by]) return this.#put(this.paragraph, this.at + by, extend);
    const next = this.paragraphs[this.paragraphs.indexOf(this.paragraph) + by];
    if (next && !extend) this.#put(next, by > 0 ? 0 : wordsOf(next).length - 1);
  }

  #bySentence(by, extend) {
    const starts = (paragraph) => [0, ...paragraph.sentences.map((each) => this.#wordFrom(paragraph, each.offset))];
    const last = wordsOf(this.paragraph).length - 1;
    // Extending forwards stops at the end of a sentence, and all else at the start of one.
    const stops = extend && by > 0 ? [...starts(this.paragraph).map((at) => at - 1), last] : starts(this.paragraph);
    const at = by > 0 ? stops.find((each) => each > this.at) : stops.findLast((each) => each < this.at);
    if (at !== undefined) return this.#put(this.paragraph, at, extend);
    const next = this.paragraphs[this.paragraphs.indexOf(this.paragraph) + by];
    if (next && !extend) this.#put(next, by > 0 ? 0 : starts(next).at(-1));
  }

  #wordFrom(paragraph, offset) {
    const at = wordsOf(paragraph).findIndex((word) => word.start >= offset);
    return at < 0 ? wordsOf(paragraph).length - 1 : at;
  }

  #ends() {
    const words = wordsOf(this.paragraph);
    return [words[Math.min(this.anchor, this.at)].start, words[Math.max(this.anchor, this.at)].end];
  }

  #put(paragraph, at, extend = false, scroll = true) {
    Object.assign(this, { paragraph, at, anchor: extend ? this.anchor : at });
    const range = rangeIn(paragraph.element, ...this.#ends());
    CSS.highlights?.set("words", Object.assign(new Highlight(range), { priority: 1 }));
    this.speak(range.toString());
    if (scroll) this.cursor.reveal(range);
  }
}
