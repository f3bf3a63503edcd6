// A paper's page: choosing a sentence, stepping through what looks wrong, and the dialogs.
//
// Parts of the page are swapped after each change, so events are caught on the document.

import { offsetIn } from "../desk/offsets.js";
import { localId } from "../desk/paper.js";
import { say, send } from "./changes.js";
import { choose, chosen, reveal, words } from "./editor.js";
import { showPrinted } from "./printed.js";

let visited = null;

function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

/** Go to a sentence, a citation or a reference. */
function visit(element) {
  const sentence = element.closest(".sentence");
  if (!choose(sentence)) return;
  visited = element;
  (sentence ?? element).focus({ preventScroll: true });
  (sentence ?? element).scrollIntoView({ block: sentence ? "nearest" : "center" });
  if (sentence) reveal(element);
}

function visitAnchor() {
  const element = document.getElementById(location.hash.slice(1));
  if (element?.closest("#paper")) visit(element);
}

// The place clicked, or the words selected, become the cursor or selection among the tools.
on("click", ".sentence", (sentence) => {
  const selection = getSelection();
  const range = selection.rangeCount ? selection.getRangeAt(0) : null;
  const inside = range && sentence.contains(range.commonAncestorContainer);
  const start = inside ? offsetIn(sentence, range.startContainer, range.startOffset) : 0;
  const end = inside ? offsetIn(sentence, range.endContainer, range.endOffset) : 0;
  if (!choose(sentence)) return;
  visited = sentence;
  say("");
  words.focus({ preventScroll: true });
  words.setSelectionRange(start, end);
});

on("focusin", ".sentence:focus-visible", choose);

on("keydown", ".sentence", (sentence, event) => {
  const all = [...document.querySelectorAll(".sentence")];
  const next = all[all.indexOf(sentence) + { ArrowDown: 1, ArrowUp: -1 }[event.key]];
  if (next) visit(next);
  else if (event.key === "Enter" && choose(sentence)) words.focus();
  else return;
  event.preventDefault();
});

on("click", "[data-steps]", (button) => {
  const places = button.dataset.steps.trim().split(" ").map((id) => document.getElementById(id));
  const from = visited?.isConnected ? visited : chosen();
  const follows = (each) => from?.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING;
  visit(places.find(follows) ?? places[0]);
  button.focus({ preventScroll: true });
});

on("click", "[data-opens]", (button) => document.getElementById(button.dataset.opens).showModal());
on("click", "[data-opens=start-section]", () => (document.querySelector("#start-section [name=sentence]").value = chosen().id));
on("click", "[data-closes]", (button) => button.closest("dialog").close());

on("click", "[data-exclude]", (button) => {
  const dialog = document.querySelector("#exclude-section");
  dialog.querySelector("[name=section]").value = button.dataset.exclude;
  dialog.querySelector("h2").textContent = button.ariaLabel;
  dialog.showModal();
});

/** Send an edit that is about no one sentence, and put the focus back on the control it came from. */
async function change(edit, onError) {
  if (!choose(null) || !(await send(edit, onError))) return false;
  document.querySelector("dialog[open]")?.close();
  const section = `[data-exclude="${edit.section}"], [data-include="${edit.section}"]`;
  const control = { describe: "[data-opens=describe]", set_language: "[data-opens=language]", exclude_section: section, include_section: section }[edit.kind];
  document.querySelector(control ?? "#undo button").focus({ preventScroll: true });
  document.querySelector(".sentence")?.setAttribute("tabindex", 0);
  return true;
}

/** Send a dialog's edit, and show a refusal in the dialog. */
async function submit(form, edit) {
  const alert = form.querySelector("[role=alert]");
  alert.hidden = true;
  if (await change(edit, (text) => Object.assign(alert, { textContent: text, hidden: false }))) form.reset();
}

// A heading, or something that is only shown, becomes ordinary text or a heading of some level.
on("click", "[data-line]", (button) => {
  const { line, index, level } = button.dataset;
  const form = document.querySelector("#line form");
  Object.assign(form.dataset, { place: line, index });
  form.querySelector(".quoted").textContent = button.previousElementSibling.textContent;
  form.querySelector("[role=alert]").hidden = true;
  form.elements.level.value = level ?? "";
  form.closest("dialog").showModal();
});

on("submit", "#line form", (form, event) => {
  event.preventDefault();
  const [{ place, index }, level] = [form.dataset, Number(form.elements.level.value)];
  const heading = { kind: place === "section" ? "set_level" : "make_heading", level };
  submit(form, { [place]: Number(index), ...(level ? heading : { kind: "make_text" }) });
});

on("click", "[data-include]", (button) => change({ kind: "include_section", section: Number(button.dataset.include) }));

on("click", "[data-undo]", async (button) => {
  if (!choose(null)) return;
  const reply = await send({ kind: "undo", mend: Number(button.dataset.undo) });
  const back = reply?.created.map(localId).map((id) => document.getElementById(id))[0];
  if (back) visit(back);
  else document.querySelector(".sentence")?.setAttribute("tabindex", 0);
});

on("submit", "[data-edit]", (form, event) => {
  event.preventDefault();
  const edit = { kind: form.dataset.edit, ...Object.fromEntries(new FormData(form)) };
  if (edit.kind === "describe") Object.assign(edit, { authors: edit.authors.split("\n"), year: Number(edit.year) || null });
  if (edit.kind === "add_references") edit.remove_text = "remove_text" in edit;
  submit(form, edit);
});

showPrinted(visit);
addEventListener("hashchange", visitAnchor);
document.querySelector(".sentence")?.setAttribute("tabindex", 0);
visitAnchor();
