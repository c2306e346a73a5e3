const ROW_HEIGHT = 20, LETTER_WIDTH = 7, PLACE_ROOM = 28; // pixels

// Each car's place on the grid, after each lap, and in the result, where it ends at its name.
function drawLapChart(element, cars) {
  const end = Math.max(...cars.map((car) => car.places.length)), width = element.clientWidth || 560;
  const room = Math.min(width / 3, 16 + LETTER_WIDTH * Math.max(...cars.map((car) => car.name.length)));
  const lines = cars.map(({ name, places, result }, slot) => ({
    name, x: [...places.keys(), end], y: [...places, result], color: COLORS[slot % COLORS.length], width: 2.5,
  }));
  const laps = roundTicks([0, end], Math.min(end, width / 80)).filter(([lap]) => lap <= end - Math.max(1, (60 * end) / width));
  element.replaceChildren();
  const chart = drawChart(element, {
    width, height: ROW_HEIGHT * (cars.length + 1.5), left: PLACE_ROOM, bottom: ROW_HEIGHT, lines,
    x: [0, (end * (width - PLACE_ROOM)) / (width - PLACE_ROOM - room)], y: [cars.length + 0.6, 0.4],
    xTicks: [...laps.map(([lap]) => [lap, lap ? `Lap ${lap}` : "Grid"]), [end, "Result"]],
    yTicks: cars.map((_, place) => [place + 1, place + 1]),
  });
  cars.forEach((car, slot) => add(chart.plot, "text", { x: chart.across(end) + 6, y: chart.down(car.result) + 4, style: `fill: ${lines[slot].color}` }, car.name));
}

// A race's charts are drawn when it is opened, since hundreds at once would stall the page.
function drawOpenCharts() {
  document.querySelectorAll(".race[open] .lap-chart").forEach((element) => drawLapChart(element, data[element.dataset.heat]));
}
document.querySelectorAll(".race").forEach((race) => race.addEventListener("toggle", drawOpenCharts));
addEventListener("resize", drawOpenCharts);
drawOpenCharts();
