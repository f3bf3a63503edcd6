// Where the next words go: to which of a unit's labels, and in the place of which passage.

import { partsOf } from "./categories.js";
import { evidenceOf, isFor, ownedBy, passageKey, passagesOf } from "./passages.js";

export class EvidenceInHand {
  /** Whether the next words are a further passage, and replace none. */
  adding = false;
  #label; // the label that was last turned on or chosen
  #at; // which of that label's passages the field holds, if not the last

  constructor(labelling) {
    this.labelling = labelling;
  }

  /** Turn to a label's last passage, or with no label to the first that lacks evidence. */
  reset(label) {
    this.#label = label;
    this.#at = undefined;
    this.add(false);
  }

  add(adding = true) {
    this.adding = adding;
    this.labelling.onAimed();
  }

  /** Turn to one of the current unit's passages. */
  choose(passage) {
    const {
      cursor,
      worded: { labels },
    } = this.labelling;
    this.reset(labels.categories.get(passage?.label) ?? this.#label);
    const at = this.passages(cursor.unit).findIndex((each) => passage && passageKey(each) === passageKey(passage));
    if (at >= 0) this.#at = at;
  }

  /** Stay with the label and the passage whose words are about to change, or to go if there is no `passage`. */
  keep(unit, passage) {
    const at = this.adding || !passage ? undefined : this.#at;
    this.reset(this.label(unit));
    this.#at = at;
  }

  /** The labels that words could go to, in a scheme of several. */
  get labels() {
    const {
      wordsFor,
      worded: { labels },
    } = this.labelling;
    return partsOf(labels.categories.together(wordsFor.flatMap((unit) => partsOf(labels.category(unit)))));
  }

  /** The one of a unit's labels that its next words are for, if it has any. */
  label(unit) {
    const { labels } = this.labelling.worded;
    const own = partsOf(labels.category(unit));
    return own.includes(this.#label) ? this.#label : (labels.lacking(unit)[0] ?? own[0]);
  }

  /** The label that gets the words on a unit with none, if its suggestion is accepted. */
  heir(unit, suggested = this.labelling.worded.suggestions.get(unit)?.category) {
    const labels = partsOf(suggested);
    return labels.find((each) => each.evidence === "required") ?? labels[0];
  }

  /** That label's passages. */
  passages(unit) {
    const label = this.label(unit);
    return passagesOf(this.labelling.worded.labels.get(unit).evidence).filter((each) => isFor(each, label));
  }

  /** The passage that the field holds, and that new words replace. */
  passage(unit) {
    return this.adding ? undefined : this.#among(this.passages(unit));
  }

  /** The unit's evidence with these words, or with null, in that passage's place. */
  with(unit, words) {
    const { labels } = this.labelling.worded;
    const label = labels.scheme.multiple ? this.label(unit) : undefined;
    const passages = ownedBy(labels.get(unit).evidence, label ? partsOf(labels.category(unit)) : []);
    const replaced = !this.adding && this.#among(passages.filter((each) => isFor(each, label)));
    const fresh = passagesOf(words).map((each) => ({ ...each, label: label?.name }));
    return evidenceOf(
      replaced ? passages.flatMap((each) => (each === replaced ? fresh : each)) : [...passages, ...fresh],
    );
  }

  without(unit, passage) {
    return evidenceOf(
      passagesOf(this.labelling.worded.labels.get(unit).evidence).filter(
        (each) => passageKey(each) !== passageKey(passage),
      ),
    );
  }

  #among(passages) {
    return passages[this.#at] ?? passages.at(-1);
  }
}
