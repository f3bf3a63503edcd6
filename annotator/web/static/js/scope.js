// Keeps one next step in view on the page of the scope, and says what a sample's size would buy.

import { anyEdited, fetchHtml } from "./previews.js";

const scope = document.querySelector("#scope");
const draw = document.querySelector("#draw");
const margin = document.querySelector("#margin");
let latest = 0;

// Starting or drawing with unsaved ticks would use the old scope.
function showNextStep() {
  const edited = "refused" in scope.dataset || anyEdited(scope.querySelectorAll("input[name]"));
  document.querySelector("#save").classList.toggle("primary", edited);
  for (const control of [...document.querySelectorAll("#next-step button"), ...draw.elements])
    control.disabled = edited;
  document.querySelector("#save-first").hidden = !edited;
  margin.hidden = edited;
}

async function showMargin() {
  const turn = ++latest;
  const { size, by } = Object.fromEntries(new FormData(draw));
  const address = `${margin.dataset.url}?${new URLSearchParams({ size, by })}`;
  const html = size >= 1 ? await fetchHtml(address) : "";
  if (turn === latest) margin.innerHTML = html;
}

scope.addEventListener("input", showNextStep);
// Going back restores the fields with no event of theirs.
addEventListener("pageshow", showNextStep);
draw.addEventListener("input", showMargin);
