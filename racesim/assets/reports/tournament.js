function drawLapChart(element, places) {
  const cars = Object.entries(places), laps = Math.max(...cars.map(([, line]) => line.length)) - 1;
  const lines = cars.map(([name, y]) => ({ name: data.shown[name], x: [...y.keys()], y, color: COLORS[data.names.indexOf(name) % COLORS.length], width: 2.5 }));
  element.replaceChildren();
  drawChart(element, {
    width: element.clientWidth || 560, height: 20 + 18 * Math.max(8, cars.length), left: Math.min(150, element.clientWidth / 3 || 150), bottom: 20, lines,
    x: [0, 1.02 * laps || 1], y: [cars.length + 0.6, 0.4],
    xTicks: roundTicks([0, laps || 1], Math.min(laps || 1, 10)).map(([lap]) => [lap, lap ? `Lap ${lap}` : "Grid"]),
    yTicks: cars.map(([name, line]) => [line[0], data.shown[name].slice(0, element.clientWidth < 450 ? 14 : 22)]),
  });
}

// A race's charts are drawn when it is opened, since hundreds at once would stall the page.
document.querySelectorAll("details").forEach((race, index) => {
  const show = () => {
    if (race.open) {
      const { x, y } = data.rounds[index].map;
      drawMap(race.querySelector(".map"), 240, [{ x, y, color: ROAD, width: 6 }], [["Start", x[0], y[0]]]);
      drawLapChart(race.querySelector(".lap-chart"), data.rounds[index].places);
    }
  };
  race.addEventListener("toggle", show);
  show();
});
