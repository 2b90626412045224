/* exported Painter */
// Paints a draw list, as ../wasm/paint.go sends it.

const Kind = { clip: -1, box: 0, circle: 1, line: 2, polygon: 3, text: 4, image: 5 };

class Painter {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.context = Painter.contextOf(canvas);
    /** @type {{context: CanvasRenderingContext2D, pixels: ImageData, changed: boolean}[]} */
    this.bitmaps = [];
  }

  /** @param {HTMLCanvasElement} canvas */
  static contextOf(canvas) {
    const context = canvas.getContext("2d", { alpha: false });
    if (!context) {
      throw new Error("this browser has no 2D canvas");
    }
    return context;
  }

  /**
   * Makes the viewer's own fonts known, by which it has measured its text.
   * @param {Uint8Array<ArrayBuffer>[]} files
   */
  static async addFonts(files) {
    for (const [i, file] of files.entries()) {
      document.fonts.add(await new FontFace("Hindsight Go", file, { weight: i ? "bold" : "normal" }).load());
    }
  }

  /**
   * @param {number} n
   * @param {number} width
   * @param {number} height
   */
  pixels(n, width, height) {
    let bitmap = this.bitmaps[n];
    if (!bitmap || bitmap.pixels.width !== width || bitmap.pixels.height !== height) {
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      bitmap = { context: Painter.contextOf(canvas), pixels: new ImageData(width, height), changed: true };
      this.bitmaps[n] = bitmap;
    }
    bitmap.changed = true;
    return bitmap.pixels.data;
  }

  /**
   * @param {Uint8Array} bytes
   * @param {string} lines
   */
  paint(bytes, lines) {
    const context = this.context;
    const numbers = new Float32Array(bytes.buffer);
    const texts = lines.split("\n").values();
    const bitmaps = this.bitmaps.values();
    let at = 0;
    const next = () => numbers[at++];

    context.fontKerning = "none";
    context.textRendering = "geometricPrecision";
    context.lineJoin = "round";
    context.save();
    while (at < numbers.length) {
      const kind = next();
      if (kind === Kind.clip) {
        context.restore();
        context.save();
        context.beginPath();
        context.rect(next(), next(), next(), next());
        context.clip();
        continue;
      }
      const color = "#" + next().toString(16).padStart(6, "0") + next().toString(16).padStart(2, "0");
      context.fillStyle = color;
      if (kind === Kind.box) {
        context.fillRect(next(), next(), next(), next());
      } else if (kind === Kind.text) {
        this.text(texts.next().value ?? "", next(), next(), next(), next() > 0);
      } else if (kind === Kind.image) {
        this.image(bitmaps.next().value, next(), next(), next(), next());
      } else {
        this.shape(kind, color, next);
      }
    }
    context.restore();
  }

  /**
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {number} size
   * @param {boolean} bold
   */
  text(text, x, y, size, bold) {
    this.context.font = `${bold ? "bold " : ""}${size}px "Hindsight Go"`;
    this.context.fillText(text, x, y);
  }

  /**
   * @param {Painter["bitmaps"][number] | undefined} bitmap
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   */
  image(bitmap, x, y, width, height) {
    if (bitmap?.changed) {
      bitmap.context.putImageData(bitmap.pixels, 0, 0);
      bitmap.changed = false;
    }
    if (bitmap) {
      this.context.drawImage(bitmap.context.canvas, x, y, width, height);
    }
  }

  /**
   * Draws a circle, a line or a polygon.
   * @param {number} kind
   * @param {string} color
   * @param {() => number} next
   */
  shape(kind, color, next) {
    const context = this.context;
    context.beginPath();
    if (kind === Kind.circle) {
      context.arc(next(), next(), Math.max(0, next()), 0, 2 * Math.PI);
    }
    const width = next();
    for (let count = kind === Kind.circle ? 0 : next(); count > 0; count--) {
      context.lineTo(next(), next());
    }
    if (width === 0) {
      context.fill();
      return;
    }
    context.strokeStyle = color;
    context.lineWidth = width;
    context.stroke();
  }
}
