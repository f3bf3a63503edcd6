// Shows what would follow from the plan's form as it is changed, before it is saved.

import { anyEdited, fetchHtml } from "./previews.js";

const form = document.querySelector("#plan");
const outlook = document.querySelector("#outlook");
let latest = 0;

async function showOutlook() {
  if (!form.reportValidity()) return;
  const turn = ++latest;
  const body = new URLSearchParams(new FormData(form));
  const html = await fetchHtml(outlook.dataset.url, { method: "POST", body });
  if (html && turn === latest) outlook.innerHTML = html;
}

form.addEventListener("change", showOutlook);
// Going back restores the fields with no change event.
addEventListener("pageshow", () => anyEdited(form.querySelectorAll("input")) && showOutlook());

// Enter in a field would press the first button, which starts the study.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input")) return;
  event.preventDefault();
  form.requestSubmit(document.querySelector("#save"));
});
