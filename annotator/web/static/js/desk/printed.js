// The PDF's pages beside the text.
//
// A mark copies its look from the unit's element in the text. So this knows nothing of labels, and
// can show nobody more than their page does.

import { button, byId, element, fill } from "./elements.js";
import { remembered } from "./storage.js";

const COPIED = /^(colour-\w+|labelled|several|suggested|plain|flagged|wanted|selected|around|current|cited|unit)$/;
const READING_LINE = 0.3;
const SAME_LINE = 0.008; // of the page's height
const PAPERS_AHEAD = 3;
const SETTLED = 1000; // milliseconds on a paper before the server is asked to find its places
const percent = (share) => `${100 * share}%`;

/** Tags stand in the nearer margin, where they hide no print. Gives the function that finds a line's place there. */
function margins(page) {
  const rows = [];
  return ([left, top, , height]) => {
    const [side, middle] = [left < 0.5 ? "left" : "right", top + height / 2];
    const near = rows.find((each) => each.side === side && Math.abs(each.middle - middle) < SAME_LINE);
    if (near) return near.row;
    const row = page.appendChild(element("div", { className: `printed-tags ${side}`, ariaHidden: true }));
    row.style.top = percent(middle);
    rows.push({ side, middle, row });
    return row;
  };
}

export class PrintedPages {
  /** Called when the pages have come, gone or changed their width. */
  onLayout = () => {};
  #wanted = remembered("printed") === true;
  #scroller = byId("printed-pages");
  #sheets = [];
  #marks = new Map(); // by the text's element
  #ids = new Map();
  #paper = {};
  #starts = {};
  #current;
  #clicked;
  #coming = []; // to load ahead once the pages are opened
  #timer;
  #text = new MutationObserver((changes) => this.#copy(new Set(changes.map((each) => each.target))));
  #near = new IntersectionObserver((seen) => this.#approach(seen), { root: this.#scroller, rootMargin: "150% 0px" });

  /** `frame` gets `data-printed` while they show. `go(element, event)` is called for a click on a unit. */
  constructor(frame, go) {
    Object.assign(this, { frame, go });
    // The keys stay with the text.
    this.#scroller.onmousedown = (event) => event.target !== this.#scroller && event.preventDefault();
    this.#scroller.onscroll = () => this.#sayPlace();
    new ResizeObserver(() => this.#current && this.#follow(this.#current)).observe(this.#scroller);
    byId("printed-larger").onclick = () => {
      remembered("printed-large", !remembered("printed-large"));
      this.#layOut();
    };
  }

  get isOpen() {
    return this.#wanted && Boolean(this.#paper.file);
  }

  toggle() {
    if (!this.#paper.file) return;
    this.#wanted = !this.#wanted;
    remembered("printed", this.#wanted);
    this.#layOut();
    for (const [file, id] of this.#coming.splice(0)) this.loadAhead(file, id);
  }

  /** `paper` is { file, root, elements }: a `PrintedFile` or nothing, its text, and the text's elements by local id. */
  turnTo(paper) {
    this.#paper = paper;
    this.#ids = new Map([...paper.elements].reverse().map(([id, each]) => [each, id]));
    this.#layOut();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => paper.file?.about().catch(() => {}), SETTLED);
  }

  /** Load the page of a unit in a paper that is soon to come. */
  async loadAhead(file, id) {
    if (!file) return;
    if (!this.#wanted) {
      this.#coming = [...this.#coming, [file, id]].slice(-PAPERS_AHEAD);
      return;
    }
    try {
      await file.page((await file.about()).units[id] ?? 1, this.#scroller.clientWidth);
    } catch {
      // It is asked for again when it is needed.
    }
  }

  #layOut() {
    const { isOpen, frame } = this;
    const [before, large] = [frame.dataset.printed, Boolean(remembered("printed-large"))];
    if (isOpen) frame.dataset.printed = large ? "large" : "";
    else delete frame.dataset.printed;
    byId("printed").hidden = !isOpen;
    byId("printed-larger").textContent = large ? "Smaller" : "Larger";
    Object.assign(byId("printed-button"), { hidden: !this.#paper.file, ariaExpanded: isOpen });
    if (before !== frame.dataset.printed) this.onLayout();
    this.#text.disconnect();
    this.#near.disconnect();
    this.#marks.clear();
    this.#sheets = [];
    this.#current = undefined;
    if (isOpen) this.#draw();
    else fill(this.#scroller);
  }

  async #draw() {
    const { file, root } = this.#paper;
    const sheets = this.#sheets;
    fill(this.#scroller);
    byId("printed-place").textContent = "Finding the page…";
    const about = await file.about(true).catch(() => null);
    if (sheets !== this.#sheets) return;
    if (!about) {
      byId("printed-place").textContent = "";
      fill(
        this.#scroller,
        this.#failure("The pages", () => this.#layOut()),
      );
      return;
    }
    for (const [at, [width, height]] of about.sizes.entries()) {
      const sheet = { number: at + 1, element: element("div", { className: "printed-page" }) };
      sheet.element.style.aspectRatio = `${width} / ${height}`;
      sheets.push(sheet);
    }
    fill(
      this.#scroller,
      sheets.map((each) => each.element),
    );
    this.#starts = about.units;
    this.#text.observe(root, { subtree: true, attributeFilter: ["class", "data-tag"] });
    this.#copy([...root.querySelectorAll(".current")]);
    for (const each of sheets) this.#near.observe(each.element);
    this.#sayPlace();
  }

  #failure(what, again) {
    const original = element(
      "a",
      { href: this.#paper.file.address.replace(/printed$/, "original"), target: "_blank" },
      "open the original file",
    );
    return element(
      "p",
      { className: "notice warning" },
      `${what} could not be shown. `,
      button("", again, "Try again"),
      " or ",
      original,
      ".",
    );
  }

  #approach(seen) {
    const near = new Set(seen.filter((each) => each.isIntersecting).map((each) => each.target));
    for (const sheet of this.#sheets) if (near.has(sheet.element)) this.#load(sheet);
  }

  #load(sheet, urgent = false) {
    sheet.loading ??= this.#paper.file.page(sheet.number, this.#scroller.clientWidth, urgent).then(
      (page) => this.#sheets.includes(sheet) && this.#print(sheet, page),
      () => {
        sheet.loading = undefined;
        if (this.#sheets.includes(sheet))
          fill(
            sheet.element,
            this.#failure(`Page ${sheet.number}`, () => this.#load(sheet, true)),
          );
      },
    );
    return sheet.loading;
  }

  #print(sheet, { marks, picture }) {
    fill(sheet.element, element("img", { src: picture, alt: `Page ${sheet.number}`, draggable: false }));
    const margin = margins(sheet.element);
    for (const [id, rectangles] of Object.entries(marks)) {
      const source = this.#paper.elements.get(id);
      if (this.#ids.get(source) !== id) continue; // citations on one span share their marks
      const drawn = rectangles.map((each) => this.#mark(source, each));
      sheet.element.append(...drawn);
      if (this.#starts[id] === sheet.number && drawn.length) {
        drawn[0].dataset.first = id;
        drawn.push(margin(rectangles[0]).appendChild(element("b")));
      }
      this.#marks.set(source, [...(this.#marks.get(source) ?? []), ...drawn]);
      this.#dress(source);
    }
  }

  #mark(source, rectangle) {
    const onclick = (event) => {
      this.#clicked = source;
      this.go(source, event);
    };
    const mark = element("span", { onclick });
    const [left, top, width, height] = rectangle.map(percent);
    Object.assign(mark.style, { left, top, width, height });
    return mark;
  }

  #dress(source) {
    const className = [...source.classList]
      .filter((each) => COPIED.test(each))
      .map((each) => (each.startsWith("colour") ? each : `is-${each}`))
      .join(" ");
    for (const mark of this.#marks.get(source) ?? []) {
      mark.className = className;
      if (!mark.matches("b")) continue;
      mark.textContent = source.dataset.tag ?? "";
      mark.style.setProperty("--stripes", source.style.getPropertyValue("--stripes"));
    }
  }

  #copy(sources) {
    for (const source of sources) {
      this.#dress(source);
      if (source.classList.contains("current") && source !== this.#current) this.#follow(source);
    }
  }

  async #follow(source) {
    const wasClicked = this.#clicked?.contains(source);
    [this.#current, this.#clicked] = [source, undefined];
    const found = [source, source.closest(".sentence")].find((each) => this.#starts[this.#ids.get(each)]);
    byId("printed-lost").hidden = Boolean(found);
    if (!found || wasClicked) return;
    const sheet = this.#sheets[this.#starts[this.#ids.get(found)] - 1];
    const first = () => this.#marks.get(found)?.find((each) => each.dataset.first);
    if (!first()) {
      if (!sheet.loading) this.#scroller.scrollTop = sheet.element.offsetTop;
      await this.#load(sheet, true);
    }
    if (this.#current === source && first()) this.#reveal(first());
  }

  /** As the text does, the page stands still until the mark nears an edge. */
  #reveal(mark) {
    const view = this.#scroller.getBoundingClientRect();
    const { top } = mark.getBoundingClientRect();
    if (top < view.top + view.height * 0.04 || top > view.bottom - view.height * 0.15)
      this.#scroller.scrollTop += top - view.top - view.height * READING_LINE;
  }

  #sayPlace() {
    const view = this.#scroller.getBoundingClientRect();
    const sheet = this.#sheets.find(
      (each) => each.element.getBoundingClientRect().bottom > view.top + view.height * READING_LINE,
    );
    if (sheet) byId("printed-place").textContent = `Page ${sheet.number} of ${this.#sheets.length}`;
  }
}
