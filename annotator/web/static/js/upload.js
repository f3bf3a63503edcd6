// Lets files and whole folders be dropped anywhere on the page with the upload form.

const form = document.querySelector("#upload");
const input = form.elements.files;
const status = form.querySelector("[role=status]");

async function* filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    // The path travels as the name, so that a LaTeX folder arrives as a folder.
    yield new File([file], entry.fullPath.slice(1));
    return;
  }
  const reader = entry.createReader();
  const nextBatch = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await nextBatch(); batch.length; batch = await nextBatch()) {
    for (const child of batch) if (!child.name.startsWith(".")) yield* filesIn(child);
  }
}

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  form.classList.add("over");
});

document.addEventListener("dragleave", () => form.classList.remove("over"));

document.addEventListener("drop", async (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  form.classList.remove("over");
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const dropped = items.map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const chosen = new DataTransfer();
  for (const each of dropped) {
    for await (const file of each instanceof File ? [each] : filesIn(each)) chosen.items.add(file);
  }
  input.files = chosen.files;
  form.requestSubmit();
});

form.addEventListener("submit", () => (status.textContent = "Uploading…"));
