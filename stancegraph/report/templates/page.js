"use strict";
const DOTS_PER_POINT = 300 / 72;
const CELL = /(?:^|,)(?:"((?:[^"]|"")*)"|([^,]*))/g;

function download(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

function asFile(svg) {
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

function points(svg) {
  return ["width", "height"].map((name) => parseFloat(svg.getAttribute(name)));
}

const savers = {
  SVG: (svg, { name }) => download(asFile(svg), `${name}.svg`),
  CSV: (_, { name, csv }) => download(new Blob([csv], { type: "text/csv" }), `${name}.csv`),
  async PNG(svg, { name }) {
    const [width, height] = points(svg).map((length) => Math.round(length * DOTS_PER_POINT));
    const image = Object.assign(new Image(), { src: URL.createObjectURL(asFile(svg)) });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.getContext("2d").drawImage(image, 0, 0, width, height);
    canvas.toBlob((blob) => download(blob, `${name}.png`));
  },
  // The browser's own PDF has vectors, and fonts for every script. It gets a page that fits.
  PDF(svg, { name }) {
    const [width, height] = points(svg), home = svg.parentNode, title = document.title;
    const style = document.createElement("style");
    style.textContent = `@page { size: ${width}pt ${height + 1}pt; margin: 0 }`;
    document.getElementById("sheet").append(style, svg);
    document.title = name;
    addEventListener("afterprint", () => { home.append(svg); style.remove(); document.title = title; }, { once: true });
    print();
  },
};

function explore(figure, svg) {
  const tools = figure.querySelector(".explorer"), status = tools.querySelector("p"), hint = status.textContent;
  const view = svg.viewBox.baseVal, whole = view.width;
  const branches = figure.dataset.csv.trim().split("\n").slice(1).map((row, number) => {
    const [name, parent, , users, community] = [...row.matchAll(CELL)].map((cell) => cell[1]?.replaceAll('""', '"') ?? cell[2]);
    return { name, parent, users, community, label: svg.querySelector(`#branch-${number}`) };
  });
  const byName = new Map(branches.map((branch) => [branch.name, branch]));
  const plain = (text) => text.normalize("NFD").replace(/[\u0300-\u036f#]/g, "").toLowerCase().trim();
  let matches = [], shown = 0;

  function look(x, y, size) {
    size = Math.min(Math.max(size, whole / 60), whole);
    const within = (middle) => Math.min(Math.max(middle - size / 2, 0), whole - size);
    svg.setAttribute("viewBox", `${within(x)} ${within(y)} ${size} ${size}`);
  }
  function zoom(factor, x = view.x + view.width / 2, y = view.y + view.height / 2) {
    look(x + (view.x + view.width / 2 - x) * factor, y + (view.y + view.height / 2 - y) * factor, view.width * factor);
  }
  function describe(branch, lead = "") {
    const above = [];
    for (let one = byName.get(branch.parent); one; one = byName.get(one.parent)) above.push(one.name);
    const place = above.length ? `under ${above.slice(0, 6).join(" < ")}${above.length > 6 ? " < …" : ""}` : "a root";
    status.textContent = `${lead}${branch.name}: ${Number(branch.users).toLocaleString("en")} users, community ${branch.community}, ${place}.`;
  }
  function show() {
    const branch = matches[shown % matches.length], box = branch.label.getBBox();
    look(box.x + box.width / 2, box.y + box.height / 2, 7 * Math.hypot(box.width, box.height));
    describe(branch, `${(shown % matches.length) + 1} of ${matches.length}. `);
  }

  const search = tools.querySelector("input");
  search.addEventListener("input", () => {
    const wanted = plain(search.value), isExact = (branch) => plain(branch.name) === wanted;
    matches = branches.filter((branch) => wanted && plain(branch.name).includes(wanted));
    matches.sort((a, b) => isExact(b) - isExact(a) || b.users - a.users);
    const found = new Set(matches);
    for (const branch of branches) branch.label.classList.toggle("found", found.has(branch));
    shown = 0;
    if (matches.length) return show();
    zoom(1000);
    status.textContent = wanted ? "No hashtag in the tree has that." : hint;
  });
  search.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && matches.length) { shown += 1; show(); }
  });
  for (const button of tools.querySelectorAll("button")) {
    button.addEventListener("click", () => zoom(Number(button.dataset.zoom)));
  }
  for (const branch of branches) branch.label.addEventListener("click", () => describe(branch));
  svg.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    zoom(event.deltaY > 0 ? 1.25 : 0.8, at.x, at.y);
  }, { passive: false });
  svg.addEventListener("pointermove", (event) => {
    if (!event.buttons) return;
    const scale = view.width / svg.clientWidth;
    look(view.x + view.width / 2 - event.movementX * scale, view.y + view.height / 2 - event.movementY * scale, view.width);
  });
  tools.hidden = false;
}

for (const figure of document.querySelectorAll("figure")) {
  const svg = figure.querySelector("svg"), saving = figure.querySelector(".saving");
  for (const button of saving.querySelectorAll("button")) {
    button.addEventListener("click", () => savers[button.textContent](svg, figure.dataset));
  }
  saving.hidden = false;
  if (figure.querySelector(".explorer")) explore(figure, svg);
}
