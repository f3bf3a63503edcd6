// Small conveniences for forms: copying a field, ticking every box, and confirming.

for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", () => {
    document.getElementById(button.dataset.copy).select();
    // The clipboard API does not exist on plain HTTP, which is how lab servers are reached.
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  });
}

for (const all of document.querySelectorAll("[data-tick-all]")) {
  all.addEventListener("change", () => {
    for (const box of document.getElementsByName(all.dataset.tickAll)) box.checked = all.checked;
  });
}

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// Reloading a page that shows a secret once must not send its form again: that would cancel the
// link that was just sent to somebody.
const onReload = document.querySelector("[data-on-reload]")?.dataset.onReload;
if (onReload) history.replaceState(null, "", onReload);

// A long text is not left behind unasked.
for (const form of document.querySelectorAll("form[data-unsaved]")) {
  form.addEventListener("input", () => (form.dataset.unsaved = "yes"));
  form.addEventListener("submit", () => (form.dataset.unsaved = ""));
  addEventListener("beforeunload", (event) => form.dataset.unsaved && event.preventDefault());
}
