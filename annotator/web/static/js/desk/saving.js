// Saying whether everything is saved, and if not, why and what is kept.

import { root } from "./api.js";
import { byId, element } from "./elements.js";
import { notice } from "./messages.js";

/** `problem` is the last failed request, and `toPlace` counts labels that were parked or refused. */
export function showSaving({ outbox, problem, typing, toPlace }) {
  const { size } = outbox;
  let [state, words] = ["saved", "All saved"];
  if (size && problem) [state, words] = ["stuck", `${size.toLocaleString("en")} not saved`];
  else if (size) [state, words] = ["saving", "Saving…"];
  else if (typing) [state, words] = ["saving", "Enter saves"];
  else if (toPlace) [state, words] = ["stuck", `${toPlace} to place`];
  const status = byId("saving");
  if (status.textContent !== words) Object.assign(status, { textContent: words }).dataset.state = state;

  const stranger = problem?.kind === "stranger";
  if (stranger || !problem) byId("desk").hidden = stranger;
  if (stranger && !byId("stranger").open) byId("stranger").showModal();
  if (!problem) byId("stranger").close();
  if (!problem || stranger) return notice("saving");
  if (problem.kind === "refused" && !size) return notice("saving", problem.message);

  const kept = outbox.isKept || !outbox.problem ? "kept in this browser" : "kept only while this tab is open";
  const logIn = element("a", { href: `${root}/login`, target: "_blank" }, "Log in again");
  const remedy = problem.kind === "login" ? "once you log in" : "as soon as it can be";
  return notice("saving", `${problem.message} You can go on with this paper: your work is ${kept}, and is saved ${remedy}.`, "warning", problem.kind === "login" && logIn);
}

/** Resolves once the server has everything, and rejects with words for the person if it cannot. */
export async function saveAll(outbox) {
  await outbox.flush();
  if (outbox.size) throw new Error(`${outbox.problem?.message ?? ""} Your labels must be saved first. They are kept, so try again later.`);
}

export function describeRefused({ operation, text, refused }) {
  return `${operation.label ?? "Clearing"} on “${text}” was not saved. ${refused}`;
}
