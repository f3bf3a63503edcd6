// The printed pages beside the text that is mended.

import { byId } from "../desk/elements.js";
import { keyName } from "../desk/keys.js";
import { PrintedPages } from "../desk/printed.js";
import { PrintedFile } from "../desk/printed-file.js";

/** `visit(sentence)` goes to a sentence's element. */
export function showPrinted(visit) {
  if (!byId("printed")) return;
  const bench = document.querySelector(".bench");
  const pages = new PrintedPages(bench, visit);
  pages.onLayout = () => bench.querySelector(".sentence.current")?.scrollIntoView({ block: "nearest" });

  // Each change to the paper swaps its text for a fresh one.
  const turn = () => {
    const root = byId("paper");
    const elements = new Map([...root.querySelectorAll(".sentence")].map((each) => [each.id, each]));
    pages.turnTo({ file: new PrintedFile(byId("printed").dataset.address), root, elements });
  };
  new MutationObserver(turn).observe(bench, { childList: true });
  turn();

  byId("printed-button").onclick = () => pages.toggle();
  document.addEventListener("keydown", (event) => {
    if (keyName(event) === "shift+p" && !event.target.closest("textarea, input, select, dialog")) pages.toggle();
  });
}
