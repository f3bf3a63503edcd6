// Greys out the fields of an export that its other choices make pointless.

const form = document.getElementById("export");

function update() {
  const { what, rule, format, no_text: noText } = form.elements;
  rule.disabled = what?.value === "labels";
  noText.disabled = "needsText" in format.selectedOptions[0].dataset && !noText.checked;
  for (const option of format.options) option.disabled = noText.checked && "needsText" in option.dataset && !option.selected;
}

if (form) {
  form.addEventListener("change", update);
  window.addEventListener("pageshow", update); // going back restores the fields with no change event
  update();
}
