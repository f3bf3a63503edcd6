// The guideline beside the paper, open at the label in question.

import { request } from "./api.js";
import { partsOf } from "./categories.js";
import { button, byId, colourClass, element, fill } from "./elements.js";
import { paneCommands, showPane } from "./side.js";

/** `inQuestion()` gives the category to open at, if any. Gives { commands, load, reload, openAt }. */
export function guideline(cursor, scheme, inQuestion, pane = byId("guideline")) {
  const places = new Map();
  let loading;

  async function fetchIt() {
    try {
      const { html } = await request(`schemes/${encodeURIComponent(scheme.name)}/guideline`);
      draw(html);
    } catch (error) {
      draw("");
      pane.append(element("p", { className: "notice warning" }, `${error.message} Only the labels' descriptions are here.`));
      loading = undefined;
    }
  }

  function draw(html) {
    // The server made this from Markdown with raw HTML switched off.
    pane.innerHTML = html;
    for (const title of pane.querySelectorAll("h1")) title.replaceWith(element("h2", {}, title.textContent));
    for (const link of pane.querySelectorAll("a")) link.target = "_blank";
    const headings = [...pane.querySelectorAll("h2, h3, h4, h5, h6")];
    for (const category of scheme.labels) {
      let heading = headingOf(headings, category);
      if (!heading) {
        heading = element("h3", {}, category.name);
        pane.append(heading, element("p", {}, category.description), ...category.examples.map((each) => element("blockquote", {}, each)));
      }
      places.set(category.id, heading);
    }
    const jumps = scheme.labels.map((each) => button(`chip ${colourClass(each)}`, () => scrollTo(each), each.name));
    pane.prepend(fill(element("div", { className: "jumps" }), jumps));
  }

  function scrollTo(category) {
    const heading = places.get(partsOf(category)[0]?.id);
    if (heading) pane.scrollTop = heading.offsetTop - pane.firstElementChild.offsetHeight - 8;
  }

  const load = () => (loading ??= fetchIt());

  async function enter(category) {
    pane.focus();
    await load();
    scrollTo(category);
  }

  return {
    load,
    reload: () => (loading = fetchIt()),
    commands: paneCommands(cursor, "guideline", "Guideline, at the label", "g", () => enter(inQuestion())),
    openAt(category) {
      showPane(cursor, "guideline");
      enter(category);
    },
  };
}

/** A heading that is the label's name, or an old name, wins over one that only starts with it. */
function headingOf(headings, category) {
  const names = [category.name, category.id, ...category.aliases].map((each) => each.toLowerCase());
  const text = (heading) => heading.textContent.trim().toLowerCase();
  return (
    headings.find((each) => names.includes(text(each))) ??
    headings.find((each) => names.includes(text(each).split(/:|\s[(–—-]/)[0].trim()))
  );
}
