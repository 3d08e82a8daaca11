// Shows the values under the pointer, and lists the sections. The page is whole without it.
"use strict";
const SIZE = 10000, TICKS_A_DAY = 864000, MOST_LINES = 12;

function make(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function number(value) {
  const digits = Math.abs(value) >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 4 };
  return value.toLocaleString("en-US", digits);
}

// Times arrive as tenths of a second on the site's clock.
function clock(ticks) {
  const text = new Date(ticks * 100).toISOString().slice(0, 21).replace("T", " ");
  return text.replace(/(:00)?\.0$/, "");
}

function place(scale, value) {
  if (scale.isTime) return clock(value);
  return (scale.title ? scale.title + ": " : "") + (scale.names[value] ?? number(value));
}

// A reader takes the pointer's place as shares of the plot, and gives the nearest mark's place and lines of text.
function cellReader(cells, scales) {
  const values = JSON.parse(cells.dataset.cells), { width, height } = cells.viewBox.baseVal;
  const from = Number(cells.dataset.from), span = (cells.dataset.to - from) / width;
  return (across, down) => {
    const column = Math.min(Math.floor(across * width), width - 1), row = Math.min(Math.floor(down * height), height - 1);
    const value = values[row * width + column], day = (offset) => clock(from + column * span + offset).slice(0, 10);
    const days = () => day(0) + (span > TICKS_A_DAY ? " to " + day(span - 1) : "");
    return {
      at: [(column + 0.5) / width, (row + 0.5) / height],
      lines: [
        [scales.x.isTime ? `${days()}, ${scales.y.names[row]}` : `${place(scales.x, column)}, ${place(scales.y, row)}`],
        [`${cells.dataset.label}: ${value === null ? "none" : number(value)}`],
      ],
    };
  };
}

function pointReader(svg, scales) {
  const layers = [...svg.querySelectorAll("[data-points]")].map((g) => [g, JSON.parse(g.dataset.points)]);
  // Along a line or a row of bars only the x counts, and the other direction breaks ties.
  const isScatter = !svg.querySelector(".band, .bars"), slight = 1e-4;
  const weights = isScatter ? [1, 0.3] : svg.closest(".horizontal") ? [slight, 1] : [1, slight];
  return (across, down) => {
    const distance = (point) => Math.hypot((point[0] / SIZE - across) * weights[0], (point[1] / SIZE - down) * weights[1]);
    const nearest = layers.flatMap(([, points]) => points).reduce((a, b) => (distance(b) < distance(a) ? b : a));
    const lines = new Map();
    for (const [g, points] of layers) {
      const point = points.includes(nearest) ? nearest : !isScatter && points.find((other) => other[2] === nearest[2]);
      if (!point) continue;
      const range = point.length > 4 ? ` (${number(point[4])} to ${number(point[5])})` : "";
      const label = g.dataset.label ? g.dataset.label + ": " : "";
      lines.set(`${label}${number(point[3])} ${scales.y.unit}${range}`, g.getAttribute("class"));
    }
    return { at: [nearest[0] / SIZE, nearest[1] / SIZE], lines: [[place(scales.x, nearest[2])], ...lines].slice(0, MOST_LINES) };
  };
}

const tip = make("div", "tip", ""), spot = make("div", "spot", "");

function show(event, plot, read) {
  const box = plot.getBoundingClientRect(), share = (value) => Math.min(Math.max(value, 0), 1);
  const { at, lines } = read(share((event.clientX - box.left) / box.width), share((event.clientY - box.top) / box.height));
  tip.replaceChildren(...lines.map(([text, look]) => {
    const line = make("div", "", text);
    if (look) line.prepend(make("i", look, ""));
    return line;
  }));
  document.body.append(tip);
  plot.append(spot);
  Object.assign(spot.style, { left: at[0] * 100 + "%", top: at[1] * 100 + "%" });
  const room = document.documentElement.clientWidth - tip.offsetWidth - 4, above = event.clientY - tip.offsetHeight - 14;
  tip.style.left = Math.max(4, Math.min(event.clientX + 14, room)) + "px";
  tip.style.top = (above < 0 ? event.clientY + 18 : above) + "px";
}

function hide() {
  tip.remove();
  spot.remove();
}

for (const plot of document.querySelectorAll(".plot")) {
  const svg = plot.firstElementChild, cells = svg.querySelector(".cells"), scales = JSON.parse(svg.dataset.scales);
  const read = cells ? cellReader(cells, scales) : pointReader(svg, scales);
  for (const type of ["pointermove", "pointerdown"]) plot.addEventListener(type, (event) => show(event, plot, read));
  plot.addEventListener("pointerleave", (event) => event.pointerType === "touch" || hide());
}
addEventListener("scroll", hide);

const headings = document.querySelectorAll("section[id] > h2");
for (const heading of headings)
  document.querySelector("nav").append(Object.assign(make("a", "", heading.textContent), { href: "#" + heading.parentNode.id }));
// A result that has no first page of its own shows its figures and tables at once.
if (!document.querySelector(".first")) for (const details of document.querySelectorAll("#figures details")) details.open = true;
