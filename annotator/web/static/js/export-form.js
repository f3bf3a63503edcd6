// Greys out the fields of an export that its other choices make pointless.

const form = document.getElementById("export");

function update() {
  const { what, rule, format, context, weights, no_text: noText } = form.elements;
  const wholePapers = "needsText" in format.selectedOptions[0].dataset;
  // Another scheme's gold follows the rule, even beside every annotator's labels.
  rule.disabled = what?.value === "labels" && !form.querySelector("[name=beside]:checked");
  noText.disabled = wholePapers && !noText.checked;
  if (weights) weights.disabled = wholePapers;
  if (context) context.disabled = wholePapers || noText.checked;
  for (const option of format.options) option.disabled = noText.checked && "needsText" in option.dataset && !option.selected;
}

if (form) {
  form.addEventListener("change", update);
  window.addEventListener("pageshow", update); // going back restores the fields with no change event
  update();
}
