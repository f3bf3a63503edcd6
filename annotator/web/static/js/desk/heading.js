// What the page says about the paper as a whole: its title and badges, and progress.

import { byId, element, fill } from "./elements.js";

const BLIND = "You see no suggestions and nobody else's labels here";
const projectName = document.title.slice(document.title.lastIndexOf(" · "));

export function showHeading({ title, paper, original, news: { assignment } }, inQueue) {
  const name = title || paper.id;
  const badge = (words, about = "") => element("span", { className: "badge", title: about }, words);
  const kind = inQueue ? "queue" : assignment.kind === "practice" && "practice";
  document.title = name + projectName;
  byId("title").textContent = name;
  fill(
    byId("badges"),
    kind ? badge(kind) : assignment.blind && badge("blind", BLIND),
    assignment.round > 1 && badge(`round ${assignment.round}`),
  );
  Object.assign(byId("original"), { hidden: !original, href: original ?? "" });
}

export function showProgress(done, total) {
  Object.assign(byId("progress"), { max: total, value: done });
  byId("count").textContent = `${done.toLocaleString("en")} of ${total.toLocaleString("en")}`;
}
