// Line charts as SVG. Every label is set as text, so users' names stay text.
const data = JSON.parse(document.getElementById("data").textContent);
const INK = "var(--ink)", RULE = "var(--rule)", ROAD = "var(--road)";
const COLORS = ["var(--other)", "var(--own)", "#009e73", "#cc79a7", "#c98a00", "#3fa3dc", "#8d6fd1", "#858585", "#d6455d", "#7d9a1e"];
const LEAST_DRAG = 6, LABEL_ROOM = 30; // pixels

function add(parent, tag, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.textContent = text;
  return parent.appendChild(node);
}

function extent(values) {
  const known = values.filter((value) => value !== null);
  const [low, high] = known.reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)], [known[0] ?? 0, known[0] ?? 0]);
  const margin = 0.05 * (high - low) || 1;
  return [low - margin, high + margin];
}

// About so many round numbers in a range, each with its label.
function roundTicks([low, high], count) {
  const rough = (high - low) / count, power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((each) => each * power >= rough), first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => Number(((first + index) * step).toPrecision(12))).map((at) => [at, at]);
}

// `lines` have x, y, color and width. Returns the picture, its plot, and the scales to and from pixels.
function drawChart(parent, { width, height, left = 0, bottom = 0, x, y, xTicks = [], yTicks = [], lines }) {
  const svg = add(parent, "svg", { class: "chart", viewBox: `0 0 ${width} ${height}` });
  const across = (value) => left + ((value - x[0]) / (x[1] - x[0])) * (width - left);
  const down = (value) => ((y[1] - value) / (y[1] - y[0])) * (height - bottom);
  const plot = add(svg, "svg", { x: left, width: width - left, height: height - bottom, viewBox: `${left} 0 ${width - left} ${height - bottom}` });
  for (const [at, label] of xTicks) {
    add(plot, "path", { d: `M${across(at)},0V${height}`, stroke: RULE });
    if (bottom) add(svg, "text", { x: across(at), y: height - bottom + 14, "text-anchor": across(at) > width - 20 ? "end" : "middle" }, label);
  }
  for (const [at, label] of yTicks) {
    add(plot, "path", { d: `M0,${down(at)}H${width}`, stroke: RULE });
    add(svg, "text", { x: left - 6, y: down(at) + 4, "text-anchor": "end" }, label);
  }
  for (const line of lines) {
    const steps = line.y.map((value, index) => (value === null ? "" : `${line.y[index - 1] == null ? "M" : "L"}${across(line.x[index]).toFixed(1)},${down(value).toFixed(1)}`));
    const path = add(plot, "path", { class: "line", d: steps.join(""), stroke: line.color, "stroke-width": line.width });
    if (line.name) add(path, "title", {}, line.name);
  }
  const valueAt = (event) => {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    return [x[0] + ((point.x - left) / (width - left)) * (x[1] - x[0]), y[1] - (point.y / (height - bottom)) * (y[1] - y[0])];
  };
  return { svg, plot, across, down, valueAt };
}

// A drag calls `zoom` with the ranges of x and y that it covers, and a double click with none.
function onZoom({ svg, plot, across, down, valueAt }, zoom) {
  let start = null;
  const frame = add(plot, "path", { fill: "rgba(0, 114, 178, 0.15)" });
  svg.onpointerdown = (event) => { start = valueAt(event); svg.setPointerCapture(event.pointerId); };
  svg.addEventListener("pointermove", (event) => {
    const [x, y] = valueAt(event);
    frame.setAttribute("d", start ? `M${across(start[0])},${down(start[1])}H${across(x)}V${down(y)}H${across(start[0])}` : "");
  });
  svg.onpointerup = (event) => {
    const [from, to] = [start, valueAt(event)];
    start = null;
    if (from && Math.abs(across(from[0]) - across(to[0])) > LEAST_DRAG) zoom(...[0, 1].map((axis) => [from[axis], to[axis]].sort((one, other) => one - other)));
  };
  svg.onpointercancel = () => { // the finger scrolls the page
    start = null;
    frame.removeAttribute("d");
  };
  svg.ondblclick = () => zoom();
}

// To scale. `labels` are a text and its place.
function drawMap(element, height, lines, labels, x = extent(lines.flatMap((line) => line.x)), y = extent(lines.flatMap((line) => line.y))) {
  const width = element.clientWidth || 560, metersEach = Math.max((x[1] - x[0]) / (width - LABEL_ROOM), (y[1] - y[0]) / (height - LABEL_ROOM));
  const around = ([low, high], pixels) => [-1, 1].map((side) => (low + high + side * pixels * metersEach) / 2);
  element.replaceChildren();
  const chart = drawChart(element, { width, height, x: around(x, width), y: around(y, height), lines });
  for (const [text, east, north] of labels) {
    add(chart.plot, "circle", { cx: chart.across(east), cy: chart.down(north), r: 3, fill: INK });
    add(chart.plot, "text", { class: "place", x: chart.across(east) + 7, y: chart.down(north) - 7 }, text);
  }
  onZoom(chart, (...ranges) => drawMap(element, height, lines, labels, ...ranges));
}
