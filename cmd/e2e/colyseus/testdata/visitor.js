// Runs in the example's page before its own scripts. It takes its time from clock.mjs, and plays as a person
// would: with keys that are held for a while, and clicks near whoever is painted. It ends the match after 12 s.
window.playOn = (address) => {
  window.problems = [];
  addEventListener("error", (event) => window.problems.push(event.message));
  addEventListener("unhandledrejection", (event) => window.problems.push(String(event.reason)));
  console.error = console.warn = (message) => window.problems.push(message);

  let now = 0;
  let onFrame;
  performance.now = () => now;
  window.requestAnimationFrame = (callback) => (onFrame = callback);
  window.cancelAnimationFrame = () => (onFrame = undefined);

  let painted = [];
  const { arc } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.arc = function (x, y, ...rest) {
    painted.push(this.getTransform().transformPoint({ x, y }));
    arc.call(this, x, y, ...rest);
  };

  const keys = ["KeyW", "", "KeyA", "KeyS", "", "KeyD"];
  let frames = 0;
  function play() {
    frames++;
    if (frames % 25 === 0) {
      for (const code of keys) dispatchEvent(new KeyboardEvent("keyup", { code }));
      dispatchEvent(new KeyboardEvent("keydown", { code: keys[(frames / 25) % keys.length] }));
    }
    if (frames % 20 === 0) {
      const canvas = document.querySelector("canvas");
      const { left, top, width } = canvas.getBoundingClientRect();
      const scale = width / canvas.width;
      canvas.dispatchEvent(new PointerEvent("pointerdown", { clientX: left + painted[0].x * scale, clientY: top + painted[0].y * scale }));
    }
    painted = [];
    onFrame(now);
    if (frames === 750) document.getElementById("end").click();
  }

  const clock = new WebSocket(address);
  const isOnTime = new Promise((resolve) => clock.addEventListener("message", resolve));
  const realFetch = fetch;
  window.fetch = (...args) => isOnTime.then(() => realFetch(...args)); // so that the match does not start without this page's clock
  clock.onmessage = ({ data }) => {
    now = Number(data);
    if (onFrame && now % 16 === 0) play();
    setTimeout(() => clock.send("done"));
  };
};
