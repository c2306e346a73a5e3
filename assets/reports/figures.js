const FIGURE_DIGITS = 6;

// A number short enough to read at a glance. It keeps its whole part, and says so if it is rounded.
function figure(value) {
  const short = Math.abs(value) >= 10 ** FIGURE_DIGITS ? Math.round(value) : Number(value.toPrecision(FIGURE_DIGITS));
  return short === value ? String(value) : `≈${short}`;
}
