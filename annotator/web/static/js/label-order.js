// Moving labels up and down in the form of a scheme. Each row sends its place.

const rows = document.getElementById("ordered");
const placeOf = (row) => row.querySelector("[data-place]");

// A form that came back unsaved has the places that were sent.
const sent = [...rows.children].sort((one, other) => placeOf(one).value - placeOf(other).value);
for (const [index, row] of sent.entries()) if (rows.children[index] !== row) rows.children[index].before(row);

rows.addEventListener("click", ({ target }) => {
  const row = target.closest("tr");
  // The neighbour moves, so that the button keeps the focus.
  if (target.dataset.move === "up" && row.previousElementSibling) row.after(row.previousElementSibling);
  else if (target.dataset.move === "down" && row.nextElementSibling) row.before(row.nextElementSibling);
  else return;
  for (const [index, each] of [...rows.children].entries()) placeOf(each).value = index + 1;
  rows.dispatchEvent(new Event("input", { bubbles: true }));
});
