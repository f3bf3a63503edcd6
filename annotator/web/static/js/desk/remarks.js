// What has been said about a unit: questions and answers, reports, and labels from before a mend.

import { request } from "./api.js";
import { button, byId, element, fill } from "./elements.js";
import { notice, onSubmit, say } from "./messages.js";

const MENDS = {
  proposed: "It waits for the lead's approval.",
  declined: "The lead declined it.",
  reported: "The lead has not seen it yet.",
  closed: "The lead has dealt with it.",
};

export class Remarks {
  /** Called with the units whose remarks changed. */
  onChange = () => {};
  #byUnit = new Map();
  #known;
  #answers;
  #shown;

  /** `assignment()` gives the id of the one that a question to the lead is about. */
  constructor(cursor, news, assignment) {
    this.cursor = cursor;
    news.listen((latest) => this.#take(latest));
    const dialog = byId("ask");
    onSubmit(dialog, async () => {
      await request(`assignments/${assignment()}/questions`, { unit: cursor.unit.id, text: byId("question").value });
      dialog.close();
      say("Sent. You can go on, and the answer will appear here.");
      news.refresh();
    });
    const ask = () => {
      byId("question").value = "";
      byId("ask-about").textContent = cursor.unit.sentence.text;
      dialog.showModal();
    };
    this.commands = [{ name: "ask", group: "The lead", does: "Ask a question", keys: ["q"], run: ask }];
  }

  /** Begin on a loaded paper. */
  turnTo({ successors, kept }) {
    Object.assign(this, { successors, kept });
    this.#byUnit = new Map();
    this.#known = this.#answers = undefined;
    notice("answer");
  }

  sign(unit) {
    return this.#byUnit.get(unit)?.findLast((each) => each.sign)?.sign;
  }

  show() {
    const remarks = this.#byUnit.get(this.cursor.unit);
    if (remarks === this.#shown) return;
    this.#shown = remarks;
    const line = ([who, words]) => element("span", {}, element("b", {}, who), " ", element("bdi", {}, words), " ");
    fill(byId("remarks"), remarks?.map(({ lines, tone = "" }) => element("p", { className: `notice ${tone}` }, lines.filter(Boolean).map(line))));
  }

  #take({ questions, mends }) {
    const all = JSON.stringify([questions, mends]);
    if (all === this.#known) return;
    this.#known = all;
    const before = [...this.#byUnit.keys()];
    this.#byUnit = new Map();
    for (const { units, label, text } of this.kept) {
      for (const id of units) this.#add(id, { lines: [[`Before the text was mended you gave ${label} to:`, text]] });
    }
    for (const { unit, status, summary, note, answer } of mends.filter((each) => each.status in MENDS)) {
      const asked = ["proposed", "declined"].includes(status) ? ["You proposed:", `${summary}.`] : ["You reported:", note];
      this.#add(unit, { lines: [asked, [MENDS[status], answer]] });
    }
    for (const { unit, text, answer } of questions) {
      const reply = answer ? ["The lead:", answer] : ["No answer yet.", ""];
      this.#add(unit, { lines: [["You asked:", text], reply], tone: answer ? "good" : "", sign: answer ? "answered" : "asked" });
    }
    this.#announce(questions.filter((each) => each.answer));
    this.onChange([...before, ...this.#byUnit.keys()]);
  }

  #announce(answered) {
    const name = ({ unit, text, answer }) => JSON.stringify([unit, text, answer]);
    const fresh = this.#answers && answered.find((each) => !this.#answers.has(name(each)));
    this.#answers = new Set(answered.map(name));
    if (!fresh) return;
    const close = () => notice("answer");
    const go = () => {
      close();
      this.cursor.go(this.#unit(fresh.unit));
    };
    notice("answer", `The lead answered “${fresh.text.slice(0, 80)}”.`, "good", button("plain", go, "Read the answer"), button("plain", close, "Later"));
  }

  #unit(id) {
    const { paper } = this.cursor;
    const now = this.successors[id]?.[0] ?? id;
    return paper.byId.get(now) ?? paper.byId.get(paper.sentences.get(now)?.citations[0]?.id);
  }

  #add(id, remark) {
    const unit = this.#unit(id);
    if (unit) this.#byUnit.set(unit, [...(this.#byUnit.get(unit) ?? []), remark]);
  }
}
