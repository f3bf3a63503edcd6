// The tools for the chosen sentence.

import { byId } from "../desk/elements.js";
import { codePoints } from "../desk/offsets.js";
import { localId } from "../desk/paper.js";
import { say, send } from "./changes.js";
import { citationForm } from "./citations.js";

export const words = byId("words");
let current = null;

// A text area would turn a table's line ends into fewer characters, and shift the offsets.
const textOf = (sentence) => sentence.textContent.replace(/[\r\n]/g, " ");
const offset = (position) => codePoints(words.value.slice(0, position));
const selected = () => ({ start: offset(words.selectionStart), end: offset(words.selectionEnd) });
const typed = () => Boolean(current) && words.value !== textOf(current);

export const chosen = () => current;

/** Show the tools for a sentence's element, or for none. Typed words are dropped only if agreed. */
export function choose(sentence) {
  if (sentence === current) return true;
  if (current?.isConnected && typed() && !confirm("Discard the text that you typed?")) return false;
  current?.classList.remove("current");
  for (const each of document.querySelectorAll(".sentence[tabindex='0']")) each.tabIndex = -1;
  current = sentence;
  const stop = sentence ?? document.querySelector(".sentence");
  if (stop) stop.tabIndex = 0;
  [byId("editor").hidden, byId("hint").hidden] = [!sentence, Boolean(sentence)];
  if (sentence) show(sentence);
  return true;
}

/** Bring the tools for one of the chosen sentence's citations into view. */
export function reveal(citation) {
  const place = [...current.querySelectorAll("[data-kind]")].indexOf(citation);
  byId("citations").children[place]?.scrollIntoView({ block: "nearest" });
}

function show(sentence) {
  sentence.classList.add("current");
  byId("editor-title").textContent = `Sentence ${sentence.id}`;
  words.value = textOf(sentence);
  words.setSelectionRange(0, 0);
  byId("citations").replaceChildren(
    ...[...sentence.querySelectorAll("[data-kind]")].map(({ id, dataset }) =>
      citationForm(dataset, {
        save: (link) => change({ kind: "relink", citation: id, ...link }),
        drop: () => change({ kind: "remove_citation", citation: id }),
        move: () => change({ kind: "relink", citation: id, reference: dataset.reference, ...selected() }),
      }),
    ),
  );
  update();
}

function update() {
  [byId("typed").hidden, byId("untyped").hidden, byId("citations").hidden] = [!typed(), typed(), typed()];
  words.rows = 1;
  words.rows = Math.ceil(words.scrollHeight / parseFloat(getComputedStyle(words).lineHeight));
}

/** Apply an edit, and go on with the sentence that then stands in this one's place. */
async function change(edit) {
  const all = [...document.querySelectorAll(".sentence")];
  const [id, place] = [current.id, all.indexOf(current)];
  const reply = await send(edit);
  if (!reply) return;
  const made = reply.created.map(localId).find((each) => each.startsWith("s"));
  const next = byId(made ?? id) ?? document.querySelectorAll(".sentence")[place] ?? null;
  choose(next);
  next?.focus({ preventScroll: true });
}

/** The cursor, moved out of the middle of a word and past the marks that close a sentence. */
function splitPlace() {
  let at = words.selectionStart;
  const head = words.value.slice(0, at).match(/\p{L}*$/u)[0].length;
  const tail = words.value.slice(at).match(/^\p{Ll}*/u)[0].length;
  if (head && tail) at += head <= tail ? -head : tail;
  return at + words.value.slice(at).match(/^[.,;:!?)\]”’]*/)[0].length;
}

function addCitation() {
  const text = words.value.slice(words.selectionStart, words.selectionEnd).trim();
  if (!text) return say("Select the citation's words in the sentence first.", "error");
  const span = { sentence: current.id, ...selected() };
  const form = citationForm(
    { text, kind: /\d/.test(text) ? "formal" : "name" },
    {
      isNew: true,
      save: (link) => change({ kind: "add_citation", ...span, ...link }),
      drop: () => (form.remove(), words.focus()),
    },
  );
  say("");
  byId("citations").append(form);
  form.elements.reference.focus();
}

const actions = {
  split: () => change({ kind: "split", sentence: current.id, at: offset(splitPlace()) }),
  join: () => change({ kind: "join", sentence: current.id }),
  correct: () => change({ kind: "correct", sentence: current.id, text: words.value }),
  remove: () =>
    confirm("Remove this sentence from the paper? The log keeps its words, and its labels are kept for review.") &&
    change({ kind: "remove_sentence", sentence: current.id }),
  head: () => change({ kind: "make_heading", sentence: current.id, ...(words.selectionStart < words.selectionEnd && selected()) }),
  revert: () => (show(current), words.focus()),
  cite: addCitation,
};
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);

words.addEventListener("input", update);
// A citation can be moved to words that overlap its own, which mends one that was cut wrongly.
document.addEventListener("selectionchange", () => {
  if (document.activeElement !== words) return;
  const { start, end } = selected();
  for (const [place, { dataset }] of current.querySelectorAll("[data-kind]").entries()) {
    const overlaps = start < end && start < Number(dataset.end) && Number(dataset.start) < end;
    byId("citations").children[place].elements.move.hidden = !overlaps;
  }
});
words.addEventListener("keydown", (event) => {
  if (event.key === "Escape") current.focus();
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  actions[typed() ? "correct" : words.selectionStart < words.selectionEnd ? "cite" : "split"]();
});
