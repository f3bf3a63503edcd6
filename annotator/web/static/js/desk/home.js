// The home page sends what a closed tab left in the outbox.

import { button, byId, counted, element, fill } from "./elements.js";
import { Outbox } from "./outbox.js";
import { describeRefused } from "./saving.js";

const outbox = await Outbox.open();
let sent = false;
let leaving = false; // a reload would cancel the way to the next page
addEventListener("beforeunload", () => (leaving = true));

outbox.onAnswers = () => (sent = true);
outbox.onStatus = () => {
  if (sent && !outbox.size && !leaving) return location.reload(); // the counts on this page are old now
  const waiting = `This browser holds ${counted(outbox.size, "change")} of yours that the server does not have yet.`;
  return fill(
    byId("unsent"),
    outbox.size > 0 && element("p", { className: "notice warning" }, `${waiting} ${outbox.problem?.message ?? "Saving…"}`),
    outbox.refused.map((entry) =>
      element("p", { className: "notice error" }, describeRefused(entry), " ", button("plain", () => outbox.discard(entry), "Dismiss")),
    ),
  );
};
outbox.flush();

// A page that the Back button brings out of the browser's memory has old counts.
addEventListener("pageshow", (event) => event.persisted && location.reload());
