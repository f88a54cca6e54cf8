"""What must hold of every page of a report, as a browser draws it."""

import re
from urllib.parse import parse_qsl, urldefrag

from playwright.sync_api import expect

PHONE = {"width": 375, "height": 800}
_FAULTS = """async () => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const faults = [];
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is wider than the screen");
  for (const svg of all(".chart svg").filter((svg) => svg.checkVisibility())) {
    const name = svg.closest(".chart").ariaLabel, frame = svg.getBoundingClientRect();
    if (frame.right > innerWidth) faults.push(`cut off: ${name}`);
    for (const text of all("text", svg).filter((text) => text.textContent.trim())) {
      const box = text.getBoundingClientRect(), { a, b } = text.getScreenCTM();
      const past = [frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom];
      if (Math.max(...past) > 3) faults.push(`cut off: ${text.textContent} in ${name}`);
      const pixels = parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
      if (pixels < 8.5) faults.push(`too small: ${text.textContent} in ${name}`);
    }
  }
  for (const box of all(".scroll, .text, pre").filter((box) => box.checkVisibility())) {
    const isWide = box.scrollWidth > box.clientWidth + 1, start = box.textContent.trim().slice(0, 60);
    if (isWide && box.matches(".scroll")) faults.push(`a table is cut off: ${start}`);
    const scrolls = isWide || box.scrollHeight > box.clientHeight + 1;
    if (scrolls && !box.hasAttribute("tabindex")) faults.push(`out of reach: ${start}`);
  }
  return faults;
}"""
_UNFOLD = """async () => {
  for (const fold of document.querySelectorAll("details:not(.row), .row:first-of-type")) fold.open = true;
}"""
_SETTLE = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def faults_on_a_phone(page, path):
    """With all unfolded, but only the first row of a list."""
    page.set_viewport_size(PHONE)
    page.goto(path.as_uri())
    if path.parent.name == "items":
        expect(page.locator(".shared .question")).to_be_visible()
    page.evaluate(_UNFOLD)
    expect(page.locator(".row[open] [data-file], .answered[open] [data-file]")).to_have_count(0)
    page.evaluate(_SETTLE)
    return page.evaluate(_FAULTS)


def broken_links(page, site):
    """A fragment must name an element, an item and its run, or filters and rows that the page's list has."""
    links, pages = set(), {}
    for path in site.rglob("*.html"):
        page.goto(path.as_uri())
        links |= set(page.evaluate(_LINKS))
        pages[path.as_uri()] = page.evaluate(_TARGETS)
    broken = []
    for link in sorted(links):
        address, fragment = urldefrag(link)
        if address not in pages or not _is_found(fragment, pages[address]):
            broken.append(link)
    return broken


_LINKS = """() => [...document.querySelectorAll("a[href]:not([download], [hidden])")]
  .map((link) => new URL(link.getAttribute("href"), location.href).href)"""
_TARGETS = """async () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const lists = await Promise.all(all("[data-rows].answered").map((run) => readFile(run.dataset.rows)));
  return {
    ids: all("[id]").map((each) => each.id),
    rows: all(".row").length,
    settings: [
      ...all("option[data-number]").map((option) => [option.parentElement.name, option.value]),
      ...all("[data-run]").map((run) => ["run", run.dataset.run]),
      ...lists.flat().map(([id]) => ["item", id]),
    ],
  };
}"""


def _is_found(fragment, targets):
    if "=" not in fragment:
        return not fragment or fragment in targets["ids"]
    settings = dict(parse_qsl(fragment))
    rows = re.match(r"[0-9a-f]+\b", settings.pop("rows", ""))
    if rows and not 0 < int(rows[0], 16) < 2 ** targets["rows"]:
        return False
    return all(list(setting) in targets["settings"] for setting in settings.items())
