// Playing the race: the moment, the followed car, and what is so at that moment.
const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
const LEAD_IN = 2, NOTICE_TIME = 4, LONGEST_FRAME = 0.25; // s
const element = (id) => document.getElementById(id);
const between = (value, low, high) => Math.max(low, Math.min(high, value));

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const race = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  for (const car of race.cars) {
    for (const key of ["x", "y", "x", "y", "yaw", "speed", "solid", "wets", "wear"]) car[key] = summed(car[key]);
  }
  return { ...race, wetness: summed(race.wetness) };
}

class Player {
  constructor(race) {
    Object.assign(this, { race, speed: 1, isPlaying: true, followed: race.followed, awaited: null });
    this.lastStep = race.cars[0].x.length - 1;
    this.lastTime = race.firstTime + race.step * this.lastStep;
    this.painter = new Painter(element("track"), race);
    this.tags = new Tags(this.painter);
    this.camera = new Camera(this.painter);
    this.seek(race.start);
  }

  // In steps from the first, with a fraction.
  get place() {
    return (this.time - this.race.firstTime) / this.race.step;
  }

  get isOver() {
    return this.row(1) >= this.lastStep;
  }

  get wetness() {
    return this.race.wetness[this.row(this.race.slowSteps)] / this.race.counts;
  }

  // The present one, in a table that has a row for every so many steps.
  row(steps) {
    return Math.floor((this.place + 1e-6) / steps);
  }

  poses() {
    const { race, place } = this, before = this.row(1), slow = this.row(race.slowSteps);
    const at = (values) => values[before] + (place - before) * ((values[before + 1] ?? values[before]) - values[before]);
    return race.cars.map((car) => ({
      x: at(car.x) * race.unit, y: at(car.y) * race.unit, yaw: at(car.yaw) / race.counts,
      speed: (10 * car.speed[slow]) / race.counts, isSolid: car.solid[slow] > 0, hasWets: car.wets[slow] > 0, wear: car.wear[slow] / race.counts,
    }));
  }

  board() {
    const rows = this.isOver ? this.race.boards.at(-1) : this.race.boards[this.row(this.race.boardSteps)];
    return rows.map(([car, lap, gap, state, stops, penalty]) => ({ car, lap, gap, state, stops, penalty }));
  }

  hasSeen(event) {
    return event.time <= this.time + 1e-6;
  }

  // Those that have just happened, and the one that a mark is leading to.
  news() {
    const lately = this.time - NOTICE_TIME * Math.max(1, this.speed);
    return this.race.events.filter((event) => lately < event.time && (this.hasSeen(event) || event === this.awaited));
  }

  seek(time) {
    this.time = between(time, this.race.firstTime, this.lastTime);
    this.awaited = null;
  }

  leadTo(event) {
    this.seek(event.time - LEAD_IN);
    this.follow(event.car ?? this.followed);
    Object.assign(this, { awaited: event, isPlaying: true });
  }

  toggle() {
    if (this.isOver) this.seek(0);
    this.isPlaying = !this.isPlaying;
  }

  changeSpeed(steps) {
    this.speed = SPEEDS[SPEEDS.indexOf(this.speed) + steps] ?? this.speed;
  }

  follow(car) {
    this.followed = car;
    this.camera.center();
  }

  switchCamera() {
    this.camera.reset(this.camera.isOnCar);
  }

  advance(seconds) {
    if (this.isPlaying) this.time = Math.min(this.time + this.speed * seconds, this.lastTime);
    this.isPlaying &&= !this.isOver;
  }

  // Unless the picture would be the same as the last.
  paint() {
    const poses = this.poses(), view = this.camera.view(poses[this.followed]), { clientWidth, clientHeight } = this.painter.canvas;
    const picture = JSON.stringify([this.time, this.followed, view, clientWidth, clientHeight, devicePixelRatio]);
    if (picture === this.picture) return;
    this.picture = picture;
    this.painter.draw(view, poses, this.wetness, this.time);
    this.tags.draw(poses, this.followed, view.scale);
  }
}

async function start(packed) {
  try {
    const player = new Player(await unpack(packed));
    const parts = [new Address(player), new Board(player), new Details(player), new Captions(player), new Marks(player)];
    let last = null;
    const frame = (now) => {
      player.advance(between((now - (last ?? now)) / 1000, 0, LONGEST_FRAME)); // a hidden page has no frames
      parts.forEach((part) => part.update());
      player.paint();
      last = now;
      requestAnimationFrame(frame);
    };
    listenToFingers(player);
    listenToWheel(player);
    listenToControls(player);
    frame(performance.now());
    window.player = player;
  } catch (error) {
    element("notice").textContent = `This browser cannot play the race: ${error}`;
  }
}
