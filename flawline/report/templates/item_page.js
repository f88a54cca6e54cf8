// The page of one item. The address is "#item=…", with "run=…" for a reply that is to be opened.
// A run's file lists its rows, and where their texts are: first the grade and reply, then the prompt.
const itemPage = document.getElementById("item");
let shownItem = null;

async function rowsOf(run) {
  const rows = await readFile(run.dataset.rows);
  return rows.map(([id, outcome, tone, labels, [answer, prompt]]) => ({ id, outcome, tone, labels, answer, prompt }));
}

function placeFor([file, position]) {
  const place = document.createElement("div");
  Object.assign(place.dataset, { file, position });
  return place;
}

function titled(tag, titleTag, title, content) {
  const box = document.createElement(tag);
  box.append(Object.assign(document.createElement(titleTag), { textContent: title }), content);
  return box;
}

// What stands once at the top of the page is left out of each reply.
function dropShared(run) {
  for (const part of [".key", ".about"]) {
    const own = run.querySelector(part);
    if (own && own.innerHTML === shownItem.shared[part]) own.remove();
  }
  const heading = run.querySelector(".grade > h4");
  if (heading && !run.querySelector(".key")) heading.textContent = "Grade";
}

function listRun(run, row) {
  const outcome = run.querySelector(".outcome");
  outcome.textContent = row?.outcome ?? "not asked";
  outcome.className = `tag outcome ${row?.tone ?? ""}`;
  run.querySelector(".labels").textContent = row?.labels ?? "";
  run.querySelector(".answer").replaceChildren(...(row ? [placeFor(row.answer)] : []));
  run.querySelector(".asked > div").replaceChildren(...(row ? [placeFor(row.prompt)] : []));
  Object.assign(run.querySelector(".asked"), { hidden: !row, open: false });
}

function listSteps(ids, id) {
  const choices = itemPage.querySelector("datalist");
  if (!choices.children.length) for (const each of ids) choices.append(new Option(each));
  for (const [rel, step] of [["prev", -1], ["next", 1]]) {
    const link = itemPage.querySelector(`[rel=${rel}]`);
    const other = ids.includes(id) ? ids[ids.indexOf(id) + step] : undefined;
    link.hidden = other === undefined;
    link.href = `#${new URLSearchParams({ item: other ?? id })}`;
  }
}

// The prompt of the first run that has the item, and the key and other blocks in which the open replies agree.
async function share(item, opened, prompt) {
  const question = placeFor(prompt);
  await Promise.all([question, ...opened.map((run) => run.querySelector(".answer > div"))].map(load));
  if (item !== shownItem) return;
  const shared = [question];
  for (const part of [".key", ".about"]) {
    const [first, ...others] = opened.map((run) => run.querySelector(part));
    if (!first || others.some((other) => other?.innerHTML !== first.innerHTML)) continue;
    if (part === ".about" && !others.length) continue;
    item.shared[part] = first.innerHTML;
    shared.push(part === ".key" ? titled("div", "h4", "Key", first) : titled("details", "summary", "More about this item", first));
  }
  itemPage.querySelector(".shared").replaceChildren(...shared);
  opened.forEach(dropShared);
}

async function showItem() {
  if (shownItem && location.hash && !location.hash.includes("=")) return;
  const address = new URLSearchParams(location.hash.slice(1));
  const item = (shownItem = { shared: {} });
  const runs = all(".answered", itemPage);
  const lists = await Promise.all(runs.map(rowsOf)).catch(() => null);
  if (item !== shownItem) return;
  const ids = [...new Set((lists ?? []).flat().map((row) => row.id))];
  const id = address.get("item") ?? ids[0] ?? "";
  const rows = runs.map((_, place) => lists?.[place].find((row) => row.id === id));
  const asked = runs.filter((_, place) => rows[place]);
  itemPage.querySelector("h1 .name").textContent = id;
  document.title = `${id} · Flawline`;
  const missing = itemPage.querySelector(".missing");
  missing.textContent = lists ? "None of the runs that this page shows was asked an item of that id." : TEXTS_MISSING;
  missing.hidden = asked.length > 0;
  for (const card of all(".card", itemPage)) card.hidden = !asked.length;
  listSteps(ids, id);
  if (!asked.length) return;
  runs.forEach((run, place) => listRun(run, rows[place]));
  const named = asked.find((run) => run.dataset.run === address.get("run"));
  for (const run of runs) run.classList.toggle("named", run === named);
  if (named || !asked.some((run) => run.open)) (named ?? asked[0]).open = true;
  await share(item, asked.filter((run) => run.open), rows.find(Boolean).prompt);
}

if (itemPage) {
  itemPage.addEventListener("toggle", async ({ target }) => {
    const place = target.open && target.querySelector(":scope > div > [data-file]");
    if (!place || !target.matches(".answered, .asked")) return;
    await load(place);
    if (target.matches(".answered")) dropShared(target);
  }, true);
  itemPage.querySelector("[name=item]").addEventListener("change", ({ target }) => {
    if (target.value.trim()) location.hash = new URLSearchParams({ item: target.value.trim() });
  });
  addEventListener("hashchange", showItem);
  showItem();
}
