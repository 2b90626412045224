/* exported ViewerScreen */
// The part of the page that shows a viewer. It asks for a frame only when something has changed, and for one at a time.

class ViewerScreen {
  constructor() {
    /** @type {Session | undefined} the viewer on show */
    this.session = undefined;
    this.scene = new Painter(element("#scene", HTMLCanvasElement));
    this.timeline = new Painter(element("#timeline", HTMLCanvasElement));
    /** @type {Input[]} since the last request */
    this.inputs = [];
    /** @type {{scene: Point, timeline: Point} | undefined} the sizes, in the screen's pixels, of a frame that has yet to come */
    this.requested = undefined;
    /** The user has worked the viewer on show. */
    this.touched = false;
    this.stale = false;
    this.scheduled = false;
    /** Names the row that was last brought into view. */
    this.revealed = "";
    /** @type {Record<string, string>} regions that have come while a report's own story is on show */
    this.heldBack = {};

    /** @param {Input} input */
    const send = (input) => this.send(input);
    listenToControls(send);
    listenToKeys(send);
    for (const { context: { canvas } } of [this.scene, this.timeline]) {
      listenToPointer(canvas, send);
      canvas.addEventListener("pointermove", (event) => placeTip(event));
      new ResizeObserver(() => this.wake()).observe(canvas);
    }
    this.watchDensity();
  }

  watchDensity() {
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", () => {
      this.wake();
      this.watchDensity();
    }, { once: true });
  }

  /** @param {Session | undefined} session */
  attach(session) {
    this.session = session;
    this.inputs = [];
    this.requested = undefined;
    this.touched = false;
    this.revealed = "";
    element("#dialog", HTMLDialogElement).close();
    part("message").replaceChildren();
    part("viewer").ariaBusy = "true";
    this.wake();
  }

  /** @param {Input} input */
  send(input) {
    if (input.action === "move" && this.inputs.at(-1)?.action === "move") { // only the newest matters
      this.inputs.pop();
    }
    if (input.action !== "move" && input.action !== "release") {
      this.touched = true;
      forgetTakenFiles();
    }
    this.inputs.push(input);
    this.stale = true;
    this.request();
  }

  wake() {
    this.stale = true;
    if (!this.scheduled) {
      this.scheduled = true;
      requestAnimationFrame(() => {
        this.scheduled = false;
        this.request();
      });
    }
  }

  request() {
    if (!this.session || this.requested || !this.stale) {
      return;
    }
    const density = devicePixelRatio;
    /** @param {Painter} painter */
    const pixelsOf = ({ context: { canvas } }) => ({ x: Math.round(canvas.clientWidth * density), y: Math.round(canvas.clientHeight * density) });
    /** @param {Point} pixels */
    const inCSS = ({ x, y }) => ({ x: x / density, y: y / density });
    const [scene, timeline] = [pixelsOf(this.scene), pixelsOf(this.timeline)];
    const roomy = matchMedia("(min-width: 1000px) and (min-height: 860px)").matches;
    this.requested = { scene, timeline };
    this.stale = false;
    this.session.call("frame", { inputs: this.inputs.splice(0), scene: inCSS(scene), timeline: inCSS(timeline), density, roomy });
  }

  /** @param {Frame} frame */
  show(frame) {
    const sizes = this.requested;
    this.requested = undefined;
    if (this.inputs.length > 0) { // the viewer works on the next frame while this one is painted
      this.request();
    } else if (frame.animating || this.stale) {
      this.wake();
    }
    // The story that a report came with stays until the viewer has its own.
    if (!frame.loaded && document.getElementById("still")) {
      this.heldBack = { ...this.heldBack, ...frame.regions };
      frame.regions = {};
    } else {
      frame.regions = { ...this.heldBack, ...frame.regions };
      this.heldBack = {};
      document.getElementById("still")?.remove();
      document.body.classList.add("live");
    }
    const viewer = part("viewer");
    viewer.classList.toggle("report", frame.report);
    viewer.classList.toggle("crowded", frame.crowded);
    viewer.ariaBusy = String(!frame.loaded);
    part("timeline").style.height = `${Math.ceil(frame.timelineHeight)}px`;
    this.showRegions(frame.regions);
    if (sizes) {
      this.scene.paint(frame.scene, sizes.scene);
      this.timeline.paint(frame.timeline, sizes.timeline);
    }
    if (frame.copy) {
      copyText(frame.copy).catch((error) => complain(`It could not be copied after all: ${messageOf(error)}`));
    }
  }

  /** @param {Record<string, string>} regions */
  showRegions(regions) {
    const inRows = document.activeElement?.matches(".opens");
    for (const [id, html] of Object.entries(regions)) {
      morph(part(id), html);
    }
    if ("dialog" in regions) {
      showDialog(regions.dialog !== "");
    }
    if ("spoken" in regions) { // which changes with the selection
      part("reading").scrollTop = 0;
    }
    if ("lists" in regions) {
      this.revealRow(inRows === true);
    }
  }

  /**
   * Scrolls the list, and nothing around it, to a row that has been chosen or to the start of other rows.
   * @param {boolean} takeFocus
   */
  revealRow(takeFocus) {
    const rows = document.querySelector("#lists .rows");
    const chosen = rows?.querySelector("[aria-current]");
    const row = chosen ?? rows?.querySelector("tbody tr");
    const name = [rows?.querySelector("table")?.ariaLabel, row?.getAttribute("data-value"), row?.firstChild?.textContent].join();
    if (!rows || !row || name === this.revealed) {
      return;
    }
    const [box, own] = [rows.getBoundingClientRect(), row.getBoundingClientRect()];
    const room = Math.min(own.height, 40); // for the headings above it, and a glimpse of the next row
    if (!chosen) {
      rows.scrollTop = 0;
    } else if (own.top < box.top + room || own.bottom > box.bottom) {
      rows.scrollTop += own.top - box.top - Math.max(room, (box.height - own.height) / 2);
    }
    this.revealed = name;
    if (takeFocus) {
      chosen?.querySelector("button")?.focus({ preventScroll: true });
    }
  }
}

/** @param {boolean} open */
function showDialog(open) {
  const dialog = element("#dialog", HTMLDialogElement);
  if (!open) {
    dialog.close();
    return;
  }
  if (!dialog.open) {
    dialog.showModal();
  }
  const field = dialog.querySelector("input, textarea");
  if ((field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) && field.value === field.defaultValue) {
    field.focus();
    field.setSelectionRange(field.value.length, field.value.length);
  }
}

/**
 * Keeps the tip beside the pointer, on the side that has more room.
 * @param {PointerEvent} event
 */
function placeTip({ clientX: x, clientY: y }) {
  const [toLeft, above] = [x > innerWidth / 2, y > innerHeight / 2];
  part("tip").style.inset = [
    above ? "auto" : `${y + 18}px`, toLeft ? `${innerWidth - x + 8}px` : "auto",
    above ? `${innerHeight - y + 10}px` : "auto", toLeft ? "auto" : `${x + 14}px`,
  ].join(" ");
}
