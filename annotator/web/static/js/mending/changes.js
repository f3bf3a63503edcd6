// Sending one change to the paper, and showing the paper as it then is.

import { request } from "../desk/api.js";

const tools = document.querySelector(".tools");
const said = document.querySelector("#said");

export const localId = (id) => id.slice(id.lastIndexOf("/") + 1);

export function say(text, tone = "") {
  Object.assign(said, { textContent: text, className: `notice ${tone}`, hidden: !text });
}

/** Gives the server's reply, or null after `onError` has been told why not. */
export async function send(edit, onError = (text) => say(text, "error")) {
  if (tools.ariaBusy === "true") return null;
  tools.ariaBusy = "true";
  try {
    const reply = await request("mends", { paper: document.querySelector("#about").dataset.paper, edit });
    await refresh();
    say(`${reply.summary}.`, "good");
    return reply;
  } catch (error) {
    onError(error.kind === "refused" ? error.message : `${error.message} Reload the page to see how the paper stands.`);
    return null;
  } finally {
    tools.ariaBusy = "false";
  }
}

async function refresh() {
  const html = await (await fetch(location.href)).text();
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const [paper, top] = [() => document.querySelector("#paper"), (element) => element.getBoundingClientRect().top];
  const before = top(paper());
  for (const part of fresh.querySelectorAll("[data-fresh]")) document.getElementById(part.id).replaceWith(part);
  scrollBy(0, top(paper()) - before);
}
