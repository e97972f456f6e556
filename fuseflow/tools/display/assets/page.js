// Each scope comes drawn with its children folded. Unfolding one stretches its parent's drawing to make room.
// That markup was escaped when it was written; all other text from the graph goes in as text nodes.
"use strict";

const MAX_LISTED = 200;
const MIN_FIRST_ZOOM = 0.85; // smaller text cannot be read, so a large graph starts scrolled instead
const ZOOM_STEP = 1.25;

const byId = (id) => document.getElementById(id);
const [view, graph, world, search] = ["view", "graph", "world", "search"].map(byId);
const { boxes, unfolded, reasons, boxHeight, padding, bend } = JSON.parse(byId("data").textContent);
const root = boxes[0];
let selected = null, found = [], zoom = 1, size = null;

boxes.forEach((box, number) => Object.assign(box, { number, parent: boxes[box.parent], users: new Set() }));
for (const number of unfolded) boxes[number].isOpen = true;
for (const box of boxes) for (const [, , source] of box.inputs ?? []) boxes[source]?.users.add(box);

const ancestors = (box) => (box.parent ? [box.parent, ...ancestors(box.parent)] : []);
const boxOf = (element) => boxes[element.id.slice(1)];
const numbersIn = (text) => text.match(/-?\d+/g).map(Number);

// Drawing

function adopt(scope, group) {
  group.innerHTML = scope.contents.markup;
  scope.group = group;
  scope.edges = [...group.querySelectorAll(".edge")].map((element) => ({ element, path: element.getAttribute("d") }));
  scope.parts = [...group.querySelectorAll(":scope > g")].map((element) => {
    const [x, y] = numbersIn(element.getAttribute("transform"));
    const inner = element.firstChild, box = inner.id ? boxOf(inner) : null;
    if (box) {
      Object.assign(box, { element: inner, width: inner.firstChild.width.baseVal.value });
      inner.setAttribute("role", "treeitem");
      inner.setAttribute("aria-label", `${box.name}, ${box.type}`);
    }
    return { element, x, y, box };
  });
}

// A map of one axis that keeps the order of points, and grows by steps just where room is asked for.
function stretcher() {
  const steps = [];
  const map = (value) => steps.reduce((sum, [at, extra]) => (value > at ? sum + extra : sum), value);
  map.widen = (from, to, length, at) => steps.push([at, Math.max(0, length - (map(to) - map(from)))]);
  return map;
}

// Only the rows from the first unfolded scope to the last are widened. The others move as a whole.
function placeContents(scope) {
  const wideX = stretcher(), mapY = stretcher(), open = [];
  for (const { box, x, y } of scope.parts) {
    if (!box?.contents) continue;
    const { width, height } = placeScope(box), half = box.width / 2;
    if (!box.isOpen) continue;
    wideX.widen(x - half, x, width / 2, x - half);
    wideX.widen(x, x + half, width / 2, x + half - 1);
    mapY.widen(y, y + boxHeight, height, y + boxHeight - 1);
    open.push({ x, y });
  }
  open.sort((a, b) => a.y - b.y);
  const [first = { x: 0, y: 0 }] = open, last = open.at(-1) ?? first;
  const point = (x, y) => {
    const nearest = y < first.y - bend ? first : y > last.y + boxHeight + bend ? last : null;
    return `${nearest ? x + wideX(nearest.x) - nearest.x : wideX(x)} ${mapY(y)}`;
  };
  for (const { element, x, y } of scope.parts) element.setAttribute("transform", `translate(${point(x, y)})`);
  for (const { element, path } of scope.edges) {
    element.setAttribute("d", path.replace(/(-?\d+) (-?\d+)/g, (_, x, y) => point(+x, +y)));
  }
  return { width: wideX(scope.contents.width), height: mapY(scope.contents.height) };
}

function placeScope(scope) {
  const { element } = scope;
  let width = scope.width, height = boxHeight;
  if (scope.isOpen) {
    if (!scope.group) adopt(scope, document.createElementNS(graph.namespaceURI, "g"));
    if (!scope.group.parentNode) element.append(scope.group);
    const inside = placeContents(scope);
    width = Math.max(width, inside.width + 2 * padding);
    height += inside.height + 2 * padding;
    scope.group.setAttribute("role", "group");
    scope.group.setAttribute("transform", `translate(${-inside.width / 2} ${boxHeight + padding})`);
  } else {
    scope.group?.remove();
  }
  element.classList.toggle("open", !!scope.isOpen);
  element.setAttribute("aria-expanded", !!scope.isOpen);
  for (const [key, value] of Object.entries({ x: -width / 2, width, height })) element.firstChild.setAttribute(key, value);
  return { width, height };
}

function redraw() {
  const { width, height } = placeContents(root);
  size = { width: width + 4 * padding, height: height + 4 * padding };
  graph.setAttribute("viewBox", `${-2 * padding} ${-2 * padding} ${size.width} ${size.height}`);
  resize();
  highlight();
}

function highlight() {
  const withScopes = (list) => new Set(list.flatMap((box) => [box, ...ancestors(box)]));
  const matches = withScopes(found), kernels = new Set(selected?.contents ? [] : selected?.kernels);
  for (const element of world.querySelectorAll(".op, .scope")) {
    const box = boxOf(element);
    element.classList.toggle("found", matches.has(box));
    element.classList.toggle("peer", box.kernels.some((kernel) => kernels.has(kernel)));
    element.classList.toggle("selected", box === selected);
    element.setAttribute("aria-selected", box === selected);
  }
  for (const edge of world.querySelectorAll(".edge")) {
    edge.classList.toggle("selected", numbersIn(edge.dataset.ends).includes(selected?.number));
  }
}

// The view

function resize() {
  graph.setAttribute("width", size.width * zoom);
  graph.setAttribute("height", size.height * zoom);
}

function zoomTo(wanted, pointer) {
  const frame = view.getBoundingClientRect(), before = graph.getBoundingClientRect();
  const x = pointer?.clientX ?? frame.x + frame.width / 2, y = pointer?.clientY ?? frame.y + frame.height / 2;
  const factor = Math.min(3, Math.max(0.02, wanted)) / zoom;
  zoom *= factor;
  resize();
  const after = graph.getBoundingClientRect();
  view.scrollBy(after.x + (x - before.x) * factor - x, after.y + (y - before.y) * factor - y);
}

const fittingZoom = () => Math.min(1, (view.offsetWidth - 2) / size.width, (view.offsetHeight - 2) / size.height);
const titleOf = (box) => box.element.querySelector(".label").getBoundingClientRect();

// Scrolls only the picture: scrollIntoView would also move a notebook that holds the page.
function scrollToBox(box) {
  const frame = view.getBoundingClientRect(), title = titleOf(box), margin = boxHeight * zoom + padding;
  if (title.left < frame.left + margin || title.right > frame.right - margin) {
    view.scrollBy(title.x + title.width / 2 - frame.x - frame.width / 2, 0);
  }
  if (title.top < frame.top + padding || title.bottom > frame.bottom - margin) {
    view.scrollBy(0, title.y - frame.y - frame.height / 3);
  }
}

// The scope's title stays where it was on the screen, as far as scrolling allows.
function toggle(scope) {
  const before = titleOf(scope);
  scope.isOpen = !scope.isOpen;
  redraw();
  const after = titleOf(scope);
  view.scrollBy(after.x - before.x, after.y - before.y);
}

// The side panel

function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

function row(text, note = "", onclick = null) {
  return make("li", onclick ? Object.assign(make("button", text), { onclick }) : make("span", text), make("small", note));
}

function list(title, items, toRow) {
  if (!items?.length) return [];
  const rest = items.length > MAX_LISTED ? [row("", `and ${items.length - MAX_LISTED} more`)] : [];
  return [make("h3", title), make("ul", ...items.slice(0, MAX_LISTED).map(toRow), ...rest)];
}

// A link in the details goes away with them, so the keyboard's focus must move on.
const follow = (box) => box && (() => (select(box), view.focus()));

// A scope may have hundreds of kernels, so only an op's are explained.
function kernelRow(box, kernel) {
  const item = row(`kernel ${kernel}`, "", () => find(`k${kernel}`));
  if (!box.contents) item.append(...(reasons[kernel] ?? []).map((reason) => make("p", reason)));
  return item;
}

function describe(box) {
  return [
    make("h2", box.name),
    make("p", box.type),
    ...(box.source ? [make("h3", "Made at"), box.source[0], box.source[1] && make("code", box.source[1])] : []),
    ...list("Device", box.devices, (device) => row(device)),
    ...list("Inputs", box.inputs, ([name, note, source]) => row(name, note, follow(boxes[source]))),
    ...list("Outputs", box.outputs, (type, i) => row(`:${i}`, type)),
    ...list("Used by", [...box.users], (user) => row(user.name, user.type, follow(user))),
    ...list("Kernels", box.kernels, (kernel) => kernelRow(box, kernel)),
    ...list("Attributes", box.attrs, ([key, value]) => row(key, value)),
  ];
}

function select(box) {
  selected = box;
  const folded = box ? ancestors(box).filter((scope) => !scope.isOpen) : [];
  for (const scope of folded) scope.isOpen = true;
  if (folded.length) redraw();
  else highlight();
  byId("details").replaceChildren(...(box ? describe(box) : []));
  byId("details").hidden = !box;
  byId("help").hidden = !!box;
  view.setAttribute("aria-activedescendant", box ? box.element.id : "");
  if (box) scrollToBox(box);
}

function searchText(box) {
  const constants = (box.inputs ?? []).filter(([, , source]) => source === null).map(([name]) => name);
  return [box.name, ...(box.contents ? [] : [box.type, box.source?.[0], ...box.devices, ...constants])].join(" ").toLowerCase();
}

function find(query) {
  if (search.value !== query) search.value = query;
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const has = (box, word) =>
    (box.text ??= searchText(box)).includes(word) || (!box.contents && box.kernels.some((kernel) => `k${kernel}` === word));
  found = words.length ? boxes.filter((box) => box.parent && words.every((word) => has(box, word))) : [];
  const exact = (box) => box.name.toLowerCase() === words[0];
  found.sort((a, b) => exact(b) - exact(a));
  const rows = list(`${found.length} found`, found, (box) => row(box.name, box.type, () => select(box)));
  byId("results").replaceChildren(...(found.length ? rows : [make("h3", "Nothing found")]));
  byId("results").hidden = !words.length;
  highlight();
}

// The keyboard

function inReadingOrder(scope) {
  const parts = scope.parts.filter(({ box }) => box).sort((a, b) => a.y - b.y || a.x - b.x);
  return parts.flatMap(({ box }) => (box.isOpen ? [box, ...inReadingOrder(box)] : [box]));
}

function move(distance) {
  const shown = inReadingOrder(root);
  select(shown[Math.min(shown.length - 1, Math.max(0, shown.indexOf(selected) + distance))] ?? null);
}

const treeKeys = {
  ArrowDown: () => move(1),
  ArrowUp: () => move(-1),
  Home: () => move(-Infinity),
  End: () => move(Infinity),
  ArrowRight: () => (selected?.contents && !selected.isOpen ? toggle(selected) : move(1)),
  ArrowLeft: () => (selected?.isOpen ? toggle(selected) : selected?.parent.parent && select(selected.parent)),
  Enter: () => selected?.contents && toggle(selected),
};
const searchKeys = {
  Enter: () => follow(found[(found.indexOf(selected) + 1) % found.length])?.(),
  ArrowDown: () => byId("results").querySelector("button")?.focus(),
  Escape: () => (find(""), view.focus()),
};
const pageKeys = {
  "/": () => (search.focus(), search.select()),
  "+": () => zoomTo(zoom * ZOOM_STEP),
  "=": () => zoomTo(zoom * ZOOM_STEP),
  "-": () => zoomTo(zoom / ZOOM_STEP),
  0: () => zoomTo(fittingZoom()),
  Escape: () => (find(""), select(null), view.focus()),
};

document.addEventListener("keydown", (event) => {
  const inTree = event.target === view || event.target === document.body;
  const action = (event.target === search ? searchKeys : { ...pageKeys, ...(inTree && treeKeys) })[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

// The mouse

let dragged = 0;
view.addEventListener("pointerdown", () => (dragged = 0));
view.addEventListener("pointermove", (event) => {
  if (event.buttons !== 1 || event.pointerType !== "mouse") return;
  dragged += Math.hypot(event.movementX, event.movementY);
  view.scrollBy(-event.movementX, -event.movementY);
});
view.addEventListener("click", (event) => {
  if (dragged > 4) return;
  const element = event.target.closest(".inlet, .op, .scope");
  const box = element && (boxes[element.dataset.op] ?? boxOf(element));
  const isOnTitle = box?.contents && event.clientY < element.firstChild.getBoundingClientRect().top + boxHeight * zoom;
  if (isOnTitle) toggle(box);
  select(box?.isOpen && !isOnTitle ? null : box);
});
view.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoomTo(zoom * Math.exp(-Math.max(-25, Math.min(25, event.deltaY)) / 100), event);
}, { passive: false });

search.oninput = () => find(search.value);
byId("larger").onclick = pageKeys["+"];
byId("smaller").onclick = pageKeys["-"];
byId("fit").onclick = pageKeys[0];
byId("fold").onclick = () => {
  for (const box of boxes) box.isOpen = box === root;
  select(null);
  redraw();
};

// A notebook may make the page before it has a size.
adopt(root, world);
redraw();
const firstSize = new ResizeObserver(() => {
  if (!view.offsetWidth) return;
  firstSize.disconnect();
  zoomTo(Math.max(MIN_FIRST_ZOOM, fittingZoom()));
  view.scrollTo((view.scrollWidth - view.clientWidth) / 2, 0);
  inReadingOrder(root).slice(0, 1).forEach(scrollToBox);
});
firstSize.observe(view);
