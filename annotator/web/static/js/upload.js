// Uploading files and whole folders, dropped anywhere on the page or chosen, with progress.

// The server holds a request's files open together, so a large folder goes in batches.
const BATCH_FILES = 50;
const BATCH_BYTES = 20_000_000;

const form = document.querySelector("#upload");
const folder = form.querySelector("#folder");
const bar = form.querySelector("progress");
const status = form.querySelector("[role=status]");
let busy = false;

const say = (text, tone = "quiet") => Object.assign(status, { hidden: false, className: tone, textContent: text });

/** Pairs of a path and a file. The path travels as the name, so a LaTeX folder arrives as one. */
async function* filesIn(entry) {
  if (entry instanceof File) return yield [entry.name, entry];
  if (entry.name.startsWith(".")) return;
  if (entry.isFile) return yield [entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))];
  const reader = entry.createReader();
  const nextEntries = () => new Promise((...ends) => reader.readEntries(...ends));
  for (let entries = await nextEntries(); entries.length; entries = await nextEntries()) {
    for (const child of entries) yield* filesIn(child);
  }
}

function batchesOf(files) {
  const batches = [];
  for (const [path, file] of files) {
    const last = batches.at(-1);
    if (!last || last.files.length >= BATCH_FILES || last.bytes + file.size > BATCH_BYTES) batches.push({ files: [], bytes: 0 });
    batches.at(-1).files.push([path, file]);
    batches.at(-1).bytes += file.size;
  }
  return batches;
}

// Unlike fetch, this tells how much has been sent.
function post(data, onSent) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", form.action);
    request.responseType = "document";
    request.upload.addEventListener("progress", (event) => onSent(event.loaded / event.total));
    request.addEventListener("error", () => reject(new Error("The upload broke off, or a file is too large for the server.")));
    request.addEventListener("load", () => {
      if (request.status === 204 || (request.status === 200 && request.responseURL.startsWith(`${form.action}/`))) return resolve(request);
      const reason = request.response?.querySelector(request.status === 200 ? "main [role=alert]" : "main h1 + p")?.textContent;
      reject(new Error(reason ?? "The server did not take the upload. Reload the page and try again."));
    });
    request.send(data);
  });
}

async function upload(found) {
  if (busy) return;
  busy = true;
  try {
    const files = [];
    for (const source of found) for await (const each of source) files.push(each);
    if (!files.length) throw new Error("There are no files in that.");
    location.assign(await sendAll(files));
  } catch (error) {
    say(`${error.message} Nothing was imported.`, "notice error");
  } finally {
    [busy, bar.hidden, folder.value, chooser.value] = [false, true, "", ""];
  }
}

/** Gives the address of the upload's page. */
async function sendAll(files) {
  const batches = batchesOf(files);
  Object.assign(bar, { hidden: false, value: 0, max: batches.reduce((sum, batch) => sum + batch.bytes, 1) });
  say(`Uploading ${files.length.toLocaleString("en")} ${files.length === 1 ? "file" : "files"}…`);
  let [sent, reply] = [0, null];
  for (const batch of batches) {
    const data = new FormData(form);
    data.delete("files");
    for (const [path, file] of batch.files) data.append("files", file, path);
    if (reply) data.set("upload", reply.getResponseHeader("Upload"));
    if (batch !== batches.at(-1)) data.set("more", "");
    reply = await post(data, (share) => (bar.value = sent + share * batch.bytes));
    sent += batch.bytes;
  }
  return reply.responseURL;
}

const named = (files) => [...files].map((file) => [file.webkitRelativePath || file.name, file]);

// The button opens the choice of files, and choosing sends them, as dropping does.
const chooser = form.elements.files;
const sendChosen = () => chooser.files.length && upload([named(chooser.files)]);
chooser.hidden = true;
chooser.addEventListener("change", sendChosen);
form.querySelector("button.primary").addEventListener("click", (event) => {
  event.preventDefault();
  chooser.click();
});
sendChosen(); // any that were chosen before this script had loaded
form.querySelector("#choose-folder").addEventListener("click", () => folder.click());
folder.addEventListener("change", () => upload([named(folder.files).filter(([path]) => !path.includes("/."))]));

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  form.classList.add("over");
});
document.addEventListener("dragleave", () => form.classList.remove("over"));
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  form.classList.remove("over");
  form.scrollIntoView({ block: "nearest" });
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  upload(items.map((item) => filesIn(item.webkitGetAsEntry() ?? item.getAsFile())));
});
