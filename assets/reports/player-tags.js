// Each car's number, in a free spot near the car. Lengths are in pixels.
const TAG_HEIGHT = 16, NUMBER_WIDTH = 20, TAG_RINGS = 9;
const MOST_NAMED = 8, LONGEST_NAME = 20; // cars in sight, and characters
// In steps of a tag from the car: straight above it, and then ever farther out.
const TAG_SPOTS = Array.from({ length: (2 * TAG_RINGS + 1) ** 2 }, (_, index) => [index % (2 * TAG_RINGS + 1) - TAG_RINGS, Math.floor(index / (2 * TAG_RINGS + 1)) - TAG_RINGS])
  .filter(([across, down]) => across || down)
  .sort((one, other) => Math.hypot(...one) - Math.hypot(...other));

function overlap(one, other) {
  return Math.abs(one.x - other.x) < (one.width + other.width) / 2 && Math.abs(one.y - other.y) < (one.height + other.height) / 2;
}

class Tags {
  constructor(painter) {
    Object.assign(this, { painter, spots: new Map(), shown: [] });
  }

  draw(poses, followed, scale) {
    const { pen, race, canvas, toPixels } = this.painter;
    Object.assign(pen, { font: "600 12px system-ui, sans-serif", textBaseline: "middle", textAlign: "center" });
    const bodies = [...new Set([followed, ...race.cars.keys()])].map((index) => {
      const car = race.cars[index], [x, y] = toPixels(poses[index]), size = Math.max(LEAST_CAR, car.length * scale);
      return { car, x, y, width: size, height: size, isFollowed: index === followed };
    }).filter(({ car, x, y }) => car.name && 0 <= x && x <= canvas.clientWidth && 0 <= y && y <= canvas.clientHeight);
    const covers = ["title", "notice", "zoom"].map(element).map(({ offsetLeft, offsetTop, offsetWidth: width, offsetHeight: height }) => (
      { x: offsetLeft + width / 2, y: offsetTop + height / 2, width, height }
    ));
    this.shown = [];
    for (const body of bodies) {
      const name = body.isFollowed || bodies.length <= MOST_NAMED ? shortened(body.car.name) : "";
      const width = NUMBER_WIDTH + (name ? pen.measureText(name).width + 8 : 0);
      this.shown.push({ ...this.place(body, width, [...covers, ...bodies, ...this.shown]), body, name });
    }
    this.shown.forEach((tag) => this.drawLead(tag));
    this.shown.forEach((tag) => this.drawTag(tag));
  }

  // A tag keeps its spot for as long as it cannot be right above its car, so that it does not flit.
  place(body, width, taken) {
    const { clientWidth, clientHeight } = this.painter.canvas;
    const boxAt = ([across, down]) => ({
      x: between(body.x + Math.sign(across) * (body.width + width - NUMBER_WIDTH) / 2 + across * (NUMBER_WIDTH + 1), width / 2, clientWidth - width / 2),
      y: between(body.y + Math.sign(down) * body.height / 2 + down * (TAG_HEIGHT + 1), TAG_HEIGHT / 2, clientHeight - TAG_HEIGHT / 2),
      width, height: TAG_HEIGHT,
    });
    const isFree = (box) => !taken.some((other) => overlap(box, other));
    const spots = [TAG_SPOTS[0], this.spots.get(body.car) ?? TAG_SPOTS[0], ...TAG_SPOTS];
    this.spots.set(body.car, spots.find((spot) => isFree(boxAt(spot))) ?? TAG_SPOTS[0]);
    return boxAt(this.spots.get(body.car));
  }

  drawLead({ x, y, body }) {
    const { pen } = this.painter;
    pen.beginPath();
    pen.moveTo(x, y);
    pen.lineTo(body.x, body.y);
    Object.assign(pen, { strokeStyle: body.car.color, lineWidth: 1 });
    pen.stroke();
  }

  drawTag({ x, y, width, name, body: { car, isFollowed } }) {
    const { painter } = this, { pen } = painter, left = x - width / 2, top = y - TAG_HEIGHT / 2;
    painter.fill(isFollowed ? "#ffca3a" : "#0e1218cc", left - 1, top - 1, width + 2, TAG_HEIGHT + 2);
    painter.fill(car.color, left, top, NUMBER_WIDTH, TAG_HEIGHT);
    pen.fillStyle = car.ink;
    pen.fillText(car.number, left + NUMBER_WIDTH / 2, y + 1);
    pen.fillStyle = isFollowed ? "#0e1218" : "#f4f6f8";
    pen.fillText(name, x + NUMBER_WIDTH / 2, y + 1);
  }
}

function shortened(name) {
  const characters = [...name];
  return characters.length > LONGEST_NAME ? `${characters.slice(0, LONGEST_NAME - 1).join("")}…` : name;
}
