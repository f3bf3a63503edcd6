// Labels that no longer fitted when they reached the server, and putting them where they belong.

import { request } from "./api.js";
import { button, byId, counted, element, fill } from "./elements.js";
import { notice, onSubmit } from "./messages.js";
import { describeRefused } from "./saving.js";

/** Gives the function that brings the notices up to date and counts what this person has to place. */
export function watchParked(news, outbox, labelling) {
  const dialog = byId("placing");
  let drawn;

  function form({ id, text, label, placed, stored, evidence, note, reason, retired, places }) {
    const place = (each) =>
      retired
        ? element("label", { className: "tick" }, element("input", { type: "checkbox", name: "unit", value: each.unit }), element("bdi", { className: "grow" }, each.text))
        : element("input", { type: "hidden", name: "unit", value: each.unit });
    const [take, leave] = retired ? [`Put ${placed ?? "it"} there`, "Dismiss"] : [label ? `Use ${placed}` : "Clear it", stored ? `Keep ${stored}` : "Dismiss"];
    return element(
      "form",
      { className: "stack", "data-id": id },
      element("p", { className: "quoted", dir: "auto" }, text),
      element("p", {}, label ? ["You gave ", element("b", {}, label), ". "] : "You left it with no label. ", evidence && [element("q", {}, evidence), " "], note && `${note} `, reason),
      places.map(place),
      element("div", { className: "row" }, places.length > 0 && element("button", { className: "primary", value: "place" }, take), element("button", {}, leave)),
    );
  }

  function draw() {
    const { parked } = news.latest;
    if (!parked.length || !labelling.editable) dialog.close();
    if (JSON.stringify(parked) !== drawn) fill(byId("placing-list"), parked.map(form));
    drawn = JSON.stringify(parked);
  }

  onSubmit(dialog, async ({ target, submitter }) => {
    const placing = submitter?.value === "place";
    const units = placing ? new FormData(target).getAll("unit") : [];
    if (placing && !units.length) throw new Error("Tick where the label goes first.");
    await request(`parked/${target.dataset.id}`, { units });
    await news.refresh();
  });
  news.listen(draw);

  return () => {
    const { length } = news.latest.parked;
    const kept = length && `${counted(length, "label")} no longer fitted on arrival, and ${length === 1 ? "is" : "are"} kept for`;
    if (labelling.editable) notice("parked", kept && `${kept} you to place.`, "warning", button("", () => dialog.showModal(), "Place"));
    else notice("parked", kept && `${kept} the lead to place.`);
    const [refused] = outbox.refused;
    notice("refused", refused && describeRefused(refused), "error", button("plain", () => outbox.discard(outbox.refused[0]), "Dismiss"));
    return length + outbox.refused.length;
  };
}
