// What part of the world is in the picture: that around the followed car, or the whole track.
const SIGHT = 90; // meters across the picture's shorter side, at full size
const ZOOMS = [0.1, 200]; // the least and the most

class Camera {
  constructor(painter) {
    this.painter = painter;
    this.reset(false);
  }

  reset(isWhole) {
    Object.assign(this, { isWhole, zoom: 1, shift: { x: 0, y: 0 } });
  }

  get isOnCar() {
    return !this.isWhole && !this.shift.x && !this.shift.y;
  }

  // Pixels in a meter.
  get scale() {
    const { canvas: { clientWidth: width, clientHeight: height }, whole, race } = this.painter;
    return this.zoom * (this.isWhole ? 0.9 * Math.min(width / whole.width, height / whole.height) : Math.min(width, height) / (SIGHT * race.size));
  }

  view(car) {
    const { x, y } = this.isWhole ? this.painter.whole : car;
    return { x: x + this.shift.x, y: y + this.shift.y, scale: this.scale };
  }

  center() {
    this.shift = { x: 0, y: 0 };
    if (this.isWhole) this.reset(false);
  }

  // Moves the world by so many pixels.
  drag(right, down) {
    this.shift = { x: this.shift.x - right / this.scale, y: this.shift.y + down / this.scale };
  }

  // What is at the point, in pixels from the middle of the picture, stays there.
  zoomBy(factor, { x, y } = { x: 0, y: 0 }) {
    const zoom = between(this.zoom * factor, ...ZOOMS), growth = zoom / this.zoom;
    this.zoom = zoom;
    this.drag(x * (1 - growth), y * (1 - growth));
  }
}
