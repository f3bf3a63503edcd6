// Sending one change to the paper, and showing the paper as it then is.

import { request } from "../desk/api.js";

const tools = document.querySelector(".tools");
const said = document.querySelector("#said");
const undo = document.querySelector("#undo");

export function say(text, tone = "") {
  Object.assign(said, { textContent: text, className: `notice ${tone}`, hidden: !text });
  undo.hidden = true;
}

// These name a section by its place, or hold a whole state, so a stale page must not send them.
const NEED_BASE = ["describe", "set_language", "exclude_section", "include_section", "make_heading", "make_text", "set_level"];

/** Gives the server's reply, or null after `onError` has been told why not. */
export async function send(edit, onError = (text) => say(text, "error")) {
  if (tools.ariaBusy === "true") return null;
  tools.ariaBusy = "true";
  try {
    const { paper, revision } = document.querySelector("#about").dataset;
    const reply = await request("mends", { paper, edit, revision: NEED_BASE.includes(edit.kind) && !edit.sentence ? Number(revision) : null });
    await refresh();
    const waiting = reply.to_review ? ` Labels on changed text count again once you review them: this paper has ${reply.to_review}.` : "";
    say([`${reply.summary}.`, ...(reply.scope_changes ?? [])].join(" ") + waiting, reply.scope_changes ? "warning" : "good");
    undo.hidden = !reply.can_undo;
    undo.firstElementChild.dataset.undo = reply.id;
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
  const [paper, top] = [() => document.querySelector("#paper"), (part) => part.getBoundingClientRect().top];
  const before = top(paper());
  for (const part of fresh.querySelectorAll("[data-fresh]")) document.getElementById(part.id).replaceWith(part);
  scrollBy(0, top(paper()) - before);
}
