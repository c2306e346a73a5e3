// A racing bot. Edit it while the window is open, and press R there to reload it.
// Standard output is for answers alone: print anything else with console.error.

const GRIP_USED = 0.55; // more is faster, until it is not
const LOOK_AHEAD = 0.4; // s of travel, on a road 12 m wide
const PASSING_ROOM = 1.5; // car widths from center to center

let track, car;

// Every 0.02 s. Units are meters, seconds and radians; left is positive.
function drive(view) {
  // Steer along the arc that leads to a point on the road ahead.
  const [x, y] = target(view);
  const bearing = Math.atan2(y - view.y, x - view.x) - view.yaw;
  const curve = (2 * Math.sin(bearing)) / Math.hypot(x - view.x, y - view.y);
  const steer = Math.atan(curve * car.wheelbase) / car.steer_lock;

  // Values out of range are clamped, so only one of the pedals is ever pressed.
  const tooSlow = (safeSpeed(view) - view.speed) / view.size;
  return { steer, throttle: Math.min(tooSlow / 4, 0.6), brake: -tooSlow / 4 };
}

// The row of the track's lists for a place along the lap.
function sampleAt(distance) {
  return Math.floor(distance / track.spacing) % track.centerline.length;
}

// Nearer on a narrower road, where there is less room to cut a corner.
function target(view) {
  const ahead = ((5 + LOOK_AHEAD * Math.abs(view.speed)) * view.width) / 12;
  const here = sampleAt(view.distance + ahead + track.spacing / 2);
  const [x, y] = track.centerline[here], [nextX, nextY] = track.centerline[(here + 1) % track.centerline.length];
  const left = lane(view) / track.spacing;
  return [x - left * (nextY - y), y + left * (nextX - x)];
}

// The middle of the road; or beside a car that is near, on the side that is nearer.
function lane(view) {
  for (const other of view.rivals.sort((one, another) => Math.abs(one.gap) - Math.abs(another.gap))) {
    if (other.gap > -2 * car.length && other.gap < 3 * car.length + 2 * (view.speed - other.speed)) {
      const room = PASSING_ROOM * car.width * (view.offset < other.offset ? -1 : 1);
      for (const offset of [other.offset + room, other.offset - room]) {
        if (Math.abs(offset) < (view.width - car.width) / 2) return offset;
      }
    }
  }
  return 0;
}

// The most from which the car can still slow down for every turn and car in its way.
function safeSpeed(view) {
  const grip = GRIP_USED * view.grip * 9.81;
  let squared = Infinity;
  for (let ahead = 0; ahead < 150 * track.spacing; ahead += track.spacing) {
    const bend = Math.max(Math.abs(track.curvature[sampleAt(view.distance + ahead)]), 1e-5);
    squared = Math.min(squared, grip / bend + 2 * grip * ahead);
  }
  for (const other of view.rivals) {
    if (other.gap > 0 && Math.abs(other.offset - view.offset) < 1.2 * car.width) {
      squared = Math.min(squared, other.speed ** 2 + grip * (other.gap - 2 * car.length));
    }
  }
  return Math.sqrt(Math.max(0, squared));
}

function answer(message) {
  switch (message.type) {
    case "start":
      ({ track, car } = message);
      return {};
    case "drive":
      return drive(message);
    case "sketch": // what the window shows when you press I
      return { label: "my bot", target_speed: safeSpeed(message), points: [target(message)] };
    default:
      return {};
  }
}

import("node:readline").then(({ createInterface }) => {
  createInterface({ input: process.stdin }).on("line", (line) => {
    process.stdout.write(JSON.stringify(answer(JSON.parse(line))) + "\n");
  });
});
