// Small conveniences for forms: copying a field, ticking every box, confirming, and sending once.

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

// A double click sends a form once. The second would find its link used or its name taken.
const DOUBLE_CLICK = 1000;
const sentAt = new WeakMap();

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented) return;
  const question = event.submitter?.dataset.confirm;
  const repeated = event.timeStamp - sentAt.get(form) < DOUBLE_CLICK;
  if (repeated || (question && !confirm(question))) event.preventDefault();
  else if (form.getAttribute("method") === "post") sentAt.set(form, event.timeStamp);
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
