// Drawing the race on a canvas. Lengths are in meters, with y up.
const CONES = ["#1c5cff", "#ffd614"], CONE_RADIUS = 0.45, BOX = "#ff701c"; // the radius at full size
const LEAST_CAR = 13, TAG_HEIGHT = 18; // pixels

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
  draw(view, poses, followed) {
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
    race.cars.forEach((car, index) => this.at(poses[index], Math.max(car.length, LEAST_CAR / view.scale), () => this.drawCar(car, poses[index])));
    pen.restore();
    this.drawNames(poses, followed, view.scale);
  }

  // One unit long.
  drawCar(car, pose) {
    const half = car.width / car.length / 2, { pen } = this;
    pen.globalAlpha = pose.isSolid ? 1 : 0.5;
    for (const along of [-0.38, 0.18]) this.fill("#18191c", along, -1.12 * half, 0.2, 2.24 * half);
    pen.beginPath();
    pen.roundRect(-0.5, -half, 1, 2 * half, [0.05, 0.7 * half, 0.7 * half, 0.05]);
    Object.assign(pen, { fillStyle: car.color, strokeStyle: "#000a", lineWidth: 0.025 });
    pen.fill();
    pen.stroke();
    this.fill("#1c2733", 0.04, -0.75 * half, 0.15, 1.5 * half);
    this.fill("#18191c", -0.5, -half, 0.07, 2 * half);
  }

  // The followed car's first. One that would cover another is left out.
  drawNames(poses, followed, scale) {
    const { pen, race } = this, taken = [];
    Object.assign(pen, { font: "600 12px system-ui, sans-serif", textBaseline: "middle" });
    for (const index of new Set([followed, ...race.cars.keys()])) {
      const car = race.cars[index], name = car.name.slice(0, 20), [x, y] = this.toPixels(poses[index]);
      const width = pen.measureText(name).width + 13, left = x - width / 2, top = y - Math.max(LEAST_CAR, car.length * scale) / 2 - TAG_HEIGHT - 4;
      if (!name || taken.some((tag) => left < tag.left + tag.width && tag.left < left + width && Math.abs(tag.top - top) < TAG_HEIGHT)) continue;
      taken.push({ left, top, width });
      this.fill("#0e1218cc", left, top, width, TAG_HEIGHT);
      this.fill(car.color, left, top, 3, TAG_HEIGHT);
      pen.fillStyle = index === followed ? "#ffca3a" : "#f4f6f8";
      pen.fillText(name, left + 8, top + TAG_HEIGHT / 2 + 1);
    }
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
