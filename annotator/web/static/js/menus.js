// Closes the bar's open menu on Escape, and when the pointer or the focus goes elsewhere.

const openMenu = () => document.querySelector(".top details[open]");

function closeUnlessInside(event) {
  const menu = openMenu();
  if (menu && !event.composedPath().includes(menu)) menu.open = false;
}

// Going back would show the page as it was left, with its menu open.
for (const type of ["click", "focusin", "pagehide"]) addEventListener(type, closeUnlessInside);

addEventListener("keydown", (event) => {
  const menu = openMenu();
  if (!menu || event.key !== "Escape") return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
