/* exported addressOf */
// Keeps the page, its address and the open recording in step. The address says what is open, and the viewer says where in it.

/** @param {boolean} naming picks the parts that name a recording, or else the others */
function partOfAddress(naming) {
  const parts = [...new URLSearchParams(location.hash.slice(1))];
  return String(new URLSearchParams(parts.filter(([key]) => ["file", "local", "copy"].includes(key) === naming)));
}

/** Returns what names a recording: a file of the server's, or one that was dropped. It is empty for the page's own. */
const queryOfAddress = () => partOfAddress(true);

const placeOfAddress = () => partOfAddress(false);

/**
 * @param {Source} source
 * @param {string} fragment
 */
function addressOf(source, fragment) {
  return "#" + [source.query, fragment].filter(Boolean).join("&");
}

/** Safari lets the address change only 100 times in 30 seconds. */
const addressInterval = 350;

class App {
  constructor() {
    this.screen = new ViewerScreen();
    this.files = new FileTaker(this);
    /** @type {About | undefined} absent without a server */
    this.about = undefined;
    /** @type {Folder | undefined} */
    this.folder = undefined;
    /** @type {Session | undefined} the viewer on show */
    this.session = undefined;
    /**
     * What has been dropped, by the query that names it. The history's state has a copy, so that it outlasts a
     * reload. That cannot take the place of this, since Chromium loses a state with a file in it on Back and Forward.
     * @type {Map<string, Entry>}
     */
    this.dropped = new Map(history.state ? [[queryOfAddress(), history.state]] : []);
    /** Counts the times that the user has asked for something else. An opening that another has overtaken is dropped. */
    this.moves = 0;
    /** The viewer on show is no longer that of the address, so it must not change that. */
    this.leaving = false;
    this.addressTimer = 0;
    /** To leave the page might lose a note. */
    this.notesAtRisk = false;
  }

  async start() {
    this.listen();
    if (document.body.dataset.kind === "served") {
      /** @type {About} */
      const about = await (await askPromptly("about")).json();
      this.about = about;
      this.folder = about.file ? undefined : new Folder(about.folder);
    }
    await this.follow();
    await compiledViewer(); // so that it is ready for the first file
  }

  listen() {
    /** @type {(id: string, act: () => void) => void} */
    const onClick = (id, act) => part(id).addEventListener("click", act);
    onClick("pick", () => part("files").click());
    onClick("open-file", () => part("files").click());
    onClick("sample", () => this.files.take([new File([bytesIn(part("hindsight-sample"))], "sample.hsr")]));
    onClick("to-list", () => this.writeAddress());
    onClick("save-notes", () => this.session?.call("downloadNotes", null));
    onClick("dismiss", () => { part("problem").hidden = true; });
    onClick("dismiss-taken", () => {
      element("#taken ul", HTMLUListElement).replaceChildren();
      forgetTakenFiles();
    });
    addEventListener("beforeunload", (event) => {
      if (this.notesAtRisk) {
        event.preventDefault();
      }
    });
    addEventListener("popstate", () => this.follow().catch((error) => complain(`replay: ${messageOf(error)}`)));
  }

  /** Shows what the address says. */
  async follow() {
    const move = ++this.moves;
    const fragment = placeOfAddress();
    const query = queryOfAddress();
    const report = document.getElementById("hindsight-recording");
    // A link that has only a place is for the recording on show, unless the page has one of its own.
    const onlyPlace = fragment !== "" && query === "" && !report && !this.about?.file;
    part("problem").hidden = true;
    if (this.session && (onlyPlace || query === this.session.source.query)) {
      this.leaving = false;
      this.session.call("show", fragment);
      this.screen.wake();
      return;
    }
    this.leaving = true;
    try {
      const source = await this.sourceOf(query, this.dropped.get(query));
      if (source) {
        const levelProblem = await this.open(move, source, fragment || (report?.dataset.place ?? ""), () => {});
        if (levelProblem) {
          complain(`replay: ${levelProblem}`);
        }
        return await this.files.giveNotes();
      }
    } catch (error) {
      complain(`replay: ${messageOf(error)}`);
    }
    if (move === this.moves && (query || !document.getElementById("still"))) {
      await this.showStart();
    }
  }

  /**
   * Returns what a query names, if the page can reach it.
   * @param {string} query
   * @param {Entry | undefined} entry
   * @returns {Promise<Source | undefined>}
   */
  async sourceOf(query, entry) {
    const named = new URLSearchParams(query);
    const served = this.about?.file || named.get("file");
    const report = document.getElementById("hindsight-recording");
    let source;
    if (named.has("local")) {
      source = entry?.file && sourceOfBlob(entry.file.name, entry.file);
    } else if (this.about && served) {
      source = await servedSource(served, this.about);
    } else if (report) {
      source = sourceOfBlob(report.dataset.name ?? "", new Blob([bytesIn(report)]));
    }
    return source && { ...source, query, level: entry?.level ? levelOfFile(entry.level) : source.level };
  }

  /**
   * Opens a file as a new step of the history. It returns any problem of the level.
   * @param {File} file
   * @param {File | undefined} level
   */
  openFile(file, level) {
    const named = String(new URLSearchParams({ local: file.name }));
    let query = named;
    for (let copy = 2; this.dropped.has(query); copy++) { // another file may have had its name
      query = `${named}&copy=${copy}`;
    }
    // A link to a moment is for the file that it names, or if it names none for the first to be opened.
    const address = new URLSearchParams(location.hash.slice(1));
    const linked = !this.session && !address.has("file") && (address.get("local") ?? file.name) === file.name;
    return this.openEntry(query, { file, level }, linked ? placeOfAddress() : "", () => history.pushState({ file, level }, "", "#" + query));
  }

  /**
   * Opens the recording on show again, with a level. It returns any problem of that.
   * @param {Session} session
   * @param {File} level
   */
  addLevel({ source: { query }, fragment }, level) {
    const entry = { ...this.dropped.get(query), level };
    return this.openEntry(query, entry, fragment, () => history.replaceState(entry, ""));
  }

  /**
   * @param {string} query
   * @param {Entry} entry
   * @param {string} fragment
   * @param {() => void} enter puts it in the history
   */
  async openEntry(query, entry, fragment, enter) {
    const move = ++this.moves;
    const source = await this.sourceOf(query, entry);
    return source && this.open(move, source, fragment, () => {
      this.writeAddress(); // of the recording that is being left
      this.dropped.set(query, entry);
      enter();
    });
  }

  /**
   * Leaves the present recording only once the new one has opened. It returns any problem of the level.
   * @param {number} move
   * @param {Source} source
   * @param {string} fragment
   * @param {() => void} enter is called just before it is shown
   */
  async open(move, source, fragment, enter) {
    const ownReport = document.body.dataset.kind === "report" && source.query === "";
    part("opening-text").textContent = `Opening ${source.name}`;
    part("opening").hidden = ownReport;
    const session = new Session(this, source);
    const levelProblem = await session.start(fragment).finally(() => { part("opening").hidden = true; });
    if (move !== this.moves) {
      session.close();
      return "";
    }
    enter();
    this.replaceSession(session);
    part("extras").hidden = !ownReport;
    part("open-file").hidden = ownReport || this.folder !== undefined;
    if (!ownReport) {
      document.getElementById("still")?.remove();
      document.title = `Hindsight: ${source.name}`;
    }
    return levelProblem;
  }

  /** @param {Session | undefined} session */
  replaceSession(session) {
    this.session?.close();
    this.folder?.stop();
    this.session = session;
    this.leaving = false;
    this.notesAtRisk = false;
    part("start").hidden = session !== undefined;
    part("viewer").hidden = session === undefined;
    part("to-list").hidden = !session || !this.folder;
    part("open-file").hidden = true;
    part("save-notes").hidden = true;
    this.screen.attach(session);
  }

  async showStart() {
    this.replaceSession(undefined);
    document.title = "Hindsight";
    part("name").replaceChildren(make("h1", {}, "Hindsight"));
    part("controls").replaceChildren();
    const local = new URLSearchParams(location.hash.slice(1)).get("local");
    part("linked").hidden = local === null;
    part("linked").textContent = `This link is to a moment of ${local}. Drop that file here to see it.`;
    await this.folder?.read();
  }

  /** @param {Frame} frame */
  show(frame) {
    this.screen.show(frame);
    const served = this.session?.source.notes !== undefined;
    this.notesAtRisk = frame.saveFailed || frame.saving;
    part("save-notes").hidden = !(frame.saveFailed || frame.hasNotes && !served);
    // Until a recording is read, the viewer has not chosen what to show, and its place is worth keeping only if the user has.
    if (this.session && frame.fragment !== undefined && (frame.loaded || this.screen.touched)) {
      this.session.fragment = frame.fragment;
      this.addressTimer ||= setTimeout(() => this.writeAddress(), addressInterval);
    }
  }

  writeAddress() {
    clearTimeout(this.addressTimer);
    this.addressTimer = 0;
    if (this.session?.fragment && !this.leaving) {
      const { source, fragment } = this.session;
      if (addressOf(source, fragment) !== location.hash) {
        history.replaceState(this.dropped.get(source.query) ?? null, "", addressOf(source, fragment));
      }
    }
  }

  /** Waits a little for any notes to be saved. */
  async notesSaved() {
    for (let waits = 0; this.notesAtRisk && waits < 40; waits++) {
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }

  choose() {
    if (this.folder) {
      part("to-list").click();
    } else {
      part("files").click();
    }
  }
}

// The timer lets a report's story be painted before any of this work starts.
setTimeout(() => new App().start().catch((error) => complain(`replay: ${messageOf(error)}`)));
