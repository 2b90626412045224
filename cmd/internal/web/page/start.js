// Starts the viewer, and keeps the page, its address and the open recording in step.

/** @implements {Page} */
class App {
  constructor() {
    /** @type {ViewerScreen | undefined} */
    this.screen = undefined;
    /** @type {Source | undefined} */
    this.source = undefined;
    /** @type {(viewer: Viewer) => void} */
    this.ready = () => {};
    /** @type {Promise<Viewer>} */
    this.viewer = new Promise((resolve) => { this.ready = resolve; }).then(async (viewer) => {
      await Painter.addFonts(viewer.fonts);
      this.screen = new ViewerScreen(viewer);
      return viewer;
    });
    /** @type {{file: string, follow: boolean, level: boolean, byDesign: string} | undefined} what the server, if there is one, was given */
    this.about = undefined;
    this.listing = new AbortController();
    this.addressTimer = 0;
    this.notesAtRisk = false; // to leave the page might lose a note
    this.download = download;
    this.idle = idle;
    this.painted = painted;
    this.storedUnder = storedUnder;
    this.store = store;
    this.messageOf = messageOf;
  }

  async start() {
    this.listen();
    this.runViewer().catch((error) => this.failed(`The viewer cannot run in this browser: ${messageOf(error)}`));
    if ("served" in document.body.dataset) {
      this.about = await (await ask("about")).json();
    }
    await this.follow();
  }

  async runViewer() {
    const packed = new Blob([tightBytesIn(element("#hindsight-viewer", HTMLElement))]);
    const code = new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")), { headers: { "Content-Type": "application/wasm" } });
    const go = new Go();
    const { instance } = await WebAssembly.instantiateStreaming(code, go.importObject);
    await go.run(instance);
    this.failed("The viewer has stopped, perhaps for lack of memory. Reload the page.");
  }

  listen() {
    /** @param {Promise<void>} work */
    const reporting = (work) => work.catch((error) => this.failed(`replay: ${messageOf(error)}`));
    const files = element("#files", HTMLInputElement);
    files.addEventListener("change", () => {
      reporting(this.openFiles([...files.files ?? []]));
      files.value = "";
    });
    document.querySelector("#pick")?.addEventListener("click", () => files.click());
    element("#dismiss", HTMLElement).addEventListener("click", () => { element("#problem", HTMLElement).hidden = true; });
    element("#save-notes", HTMLElement).addEventListener("click", async () => (await this.viewer).notes());
    window.addEventListener("beforeunload", (event) => {
      if (this.notesAtRisk) {
        event.preventDefault();
      }
    });
    window.addEventListener("hashchange", () => reporting(this.follow()));
    window.addEventListener("dragover", (event) => {
      event.preventDefault();
      document.documentElement.classList.add("dropping");
    });
    window.addEventListener("dragleave", () => document.documentElement.classList.remove("dropping"));
    window.addEventListener("drop", (event) => {
      event.preventDefault();
      document.documentElement.classList.remove("dropping");
      const folder = [...event.dataTransfer?.items ?? []].map((item) => item.webkitGetAsEntry()).find((entry) => entry?.isDirectory);
      if (folder) {
        this.failed(`replay: ${folder.name} is a folder: drop one of its files, or list them all with replay web FOLDER`);
        return;
      }
      reporting(this.openFiles([...event.dataTransfer?.files ?? []]));
    });
  }

  /** Shows what the address says. A file that was dropped is in the history's state, and so outlasts a reload. */
  async follow() {
    clearTimeout(this.addressTimer);
    const fragment = location.hash.slice(1);
    const served = this.about && (this.about.file || new URLSearchParams(fragment).get("file"));
    const report = document.querySelector("#hindsight-recording");
    /** @type {{file: File, level?: Level} | null} */
    const dropped = history.state;
    const isOpen = this.source && (dropped ? dropped.file.name === this.source.name : !served || served === this.source.name);

    if (this.about && !served && !dropped) {
      await this.showList();
    } else if (isOpen) {
      this.showViewer();
      (await this.viewer).show(fragment);
    } else if (dropped) {
      await this.open({ ...sourceOfBlob(dropped.file.name, dropped.file), ...dropped }, fragment);
    } else if (this.about && served) {
      await this.open(await servedSource(served, this.about), fragment);
    } else if (report instanceof HTMLElement) {
      await this.open(sourceOfBlob(report.dataset.name ?? "", new Blob([bytesIn(report)])), fragment || (report.dataset.place ?? ""));
    }
  }

  async showList() {
    element("#viewer", HTMLElement).hidden = true;
    element("#still", HTMLElement).hidden = false;
    document.title = "Hindsight";
    this.listing.abort();
    this.listing = new AbortController();
    await fillList(this.listing.signal);
  }

  showViewer() {
    this.listing.abort();
    document.title = `Hindsight: ${this.source?.name}`;
    element("#still", HTMLElement).hidden = true;
    element("#viewer", HTMLElement).hidden = false;
    element("#to-list", HTMLElement).hidden = !this.about || this.about.file !== "";
    this.screen?.focus();
    this.wake();
  }

  /**
   * Takes a recording, a level for the one that is open, or both.
   * @param {File[]} files
   */
  async openFiles(files) {
    const levelFile = files.find((file) => /\.obj(\.gz)?$/i.test(file.name));
    const file = files.find((other) => other !== levelFile);
    const level = levelFile && { name: levelFile.name, bytes: new Uint8Array(await levelFile.arrayBuffer()) };
    // A link to a moment is for the first file that is opened after it.
    const fragment = file && this.source ? "" : location.hash.slice(1);
    if (file) {
      await this.open({ ...sourceOfBlob(file.name, file), file, level }, fragment);
    } else if (level && this.source) {
      await this.open({ ...this.source, level }, fragment);
    } else if (level) {
      throw new Error(`${level.name} is a level: drop a recording along with it`);
    }
  }

  /**
   * @param {Source} source
   * @param {string} fragment
   */
  async open(source, fragment) {
    element("#problem", HTMLElement).hidden = true;
    element("#progress-text", HTMLElement).textContent = `Opening ${source.name}`;
    element("#progress", HTMLElement).hidden = false;
    (await this.viewer).open(source, fragment);
  }

  /** @param {Source} source */
  opened(source) {
    this.source = source;
    element("#progress", HTMLElement).hidden = true;
    this.showViewer();
  }

  /** @param {string} message */
  failed(message) {
    element("#progress", HTMLElement).hidden = true;
    element("#problem-text", HTMLElement).textContent = message;
    element("#problem", HTMLElement).hidden = false;
  }

  /** @param {Status} status */
  tell(status) {
    this.screen?.tell(status);
    const served = this.source?.notes !== undefined;
    this.notesAtRisk = status.saveFailed || served && status.saving;
    element("#unsaved", HTMLElement).hidden = !status.saveFailed;
    element("#save-notes", HTMLElement).hidden = served && !status.saveFailed;
    clearTimeout(this.addressTimer);
    if (status.placed && status.loaded) { // browsers limit how often the address may change
      this.addressTimer = setTimeout(() => this.setAddress(status.fragment), 150);
    }
  }

  /** @param {string} fragment */
  setAddress(fragment) {
    if (element("#viewer", HTMLElement).hidden) {
      return;
    }
    const { file, level } = this.source ?? {};
    try {
      history.replaceState(file ? { file, level } : null, "", this.linkTo(fragment));
    } catch { // some browsers have no room for the file
      history.replaceState(null, "", this.linkTo(fragment));
    }
  }

  /** @param {string} fragment */
  linkTo(fragment) {
    const inFolder = this.source?.notes && this.about?.file === "";
    const file = inFolder ? new URLSearchParams({ file: this.source?.name ?? "" }) + "&" : "";
    return new URL("#" + file + fragment, location.href).href;
  }

  choose() {
    if (this.about?.file === "") {
      location.hash = "";
    } else {
      element("#files", HTMLInputElement).click();
    }
  }

  /** @param {string} text */
  copy(text) {
    copyText(text).catch((error) => this.failed(`It could not be copied after all: ${messageOf(error)}`));
  }

  wake() {
    this.screen?.wake();
  }

  /** @type {Page["pixels"]} */
  pixels(n, width, height) {
    return this.screen?.painter.pixels(n, width, height) ?? new Uint8ClampedArray();
  }

  /** @type {Page["paint"]} */
  paint(numbers, texts) {
    this.screen?.paint(numbers, texts);
  }

  /** @param {boolean} animating */
  drawn(animating) {
    this.screen?.drawn(animating);
  }
}

document.addEventListener("DOMContentLoaded", () => {
  const app = new App();
  globalThis.hindsightPage = app;
  app.start().catch((error) => app.failed(`replay: ${messageOf(error)}`));
});
