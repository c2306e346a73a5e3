const FIRST_RATING = 1000;
const NAME_ROOM = 110, LABEL_MARGIN = 36, NAME_HEIGHT = 14; // pixels

// A line for each driver, from where all start. Each ends at its name, and a lone one has its doubt too.
function drawRatings(element, drivers) {
  const rounds = drivers[0][1].length, isAlone = drivers.length === 1;
  const series = (points, doubts) => {
    const joined = points.findIndex(Boolean), ratings = points.map((point) => point && point[0] + doubts * point[1]);
    return [null, ...ratings].map((rating, round) => (round === joined && !doubts ? FIRST_RATING : rating));
  };
  const x = [...Array(rounds + 1).keys()];
  const lines = drivers.flatMap(([name, points], index) =>
    (isAlone ? [0, -1, 1] : [0]).map((doubts) => ({ name, x, y: series(points, doubts), color: COLORS[index % COLORS.length], width: doubts ? 0.8 : 2.5 })));
  const width = element.clientWidth || 560, height = Math.max(260, 40 + NAME_HEIGHT * drivers.length), left = 44;
  const y = extent(lines.flatMap((line) => line.y)), room = isAlone ? LABEL_MARGIN : NAME_ROOM;
  element.replaceChildren();
  const chart = drawChart(element, {
    width, height, left, bottom: 20, lines, y, x: [0, (rounds * (width - left)) / (width - left - room)], yTicks: roundTicks(y, 5),
    xTicks: roundTicks([0, rounds], Math.min(rounds, width / 110)).map(([round]) => [round, round ? `Round ${round}` : ""]),
  });
  let lowest = 0;
  lines.forEach((line, index) => {
    const last = line.y.at(-1);
    if (last === null) return;
    add(chart.plot, "circle", { cx: chart.across(rounds), cy: chart.down(last), r: 1.4 * line.width, fill: line.color });
    if (isAlone) return;
    lowest = Math.min(Math.max(lowest + NAME_HEIGHT, chart.down(last) + 4), height - 24 - NAME_HEIGHT * (lines.length - 1 - index));
    add(chart.plot, "text", { x: chart.across(rounds) + 8, y: lowest, style: `fill: ${line.color}` }, line.name.slice(0, 15));
  });
}

const redraw = () => drawRatings(document.getElementById("history"), data.history);
addEventListener("resize", redraw);
redraw();
