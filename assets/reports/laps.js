const LAP_COLORS = ["#d55e00", "#0072b2"], COSTLY = "rgba(255, 202, 58, 0.25)";
const ROW_HEIGHT = 130, LEAST_LOSS = 0.005; // pixels, and s
const pickers = ["own", "other"].map((id) => document.getElementById(id));

function compare() {
  const laps = pickers.map((picker) => data.laps[picker.selectedIndex]);
  const lost = laps[0].time.map((time, mark) => time - laps[1].time[mark]);
  const costliest = data.corners
    .map((corner, index) => ({ ...corner, index, loss: lost[corner.end] - lost[corner.first] }))
    .filter((corner) => corner.loss >= LEAST_LOSS)
    .sort((one, other) => other.loss - one.loss)
    .slice(0, 3);
  const total = lost.at(-1);
  document.getElementById("verdict").textContent = total
    ? `This lap is ${Math.abs(total).toFixed(3)} s ${total > 0 ? "slower" : "quicker"}.`
    : "The two laps take the same time.";
  const items = costliest.map((corner) => listItem(corner, laps));
  document.getElementById("costliest").replaceChildren(...(items.length ? items : ["It loses time in no corner."]));
  drawLines(laps, costliest);
  drawTraces(laps, lost, costliest);
}

function listItem(corner, laps) {
  const [own, other] = laps.map((lap) => lap.corners[corner.index]);
  const earlier = own.brakesAt === null || other.brakesAt === null ? 0 : other.brakesAt - own.brakesAt;
  const braking = earlier ? `, and it brakes ${Math.abs(earlier)} m ${earlier > 0 ? "earlier" : "later"}` : "";
  const item = document.createElement("li"), title = document.createElement("b");
  title.textContent = `Turn ${corner.index + 1}: ${corner.loss.toFixed(2)} s. `;
  item.append(title, `A ${corner.side} turn at ${Math.round(data.marks[corner.apex])} m. Its lowest speed is ${own.slowest} km/h against ${other.slowest}${braking}.`);
  return item;
}

function drawLines(laps, costliest) {
  const stretch = (values, corner) => values.slice(corner.first, corner.end + 1);
  const label = (text, mark) => [text, laps[1].x[mark], laps[1].y[mark]];
  drawMap(document.getElementById("map"), 420, [
    ...costliest.map((corner) => ({ x: stretch(laps[1].x, corner), y: stretch(laps[1].y, corner), color: COSTLY.replace("0.25", "0.6"), width: 20 })),
    ...data.borders.map(([x, y]) => ({ x, y, color: ROAD, width: 1 })),
    ...laps.map(({ x, y }, side) => ({ x, y, color: LAP_COLORS[side], width: 1.5 })),
  ], [label("Start", 0), ...data.corners.map((corner, index) => label(index + 1, corner.apex))]);
}

// One chart under another. They zoom together, and show their figures where the pointer is.
function drawTraces(laps, lost, costliest, x = [0, data.marks.at(-1)]) {
  const element = document.getElementById("traces"), width = element.clientWidth || 1100;
  const channels = laps.map((lap) => new Map(lap.channels));
  const rows = [
    ["Time lost, s", [lost]],
    ...Object.entries({ speed: "Speed, km/h", throttle: "Throttle", brake: "Brake", steer: "Steering (left is up)" })
      .map(([key, title]) => [title, laps.map((lap) => lap[key])]),
    ...[...new Set(channels.flatMap((each) => [...each.keys()]))].map((name) => [name, channels.map((each) => each.get(name) ?? [])]),
  ];
  element.replaceChildren();
  const pointers = rows.map(([title, series], row) => {
    const heading = element.appendChild(document.createElement("h3"));
    const lines = series.map((y, side) => ({ x: data.marks, y, color: row ? LAP_COLORS[side] : INK, width: 1.5 }));
    const y = extent(series.flatMap((values) => values.filter((_, mark) => x[0] <= data.marks[mark] && data.marks[mark] <= x[1])));
    const chart = drawChart(element, { width, height: ROW_HEIGHT, left: 56, bottom: 20, x, y, xTicks: roundTicks(x, width / 90), yTicks: roundTicks(y, 4), lines });
    const { plot, across } = chart, span = (from, to) => `M${across(data.marks[from])},0V${ROW_HEIGHT}H${across(data.marks[to])}V0`;
    costliest.forEach((corner) => plot.prepend(add(plot, "path", { d: span(corner.first, corner.end), fill: COSTLY })));
    if (!row) data.corners.forEach((corner, index) => add(plot, "text", { class: "place", x: across(data.marks[corner.apex]), y: 12, "text-anchor": "middle" }, index + 1));
    onZoom(chart, (range) => drawTraces(laps, lost, costliest, range));
    chart.svg.addEventListener("pointermove", (event) => pointers.forEach((point) => point(Math.round(chart.valueAt(event)[0] / data.marks.at(-1) * (data.marks.length - 1)))));
    const cursor = add(plot, "path", { stroke: ROAD });
    const figures = lines.map(({ color }) => Object.assign(document.createElement("span"), { style: `color: ${color}` }));
    heading.append(title, ...figures);
    return (mark) => {
      cursor.setAttribute("d", mark in data.marks ? span(mark, mark) : "");
      figures.forEach((figure, side) => (figure.textContent = series[side][mark] == null ? "" : Number(series[side][mark].toPrecision(4))));
    };
  });
}

pickers.forEach((picker) => picker.addEventListener("change", compare));
addEventListener("resize", compare);
compare();
