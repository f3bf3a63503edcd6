// A paper that the page holds: drawn, with the person's labels and the last news of it.

import { Labels } from "./labels.js";
import { drawPaper } from "./paper.js";
import { PrintedFile } from "./printed-file.js";

/** It changes when a paper has to be drawn again. */
export const stampOf = ({ revision, portion }) => `${revision} ${portion}`;

/** One assignment on the paper. Joined schemes make several, which are asked together. */
class Question {
  /** Set whenever the paper comes onto the page. */
  suggestions;

  constructor(paper, opening, page) {
    const { news, kept, scheme: { name } = page.scheme } = opening;
    // The labels' names are those that the page first met.
    if (!page.schemes.has(name)) {
      const { scheme_version, guideline_version } = news;
      page.schemes.set(name, { scheme: opening.scheme, versions: { scheme_version, guideline_version } });
    }
    const { scheme, versions } = page.schemes.get(name);
    Object.assign(this, { id: news.assignment.id, scheme, title: scheme.title || scheme.name, news, kept });
    /** The news from which it was drawn. */
    this.drawnFrom = { ...news, ...versions };
    this.labels = new Labels(paper, opening, { ...page, scheme, versions });
  }
}

export class LoadedPaper {
  /** The server's reason, once it has said that the paper is no longer this person's to label. */
  gone = false;
  /** Whether the server would now ask other questions together. */
  regrouped = false;

  /** `page` is what all papers share: { root, scheme, schemes, outbox, history, mode }. `scheme` is the first question's. */
  constructor(opening, page) {
    const { successors, original, joined = [] } = opening;
    this.paper = drawPaper(page.root, opening.paper, page.scheme.unit, opening.units);
    this.questions = [opening, ...joined].map((each) => new Question(this.paper, each, page));
    // The first question stands for the paper in a stream.
    const [{ id, labels, drawnFrom }] = this.questions;
    Object.assign(this, { id, labels, drawnFrom, successors, original, title: opening.paper.title });
    this.printed = opening.printed && new PrintedFile(opening.printed);
    this.kept = this.questions.flatMap((each) => each.kept);
    this.#sumUp();
  }

  get editable() {
    const isOpen = ({ news, labels }) =>
      news.assignment.state === "open" || (news.revocable && Boolean(labels.common.hand_in));
    return !this.gone && this.questions.every(isOpen);
  }

  /** Take in the server's news, which has that of the other questions under `joined`. */
  take(news) {
    const all = [news, ...(this.labels.inQueue ? [] : (news.joined ?? []))];
    const ids = all.map((each) => each.assignment.id);
    this.regrouped = String(ids) !== String(this.questions.map((each) => each.id));
    for (const question of this.questions) question.news = all[ids.indexOf(question.id)] ?? question.news;
    this.#sumUp();
  }

  /** `news` is the first question's, with what the others add to it. */
  #sumUp() {
    const all = this.questions.map((each) => each.news);
    this.news = {
      ...all[0],
      assignment: { ...all[0].assignment, blind: all.some((each) => each.assignment.blind) },
      event: Math.max(...all.map((each) => each.event)),
      questions: all.flatMap((each) => each.questions),
      parked: all.flatMap((each) => each.parked),
    };
  }
}
