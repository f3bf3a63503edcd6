// Narrows a form's choice of papers to those with the typed words. Ticked papers stay in the list.

import { fetchHtml } from "./previews.js";

const PAUSE = 250;
const field = document.querySelector("[data-finder]");
const choices = document.querySelector("#paper-choices");
const status = document.querySelector("#papers-found");
let timer;

async function find() {
  const words = field.value;
  const address = new URL(field.dataset.finder, location.href);
  address.searchParams.set("find", words);
  const html = await fetchHtml(address);
  if (words !== field.value) return;
  if (!html) {
    status.textContent = "The search failed. Check the connection, or reload the page.";
    return;
  }
  const page = new DOMParser().parseFromString(html, "text/html");
  const valueIn = (choice) => choice.querySelector("input")?.value;
  const ticked = [...choices.children].filter((choice) => choice.querySelector("input:checked"));
  const kept = new Set(ticked.map(valueIn));
  const found = [...(page.querySelector("#paper-choices")?.children ?? [])];
  // The server ticks what it was last sent, which may have been unticked since.
  for (const box of page.querySelectorAll("#paper-choices input")) box.checked = false;
  const fresh = found.filter((choice) => !kept.has(valueIn(choice)));
  choices.replaceChildren(...ticked, ...fresh);
  if (choices instanceof HTMLSelectElement) choices.selectedIndex = 0;
  status.textContent = page.querySelector("#papers-found")?.textContent ?? "No paper here has those words.";
}

field.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(find, PAUSE);
});
// A finder that starts with no choices can offer some before any word is typed.
if ("offers" in field.dataset) field.addEventListener("focus", find, { once: true });
field.addEventListener("keydown", (event) => {
  if (event.key === "Enter") event.preventDefault(); // it would send the form
});
