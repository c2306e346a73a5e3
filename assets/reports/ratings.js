const HEIGHT = data.rounds.length > 1 ? 340 : 160, LEFT = 44, BOTTOM = 22, END_ROOM = 0.25; // pixels; and rounds, before the first and after the last
const chooser = document.getElementById("follow"), holder = document.getElementById("history");

// Every driver is a faint line. The one that is followed stands out, with a bar for its ±.
function drawRatings() {
  const x = [...data.rounds.keys()], width = holder.clientWidth || 560;
  const lines = data.history.map(([name, points]) => ({ name, points, x, y: points.map((point) => point && point[0]), color: ROAD, width: 1 }));
  const followed = lines.splice(chooser.selectedIndex, 1).map((line) => ({ ...line, color: "var(--own)", width: 3.5 }))[0];
  const reach = followed.points.flatMap((point) => (point ? [point[0] - point[1], point[0] + point[1]] : []));
  const [low, high] = extent([...reach, ...lines.flatMap((line) => line.y).filter(Boolean)]); // others' failures would flatten it
  holder.replaceChildren();
  const { plot, across, down, svg, valueAt } = drawChart(holder, {
    width, height: HEIGHT, left: LEFT, bottom: BOTTOM, lines: [...lines, followed], y: [low, high], x: [-END_ROOM, x.length - 1 + END_ROOM],
    yTicks: roundTicks([Math.max(0, low), high], 6),
    xTicks: x.filter((at) => (x.length - 1 - at) % Math.ceil((80 * x.length) / width) === 0).map((at) => [at, `Round ${data.rounds[at]}`]),
  });
  for (const line of [...lines, followed]) {
    line.points.forEach((point, at) => point && add(plot, "circle", { cx: across(at), cy: down(point[0]), r: 1 + line.width, fill: line.color }));
  }
  followed.points.forEach((point, at) => {
    if (point) add(plot, "path", { d: `M${across(at)},${down(point[0] - point[1])}V${down(point[0] + point[1])}`, stroke: followed.color, "stroke-width": 1.5 });
  });
  const last = followed.points.findLastIndex(Boolean), [rating, doubt] = followed.points[last], isLeft = last < (x.length - 1) / 2;
  const place = { x: across(last) + (isLeft ? 10 : -10), y: Math.max(14, down(rating) - 10), "text-anchor": isLeft ? "start" : "end" };
  add(plot, "text", { class: "place", ...place }, `${followed.name}: ${rating} ± ${doubt}`);
  svg.onclick = (event) => followNearest(...valueAt(event));
}

function followNearest(round, rating) {
  const at = Math.min(Math.max(Math.round(round), 0), data.rounds.length - 1);
  const distances = data.history.map(([, points]) => (points[at] ? Math.abs(points[at][0] - rating) : Infinity));
  chooser.selectedIndex = distances.indexOf(Math.min(...distances));
  drawRatings();
}

if (data.history.length) {
  data.history.forEach(([name]) => chooser.add(new Option(name, name, false, name === data.followed)));
  chooser.onchange = drawRatings;
  addEventListener("resize", drawRatings);
  drawRatings();
}
