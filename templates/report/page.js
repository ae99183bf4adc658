// The views. Every control changes the address, and `draw` shows what the address says.
const FILTERS = ["topic", "type", "scope", "maturity", "status"];
const NO_FILTERS = { topic: "", type: "", scope: "", maturity: "", status: "any" };
const UNFILED = "(no topic)";
const SECTIONS = { notes: "browser", review: "browser", brief: "brief", sessions: "sessions", status: "facts" };
const topicLines = new Map(Object.entries(data.topics));
const queue = data.notes.filter((note) => note.waits).sort((first, second) => first.waits.place - second.waits.place);
let listed = { choices: null, first: null };

function go(changes, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", address(changes));
  draw();
}

function valuesOf(note, key) {
  return key === "topic" ? note.topics ?? [UNFILED] : [note[key]];
}

function passes(note, key, choice) {
  return choice[key] === NO_FILTERS[key] || valuesOf(note, key).includes(choice[key]);
}

function topicOrder(first, second) {
  const rank = (name) => Number(name === UNFILED) - Number(name === "always");
  return rank(first) - rank(second) || first.localeCompare(second);
}

// Rows of the list: a heading for each topic, then its notes. A note under two topics stands under both.
function groupedByTopic(notes, only) {
  const groups = new Map();
  for (const note of notes) {
    for (const topic of only ? [only] : valuesOf(note, "topic")) {
      if (!groups.has(topic)) groups.set(topic, []);
      groups.get(topic).push({ note });
    }
  }
  if (groups.size === 1 && groups.has(UNFILED)) return groups.get(UNFILED);
  const topics = [...groups.keys()].sort(topicOrder);
  return topics.flatMap((topic) => [{ topic, size: groups.get(topic).length }, ...groups.get(topic)]);
}

function listRow({ note, topic, size }, choice) {
  if (!note) {
    const about = make("small", {}, ...dotted(count(size, "note"), topicLines.get(topic)));
    return make("li", { className: "topic" }, make("b", {}, topic), " ", about);
  }
  const repeated = note.status === "active" && note.repeats && `said ${note.repeats + 1} times`;
  const warning = note.warning && make("span", { className: "warn" }, note.warning);
  const row = { href: address({ note: note.key }, choice), tabIndex: -1, note, className: note.status };
  return make("li", {}, make("a", row,
    badge(note),
    make("span", { className: "title" }, note.title),
    choice.view === "review" && make("small", { className: "warn" }, note.waits.effect),
    make("small", {}, ...dotted(...marks(note), repeated, warning))));
}

function tellOfHidden(hidden, choice) {
  const causes = FILTERS.filter((key) => hidden.some((note) => !passes(note, key, choice)));
  const isUsual = !choice.query && causes.join() === "status" && choice.status === DEFAULTS.status;
  if (!hidden.length || isUsual) return;
  const filters = causes.map((key) => `${key}: ${choice[key]}`).join(", ");
  const showAll = make("a", { href: address({ ...NO_FILTERS, note: "" }, choice) }, "Show all");
  $("hidden").append(`${hidden.length.toLocaleString("en")} more hidden by filters (${filters}). `, showAll);
}

function noteRows(choice) {
  const found = search(choice.query);
  const isShown = (note) => FILTERS.every((key) => passes(note, key, choice));
  const shown = found.notes.filter(isShown);
  $("found").textContent = count(shown.length, "note");
  if (found.partial) $("hint").textContent = "No note has all those words. These have some.";
  if (!found.notes.length) $("hint").textContent = "Try other words.";
  tellOfHidden(found.notes.filter((note) => !isShown(note)), choice);
  if (choice.query.trim()) return shown.map((note) => ({ note }));
  return groupedByTopic(shown, choice.topic);
}

function reviewRows() {
  $("found").textContent = queue.length ? `${count(queue.length, "note")} to review` : "Nothing waits for review.";
  if (queue.length) $("hint").append("Copy a command, or go through them all with ", make("code", {}, "memkit review"), ".");
  return queue.map((note) => ({ note }));
}

function drawList(choice) {
  const choices = address({ note: "" }, choice);
  if (choices === listed.choices) return;
  $("hint").replaceChildren();
  $("hidden").replaceChildren();
  const rows = choice.view === "review" ? reviewRows() : noteRows(choice);
  paged($("list"), $("more"), rows, (row) => listRow(row, choice));
  $("listing").scrollTop = 0;
  listed = { choices, first: rows.find((row) => row.note)?.note };
}

function drawNotes(choice) {
  drawList(choice);
  if ($("query").value !== choice.query) $("query").value = choice.query;
  for (const key of FILTERS) $(key).value = choice[key];
  const inForce = FILTERS.filter((key) => choice[key] !== DEFAULTS[key]).length;
  $("unfold").textContent = inForce ? `Filters (${inForce})` : "Filters";
  $("filters").hidden = choice.view === "review";
  $("to-list").href = address({ note: "" });

  const note = choice.note ? noteNamed(choice.note) : listed.first;
  const gone = choice.note && make("p", {}, `This report has no note “${choice.note}”. It may have been forgotten.`);
  $("note").replaceChildren(...(note ? noteCard(note) : [gone].filter(Boolean)));
  $("note").scrollTop = 0;
  const links = [...$("list").querySelectorAll("a")];
  const rowsOfNote = links.filter((link) => link.note === note);
  const current = rowsOfNote.find((link) => link === document.activeElement) ?? rowsOfNote[0];
  for (const link of links) {
    link.ariaCurrent = String(link === current);
    link.tabIndex = link === (current ?? links[0]) ? 0 : -1;
  }
  if (choice.note && note) document.title = `${note.title} · memkit`;
}

function drawBrief(choice) {
  const brief = data.briefs.find((one) => one.project === choice.project) ?? data.briefs[0];
  $("project").value = brief.project;
  $("reach").textContent = `${count([...brief.text].length, "character")}. ${count(brief.in_brief, "note")} in the brief, `
    + `${brief.on_map.toLocaleString("en")} through its map, ${brief.unreachable.toLocaleString("en")} not delivered.`;
  $("brief").querySelector("pre").textContent = brief.text || "Nothing: no notes apply there yet.";
}

function sessionRow(session) {
  const quoting = data.notes.filter((note) => note.evidence?.some((entry) => entry.session === session.id));
  const links = quoting.map((note) => make("a", { href: address({ note: note.key }, DEFAULTS) }, note.title));
  return make("li", { className: "card" },
    make("p", {}, session.opening || "None of your words were kept."),
    make("small", {}, ...dotted(session.date, session.project, session.branch, session.host)),
    links.length && make("p", {}, make("small", {}, "Evidence for "), ...dotted(...links)),
    copyable("Read it", session.command));
}

function drawSessions(choice) {
  const isWanted = (session) => ["", session.project].includes(choice.place) && ["", session.id].includes(choice.session);
  const found = data.sessions.filter(isWanted);
  $("place").value = choice.place;
  $("sessions-found").replaceChildren(`${count(found.length, "session")} captured. `);
  if (!data.sessions.length) $("sessions-found").append("Each one is captured as you work, once memkit is installed.");
  if (found.length < data.sessions.length) {
    $("sessions-found").append(make("a", { href: address({ place: "", session: "" }) }, "Show all"));
  }
  paged($("session-list"), $("more-sessions"), found, sessionRow);
}

function draw() {
  const choice = chosen();
  const view = Object.hasOwn(SECTIONS, choice.view) ? choice.view : DEFAULTS.view;
  const section = view === "notes" && !data.notes.length ? "start" : SECTIONS[view];
  for (const id of ["start", ...Object.values(SECTIONS)]) $(id).hidden = id !== section;
  for (const tab of document.querySelectorAll("nav a")) {
    tab.href = address({ view: tab.dataset.view, note: "", session: "" });
    tab.ariaCurrent = tab.dataset.view === view ? "page" : "false";
  }
  document.title = "memkit";
  document.body.dataset.view = view;
  document.body.classList.toggle("reading", section === "browser" && choice.note !== "");
  if (section === "browser") drawNotes(choice);
  if (section === "brief") drawBrief(choice);
  if (section === "sessions") drawSessions(choice);
}

function moveInList(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  if (event.target.parentElement === $("list").lastChild) $("more").onclick();
  const links = [...$("list").querySelectorAll("a")];
  const next = links[links.indexOf(event.target) + step];
  if (!next) return;
  next.focus();
  go({ note: next.note.key }, { replace: true });
}

function moveToOrFromSearch(event) {
  const searching = event.target === $("query");
  const next = searching ? event.key === "ArrowDown" && $("list").querySelector("a") : event.key === "/" && $("query");
  if (!next) return;
  event.preventDefault();
  next.focus();
}

// A phone shows the list or one note, so the reader is taken to the top of the note, and back to its row.
function followLink() {
  const listWasInView = $("listing").checkVisibility();
  const lastRead = document.body.classList.contains("reading") && $("list").querySelector("[aria-current=true]");
  draw();
  if (!$("listing").checkVisibility()) window.scrollTo(0, 0);
  else if (!listWasInView && lastRead) lastRead.scrollIntoView({ block: "center" });
  if (chosen().note && document.activeElement === document.body) $("note").focus({ preventScroll: true });
}

function offer(id, values) {
  for (const value of new Set(values)) $(id).append(make("option", { value }, value));
}

function setUpControls() {
  for (const key of FILTERS) {
    const values = new Set([DEFAULTS[key], ...data.notes.flatMap((note) => valuesOf(note, key))].filter(Boolean));
    offer(key, [...values].sort(topicOrder));
    $(key).onchange = () => go({ [key]: $(key).value, note: "" });
  }
  offer("project", data.briefs.map((brief) => brief.project));
  offer("place", data.sessions.map((session) => session.project).sort());
  $("project").onchange = () => go({ project: $("project").value });
  $("place").onchange = () => go({ place: $("place").value, session: "" });
  // Typing one search is one step for Back.
  $("query").oninput = () => go({ query: $("query").value, note: "" }, { replace: chosen().query && !chosen().note });
  $("unfold").onclick = () => { $("unfold").ariaExpanded = String($("filters").classList.toggle("unfolded")); };
  $("list").onkeydown = moveInList;
  document.onkeydown = moveToOrFromSearch;
  $("theme").onclick = () => {
    const root = document.documentElement.style;
    const dark = root.colorScheme ? root.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.colorScheme = dark ? "light" : "dark";
  };
  window.onhashchange = followLink;
}

function drawTotals() {
  const active = data.notes.filter((note) => note.status === "active");
  const confirmed = active.filter((note) => note.maturity === "confirmed").length;
  $("totals").append(count(active.length, "active note"), make("span", {}, `, ${confirmed.toLocaleString("en")} confirmed by you`));
  if (queue.length) document.querySelector("nav [data-view=review]").append(` (${queue.length.toLocaleString("en")})`);
  const repeats = data.periods.map((period) => period.repeated);
  let saved = 0;
  chart("growth", data.periods.map((period) => (saved += period.saved)), "notes by");
  chart("repeats", repeats, "repeats in the period to");
  $("repeat-total").textContent = count(repeats.reduce((sum, number) => sum + number), "time");
  $("charts").hidden = !active.length;
}

setUpControls();
drawTotals();
draw();
setTimeout(indexInBackground);
