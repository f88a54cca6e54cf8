"""Follows a report's counts in a browser, and reads its tables' downloads."""

import csv
import io
import re
from base64 import b64decode
from collections import Counter

_COUNTS = """() => [...document.querySelectorAll("main a[href]")]
  .filter((link) => /(^|\\/)runs\\/|#.*=/.test(link.getAttribute("href")) && !link.closest(".findings, svg"))
  .map((link) => {
    const beside = link.matches(".value") && link.parentNode.querySelectorAll("small")[1];
    const text = (beside || link.querySelector("b") || link).textContent.trim();
    return { text, address: link.href, isCoverage: link.parentNode.dataset.title === "Coverage" };
  })"""
_LIST = """() => {
  const run = document.getElementById(new URLSearchParams(location.hash.slice(1)).get("run"));
  const listing = (run ?? document).querySelector(".listing");
  const rows = [...listing.querySelectorAll(".row")].filter((row) => row.checkVisibility());
  const isMarked = (row) => getComputedStyle(row.firstElementChild, "::after").content.includes("counts");
  const note = listing.querySelector(".behind");
  return {
    rows: rows.length,
    marked: rows.filter(isMarked).length,
    total: Number(listing.querySelector("output").value),
    note: note?.checkVisibility() ? note.textContent : "",
  };
}"""
_FOLLOW = """(address) => new Promise((done) => {
  if (location.href === address) return done();
  addEventListener("hashchange", () => done(), { once: true });
  location.href = address;
})"""
_POOLED = """() => [...document.querySelectorAll("td details")].map((cell) =>
  [cell.querySelector("summary").textContent, [...cell.querySelectorAll("a")].map((link) => link.textContent)])"""
_TABLES = """() => [...document.querySelectorAll("[id^=analysis-] figure:has(table)")].map((figure) => ({
  file: figure.querySelector(".download").href,
  rows: [...figure.querySelectorAll("tbody tr")].map((row) =>
    [...row.cells].map((cell) => (cell.querySelector("summary") ?? cell).textContent.trim())),
}))"""
_COUNT = re.compile(r"(?:(?P<k>\d+)/(?P<n>\d+)(?:[ ,].*)?|(?:n = )?(?P<only>\d+)(?: items?| \(.*\))?|(?P<share>\d+)%)")


def disagreement(text, shown):
    """Between a number and the list that it led to. None if they agree."""
    count = _COUNT.fullmatch(text)
    said = re.match(r"(?:(\d+) of )?(\d+) (item|pair)", shown["note"])
    size = 2 if said and said[3] == "pair" else 1
    k, n = (said[1] and int(said[1]), int(said[2])) if said else (None, shown["rows"])
    if count["only"]:
        agrees = shown["rows"] == size * int(count["only"])
    elif k is None:
        agrees = False
    else:
        is_same = abs(100 * k / n - int(count["share"])) <= 0.5 if count["share"] else text.startswith(f"{k}/{n}")
        agrees = is_same and (shown["marked"], shown["rows"]) == (size * k, size * n)
    return None if agrees and shown["total"] == shown["rows"] else f"{text} leads to {shown}"


def follow_every_count(page, site):
    """Returns how many were followed, by the unit that the list spoke in, and those that disagree with their list."""
    counts, faults, units = set(), [], Counter()
    for path in sorted(site.rglob("*.html")):
        page.goto(path.as_uri())
        # Coverage is a share of the split, which leads to what is missing from it.
        found = [each for each in page.evaluate(_COUNTS) if _COUNT.fullmatch(each["text"]) and not each["isCoverage"]]
        counts |= {(each["address"], each["text"]) for each in found}
        faults += [f"{whole} opens to {parts}" for whole, parts in page.evaluate(_POOLED) if not _adds_up(whole, parts)]
    for address, text in sorted(counts):
        if "#" in address and page.url.partition("#")[0] == address.partition("#")[0]:
            page.evaluate(_FOLLOW, address)
        else:
            page.goto(address)
        shown = page.evaluate(_LIST)
        units["pair" if "pair" in shown["note"] else "item"] += 1
        if fault := disagreement(text, shown):
            faults.append(f"{fault} at {address.rpartition('/')[2]}")
    return units, faults


def _adds_up(whole, parts):
    if change := re.match(r"(\d+) → (\d+) of (\d+)", whole):
        return parts[:2] == [f"{change[1]}/{change[3]}", f"{change[2]}/{change[3]}"]
    if ", " in whole:
        return whole.split(", ") == [part.partition("/")[0] for part in parts]
    columns = zip(*(map(int, part.split("/")) for part in parts), strict=True)
    return whole == "/".join(str(sum(column)) for column in columns)


def tables_on(page):
    """Each table of the analyses: its rows as shown, and its CSV's heading and rows, with bare numbers read."""
    for table in page.evaluate(_TABLES):
        text = b64decode(table["file"].partition(",")[2]).decode("utf-8-sig")
        heading, *rows = csv.reader(io.StringIO(text), quoting=csv.QUOTE_NONNUMERIC)
        yield table["rows"], heading, rows
