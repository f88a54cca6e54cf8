// Filters the lists, follows links into them, and loads a row's texts when it is opened.
const texts = new Map();
const TEXTS_MISSING = "This text is in the report's folder texts, which is missing or newer. Reload the page.";

function applyFilters(listing) {
  const wanted = all("select", listing).map((select) => select.selectedOptions[0]?.dataset.number).filter(Boolean);
  const sought = listing.querySelector("[name=find]").value.trim().toLowerCase();
  const isChosen = showSelection(listing);
  const shown = all(".row", listing).filter((row, place) => {
    const numbers = row.dataset.numbers.split(" ");
    const name = row.querySelector(".name").textContent.toLowerCase();
    row.hidden = !(isChosen(place) && wanted.every((number) => numbers.includes(number)) && name.includes(sought));
    return !row.hidden;
  });
  listing.querySelector("output").value = shown.length;
  return shown;
}

// Says what the selected rows come to, marks those that are counted, and returns which rows to show.
// _selections.py has the format.
function showSelection(listing) {
  const note = listing.querySelector(".behind");
  const named = new Map(Object.entries(JSON.parse(note.dataset.selections)));
  const { rows } = listing.dataset;
  const given = /^[0-9a-f]+(\.[cpg][0-9a-f]+)*$/.test(rows ?? "") ? rows : named.get(rows);
  const ofMetric = named.get(`metric:${listing.querySelector("[name=metric]")?.value}`);
  const [shown, ...rest] = (given ?? ofMetric ?? "").split(".");
  const { c: counted, p: pairs, g: groups } = Object.fromEntries(rest.map((part) => [part[0], part.slice(1)]));
  const isSet = (bits, place) => Boolean((parseInt(bits.at(-1 - (place >> 2)) ?? "0", 16) >> (place & 3)) & 1);
  const isChosen = (place) => !shown || isSet(shown, place);

  const chosen = all(".row", listing).filter((row, place) => isChosen(place));
  all(".counted", listing).forEach((row) => row.classList.remove("counted"));
  chosen.forEach((row, place) => counted && isSet(counted, place) && row.classList.add("counted"));
  const firsts = pairs ?? groups;
  const trials = chosen.filter((row, place) => !firsts || isSet(firsts, place));
  const successes = trials.filter((row) => row.classList.contains("counted"));
  const whole = `${trials.length} ${pairs ? "pair" : groups ? "group" : "item"}${trials.length === 1 ? "" : "s"}`;
  const size = firsts ? `, listed as ${chosen.length} items` : "";
  const marks = successes.length ? " Those that count are marked." : "";
  note.textContent = counted ? `${successes.length} of ${whole}${size}.${marks}` : `${whole}${size}.`;
  note.hidden = !counted && !firsts;
  listing.querySelector(".every").hidden = !given;
  return isChosen;
}

// The address is "#outcome=wrong&label=…", with "run=…" where a page holds several lists.
// "rows=…" selects the rows behind one number.
function followAddress() {
  if (location.hash && !location.hash.includes("=")) return;
  const address = new URLSearchParams(location.hash.slice(1));
  const run = document.getElementById(address.get("run"));
  const listing = run ? run.querySelector(".listing") : document.querySelector(".card > .listing");
  if (!listing) return;
  if (run) run.open = true;
  listing.dataset.rows = address.get("rows") ?? "";
  for (const field of all("select, [name=find]", listing)) {
    field.value = address.get(field.name) ?? "";
    if (field.selectedIndex < 0) field.value = "";
  }
  const shown = applyFilters(listing);
  if (shown.length === 1) shown[0].open = true;
  if (!location.hash) return;
  listing.focus({ preventScroll: true });
  (run ?? listing).scrollIntoView({ block: run ? "start" : "nearest" });
}

function receiveTexts(name, received) {
  texts.set(name, received);
}

// A page that is opened from a file may load scripts, but may not fetch.
async function readFile(name) {
  if (!texts.has(name)) {
    const script = document.createElement("script");
    script.src = `${document.body.dataset.root}texts/${name}.js`;
    await new Promise((onload, onerror) => document.head.append(Object.assign(script, { onload, onerror })));
  }
  return texts.get(name);
}

// A piece of a long text is gzip in base 64.
async function readPiece(name) {
  const bytes = Uint8Array.from(atob(await readFile(name)), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

async function load(place) {
  try {
    const { file, position } = place.dataset;
    const text = (await readFile(file))[position];
    const html = Array.isArray(text) ? (await Promise.all(text.map(readPiece))).join("") : text;
    if (!place.dataset.file) return; // Another call was quicker.
    place.innerHTML = html;
    delete place.dataset.file;
  } catch {
    place.innerHTML = `<p class='notice grade'>${TEXTS_MISSING}</p>`;
  }
}

document.addEventListener("toggle", ({ target }) => {
  if (target.open && target.matches(".row")) all("[data-file]", target).forEach(load);
}, true);

document.addEventListener("input", ({ target }) => {
  const listing = target.closest(".listing");
  if (target.name === "typed") return (listing ?? document.body).classList.toggle("typed", target.checked);
  if (!listing) return;
  applyFilters(listing);
  const set = all("select, [name=find]", listing).filter((field) => field.value).map((field) => [field.name, field.value]);
  if (listing.dataset.rows) set.push(["rows", listing.dataset.rows]);
  const run = listing.closest(".run");
  history.replaceState(null, "", `#${new URLSearchParams(run ? [["run", run.id], ...set] : set)}`);
});

// A small report's first page holds every run, and so works when it is sent alone.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='runs/']");
  const [, name, filters] = link?.getAttribute("href").match(/^runs\/(.*?)\.html#?(.*)$/) ?? [];
  if (!name || !document.getElementById(name) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  location.hash = `run=${name}&${filters}`;
  followAddress();
});

addEventListener("hashchange", followAddress);
followAddress();
