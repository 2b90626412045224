/* exported listenToPointer */
// Turns the mouse, the wheel and fingers on a canvas into the viewer's input.

/**
 * One finger is the pointer. Two zoom and pan.
 * @param {HTMLCanvasElement} canvas
 * @param {(input: Input) => void} sendAny
 */
function listenToPointer(canvas, sendAny) {
  /** @param {Input} input */
  const send = (input) => sendAny({ ...input, canvas: canvas.id });
  /** @type {Map<number, {x: number, y: number}>} */
  const down = new Map();
  let pinched = false;
  /** @param {MouseEvent} event */
  const placeOf = (event) => ({ x: event.offsetX, y: event.offsetY });
  const grip = () => {
    const [a, b] = down.values();
    return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, apart: Math.hypot(a.x - b.x, a.y - b.y) + 1 };
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button > 2) { // back and forward
      return;
    }
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, placeOf(event));
    pinched = down.size > 1;
    if (pinched) {
      send({ action: "release" });
    } else {
      send({ action: "press", at: placeOf(event), shift: event.shiftKey || event.button > 0, touch: event.pointerType === "touch" });
    }
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!pinched) {
      send({ action: "move", at: placeOf(event) });
    }
    const before = down.size === 2 && grip();
    if (down.has(event.pointerId)) {
      down.set(event.pointerId, placeOf(event));
    }
    if (before) {
      const after = grip();
      send({ action: "press", at: before, shift: true, touch: true });
      send({ action: "move", at: after });
      send({ action: "release", at: after });
      send({ action: "scroll", at: after, notches: Math.log(before.apart / after.apart) / Math.log(1.3), touch: true });
    }
  });
  /** @param {PointerEvent} event */
  const lift = (event) => {
    down.delete(event.pointerId);
    send({ action: "release", at: pinched || event.type === "pointercancel" ? undefined : placeOf(event) });
    if (event.pointerType === "touch") { // so that no tip stays
      send({ action: "move" });
    }
    pinched &&= down.size > 0;
  };
  canvas.addEventListener("pointerup", lift);
  canvas.addEventListener("pointercancel", lift);
  canvas.addEventListener("pointerleave", () => send({ action: "move" }));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  listenToWheel(canvas, send);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {(input: Input) => void} send
 */
function listenToWheel(canvas, send) {
  // A pinch on a trackpad comes as the wheel with Ctrl. With the key really down, that is the browser's zoom.
  let ctrlIsDown = false;
  window.addEventListener("keydown", (event) => { ctrlIsDown = event.ctrlKey; });
  window.addEventListener("keyup", (event) => { ctrlIsDown = event.ctrlKey; });
  window.addEventListener("blur", () => { ctrlIsDown = false; });
  canvas.addEventListener("wheel", (event) => {
    // Where the page itself scrolls, the wheel is for that.
    const scrolls = document.documentElement.scrollHeight > innerHeight + 1 && !event.ctrlKey;
    if (event.metaKey || event.ctrlKey && ctrlIsDown || scrolls) {
      return;
    }
    event.preventDefault();
    const sideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    let perNotch = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3;
    if (event.ctrlKey) {
      perNotch /= 4;
    }
    const notches = Math.max(-2, Math.min((sideways ? event.deltaX : event.deltaY) / perNotch, 2));
    send({ action: "scroll", at: { x: event.offsetX, y: event.offsetY }, notches, shift: sideways || event.shiftKey });
  }, { passive: false });
}
