// A paper that the page holds: drawn, with the person's labels and the last news of it.

import { Labels } from "./labels.js";
import { drawPaper } from "./paper.js";

/** It changes when a paper has to be drawn again. */
export const stampOf = ({ revision, portion }) => `${revision} ${portion}`;

export class LoadedPaper {
  /** The server's reason, once it has said that the paper is no longer this person's to label. */
  gone = false;

  /** `page` is what all papers share: { root, scheme, versions, outbox, history, mode }. */
  constructor(opening, page) {
    const { news, successors, kept, original } = opening;
    Object.assign(this, { id: news.assignment.id, news, successors, kept, original, title: opening.paper.title });
    /** The news from which it was drawn. The labels' names are those that the page began with. */
    this.drawnFrom = { ...news, ...page.versions };
    this.paper = drawPaper(page.root, opening.paper, page.scheme.unit, opening.units);
    this.labels = new Labels(this.paper, opening, page);
  }

  get editable() {
    return (
      !this.gone &&
      (this.news.assignment.state === "open" || (this.news.revocable && Boolean(this.labels.common.hand_in)))
    );
  }
}
