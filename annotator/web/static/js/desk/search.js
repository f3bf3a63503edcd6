// Searching one's own earlier labels.

import { request, root } from "./api.js";
import { byId, chipNamed, counted, element, fill } from "./elements.js";
import { paneCommands } from "./side.js";

export function searchCommands(labelling) {
  const { cursor } = labelling;
  const field = byId("search-words");
  let labels; // of the question that was being asked at the last search
  const named = (name) => chipNamed(labels.categories, name);
  let asked = 0;

  function result({ assignment, paper, unit, text, citation, label, evidence, note }, words) {
    // In a stream, another paper may be on the page by the time that the link is followed.
    const here = !labels.inStream && assignment === labels.common.assignment;
    const at = text.toLowerCase().indexOf(words.toLowerCase());
    const marked = at < 0 ? text : [text.slice(0, at), element("mark", {}, text.slice(at, at + words.length)), text.slice(at + words.length)];
    const link = here ? { href: `#${unit}` } : { href: `${root}/desk/${assignment}#${unit}`, target: "_blank" };
    return element(
      "li",
      {},
      named(label),
      citation && [" ", element("bdi", {}, citation)],
      element("p", { dir: "auto" }, marked),
      element("small", { dir: "auto" }, evidence && ["Evidence: ", element("q", {}, evidence), " "], note && `Note: ${note}`),
      element("a", { ...link, dir: "auto" }, here ? "In this paper" : paper),
    );
  }

  field.form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const words = field.value.trim().replace(/^["'“‘]|["'”’]$/g, "");
    const turn = ++asked;
    labels = labelling.labels;
    try {
      await labels.outbox.flush();
      const found = await request(`schemes/${encodeURIComponent(labels.scheme.name)}/my-labels?q=${encodeURIComponent(words)}`);
      if (turn !== asked) return;
      const counts = found.counts.map(([name, number]) => [named(name), ` ${number} `]);
      const some = found.total > found.labels.length && ` The newest ${found.labels.length} follow.`;
      fill(byId("search-summary"), found.total ? [`${counted(found.total, "label")}: `, counts, some] : "You have labelled nothing with these words.");
      fill(byId("search-results"), found.labels.map((each) => result(each, words)));
    } catch (error) {
      fill(byId("search-summary"), error.message);
    }
  });

  return paneCommands(cursor, "search", "Search my earlier labels", "/", () => {
    field.value ||= labelling.evidence.passage(cursor.unit)?.text ?? "";
    field.focus();
    field.select();
  });
}
