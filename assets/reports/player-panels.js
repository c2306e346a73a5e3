// The words around the picture. Names and logs are only ever set as text.
function made(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// A text that is set anew in every frame cannot be selected.
function show(node, text) {
  if (node.textContent !== String(text)) node.textContent = text;
}

function showAll(texts) {
  for (const [id, text] of Object.entries(texts)) show(element(id), text);
}

function showNumber(node, car) {
  show(node, car.number);
  Object.assign(node.style, { background: car.color, color: car.ink });
}

function clock(seconds) {
  const whole = Math.floor(Math.abs(seconds));
  return `${seconds < 0 ? "−" : ""}${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

function percent(share) {
  return `${Math.round(100 * share)}%`;
}

function told(event, race) {
  return event.car === null ? event.text : `#${race.cars[event.car].number} ${race.cars[event.car].name}: ${event.text}`;
}

// The standings. A row keeps its place, and the cars move from row to row.
class Board {
  constructor(player) {
    Object.assign(this, { player, followed: null, showsTires: player.race.wetness.some(Boolean) });
    this.rows = player.board().map((_, place) => {
      const row = made(element("board"), "button");
      ["span", "i", "b", "small", "em", "span"].forEach((tag) => made(row, tag));
      let pressed; // the car that the finger came down on, which may be passed before it lifts
      row.onpointerdown = () => (pressed = player.board()[place].car);
      row.onclick = (event) => {
        player.follow(event.detail ? pressed : player.board()[place].car);
        this.followed = player.followed;
      };
      return row;
    });
  }

  update() {
    const { player } = this, board = player.board(), poses = player.poses();
    board.forEach((standing, place) => this.showRow(place, standing, poses[standing.car]));
    if (this.followed === player.followed) return;
    // It was chosen elsewhere than here, so no finger is on the rows.
    this.followed = player.followed;
    const row = this.rows[board.findIndex(({ car }) => car === player.followed)];
    element("board").scrollTop = row.offsetTop - (element("board").clientHeight - row.offsetHeight) / 2;
  }

  showRow(place, { car: index, gap, state, stops, penalty }, { hasWets }) {
    const car = this.player.race.cars[index], row = this.rows[place], [position, number, name, notes, tires, time] = row.children;
    row.setAttribute("aria-pressed", index === this.player.followed);
    show(position, place + 1);
    showNumber(number, car);
    show(name, car.name);
    show(notes, [stops && `${stops} stop${stops > 1 ? "s" : ""}`, penalty && `+${penalty} s`].filter(Boolean).join(" · "));
    if (this.showsTires) show(tires, hasWets ? "wet" : "slick");
    tires.classList.toggle("wet", hasWets);
    show(time, state === "over" ? car.outcome : state === "pit" ? "Pit" : place && gap !== null ? `+${gap.toFixed(1)}` : "");
  }
}

// The followed car.
class Details {
  constructor(player) {
    this.player = player;
  }

  update() {
    const { player } = this, { race, followed } = player, car = race.cars[followed], pose = player.poses()[followed];
    const place = player.board().findIndex((standing) => standing.car === followed), row = player.row(race.logs.steps);
    const events = race.events.filter((event) => event.car === followed && player.hasSeen(event));
    const hasEnded = player.isOver || events.some(({ kind }) => kind === "retirement" || kind === "finish");
    const tires = `${pose.hasWets ? "wet" : "slick"} tires${pose.wear ? `, ${percent(pose.wear)} worn` : ""}`;
    const logged = race.logs.cars[followed].filter(([, values]) => values[row] != null);
    showNumber(element("number"), car);
    showAll({
      name: car.name,
      state: `Place ${place + 1} · ${Math.abs(3.6 * pose.speed).toFixed(0)} km/h · ${tires}`,
      events: events.reverse().map(({ time, text }) => `${clock(time)} ${text}`).join("\n"),
      error: (hasEnded && car.error) || "",
      log: logged.map(([name, values]) => `${name}: ${player.isPlaying ? figure(values[row]) : values[row]}`).join("\n"),
    });
  }
}

// Those on the picture, and on the controls.
class Captions {
  constructor(player) {
    this.player = player;
  }

  update() {
    const { player } = this, { race, wetness } = player, isOwn = (event) => event.car === player.followed;
    showAll({
      lap: `lap ${player.board()[0].lap} of ${race.laps}`,
      weather: wetness ? ` · road ${percent(wetness)} wet` : "",
      notice: player.news().sort((one, other) => isOwn(other) - isOwn(one)).map((event) => told(event, race)).join("\n"),
      clock: clock(player.time),
      play: player.isPlaying ? "Pause" : "Play",
      speed: `${player.speed}×`,
      camera: player.camera.isOnCar ? "Whole track" : "Follow",
    });
    element("slower").ariaDisabled = player.speed === SPEEDS[0];
    element("faster").ariaDisabled = player.speed === SPEEDS.at(-1);
    element("time").value = player.time;
  }
}
