// Drawing the race on a canvas. Lengths are in meters, with y up.
const CONES = ["#1c5cff", "#ffd614"], CONE_RADIUS = 0.45, BOX = "#ff701c"; // the radius at full size
const SLICK = "#18191c", WET_TIRE = "#35b6ff", DROP = "#d6e4fa99";
const LEAST_CAR = 13, DROP_ROOM = 2500; // pixels, and square pixels for each drop in the heaviest rain
const FALL = [0.35, 1.5], STREAK = 0.022; // heights of the picture each second, and s
const DROPS = Array.from({ length: 1500 }, () => [Math.random(), Math.random(), 0.7 + 0.6 * Math.random()]); // place, and pace

// From differences back to the values, which come in groups such as x and y.
function summed(changes, group = 1) {
  const values = Float64Array.from(changes);
  for (let index = group; index < values.length; index++) values[index] += values[index - group];
  return values;
}

class Painter {
  constructor(canvas, race) {
    Object.assign(this, { canvas, race, pen: canvas.getContext("2d") });
    const [low, high] = [[Infinity, Infinity], [-Infinity, -Infinity]];
    this.layers = race.layers.map(([color, polygons]) => {
      const path = new Path2D();
      for (const points of polygons.map((each) => summed(each, 2).map((value) => value * race.unit))) {
        for (let index = 0; index < points.length; index += 2) path[index ? "lineTo" : "moveTo"](points[index], points[index + 1]);
        points.forEach((value, index) => {
          low[index % 2] = Math.min(low[index % 2], value);
          high[index % 2] = Math.max(high[index % 2], value);
        });
      }
      return [color, path];
    });
    this.whole = { x: (low[0] + high[0]) / 2, y: (low[1] + high[1]) / 2, width: high[0] - low[0], height: high[1] - low[1] };
  }

  // `view` has the x and y of the middle, and the pixels in a meter.
  draw(view, poses, wetness, time) {
    const { canvas, pen, race } = this, [width, height] = [canvas.clientWidth, canvas.clientHeight], sharpness = devicePixelRatio;
    if (canvas.width !== Math.round(width * sharpness) || canvas.height !== Math.round(height * sharpness)) {
      [canvas.width, canvas.height] = [Math.round(width * sharpness), Math.round(height * sharpness)];
    }
    this.toPixels = ({ x, y }) => [width / 2 + (x - view.x) * view.scale, height / 2 - (y - view.y) * view.scale];
    pen.setTransform(sharpness, 0, 0, sharpness, 0, 0);
    this.fill(race.ground, 0, 0, width, height);
    pen.save();
    pen.transform(view.scale, 0, 0, -view.scale, ...this.toPixels({ x: 0, y: 0 }));
    for (const [color, path] of this.layers) {
      pen.fillStyle = color;
      pen.fill(path);
    }
    const radius = Math.max(CONE_RADIUS * race.size, 1 / view.scale);
    race.cones.forEach((places, side) => {
      for (let index = 0; index < places.length; index += 2) this.fill(CONES[side], places[index] - radius, places[index + 1] - radius, 2 * radius, 2 * radius);
    });
    for (const [x, y, yaw, side] of race.obstacles) this.at({ x, y, yaw }, Math.max(side, 4 / view.scale), () => this.fill(BOX, -0.5, -0.5, 1, 1));
    if (wetness) this.darken(wetness);
    race.cars.forEach((car, index) => this.at(poses[index], Math.max(car.length, LEAST_CAR / view.scale), () => this.drawCar(car, poses[index])));
    pen.restore();
    if (wetness && !race.isIndoors) this.drawRain(wetness, time - race.firstTime, width, height);
  }

  // One unit long.
  drawCar(car, pose) {
    const half = car.width / car.length / 2, { pen } = this;
    pen.globalAlpha = pose.isSolid ? 1 : 0.5;
    for (const along of [-0.38, 0.18]) this.fill(pose.hasWets ? WET_TIRE : SLICK, along, -1.3 * half, 0.2, 2.6 * half);
    pen.beginPath();
    pen.roundRect(-0.5, -half, 1, 2 * half, [0.05, 0.7 * half, 0.7 * half, 0.05]);
    Object.assign(pen, { fillStyle: car.color, strokeStyle: "#000a", lineWidth: 0.025 });
    pen.fill();
    pen.stroke();
    this.fill("#1c2733", 0.04, -0.75 * half, 0.15, 1.5 * half);
    this.fill("#18191c", -0.5, -half, 0.07, 2 * half);
  }

  darken(wetness) {
    const { pen, canvas } = this;
    pen.save();
    pen.resetTransform();
    Object.assign(pen, { globalCompositeOperation: "multiply", globalAlpha: wetness });
    this.fill(this.race.overcast, 0, 0, canvas.width, canvas.height);
    pen.restore();
  }

  drawRain(wetness, seconds, width, height) {
    const { pen } = this;
    pen.beginPath();
    for (const [across, down, pace] of DROPS.slice(0, (wetness * width * height) / DROP_ROOM)) {
      const [sideways, downward] = FALL.map((each) => each * pace * height);
      const [x, y] = [(across * width + sideways * seconds) % width, (down * height + downward * seconds) % height];
      pen.moveTo(x, y);
      pen.lineTo(x - STREAK * sideways, y - STREAK * downward);
    }
    Object.assign(pen, { strokeStyle: DROP, lineWidth: 1 });
    pen.stroke();
  }

  at({ x, y, yaw }, size, draw) {
    this.pen.save();
    this.pen.translate(x, y);
    this.pen.rotate(yaw);
    this.pen.scale(size, size);
    draw();
    this.pen.restore();
  }

  fill(color, ...box) {
    this.pen.fillStyle = color;
    this.pen.fillRect(...box);
  }
}
