// A scheme's labels, and the sets of them that a unit may have. A set is one value, as on the server:
// its name is "A; B" in the scheme's order, and its id the sorted ids joined by ";".

/** The labels that a value holds: none, itself, or a set's members. */
export const partsOf = (category) => category?.members ?? (category ? [category] : []);

/** A label's title, unless that only repeats its name. */
export const plainName = ({ name, title }) => (title && title.toLowerCase() !== name.toLowerCase() ? title : "");

export const fullName = (category) => [category.name, plainName(category)].filter(Boolean).join(": ");

export const tagOf = (category) => category.tag || category.name;

export class Categories {
  #sets = new Map(); // by id, so that equal sets are one object

  constructor({ labels, multiple }) {
    Object.assign(this, { labels, multiple });
  }

  /** The label or the set with this name, if the scheme has it. */
  get(name) {
    return this.#find("name", name, "; ");
  }

  withId(id) {
    return this.#find("id", id, ";");
  }

  /** Labels as one value, or undefined for none. */
  together(labels) {
    const members = this.labels.filter((each) => labels.includes(each));
    if (members.length < 2) return members[0];
    const id = members
      .map((each) => each.id)
      .sort()
      .join(";");
    if (!this.#sets.has(id)) {
      this.#sets.set(id, {
        id,
        members,
        name: members.map((each) => each.name).join("; "),
        tag: members.map(tagOf).join(" + "),
        colour: (members.find((each) => !each.plain) ?? members[0]).colour,
      });
    }
    return this.#sets.get(id);
  }

  /** `value` with one label turned on or off. An exclusive label clears the others, and they clear it. */
  toggled(value, label, on = !partsOf(value).includes(label)) {
    const others = partsOf(value).filter((each) => each !== label);
    if (!on) return this.together(others);
    return this.together([label, ...others.filter((each) => !each.exclusive && !label.exclusive)]);
  }

  #find(field, value, separator) {
    if (!value) return undefined;
    const found = (this.multiple ? value.split(separator) : [value]).map((part) =>
      this.labels.find((each) => each[field] === part),
    );
    return found.every(Boolean) ? this.together(found) : undefined;
  }
}
