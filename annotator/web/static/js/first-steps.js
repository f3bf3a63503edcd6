// A scheme that was made for one section is for only a part of each paper.

for (const box of document.querySelectorAll("[data-for-a-part]")) {
  box.addEventListener("change", () => {
    if (box.checked) document.querySelector('[name="part"][value="yes"]').checked = true;
  });
}
