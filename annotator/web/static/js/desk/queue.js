// The queue of most useful units: going from one to the next, and on to the next paper.

import { csrfToken } from "./api.js";
import { button, byId } from "./elements.js";
import { notice, say } from "./messages.js";
import { saveAll } from "./saving.js";

export function queueCommands(labelling, outbox, batch) {
  const { cursor, labels } = labelling;
  const units = batch.units.map((id) => cursor.paper.byId.get(id)).filter(Boolean);
  for (const each of units.flatMap((unit) => unit.elements)) each.classList.add("wanted");
  const waits = (unit) => !labels.get(unit).unsure && labels.isOpen(unit);
  let leaving = false;

  async function leave() {
    if (leaving) return;
    leaving = true;
    say("Finding the next…");
    try {
      await saveAll(outbox);
      byId("queue").elements.csrf_token.value = csrfToken();
      byId("queue").submit();
    } catch {
      leaving = false;
      say("");
      notice("queue", "The next units come once your labels are saved.", "", button("plain", leave, "Try again"));
    }
  }

  // Nobody hands these in, so this is the only time to ask for evidence.
  Object.assign(byId("wait"), { checked: true, disabled: true });
  labelling.isBusy = () => leaving;
  labelling.isWanted = (unit) => units.includes(unit) && waits(unit);
  labelling.advance = () => {
    const next = cursor.find(labelling.isWanted);
    if (next) cursor.go(next);
    else leave();
  };
  cursor.onMove(() => (byId("batch").textContent = `${units.filter(waits).length + batch.elsewhere} left in this batch`));

  const skip = () => {
    if (units.includes(cursor.unit) && waits(cursor.unit)) labelling.setUnsure(true);
    labelling.advance();
  };
  return [{ name: "skip", group: "Move", does: "Skip this one of the queue", keys: ["shift+u"], run: skip }];
}
