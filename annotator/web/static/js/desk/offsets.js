// The one place where the browser's UTF-16 positions and the server's code points meet.
//
// A span is { text, sentence, start, end }. It counts from the start of its sentence and may run on
// through the paragraph, whose sentences are joined by one space, as they are on the page.

import { passagesOf } from "./passages.js";

export const codePoints = (text) => [...text].length;

export const toUtf16 = (text, offset) => [...text].slice(0, offset).join("").length;

export const slice = (text, start, end) => [...text].slice(start, end).join("");

/** The range from `start` to `end` of an element's text, in UTF-16 units. */
export function rangeIn(container, start, end) {
  const range = new Range();
  const walker = document.createTreeWalker(container, NodeFilter.SHOW_TEXT);
  for (let passed = 0, node; (node = walker.nextNode()); passed += node.length) {
    if (passed <= start && start < passed + node.length) range.setStart(node, start - passed);
    if (end <= passed + node.length) {
      range.setEnd(node, end - passed);
      break;
    }
  }
  return range;
}

/** How much of an element's text comes before a position in it, in UTF-16 units. */
export function offsetIn(container, node, offset) {
  const before = new Range();
  before.setStart(container, 0);
  before.setEnd(node, offset);
  return before.toString().length;
}

/** The span for a stretch of a paragraph, given in UTF-16 units. A caption's words have no position. */
export function spanIn(paragraph, start, end) {
  const text = paragraph.text.slice(start, end);
  const sentence = paragraph.sentences.findLast((each) => each.offset <= start);
  if (!sentence) return { text };
  const first = codePoints(paragraph.text.slice(sentence.offset, start));
  return { text, sentence: sentence.id, start: first, end: first + codePoints(text) };
}

/** Where a span stands on the page, or null. */
export function rangeOf(paper, span) {
  const sentence = paper.sentences.get(span?.sentence);
  if (!sentence || span.start == null) return null;
  const rest = sentence.paragraph.text.slice(sentence.offset);
  const [start, end] = [span.start, span.end].map((each) => sentence.offset + toUtf16(rest, each));
  return rangeIn(sentence.paragraph.element, start, end);
}

/** Paint spans, and their further passages, with the style `::highlight(name)`, in place of those painted with it before. */
export function highlight(paper, name, ...spans) {
  const ranges = spans.flatMap(passagesOf).map((span) => rangeOf(paper, span)).filter(Boolean);
  if (ranges.length) CSS.highlights?.set(name, new Highlight(...ranges));
  else CSS.highlights?.delete(name);
}
