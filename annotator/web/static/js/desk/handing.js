// Handing the paper in, after a look at what is left.

import { request } from "./api.js";
import { button, byId, counted, element, fill } from "./elements.js";
import { onSubmit } from "./messages.js";
import { saveAll } from "./saving.js";

const LISTED = 200;

export function handInCommands({ cursor, labels }, news, outbox) {
  if (!byId("hand-in-button")) return [];
  const dialog = byId("hand-in");
  const { units, kind } = cursor.paper;

  function list(title, found) {
    const item = (unit) => {
      const go = () => {
        dialog.close();
        cursor.go(unit);
      };
      return element("li", {}, button("plain", go, `${unit.index + 1}. `, element("bdi", {}, unit.citation ? `“${unit.text}” in: ${unit.sentence.text}` : unit.text)));
    };
    const more = found.length > LISTED && element("li", { className: "quiet" }, `and ${found.length - LISTED} more`);
    return found.length > 0 && [element("h3", {}, `${title} (${found.length})`), element("ul", {}, found.slice(0, LISTED).map(item), more)];
  }

  function open() {
    if (news.latest.assignment.state !== "open") return;
    const incomplete = units.filter((unit) => labels.isIncomplete(unit));
    const unlabelled = units.filter((unit) => !labels.get(unit).label);
    const unsure = units.filter((unit) => labels.get(unit).unsure);
    let summary = `${unlabelled.length ? `${counted(unlabelled.length, kind)} of ${units.length} would stay unlabelled` : `Every ${kind} has a label`}.`;
    summary += " Once the paper is handed in, only the lead can reopen it.";
    if (news.latest.parked.length) summary += " The labels that you have not placed go to the lead.";
    if (incomplete.length) summary = `Give evidence for ${counted(incomplete.length, "label")} first. Choose one to go there.`;
    byId("hand-in-summary").textContent = summary;
    fill(byId("left"), list("Incomplete", incomplete), list("Unlabelled", unlabelled), list("Unsure", unsure));
    Object.assign(byId("confirm-hand-in"), {
      disabled: incomplete.length > 0,
      textContent: unlabelled.length && !incomplete.length ? "Hand in all the same" : "Hand in",
    });
    dialog.showModal();
  }

  onSubmit(dialog, async () => {
    await saveAll(outbox);
    const { next } = await request(`${news.path}/hand-in`, {});
    location.assign(next);
  });
  return [{ name: "hand-in", group: "The lead", does: "Hand in", keys: ["shift+h"], run: open }];
}
