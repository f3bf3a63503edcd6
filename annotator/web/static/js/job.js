// Shows a job's progress, and reloads the page when the job has ended.

const box = document.querySelector("#job");
const bar = box.querySelector("progress");
const status = box.querySelector("[role=status]");

async function poll(delay) {
  try {
    const reply = await fetch(box.dataset.url);
    const job = await reply.json();
    if (reply.status < 500 && !["waiting", "running"].includes(job.state)) return location.reload();
    if (job.total) Object.assign(bar, { max: job.total, value: job.done });
    if (job.state === "running") status.textContent = job.total ? `${job.done} of ${job.total}` : "Working…";
  } catch {
    status.textContent = "The server does not answer. Trying again…";
  }
  setTimeout(poll, delay, Math.min(delay * 1.5, 1000));
}

poll(100);
