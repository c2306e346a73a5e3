const data = JSON.parse(document.getElementById("data").textContent);
const INK = "#17202b", RULE = "#dfe4ea", ROAD = "#8a96a3";

// Plotly reads some tags in its labels, and users' text has to stay text.
function asText(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll("%{", "% {");
}

function draw(element, traces, layout) {
  const usual = { font: { family: "system-ui, sans-serif", color: INK }, showlegend: false };
  const tools = ["lasso2d", "select2d", "autoScale2d", "sendChartToCloud"];
  Plotly.react(element, traces, { ...usual, ...layout }, { responsive: true, displaylogo: false, modeBarButtonsToRemove: tools });
}

function mapLayout(height) {
  return { height, margin: { l: 8, r: 8, t: 8, b: 8 }, xaxis: { visible: false }, yaxis: { visible: false, scaleanchor: "x" } };
}
