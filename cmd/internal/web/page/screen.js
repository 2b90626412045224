/* exported ViewerScreen */
// The canvas and what goes with it. It draws only when something has changed.

class ViewerScreen {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    this.canvas = element("canvas", HTMLCanvasElement);
    this.keyboard = element("#keyboard", HTMLInputElement);
    this.painter = new Painter(this.canvas);
    this.drawing = false; // a frame has been asked for, and has not come
    this.scheduled = false;
    this.stale = false;
    this.typing = false;
    this.pixels = { width: 0, height: 0 };

    /** @param {Input} input */
    const send = (input) => this.send(input);
    listenToKeys(this.canvas, this.keyboard, send);
    listenToPointer(this.canvas, send);
    new ResizeObserver(() => this.wake()).observe(this.canvas);
    this.watchDensity();
  }

  watchDensity() {
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", () => {
      this.wake();
      this.watchDensity();
    }, { once: true });
  }

  /**
   * A key or a click is acted on at once, since only then may a page copy, or bring up a chooser or a keyboard.
   * @param {Input} input
   */
  send(input) {
    this.viewer.input(input);
    this.stale = true;
    if (input.action === "move" || input.action === "scroll" || input.shift) {
      this.wake();
      return;
    }
    this.draw();
    this.focus();
  }

  focus() {
    (this.typing ? this.keyboard : this.canvas).focus({ preventScroll: true });
  }

  wake() {
    this.stale = true;
    if (!this.scheduled) {
      this.scheduled = true;
      requestAnimationFrame(() => {
        this.scheduled = false;
        this.draw();
      });
    }
  }

  draw() {
    const { width, height } = this.canvas.getBoundingClientRect();
    if (this.drawing || !this.stale || width === 0 || height === 0) {
      return;
    }
    this.drawing = true;
    this.stale = false;
    this.pixels = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
    this.viewer.frame(this.pixels.width / devicePixelRatio, this.pixels.height / devicePixelRatio, devicePixelRatio);
  }

  /**
   * @param {Uint8Array} numbers
   * @param {string} texts
   */
  paint(numbers, texts) {
    if (this.canvas.width !== this.pixels.width || this.canvas.height !== this.pixels.height) { // which clears it
      Object.assign(this.canvas, this.pixels);
    }
    this.painter.paint(numbers, texts);
  }

  /** @param {boolean} animating */
  drawn(animating) {
    this.drawing = false;
    if (animating || this.stale) {
      this.wake();
    }
  }

  /** @param {Status} status */
  tell(status) {
    const account = element("#account", HTMLElement);
    if (account.textContent !== status.account) {
      account.textContent = status.account;
      element("#spoken", HTMLElement).textContent = status.account.split("\n\n").slice(0, 2).join(". ");
    }
    if (status.typing !== this.typing) {
      this.typing = status.typing;
      this.focus();
    }
    this.canvas.ariaBusy = String(!status.loaded);
  }
}
