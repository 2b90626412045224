/* exported Session, compiledViewer */
// One recording in a viewer of its own. To open another starts afresh, so nothing of one match can show in the next.

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiling;

/** Compiles the viewer that the page carries, once. */
function compiledViewer() {
  compiling ??= (async () => {
    const packed = new Blob([tightBytesIn(part("hindsight-code"))]);
    const code = packed.stream().pipeThrough(new DecompressionStream("gzip"));
    return WebAssembly.compileStreaming(new Response(code, { headers: { "Content-Type": "application/wasm" } }));
  })();
  return compiling;
}

/** @implements {Page} */
class Session {
  /**
   * @param {App} app
   * @param {Source} source
   */
  constructor(app, source) {
    this.app = app;
    this.source = source;
    const scripts = [part("hindsight-loader").textContent ?? "", "\n", part("hindsight-worker").textContent ?? ""];
    this.script = URL.createObjectURL(new Blob(scripts, { type: "text/javascript" }));
    this.worker = new Worker(this.script);
    this.worker.onmessage = ({ data }) => this.answer(data.id, data.name, data.args);
    this.worker.onerror = (event) => this.failed(`the viewer has stopped: ${event.message}`);
    /** @type {PromiseWithResolvers<string>} settles when the recording has opened, with any problem of its level */
    this.opening = Promise.withResolvers();
    this.isOpen = false;
    /** @type {(nothing: undefined) => void} */
    this.onTookFile = () => {};
    /** The place on show, as the end of an address. */
    this.fragment = "";
  }

  /**
   * Settles as this.opening does.
   * @param {string} fragment
   */
  async start(fragment) {
    const { name, follow, byDesign, notes, level } = this.source;
    this.fragment = fragment;
    const module = await compiledViewer().catch((error) => {
      throw new Error(`the viewer cannot run in this browser: ${messageOf(error)}`);
    });
    this.post({ module, opening: { name, follow, byDesign, served: notes !== undefined, levelName: level?.name ?? "", fragment } });
    return this.opening.promise;
  }

  /** @param {ToWorker} message */
  post(message) {
    this.worker.postMessage(message);
  }

  /**
   * @template {keyof ViewerCalls} Name
   * @param {Name} call
   * @param {ViewerCalls[Name]} argument
   */
  call(call, argument) {
    this.post({ call, argument });
  }

  /**
   * Carries out a call of the viewer's.
   * @param {number} id
   * @param {keyof Page} name
   * @param {unknown[]} args
   */
  async answer(id, name, args) {
    try {
      this.post({ id, value: await Reflect.apply(this[name], this, args) });
    } catch (error) {
      this.post({ id, error: messageOf(error) });
    }
  }

  /** Lets the viewer finish a report or a save of the notes, and then ends it. */
  close() {
    if (this.isOpen) {
      this.call("close", null);
    } else {
      this.closed();
    }
  }

  closed() {
    this.worker.terminate();
    URL.revokeObjectURL(this.script);
  }

  /** @type {Page["opened"]} */
  async opened(levelProblem, fonts) {
    await Painter.addFonts(fonts);
    this.isOpen = true;
    this.opening.resolve(levelProblem);
  }

  /** @param {string} message */
  failed(message) {
    this.closed();
    if (this.isOpen) {
      complain(`replay: ${message}`);
    } else {
      this.opening.reject(new Error(message));
    }
  }

  wake() {
    if (this.app.session === this) {
      this.app.screen.wake();
    }
  }

  /** @param {Frame} frame */
  show(frame) {
    if (this.app.session === this) {
      this.app.show(frame);
    }
  }

  size() {
    return this.source.size();
  }

  /** @type {Page["read"]} */
  read(offset, length) {
    return this.source.read(offset, length);
  }

  /** @type {Page["notes"]} */
  notes(saved) {
    return this.source.notes?.(saved);
  }

  level() {
    return this.source.level?.read();
  }

  /** @type {Page["download"]} */
  download(name, bytes) {
    download(name, bytes);
  }

  /** @param {File} file */
  async addNotes(file) {
    this.call("addNotes", { name: file.name, text: await file.text() });
    await new Promise((resolve) => { this.onTookFile = resolve; });
  }

  /** @type {Page["tookFile"]} */
  tookFile(name, outcome, used) {
    tellOfFile(name, outcome, used);
    this.app.notesAtRisk ||= used; // until a frame says that they are saved
    this.onTookFile(undefined);
  }

  /**
   * The link of a page on disk is only its name, since its path would mean nothing to anyone else, and may give a user's name away.
   * @param {string} fragment
   */
  linkTo(fragment) {
    const link = new URL(addressOf(this.source, fragment), location.href);
    return link.protocol === "file:" ? link.pathname.split("/").at(-1) + link.hash : link.href;
  }

  choose() {
    this.app.choose();
  }

  program() {
    return { code: part("hindsight-code").textContent ?? "", loader: part("hindsight-loader").textContent ?? "" };
  }

  /** @param {string} prefix */
  storedUnder(prefix) {
    return JSON.stringify(Object.fromEntries(Object.entries(localStorage).filter(([key]) => key.startsWith(prefix))));
  }

  /** @type {Page["store"]} */
  store(key, value) {
    if (value === "") {
      localStorage.removeItem(key);
    } else {
      localStorage.setItem(key, value);
    }
  }
}
