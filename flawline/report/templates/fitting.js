"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// On a phone a table that is too wide becomes a list. Whatever still scrolls can be reached by keyboard.
const phone = matchMedia("(max-width: 46rem)");
const overflowsSideways = (box) => box.scrollWidth > box.clientWidth + 1;

function stack(table) {
  const titles = all("thead th", table).map((heading) => heading.textContent.trim());
  for (const row of all("tbody tr", table)) {
    [...row.cells].forEach((cell, column) => (cell.dataset.title = titles[column] ?? ""));
  }
  table.classList.add("stacked");
}

// All is measured before anything is changed, so that the page is laid out only twice.
function fit() {
  const tables = phone.matches ? all(".scroll > table:not(.scores, .stacked)") : [];
  tables.filter((table) => table.checkVisibility?.() !== false && overflowsSideways(table.parentElement)).forEach(stack);
  const boxes = all(".scroll, .text, pre").filter((box) => !box.hasAttribute("tabindex") && box.checkVisibility?.() !== false);
  for (const box of boxes.filter((box) => overflowsSideways(box) || box.scrollHeight > box.clientHeight + 1)) {
    const title = box.closest("figure")?.querySelector("figcaption") ?? box.previousElementSibling;
    Object.assign(box, { tabIndex: 0, role: "group", ariaLabel: title?.textContent.trim() || "Text" });
  }
}

let isFitDue = false;
function fitSoon() {
  if (isFitDue) return;
  isFitDue = true;
  requestAnimationFrame(() => {
    isFitDue = false;
    fit();
  });
}

addEventListener("resize", fitSoon);
document.addEventListener("toggle", fitSoon, true);
new MutationObserver(fitSoon).observe(document.body, { childList: true, subtree: true });
fit();
