// The marks above the time line. Those too close for a finger to tell apart share a button, which lists them.
const MARK_WIDTH = 28, MOST_IN_TOOLTIP = 12; // pixels, and events

class Marks {
  constructor(player) {
    Object.assign(this, { player, buttons: [], drawn: "" });
    Object.assign(element("time"), { min: player.race.firstTime, max: player.lastTime });
    addEventListener("pointerdown", (event) => event.target.closest("#choices") || this.close());
    addEventListener("keydown", (event) => event.key === "Escape" && this.close());
  }

  // How a car's race ends has no mark before the race gets there.
  events() {
    const { player } = this;
    return player.race.events.filter((event) => event.kind !== "finish" && (event.kind !== "retirement" || player.hasSeen(event)));
  }

  update() {
    const { player } = this, events = this.events(), count = Math.max(1, Math.floor(element("marks").clientWidth / MARK_WIDTH));
    const drawn = String([count, events.length, player.followed]);
    if (drawn === this.drawn) return;
    this.drawn = drawn;
    if (count !== this.buttons.length) {
      element("marks").replaceChildren();
      this.buttons = Array.from({ length: count }, () => made(element("marks"), "button"));
    }
    // In buttons from the left, with a fraction.
    const placeOf = ({ time }) => Math.min(count - 1e-6, (count * (time - player.race.firstTime)) / (player.lastTime - player.race.firstTime || 1));
    const isTall = ({ car }) => car === null || car === player.followed;
    this.buttons.forEach((button, index) => {
      const own = events.filter((event) => Math.floor(placeOf(event)) === index);
      this.label(button, [...own].sort((one, other) => isTall(other) - isTall(one)));
      button.replaceChildren();
      for (const event of own) {
        const tick = made(button, "i", { className: event.kind });
        tick.classList.toggle("followed", event.car === player.followed);
        tick.style.left = `${100 * (placeOf(event) - index)}%`;
      }
    });
  }

  label(button, events) {
    const lines = events.slice(0, MOST_IN_TOOLTIP).map((event) => this.line(event));
    if (events.length > lines.length) lines.push(`and ${events.length - lines.length} more`);
    Object.assign(button, { title: lines.join("\n"), disabled: !events.length });
    button.onclick = () => (events.length > 1 ? this.offer(events, button) : this.player.leadTo(events[0]));
  }

  line(event) {
    return `${clock(event.time)} ${told(event, this.player.race)}`;
  }

  offer(events, mark) {
    const list = element("choices");
    list.replaceChildren();
    for (const event of events) {
      made(list, "button", { textContent: this.line(event) }).onclick = () => {
        this.player.leadTo(event);
        this.close();
      };
    }
    list.hidden = false;
    list.style.left = `${Math.min(mark.getBoundingClientRect().left, element("stage").clientWidth - list.offsetWidth)}px`;
    list.firstChild.focus();
  }

  close() {
    element("choices").hidden = true;
  }
}
