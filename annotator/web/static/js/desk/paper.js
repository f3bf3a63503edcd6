// Drawing a paper from the API's JSON. It knows nothing of labels.

import { element } from "./elements.js";
import { slice, toUtf16 } from "./offsets.js";

const CHARACTERS_A_LINE = 72;
const LINE_HEIGHT = 2.05;
const PADDING = 0.8;
const PARTS_A_BLOCK = 20;
// What may stand between the members of "(A 1999; B 2001)" or "[3], [7] and [9]".
const BETWEEN_MEMBERS = /^[\s,;()[\]–-]*(?:and|&|or)?[\s([]*$/u;

/**
 * Draw `json` for `root`, with sentences or citations (`kind`) as the units: those whose ids are in
 * `only`, if that is given, and the rest as context. A cursor puts it on the page. Gives:
 *   blocks      the elements that go into `root`
 *   units       in reading order: { id, index, text, elements, sentence, section, citation, group, follows },
 *               where `follows` is the unit before it, unless context stands between them
 *   byId        units by id, and `unitAt(node)` for the unit around a node
 *   sentences   by id: { id, text, element, paragraph, offset }
 *   paragraphs  { index, text, element, sentences }, and `paragraphAt(node)`
 *   sections    { title, level, heading, units }
 *   references  by id
 */
export function drawPaper(root, json, kind, only = null) {
  const ids = only && new Set(only);
  const paper = {
    root,
    kind,
    id: json.id,
    isUnit: ({ id }) => !ids || ids.has(id),
    units: [],
    sentences: new Map(),
    sections: json.sections.map((section) => ({ ...section, units: [], paragraphs: [] })),
    references: new Map(json.references.map((each) => [each.id, each])),
  };
  paper.paragraphs = json.paragraphs.map((each, index) => ({ ...each, index, sentences: [] }));
  for (const paragraph of paper.paragraphs) paper.sections[paragraph.section].paragraphs.push(paragraph);
  for (const { id, text, paragraph } of json.sentences) {
    const sentence = { id, text, paragraph: paper.paragraphs[paragraph], citations: [] };
    sentence.paragraph.sentences.push(sentence);
    paper.sentences.set(id, sentence);
  }
  for (const each of json.citations) paper.sentences.get(each.sentence).citations.push({ ...each, elements: [] });

  const parts = [
    element("h1", { dir: "auto" }, json.title || json.id),
    element("p", { className: "byline", dir: "auto" }, [json.authors.join(", "), json.year].filter(Boolean).join(" · ")),
    paper.sections.map((section) => drawSection(paper, section)),
    json.references.length > 0 && element("h2", { lang: "en" }, "References"),
    json.references.map((each) => element("p", { className: "reference", dir: "auto" }, referenceText(each))),
  ];
  paper.blocks = inBlocks(parts.flat(Infinity).filter(Boolean));
  for (const block of paper.blocks) block.lang = json.language ?? "";

  paper.byId = new Map(paper.units.map((unit) => [unit.id, unit]));
  const all = json[`${kind}s`];
  for (const [at, { id }] of all.entries()) {
    if (paper.byId.has(id)) paper.byId.get(id).follows = paper.byId.get(all[at - 1]?.id);
  }
  // Of several citations on one span, a click means the first.
  const units = new Map(paper.units.toReversed().flatMap((unit) => unit.elements.map((each) => [each, unit])));
  const paragraphs = new Map(paper.paragraphs.map((each) => [each.element, each]));
  const around = (node, selector) => (node instanceof Element ? node : node.parentElement)?.closest(selector);
  paper.unitAt = (node) => units.get(around(node, ".unit"));
  paper.paragraphAt = (node) => paragraphs.get(around(node, "p"));
  return paper;
}

/** An id without its paper's. */
export const localId = (id) => id.slice(id.lastIndexOf("/") + 1);

/** A unit's words for a screen reader. */
export const readOut = (unit) => (unit.citation ? `${unit.text}, in: ${unit.sentence.text}` : unit.text);

/** A run of units in words, such as "sentence 3" or "citations 2–5". */
export function nameOf(paper, run) {
  return run.length > 1 ? `${paper.kind}s ${run[0].index + 1}–${run.at(-1).index + 1}` : `${paper.kind} ${run[0].index + 1}`;
}

export function referenceText({ label, text }) {
  return /^\d+[a-z]?$/.test(label) && !text.match(/^\W?(\d+[a-z]?)/)?.includes(label) ? `${label}. ${text}` : text;
}

/** The browser skips a block that is off screen whole, so a key costs no more in a long paper. */
function inBlocks(parts) {
  const blocks = [];
  for (let at = 0; at < parts.length; at += PARTS_A_BLOCK) {
    const children = parts.slice(at, at + PARTS_A_BLOCK);
    // A good guess at the heights keeps the scroll bar steady until they are laid out.
    const heights = children.map((each) => Math.ceil(each.textContent.length / CHARACTERS_A_LINE) * LINE_HEIGHT);
    for (const [number, each] of children.entries()) each.style.containIntrinsicBlockSize = `auto ${heights[number]}em`;
    const block = element("div", { className: "block" }, children);
    block.style.containIntrinsicBlockSize = `auto ${heights.reduce((sum, each) => sum + each + PADDING, 0)}em`;
    blocks.push(block);
  }
  return blocks;
}

function drawSection(paper, section) {
  const title = section.title || (section.kind === "abstract" ? "Abstract" : "");
  section.title = title;
  section.heading = title ? element(`h${Math.min(Math.max(section.level, 1) + 1, 4)}`, { dir: "auto" }, title) : null;
  if (section.excluded) {
    return [section.heading, element("p", { className: "shown" }, `Left out by the lead: ${section.excluded}`)];
  }
  return [section.heading, section.paragraphs.map((each) => drawParagraph(paper, section, each))];
}

function drawParagraph(paper, section, paragraph) {
  const drawn = (paragraph.element = document.createElement("p"));
  drawn.dir = "auto";
  if (paragraph.sentences.length) paragraph.text = "";
  else Object.assign(drawn, { className: `shown ${paragraph.kind}`, textContent: paragraph.text });
  for (const sentence of paragraph.sentences) {
    if (sentence !== paragraph.sentences[0]) {
      drawn.append(" ");
      paragraph.text += " ";
    }
    sentence.offset = paragraph.text.length;
    paragraph.text += sentence.text;
    drawn.append(drawSentence(sentence, paper));
    for (const unit of paper.kind === "sentence" ? [sentence].filter(paper.isUnit).map(sentenceUnit) : citationUnits(sentence, paper)) {
      Object.assign(unit, { index: paper.units.length, sentence, section, place: section.units.length });
      unit.elements[0].dataset.unit ??= unit.id;
      paper.units.push(unit);
      section.units.push(unit);
    }
  }
  return drawn;
}

/** Citations may share a span or overlap, so the text is cut wherever one starts or ends. */
function drawSentence(sentence, { kind, isUnit }) {
  const drawn = (sentence.element = document.createElement("span"));
  drawn.className = kind === "sentence" ? `sentence ${isUnit(sentence) ? "unit" : "context"}` : "sentence";
  if (kind === "sentence" || !sentence.citations.length) {
    drawn.textContent = sentence.text;
    return drawn;
  }
  const cuts = [...new Set([0, ...sentence.citations.flatMap((each) => [each.start, each.end])])].sort((a, b) => a - b);
  for (const [number, start] of cuts.entries()) {
    const words = slice(sentence.text, start, cuts[number + 1]);
    const covering = sentence.citations.filter((each) => each.start <= start && start < each.end);
    const piece = covering.length ? element("span", { className: covering.some(isUnit) ? "cited unit" : "cited" }, words) : words;
    for (const citation of covering) citation.elements.push(piece);
    drawn.append(piece);
  }
  return drawn;
}

function sentenceUnit({ id, text, element: drawn }) {
  const unit = { id, text, elements: [drawn] };
  return Object.assign(unit, { group: [unit] });
}

function citationUnits(sentence, { isUnit }) {
  const units = [];
  let group;
  for (const [at, citation] of sentence.citations.entries()) {
    const before = sentence.citations[at - 1];
    if (!before || !BETWEEN_MEMBERS.test(slice(sentence.text, before.end, citation.start))) group = [];
    if (!isUnit(citation)) continue;
    const unit = {
      id: citation.id,
      text: citation.text,
      citation,
      elements: citation.elements.length ? citation.elements : [sentence.element],
      offset: toUtf16(sentence.text, citation.start),
      group,
    };
    unit.group.push(unit);
    units.push(unit);
  }
  return units;
}
