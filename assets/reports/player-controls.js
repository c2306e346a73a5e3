// Fingers, the wheel, buttons and keys.
const SKIP = 5, ZOOM_STEP = 1.4; // s, and a factor
const TAP = 8, TAP_REACH = 30; // pixels
// Pixels of scrolling that double the size. A trackpad's pinch comes as scrolling with Ctrl held.
const WHEEL_DOUBLING = 400, PINCH_DOUBLING = 70;
const MOST_DOUBLINGS = 0.5; // in one event

function fromMiddle({ offsetX, offsetY, target }) {
  return { x: offsetX - target.clientWidth / 2, y: offsetY - target.clientHeight / 2 };
}

// A tap follows the car or the number under it, a drag moves the world, and two fingers zoom.
function listenToFingers(player) {
  const { camera, painter: { canvas } } = player, fingers = new Map();
  let isTap = false;
  const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
  canvas.onpointerdown = (event) => {
    isTap = !fingers.size;
    fingers.set(event.pointerId, fromMiddle(event));
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const last = fingers.get(event.pointerId), now = fromMiddle(event);
    if (!last || (isTap && distance(last, now) < TAP)) return;
    isTap = false;
    const other = [...fingers.values()].find((finger) => finger !== last);
    fingers.set(event.pointerId, now);
    camera.drag((now.x - last.x) / fingers.size, (now.y - last.y) / fingers.size);
    if (other && distance(last, other)) {
      camera.zoomBy(distance(now, other) / distance(last, other), { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 });
    }
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => fingers.delete(event.pointerId);
  // As a click, or a phone gives a tap near the picture's edge to the button beyond it.
  canvas.onclick = (event) => {
    const finger = { x: event.offsetX, y: event.offsetY, width: 0, height: 0 };
    const miss = (tag) => (overlap(tag, finger) ? 0 : distance(tag.body, finger));
    const [nearest] = [...player.tags.shown].sort((one, other) => miss(one) - miss(other));
    if (isTap && nearest && miss(nearest) < TAP_REACH) player.follow(player.race.cars.indexOf(nearest.body.car));
  };
}

function listenToWheel({ camera, painter: { canvas } }) {
  canvas.onwheel = (event) => {
    event.preventDefault();
    const doublings = -event.deltaY / (event.ctrlKey ? PINCH_DOUBLING : WHEEL_DOUBLING);
    camera.zoomBy(2 ** between(doublings, -MOST_DOUBLINGS, MOST_DOUBLINGS), fromMiddle(event));
  };
}

function listenToControls(player) {
  const buttons = {
    play: () => player.toggle(), camera: () => player.switchCamera(),
    slower: () => player.changeSpeed(-1), faster: () => player.changeSpeed(1),
    in: () => player.camera.zoomBy(ZOOM_STEP), out: () => player.camera.zoomBy(1 / ZOOM_STEP),
  };
  const keys = {
    " ": buttons.play, c: buttons.camera, C: buttons.camera, ArrowUp: buttons.faster, ArrowDown: buttons.slower,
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
