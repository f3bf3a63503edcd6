// Keeps one next step in view on the page of the scope, and says what a sample's size would buy.

const scope = document.querySelector("#scope");
const draw = document.querySelector("#draw");
const margin = document.querySelector("#margin");
let latest = 0;

const isEdited = (field) =>
  field.type === "checkbox" ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;

// Starting or drawing with unsaved ticks would use the old scope.
function showNextStep() {
  const edited = "refused" in scope.dataset || [...scope.querySelectorAll("input[name]")].some(isEdited);
  document.querySelector("#save").classList.toggle("primary", edited);
  for (const button of document.querySelectorAll("#next-step button, #draw button")) button.disabled = edited;
}

async function showMargin() {
  const turn = ++latest;
  const { size, by } = Object.fromEntries(new FormData(draw));
  const address = `${margin.dataset.url}?${new URLSearchParams({ size, by })}`;
  const reply = size >= 1 && (await fetch(address).catch(() => null));
  const html = reply?.ok && !reply.redirected ? await reply.text() : "";
  if (turn === latest) margin.innerHTML = html;
}

scope.addEventListener("input", showNextStep);
// Going back restores the fields with no event of theirs.
addEventListener("pageshow", showNextStep);
draw.addEventListener("input", showMargin);
