// The address holds the followed car and the moment, as in race.html#name&t=62.5. The moment may be missing.
const ADDRESS_PAUSE = 400; // ms from one change to the next: Safari refuses over 100 in 30 s

class Address {
  constructor(player) {
    Object.assign(this, { player, changedAt: -Infinity });
    this.open(location.hash);
    onhashchange = (event) => this.open(new URL(event.newURL).hash);
  }

  open(hash) {
    const { player } = this, [, name, time] = hash.match(/^#?(.*?)(?:&t=(-?\d+\.?\d*))?$/);
    // Unlike decodeURIComponent, this takes an address that was cut short in an escape.
    const wished = new URLSearchParams(`car=${name.replace(/[+&]/g, encodeURIComponent)}`).get("car");
    const car = player.race.cars.findIndex((each) => each.name === wished);
    if (car >= 0) player.follow(car);
    if (time) {
      player.seek(Number(time));
      player.isPlaying = false;
    }
  }

  update() {
    const { player } = this, time = player.isPlaying ? Math.trunc(player.time) : Number(player.time.toFixed(2));
    const hash = `#${encodeURIComponent(player.race.cars[player.followed].name)}&t=${time}`;
    if (hash === this.hash || performance.now() < this.changedAt + ADDRESS_PAUSE) return;
    Object.assign(this, { hash, changedAt: performance.now() });
    try {
      history.replaceState(null, "", new URL(hash, location.href));
    } catch {
      // A frame may have no address of its own, as in a notebook. The race plays all the same.
    }
  }
}
