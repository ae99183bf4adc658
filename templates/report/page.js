"use strict";
// A note's text reaches the page only through text nodes, so it can never become markup.
const { notes, periods } = JSON.parse(document.getElementById("data").textContent);
const PAGE = 100;
const FILTERS = ["type", "scope", "maturity", "status"];
const byId = new Map(notes.map((note) => [note.id, note]));
const $ = (id) => document.getElementById(id);
const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
let view = "notes";
let matches = [];

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function chart(id, values, unit) {
  const top = Math.max(...values, 1);
  const step = 500 / values.length;
  const described = values.map((value, n) => `${value} ${unit} ${periods[n].until}`);
  const bars = values.map((value, n) => {
    const height = (value / top) * 70;
    const box = { x: 42 + n * step, y: 80 - height, width: step - 3, height, rx: 2 };
    return shape("rect", box, shape("title", {}, described[n]));
  });
  $(id).append(
    shape("svg", { viewBox: "0 0 542 98", role: "img", "aria-label": described.join(", ") },
      shape("line", { x1: 40, x2: 540, y1: 10, y2: 10 }),
      shape("line", { x1: 40, x2: 540, y1: 80, y2: 80 }),
      ...bars,
      shape("text", { x: 36, y: 14, "text-anchor": "end" }, String(top)),
      shape("text", { x: 36, y: 83, "text-anchor": "end" }, "0"),
      shape("text", { x: 42, y: 95 }, periods[0].until),
      shape("text", { x: 540, y: 95, "text-anchor": "end" }, periods.at(-1).until)),
  );
}

function chainOf(note) {
  const chain = new Set();
  const seen = new Set();
  (function walk(one) {
    if (!one || seen.has(one)) return;
    seen.add(one);
    for (const id of one.supersedes ?? []) walk(byId.get(id));
    chain.add(one);
    walk(byId.get(one.superseded_by));
  })(note);
  return [...chain];
}

function marks(note) {
  return [note.type, note.scope, note.status === "active" ? note.maturity : note.status].join(" · ");
}

function section(title, children) {
  return children.length ? [make("h3", {}, title), ...children] : [];
}

function quotation(entry) {
  const checked = entry.quote ? (entry.verified ? "verified" : "not verified") : "";
  const about = [entry.date, entry.session && `session ${entry.session.slice(0, 8)}`, checked];
  const source = make("small", {}, about.filter(Boolean).join(" · "));
  return make("blockquote", {}, entry.quote ? `“${entry.sentence ?? entry.quote}”` : "Seen in a session", source);
}

function link(other, note) {
  const follow = () => { open(other); $("note").focus(); };
  const title = other === note ? other.title : make("button", { type: "button", onclick: follow }, other.title);
  return make("li", {}, title, make("small", {}, ` ${other.created ?? ""} ${other.status}`));
}

function open(note) {
  const chain = chainOf(note);
  const guard = Object.entries(note.guard ?? {}).map(([key, value]) => `${key}: ${value}`).join(", ");
  const applies = [...(note.cues ?? []), ...(note.paths ?? [])].join(", ");
  const lines = (...texts) => texts.filter(Boolean).map((text) => make("p", {}, text));
  $("note").replaceChildren(...[
    make("h2", {}, note.title),
    make("small", {}, `${marks(note)} · ${note.id}`),
    note.warning && make("p", { className: "warn" }, note.warning),
    note.waits && make("p", { className: "warn" }, `Waits for “memkit review”: ${note.waits}`),
    note.body && make("p", { className: "body" }, note.body),
    ...section("Evidence", (note.evidence ?? []).map(quotation)),
    ...section("Chain of decisions", chain.length > 1 ? [make("ol", {}, ...chain.map((one) => link(one, note)))] : []),
    ...section("Applies to", lines(applies)),
    ...section("Guard", lines(guard)),
    ...section(`Confidence ${note.confidence.toFixed(2)}`, lines(note.why.join("; "))),
  ].filter(Boolean));
  for (const button of $("list").querySelectorAll("button")) {
    const chosen = button.note === note;
    button.setAttribute("aria-current", chosen);
    if (chosen || matches.includes(note)) button.tabIndex = chosen ? 0 : -1;
  }
}

function showMore() {
  const start = $("list").children.length;
  $("list").append(...matches.slice(start, start + PAGE).map((note) => {
    const repeated = note.repeats ? ` · said ${note.repeats + 1} times` : "";
    const about = make("small", {}, marks(note) + repeated, note.warning && make("span", { className: "warn" }, ` · ${note.warning}`));
    return make("li", {}, make("button", { type: "button", tabIndex: -1, note, onclick: () => open(note) }, note.title, about));
  }));
  $("more").hidden = $("list").children.length === matches.length;
}

function searchable(note) {
  const quotes = (note.evidence ?? []).map((entry) => entry.quote ?? "");
  return (note.text ??= fold([note.id, note.title, note.body ?? "", ...(note.cues ?? []), ...quotes].join(" ")));
}

function filter() {
  const words = fold($("query").value).split(/\s+/).filter(Boolean);
  const wanted = FILTERS.map((key) => [key, $(key).value]).filter(([key, value]) => value && !(view === "review" && key === "status"));
  matches = notes.filter((note) => (view !== "review" || note.waits)
    && wanted.every(([key, value]) => note[key] === value)
    && words.every((word) => searchable(note).includes(word)));
  $("found").textContent = `${matches.length.toLocaleString("en")} ${matches.length === 1 ? "note" : "notes"}`;
  $("list").replaceChildren();
  $("note").replaceChildren();
  showMore();
  if (matches.length) open(matches[0]);
}

function move(event) {
  const step = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
  const item = event.target.closest("li");
  if (!step || !item) return;
  event.preventDefault();
  if (event.key === "ArrowDown" && !item[step]) showMore();
  item[step]?.firstChild.focus();
  item[step]?.firstChild.click();
}

for (const key of FILTERS) {
  const values = new Set([...notes.map((note) => note[key]), ...(key === "status" ? ["active"] : [])]);
  $(key).append(...[...values].sort().map((value) => make("option", { value }, value)));
  $(key).onchange = filter;
}
const tabs = document.querySelectorAll("nav button");
for (const tab of tabs) {
  tab.onclick = () => {
    view = tab.dataset.view;
    for (const other of tabs) other.setAttribute("aria-pressed", other === tab);
    $("brief").hidden = view !== "brief";
    $("browser").hidden = view === "brief";
    $("status").hidden = view === "review";
    filter();
  };
}
tabs[1].append(` (${notes.filter((note) => note.waits).length})`);
$("status").value = "active";
$("query").oninput = filter;
$("more").onclick = showMore;
$("list").onkeydown = move;
$("theme").onclick = () => {
  const root = document.documentElement.style;
  const dark = root.colorScheme ? root.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.colorScheme = dark ? "light" : "dark";
};
document.onkeydown = (event) => {
  const searching = event.target === $("query");
  const next = searching ? event.key === "ArrowDown" && $("list").querySelector("button") : event.key === "/" && $("query");
  if (next) {
    event.preventDefault();
    next.focus();
  }
};

const active = notes.filter((note) => note.status === "active");
const confirmed = active.filter((note) => note.maturity === "confirmed").length;
$("totals").textContent = `${active.length.toLocaleString("en")} active notes, ${confirmed.toLocaleString("en")} confirmed by you`;
let total = 0;
chart("growth", periods.map((period) => (total += period.saved)), "notes by");
chart("repeats", periods.map((period) => period.repeated), "repeats in the period to");
filter();
