// Puts the comparison of models into the page once the job runner has worked it out.

const section = document.querySelector("#comparison");
const link = section.querySelector("#comparing");

async function poll(delay) {
  const reply = await fetch(link.href).catch(() => null);
  if (reply && reply.status < 500) {
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    const fresh = page.querySelector("#comparison");
    if (!fresh) return link.parentElement.replaceChildren(link, " could not be shown here.");
    if (!fresh.querySelector("#comparing")) return section.replaceChildren(...fresh.children);
  }
  setTimeout(poll, delay, Math.min(delay * 1.5, 3000));
}

setTimeout(poll, 200, 300);
