const LAP_COLORS = ["var(--own)", "var(--other)"], COSTLY = "rgba(255, 202, 58, 0.25)", COSTLY_ROAD = "rgba(255, 202, 58, 0.45)";
const ROW_HEIGHT = 130, MAP_HEIGHT = 420; // pixels
const COSTLIEST = 3, LEAST_LOSS = 0.005; // sections that are named, and s
const element = (id) => document.getElementById(id);
const pickers = ["own", "other"].map(element), corners = data.sections.filter((section) => section.side);

function made(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function compare() {
  const laps = pickers.map((picker) => data.laps[picker.selectedIndex]);
  const lost = laps[0].time.map((time, mark) => time - laps[1].time[mark]);
  // What a first lap loses between the grid and the line counts toward the first section.
  const sections = data.sections.map((section, index) => ({ ...section, index, loss: lost[section.end] - (index ? lost[section.first] : 0) }));
  const costliest = sections.filter((section) => section.loss >= LEAST_LOSS).sort((one, other) => other.loss - one.loss).slice(0, COSTLIEST);
  tellLosses(laps, sections, costliest, lost.at(-1));
  drawLines(laps, costliest);
  drawTraces(laps, lost, costliest);
  element("whole-map").onclick = () => drawLines(laps, costliest);
  element("whole-lap").onclick = () => drawTraces(laps, lost, costliest);
}

function tellLosses(laps, sections, costliest, gap) {
  const signed = (seconds) => `${seconds < -0.0005 ? "−" : "+"}${Math.abs(seconds).toFixed(3)}`;
  element("verdict").textContent = gap ? `This lap is ${Math.abs(gap).toFixed(3)} s ${gap > 0 ? "slower" : "quicker"}.` : "The two laps take the same time.";
  const items = costliest.map((section) => listItem(section, laps));
  element("costliest").replaceChildren(...(items.length ? items : ["It loses time nowhere."]));
  document.querySelectorAll(".loss").forEach((cell, index) => (cell.textContent = signed(sections[index].loss)));
  element("gap").textContent = signed(gap);
}

function listItem(section, laps) {
  const [own, other] = laps.map((lap) => lap.sections[section.index]);
  const earlier = own.brakesAt === null || other.brakesAt === null ? 0 : other.brakesAt - own.brakesAt;
  const braking = earlier ? `, and it brakes ${Math.abs(earlier)} m ${earlier > 0 ? "earlier" : "later"}` : "";
  const account = section.side
    ? `A ${section.side} turn at ${Math.round(data.marks[section.apex])} m. Its lowest speed is ${own.slowest} km/h against ${other.slowest}${braking}.`
    : `The first ${Math.round(data.marks[section.end])} m. It crosses the line at ${Math.round(laps[0].speed[0])} km/h against ${Math.round(laps[1].speed[0])}.`;
  const item = made("li");
  item.append(made("b", { textContent: `${section.name}: ${section.loss.toFixed(2)} s. ` }), account);
  return item;
}

function drawLines(laps, costliest) {
  const stretch = (values, section) => values.slice(section.first, section.end + 1);
  const label = (text, mark) => [text, laps[1].x[mark], laps[1].y[mark]];
  drawMap(element("map"), Math.min(MAP_HEIGHT, element("map").clientWidth), [
    ...costliest.map((section) => ({ x: stretch(laps[1].x, section), y: stretch(laps[1].y, section), color: COSTLY_ROAD, width: 20 })),
    ...data.borders.map(([x, y]) => ({ x, y, color: ROAD, width: 1 })),
    ...laps.map(({ x, y }, side) => ({ x, y, color: LAP_COLORS[side], width: 1.5 })),
  ], [label("Start", 0), ...corners.map((corner, index) => label(index + 1, corner.apex))]);
}

// One chart under another. They zoom together, and show their figures where the pointer is.
function drawTraces(laps, lost, costliest, x = [0, data.marks.at(-1)]) {
  const traces = element("traces"), width = traces.clientWidth;
  const channels = laps.map((lap) => new Map(lap.channels));
  const rows = [
    ["Time lost, s", [lost.map((seconds) => Number(seconds.toFixed(3)))]],
    ...Object.entries({ speed: "Speed, km/h", throttle: "Throttle", brake: "Brake", steer: "Steering (left is up)" })
      .map(([key, title]) => [title, laps.map((lap) => lap[key])]),
    ...[...new Set(channels.flatMap((each) => [...each.keys()]))].map((name) => [name, channels.map((each) => each.get(name) ?? [])]),
  ];
  traces.replaceChildren();
  const pointers = rows.map(([title, series], row) => {
    const lines = series.map((y, side) => ({ x: data.marks, y, color: row ? LAP_COLORS[side] : INK, width: 1.5 }));
    const figures = lines.map(({ color }) => made("span", { style: `color: ${color}` }));
    traces.append(made("h3", { textContent: title }), made("p", { className: "figures" }));
    traces.lastChild.append(...figures);
    const y = extent(series.flatMap((values) => values.filter((_, mark) => x[0] <= data.marks[mark] && data.marks[mark] <= x[1])));
    const chart = drawChart(traces, { width, height: ROW_HEIGHT, left: 56, bottom: 20, x, y, xTicks: roundTicks(x, width / 90), yTicks: roundTicks(y, 4), lines });
    const { plot, across } = chart, span = (from, to) => `M${across(data.marks[from])},0V${ROW_HEIGHT}H${across(data.marks[to])}V0`;
    costliest.forEach((section) => plot.prepend(add(plot, "path", { d: span(section.first, section.end), fill: COSTLY })));
    if (!row) corners.forEach((corner, index) => add(plot, "text", { class: "place", x: across(data.marks[corner.apex]), y: 12, "text-anchor": "middle" }, index + 1));
    onZoom(chart, (range) => drawTraces(laps, lost, costliest, range));
    const read = (event) => pointers.forEach((point) => point(Math.round(chart.valueAt(event)[0] / data.marks.at(-1) * (data.marks.length - 1))));
    ["pointerdown", "pointermove"].forEach((type) => chart.svg.addEventListener(type, read));
    const cursor = add(plot, "path", { stroke: ROAD });
    return (mark) => {
      cursor.setAttribute("d", mark in data.marks ? span(mark, mark) : "");
      figures.forEach((node, side) => (node.textContent = series[side][mark] == null ? "" : figure(series[side][mark])));
    };
  });
}

// The address alone remembers the pair. A browser would put its own memory back after the verdict was drawn.
function openAddress() {
  const wishes = new URLSearchParams(location.hash.slice(1));
  for (const picker of pickers) {
    const wished = data.laps.findIndex((lap) => lap.label === wishes.get(picker.id));
    picker.selectedIndex = wished < 0 ? data.opening[pickers.indexOf(picker)] : wished;
  }
  compare();
}

for (const picker of pickers) {
  picker.onchange = () => {
    compare();
    const wishes = new URLSearchParams(pickers.map((each) => [each.id, data.laps[each.selectedIndex].label]));
    history.replaceState(null, "", new URL(`#${wishes}`, location.href));
  };
}
let drawnWidth = innerWidth;
onresize = () => { // a phone changes its height as it scrolls, which must not undo a zoom
  if (innerWidth !== drawnWidth) compare();
  drawnWidth = innerWidth;
};
onhashchange = openAddress;
openAddress();
