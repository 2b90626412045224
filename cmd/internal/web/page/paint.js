/* exported Painter */
// Paints a draw list, as ../wasm/paint.go sends it.

const Kind = { clip: -1, box: 0, circle: 1, line: 2, polygon: 3, text: 4, image: 5 };

class Painter {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.context = Painter.contextOf(canvas);
    /** @type {CanvasRenderingContext2D[]} one for each image of the list */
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
      if (document.fonts.size < files.length) { // an earlier viewer may have brought them
        document.fonts.add(await new FontFace("Hindsight Go", file, { weight: i ? "bold" : "normal" }).load());
      }
    }
  }

  /**
   * @param {Painting} painting
   * @param {Point} size in the screen's pixels
   */
  paint({ top, numbers: bytes, texts: lines, bitmaps: news }, size) {
    const context = this.context;
    if (context.canvas.width !== size.x || context.canvas.height !== size.y) { // since to set them clears it
      Object.assign(context.canvas, { width: size.x, height: size.y });
    }
    for (const [n, bitmap] of news.entries()) {
      if (bitmap) {
        this.keep(n, new ImageData(new Uint8ClampedArray(bitmap.pixels.buffer), bitmap.width, bitmap.height));
      }
    }
    context.setTransform(1, 0, 0, 1, 0, -top);
    const numbers = new Float32Array(bytes.buffer);
    const texts = lines.split("\n").values();
    let images = 0;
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
        context.drawImage(this.bitmaps[images++].canvas, next(), next(), next(), next());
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
    this.context.font = `${bold ? "bold " : ""}${size}px "Hindsight Go", sans-serif`;
    this.context.fillText(text, x, y);
  }

  /**
   * @param {number} n
   * @param {ImageData} pixels
   */
  keep(n, pixels) {
    const { width, height } = pixels;
    if (this.bitmaps[n]?.canvas.width !== width || this.bitmaps[n].canvas.height !== height) {
      this.bitmaps[n] = Painter.contextOf(make("canvas", { width, height }));
    }
    this.bitmaps[n].putImageData(pixels, 0, 0);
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
