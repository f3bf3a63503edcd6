// The form for one citation: its reference, its two marks, and removing it.

const template = document.querySelector("#citation-form");
const MISSING = "\n"; // no reference has this id

const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** The references, and those that share most names and numbers with a citation's words. */
function references(text) {
  const all = [...document.querySelectorAll(".references [data-id]")].map((item) => ({
    id: item.dataset.id,
    text: item.firstElementChild.textContent,
  }));
  const wanted = (text.match(/\p{Lu}[\p{L}]+|\d+/gu) ?? []).map((word) => word.toLowerCase());
  const shared = (entry) => {
    const words = wordsOf(entry.text);
    // A short number is a reference's own, which stands first; a year may stand anywhere.
    return wanted.filter((word) => (/^\d{1,3}$/.test(word) ? words[0] === word : words.includes(word))).length;
  };
  const likely = all.map((entry) => [shared(entry), entry]).filter(([score]) => score > 0);
  return { all, likely: likely.sort(([a], [b]) => b - a).slice(0, 5).map(([, entry]) => entry) };
}

function group(label, entries) {
  const element = Object.assign(document.createElement("optgroup"), { label });
  element.append(...entries.map((entry) => new Option(entry.text.slice(0, 110), entry.id)));
  return entries.length ? [element] : [];
}

/** `citation` has text, reference, kind and self. `save` is given the link's fields for an edit. */
export function citationForm(citation, { isNew, save, drop, move }) {
  const form = template.content.firstElementChild.cloneNode(true);
  const fields = form.elements;
  const { all, likely } = references(citation.text);
  form.ariaLabel = `${isNew ? "New citation" : "Citation"} ${citation.text}`;
  form.classList.toggle("unresolved", !isNew && !citation.reference);
  form.querySelector("strong").textContent = citation.text;
  fields.reference.append(
    new Option("No reference", ""),
    ...group("Likely", citation.reference ? [] : likely),
    ...group("All references", all),
    new Option("One that the list lacks…", MISSING),
  );
  fields.reference.value = citation.reference ?? "";
  fields.self.checked = "self" in citation;
  fields.bare.checked = citation.kind === "name";
  fields.save.hidden = !isNew;
  if (isNew) [fields.save.textContent, fields.drop.textContent] = ["Add", "Cancel"];

  form.addEventListener("change", () => {
    fields.entry.required = fields.reference.value === MISSING;
    fields.entry.hidden = !fields.entry.required;
    fields.save.hidden = false;
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const kind = fields.bare.checked ? "name" : "formal";
    save({
      ...(fields.entry.required ? { entry: fields.entry.value } : { reference: fields.reference.value }),
      // What was not touched is not sent, so a stale page undoes nothing.
      citation_kind: isNew || kind !== citation.kind ? kind : null,
      is_self: fields.self.checked === "self" in citation ? null : fields.self.checked,
    });
  });
  fields.drop.addEventListener("click", drop);
  fields.move.addEventListener("click", move);
  return form;
}
