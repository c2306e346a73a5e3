const COLORS = ["#d55e00", "#0072b2"], COSTLY = "rgba(255, 202, 58, 0.25)";
const ROW_HEIGHT = 150, LEAST_LOSS = 0.005; // pixels, and s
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
  drawMap(laps, costliest);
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

function drawMap(laps, costliest) {
  const line = (x, y, style) => ({ x, y, mode: "lines", line: style, hoverinfo: "skip" });
  const stretch = (values, corner) => values.slice(corner.first, corner.end + 1);
  const label = (text, mark) => ({ x: laps[1].x[mark], y: laps[1].y[mark], text, ax: 16, ay: -16, arrowcolor: ROAD, arrowwidth: 1, arrowhead: 0 });
  draw("map", [
    ...costliest.map((corner) => line(stretch(laps[1].x, corner), stretch(laps[1].y, corner), { color: COSTLY.replace("0.25", "0.6"), width: 20 })),
    ...data.borders.map(([x, y]) => line(x, y, { color: ROAD, width: 1 })),
    ...laps.map((lap, side) => line(lap.x, lap.y, { color: COLORS[side], width: 1.5 })),
  ], { ...mapLayout(420), annotations: [label("Start", 0), ...data.corners.map((corner, index) => label(`${index + 1}`, corner.apex))] });
}

function drawTraces(laps, lost, costliest) {
  const channels = laps.map((lap) => new Map(lap.channels));
  const names = [...new Set(channels.flatMap((each) => [...each.keys()]))];
  const rows = [
    ["Time lost, s", [lost]],
    ...Object.entries({ speed: "Speed, km/h", throttle: "Throttle", brake: "Brake", steer: "Steering (left is up)" })
      .map(([key, title]) => [title, laps.map((lap) => lap[key])]),
    ...names.map((name) => [asText(name), channels.map((each) => each.get(name) ?? [])]),
  ];
  const axes = rows.map(([title], row) => [`yaxis${row ? row + 1 : ""}`, { title: { text: title, font: { size: 13 } }, gridcolor: RULE }]);
  const traces = rows.flatMap(([, series], row) => series.map((y, side) => ({
    x: data.marks, y, yaxis: `y${row ? row + 1 : ""}`, mode: "lines", fill: row ? "none" : "tozeroy",
    name: row ? asText(laps[side].label) : "Time lost", legendgroup: `${side}`, showlegend: row === 1,
    line: { color: row ? COLORS[side] : INK, width: 1.5 }, hovertemplate: "%{y:.4g}<extra></extra>",
  })));
  draw("traces", traces, {
    ...Object.fromEntries(axes), grid: { rows: rows.length, columns: 1, ygap: 0.14 },
    height: 110 + ROW_HEIGHT * rows.length, margin: { l: 70, r: 10, t: 60, b: 50 },
    showlegend: true, legend: { orientation: "h", yref: "container", y: 1, yanchor: "top" }, hovermode: "x", hoversubplots: "axis",
    xaxis: { title: { text: "Meters along the lap" }, gridcolor: RULE, range: [0, data.marks.at(-1)] },
    shapes: costliest.map((corner) => ({ type: "rect", yref: "paper", y0: 0, y1: 1, x0: data.marks[corner.first], x1: data.marks[corner.end], fillcolor: COSTLY, line: { width: 0 }, layer: "below" })),
    annotations: data.corners.map((corner, index) => ({ x: data.marks[corner.apex], yref: "paper", y: 1, yanchor: "bottom", text: `${index + 1}`, showarrow: false })),
  });
}

pickers.forEach((picker) => picker.addEventListener("change", compare));
compare();
