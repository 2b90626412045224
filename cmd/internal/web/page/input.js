/* exported listenToKeys, listenToPointer */
// Turns the browser's events into the viewer's input.

/** @type {Record<string, string | undefined>} */
const keyNames = {
  ArrowLeft: "Left", ArrowRight: "Right", ArrowUp: "Up", ArrowDown: "Down", Home: "Home", End: "End", PageUp: "PageUp",
  PageDown: "PageDown", Enter: "Enter", Escape: "Escape", Backspace: "Backspace", Delete: "Delete", " ": "Space",
};

/**
 * The keyboard is a hidden field, which has the focus while the viewer takes text. It brings up a phone's
 * keys, and does the composing and pasting. Tab, the function keys and every shortcut stay the browser's.
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLInputElement} keyboard
 * @param {(input: Input) => void} send
 */
function listenToKeys(canvas, keyboard, send) {
  window.addEventListener("keydown", (event) => {
    const typing = event.target === keyboard;
    const ours = typing || event.target === canvas || event.target === document.body && canvas.clientWidth > 0;
    const pans = event.ctrlKey && event.key.startsWith("Arrow") && !typing;
    const shortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    const name = keyNames[event.key];
    if (!ours || event.isComposing || shortcut && !pans) {
      return;
    }
    if (name && !(typing && name === "Space")) {
      send({ action: "key", key: name, shift: event.shiftKey && !typing, ctrl: pans });
      event.preventDefault();
    } else if (!typing && [...event.key].length === 1) {
      send({ action: "type", key: event.key });
      event.preventDefault();
    }
  });
  const takeText = () => {
    if (keyboard.value) {
      send({ action: "paste", key: keyboard.value });
      keyboard.value = "";
    }
  };
  keyboard.addEventListener("compositionend", takeText);
  keyboard.addEventListener("input", (event) => {
    if (!(event instanceof InputEvent && event.isComposing)) {
      takeText();
    }
  });
}

/**
 * One finger is the pointer. Two zoom and pan.
 * @param {HTMLCanvasElement} canvas
 * @param {(input: Input) => void} send
 */
function listenToPointer(canvas, send) {
  /** @type {Map<number, {x: number, y: number}>} */
  const down = new Map();
  let pinched = false;
  const away = { x: -1, y: -1 };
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
      send({ action: "release", ...away });
    } else {
      send({ action: "press", ...placeOf(event), shift: event.shiftKey || event.button > 0, touch: event.pointerType === "touch" });
    }
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!pinched) {
      send({ action: "move", ...placeOf(event) });
    }
    const before = down.size === 2 && grip();
    if (down.has(event.pointerId)) {
      down.set(event.pointerId, placeOf(event));
    }
    if (before) {
      const after = grip();
      send({ action: "press", ...before, shift: true, touch: true });
      send({ action: "move", ...after });
      send({ action: "release", ...after });
      send({ action: "scroll", ...after, notches: Math.log(before.apart / after.apart) / Math.log(1.3), touch: true });
    }
  });
  /** @param {PointerEvent} event */
  const lift = (event) => {
    down.delete(event.pointerId);
    send({ action: "release", ...(pinched || event.type === "pointercancel" ? away : placeOf(event)) });
    if (event.pointerType === "touch") { // so that no tip stays
      send({ action: "move", ...away });
    }
    pinched &&= down.size > 0;
  };
  canvas.addEventListener("pointerup", lift);
  canvas.addEventListener("pointercancel", lift);
  canvas.addEventListener("pointerleave", () => send({ action: "move", ...away }));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("mousedown", (event) => event.preventDefault()); // the page says where the focus goes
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
    if (event.metaKey || event.ctrlKey && ctrlIsDown) {
      return;
    }
    event.preventDefault();
    const sideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    let perNotch = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3;
    if (event.ctrlKey) {
      perNotch /= 4;
    }
    const notches = Math.max(-2, Math.min((sideways ? event.deltaX : event.deltaY) / perNotch, 2));
    send({ action: "scroll", x: event.offsetX, y: event.offsetY, notches, shift: sideways || event.shiftKey });
  }, { passive: false });
}
