"use strict";
// The data, the page's address, and the pieces that every view is made of. The scripts are joined into one.
const data = JSON.parse(document.getElementById("data").textContent);
const $ = (id) => document.getElementById(id);

// All that the reader has chosen is kept after the "#", so Back, a reload and a copied link restore it.
const DEFAULTS = {
  view: "notes", note: "", query: "", topic: "", type: "", scope: "", maturity: "", status: "active",
  project: "", place: "", session: "",
};

function chosen() {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(Object.entries(DEFAULTS).map(([key, usual]) => [key, given.get(key) ?? usual]));
}

function address(changes, from = chosen()) {
  const unusual = Object.entries({ ...from, ...changes }).filter(([key, value]) => value !== DEFAULTS[key]);
  return `#${new URLSearchParams(unusual)}`;
}

function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

// Children become text nodes, so what a note says can never become markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

function dotted(...parts) {
  return parts.filter(Boolean).flatMap((part) => [" · ", part]).slice(1);
}

function copyable(label, text) {
  const code = make("code", {}, text);
  const button = make("button", { type: "button", ariaLabel: `Copy: ${label}` }, "Copy");
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(code);
      button.textContent = "Selected";
    }
  };
  button.onblur = () => { button.textContent = "Copy"; };
  return make("div", { className: "copyable" }, make("small", {}, label), code, button);
}

// Fills a list a page at a time, which keeps ten thousand rows quick.
function paged(list, more, rows, toElement) {
  const PAGE = 100;
  more.onclick = () => {
    const start = list.children.length;
    list.append(...rows.slice(start, start + PAGE).map(toElement));
    more.hidden = list.children.length === rows.length;
  };
  list.replaceChildren();
  more.onclick();
}

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function chart(id, values, unit) {
  const { periods } = data;
  const [LEFT, RIGHT, TOP, BOTTOM] = [42, 540, 10, 56];
  const most = Math.max(...values, 1);
  const step = (RIGHT - LEFT) / values.length;
  const described = values.map((value, n) => `${value} ${unit} ${periods[n].until}`);
  const bars = values.map((value, n) => {
    const height = (value / most) * (BOTTOM - TOP);
    const box = { x: LEFT + n * step, y: BOTTOM - height, width: step - 3, height, rx: 2 };
    return shape("rect", box, shape("title", {}, described[n]));
  });
  $(id).append(
    shape("svg", { viewBox: `0 0 ${RIGHT} ${BOTTOM + 18}`, role: "img", "aria-label": described.join(", ") },
      ...[TOP, BOTTOM].map((y) => shape("line", { x1: LEFT, x2: RIGHT, y1: y, y2: y })),
      ...bars,
      shape("text", { x: LEFT - 6, y: TOP + 4, "text-anchor": "end" }, String(most)),
      shape("text", { x: LEFT - 6, y: BOTTOM + 3, "text-anchor": "end" }, "0"),
      shape("text", { x: LEFT, y: BOTTOM + 15 }, periods[0].until),
      shape("text", { x: RIGHT, y: BOTTOM + 15, "text-anchor": "end" }, periods.at(-1).until)),
  );
}
