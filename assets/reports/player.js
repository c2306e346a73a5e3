// Playing the race. Names and logs are only ever set as text.
const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16], SKIP = 5, NOTICE_TIME = 4; // the last two in seconds
const SIGHT = 90, ZOOM = 1.4, ZOOMS = [0.1, 200]; // meters across the shorter side, at full size; and factors
const TAP = 8, TAP_REACH = 30; // pixels
const element = (id) => document.getElementById(id);
const between = (value, low, high) => Math.max(low, Math.min(high, value));

function made(parent, tag, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
}

function clock(seconds) {
  const whole = Math.floor(Math.abs(seconds));
  return `${seconds < 0 ? "−" : ""}${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const race = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  for (const car of race.cars) {
    for (const key of ["x", "y", "x", "y", "yaw", "speed", "solid"]) car[key] = summed(car[key]);
  }
  return race;
}

class Player {
  constructor(race) {
    const linked = race.cars.findIndex((car) => car.name && `#${car.name}` === decodeURIComponent(location.hash));
    Object.assign(this, { race, time: race.start, speed: 1, isPlaying: true, isWhole: false, zoom: 1, shift: { x: 0, y: 0 } });
    this.followed = linked < 0 ? race.boards.at(-1)[0][0] : linked;
    this.lastTime = race.firstTime + race.step * (race.cars[0].x.length - 1);
    this.painter = new Painter(element("track"), race);
    this.rows = race.boards[0].map((_, place) => {
      const row = made(element("board"), "button");
      ["span", "i", "b", "small", "span"].forEach((tag) => made(row, tag));
      row.onclick = () => this.follow(this.board()[place][0]);
      return row;
    });
    Object.assign(element("time"), { min: race.firstTime, max: this.lastTime });
    for (const [time, car] of race.events) {
      const share = (time - race.firstTime) / (this.lastTime - race.firstTime);
      Object.assign(made(element("marks"), "i").style, { left: `${100 * share}%`, background: race.cars[car].color });
    }
  }

  // In steps from the first, with a fraction.
  get place() {
    return (this.time - this.race.firstTime) / this.race.step;
  }

  poses() {
    const { race, place } = this, before = Math.floor(place + 1e-6), slow = Math.floor(before / race.slowSteps);
    const at = (values) => values[before] + (place - before) * ((values[before + 1] ?? values[before]) - values[before]);
    return race.cars.map((car) => ({
      x: at(car.x) * race.unit, y: at(car.y) * race.unit, yaw: at(car.yaw) / race.counts,
      speed: (10 * car.speed[slow]) / race.counts, isSolid: car.solid[slow] > 0,
    }));
  }

  board() {
    return this.time >= this.lastTime ? this.race.boards.at(-1) : this.race.boards[Math.floor(this.place / this.race.boardSteps + 1e-6)];
  }

  seek(time) {
    this.time = between(time, this.race.firstTime, this.lastTime);
  }

  toggle() {
    if (this.time >= this.lastTime) this.seek(0);
    this.isPlaying = !this.isPlaying;
  }

  changeSpeed(steps) {
    this.speed = SPEEDS.at((SPEEDS.indexOf(this.speed) + steps) % SPEEDS.length);
  }

  zoomBy(factor) {
    this.zoom = between(this.zoom * factor, ...ZOOMS);
  }

  follow(car) {
    this.followed = car;
    if (this.isWhole) this.switchCamera();
  }

  switchCamera() {
    Object.assign(this, { isWhole: !this.isWhole, zoom: 1, shift: { x: 0, y: 0 } });
  }

  view(poses) {
    const { clientWidth: width, clientHeight: height } = this.painter.canvas, { whole } = this.painter;
    if (!this.isWhole) return { ...poses[this.followed], scale: (this.zoom * Math.min(width, height)) / (SIGHT * this.race.size) };
    return { x: whole.x + this.shift.x, y: whole.y + this.shift.y, scale: 0.9 * this.zoom * Math.min(width / whole.width, height / whole.height) };
  }

  advance(seconds) {
    if (this.isPlaying) this.seek(this.time + this.speed * seconds);
    this.isPlaying &&= this.time < this.lastTime;
    const { race } = this, poses = this.poses(), board = this.board();
    this.painter.draw(this.view(poses), poses, this.followed);
    board.forEach((standing, place) => this.showStanding(place, ...standing));
    const notice = race.events.findLast(([time]) => time <= this.time && this.time < time + NOTICE_TIME * Math.max(1, this.speed));
    const texts = {
      lap: `lap ${board[0][1]} of ${race.laps}`, clock: clock(this.time), play: this.isPlaying ? "Pause" : "Play",
      speed: `${this.speed}×`, camera: this.isWhole ? "Follow" : "Whole track",
      notice: notice ? `${race.cars[notice[1]].name}: ${notice[2]}` : "", details: this.details(poses[this.followed]),
    };
    for (const [id, text] of Object.entries(texts)) this.show(element(id), text);
    element("time").value = this.time;
  }

  showStanding(place, index, lap, gap, state, stops, penalty) {
    const car = this.race.cars[index], [position, paint, name, notes, time] = this.rows[place].children;
    this.rows[place].setAttribute("aria-pressed", index === this.followed);
    paint.style.background = car.color;
    this.show(position, place + 1);
    this.show(name, car.name);
    this.show(notes, [stops && `${stops} stop${stops > 1 ? "s" : ""}`, penalty && `+${penalty} s`].filter(Boolean).join(" · "));
    this.show(time, state === "over" ? car.outcome : state === "pit" ? "Pit" : place && gap !== null ? `+${gap.toFixed(1)}` : "");
  }

  details(pose) {
    const { race, followed } = this, car = race.cars[followed], row = Math.floor(this.place / race.logs.steps + 1e-6);
    const isOver = this.board().find(([index]) => index === followed)[3] === "over";
    const logged = race.logs.cars[followed].filter(([, values]) => values[row] != null).map(([name, values]) => `${name}: ${values[row]}`);
    const events = race.events.filter(([time, index]) => index === followed && time <= this.time).map(([time, , text]) => `${clock(time)} ${text}`);
    return [`${car.name} · ${Math.abs(3.6 * pose.speed).toFixed(0)} km/h`, ...logged, ...events, isOver && car.error].filter(Boolean).join("\n");
  }

  // A text that is set anew in every frame cannot be selected.
  show(node, text) {
    if (node.textContent !== String(text)) node.textContent = text;
  }
}

// A tap follows the car under it, a drag moves the whole track, and two fingers zoom.
function listenToFingers(player) {
  const { canvas } = player.painter, fingers = new Map();
  let travel = 0;
  const spread = () => ((one, other) => Math.hypot(one.x - other.x, one.y - other.y))(...fingers.values());
  canvas.onpointerdown = (event) => {
    travel = fingers.size ? Infinity : 0;
    fingers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const last = fingers.get(event.pointerId), now = { x: event.offsetX, y: event.offsetY };
    if (!last) return;
    const before = fingers.size === 2 && spread(), share = 1 / fingers.size / player.view(player.poses()).scale;
    fingers.set(event.pointerId, now);
    if (before) player.zoomBy(spread() / before);
    travel += Math.hypot(now.x - last.x, now.y - last.y);
    player.shift = { x: player.shift.x - (now.x - last.x) * share, y: player.shift.y + (now.y - last.y) * share };
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    fingers.delete(event.pointerId);
    const pixels = player.poses().slice(0, player.rows.length).map(player.painter.toPixels);
    const misses = pixels.map(([x, y]) => Math.hypot(x - event.offsetX, y - event.offsetY)), least = Math.min(...misses);
    if (travel < TAP && least < TAP_REACH) player.follow(misses.indexOf(least));
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    player.zoomBy(ZOOM ** (-Math.sign(event.deltaY) / 2));
  };
}

function listenToControls(player) {
  const buttons = {
    play: () => player.toggle(), speed: () => player.changeSpeed(1), camera: () => player.switchCamera(),
    in: () => player.zoomBy(ZOOM), out: () => player.zoomBy(1 / ZOOM),
  };
  const keys = {
    " ": buttons.play, c: buttons.camera, ArrowUp: buttons.speed, ArrowDown: () => player.changeSpeed(-1),
    ArrowRight: () => player.seek(player.time + SKIP), ArrowLeft: () => player.seek(player.time - SKIP),
  };
  for (const [id, action] of Object.entries(buttons)) element(id).onclick = action;
  element("time").oninput = (event) => player.seek(Number(event.target.value));
  onkeydown = (event) => {
    if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  };
}

unpack(element("race").textContent).then((race) => {
  const player = (window.player = new Player(race));
  let last = null;
  const frame = (now) => {
    player.advance(Math.min(0.25, (now - (last ?? now)) / 1000)); // a hidden page has no frames
    last = now;
    requestAnimationFrame(frame);
  };
  listenToFingers(player);
  listenToControls(player);
  frame(performance.now());
}).catch((error) => (element("notice").textContent = `This browser cannot play the race: ${error}`));
