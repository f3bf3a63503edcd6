// Shows what would follow from the plan's form as it is changed, before it is saved.

const form = document.querySelector("#plan");
const outlook = document.querySelector("#outlook");
let latest = 0;

async function showOutlook() {
  if (!form.reportValidity()) return;
  const turn = ++latest;
  const body = new URLSearchParams(new FormData(form));
  const reply = await fetch(outlook.dataset.url, { method: "POST", body }).catch(() => null);
  const html = reply?.ok && !reply.redirected && (await reply.text());
  if (html && turn === latest) outlook.innerHTML = html;
}

const isEdited = (field) => (field.type === "checkbox" ? field.checked !== field.defaultChecked : field.value !== field.defaultValue);

form.addEventListener("change", showOutlook);
// Going back restores the fields with no change event.
addEventListener("pageshow", () => [...form.querySelectorAll("input")].some(isEdited) && showOutlook());

// Enter in a field would press the first button, which starts the study.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input")) return;
  event.preventDefault();
  form.requestSubmit(document.querySelector("#save"));
});
