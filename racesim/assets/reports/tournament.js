const COLORS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#5d3a9b", "#6b6b6b"];

function drawMap(element, { x, y }) {
  const road = { x, y, mode: "lines", line: { color: ROAD, width: 6 }, hoverinfo: "skip" };
  const start = { x: [x[0]], y: [y[0]], mode: "markers+text", text: ["Start"], textposition: "top center", marker: { color: INK, size: 10 }, hoverinfo: "skip" };
  draw(element, [road, start], mapLayout(240));
}

function drawLapChart(element, places) {
  const cars = Object.entries(places), laps = Math.max(...cars.map(([, line]) => line.length));
  const traces = cars.map(([name, line]) => ({
    y: line, name: asText(name), mode: "lines+markers", hovertemplate: "%{fullData.name}: P%{y}<extra></extra>",
    line: { color: COLORS[data.names.indexOf(name) % COLORS.length], width: 2 },
  }));
  const grid = cars.toSorted(([, one], [, other]) => one[0] - other[0]);
  draw(element, traces, {
    height: 70 + 18 * Math.max(8, cars.length), margin: { l: 8, r: 8, t: 8, b: 40 },
    xaxis: { title: { text: "Place on the grid, and after each lap" }, dtick: Math.ceil(laps / 12), gridcolor: RULE, zeroline: false },
    yaxis: { range: [cars.length + 0.6, 0.4], tickvals: grid.map(([, line]) => line[0]), ticktext: grid.map(([name]) => asText(name.slice(0, 24))), automargin: true, showgrid: false },
  });
}

// A race's charts are drawn when it is opened, since hundreds at once would stall the page.
document.querySelectorAll("details").forEach((race, index) => {
  const show = () => {
    if (race.open) {
      drawMap(race.querySelector(".map"), data.rounds[index].map);
      drawLapChart(race.querySelector(".lap-chart"), data.rounds[index].places);
    }
  };
  race.addEventListener("toggle", show);
  show();
});
