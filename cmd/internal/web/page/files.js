/* exported FileTaker, complain, tellOfFile, forgetTakenFiles */
// Takes the files that are dropped or picked, in any order, and says what became of each.

/** @param {string} message */
function complain(message) {
  part("problem-text").textContent = message;
  part("problem").hidden = false;
}

/**
 * Says what became of a file, in place of anything said of it before.
 * @param {string} name
 * @param {string} outcome
 * @param {boolean} used it needs no more attention, so its line goes at the next key or click
 * @param {{label: string, act: () => void}} [offer]
 */
function tellOfFile(name, outcome, used, offer) {
  const list = element("#taken ul", HTMLUListElement);
  const line = make("li", { className: used ? "used" : "warning" }, make("span", {}, make("strong", {}, name), ": ", outcome));
  if (offer) {
    line.append(make("button", { type: "button", onclick: offer.act }, offer.label));
  }
  [...list.children].find((other) => other.querySelector("strong")?.textContent === name)?.remove();
  list.append(line);
  part("taken").hidden = false;
}

function forgetTakenFiles() {
  part("taken").querySelectorAll(".used").forEach((line) => line.remove());
  part("taken").hidden = !part("taken").querySelector("li");
}

class FileTaker {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    /** @type {File | undefined} a level that came before its recording */
    this.heldLevel = undefined;
    /** @type {File[]} notes files that did */
    this.heldNotes = [];
    /** Files that come while others are being opened wait their turn. */
    this.turn = Promise.resolve();

    const picker = element("#files", HTMLInputElement);
    picker.addEventListener("change", () => {
      this.take([...picker.files ?? []]);
      picker.value = "";
    });
    addEventListener("dragover", (event) => {
      if (event.dataTransfer?.types.includes("Files")) {
        event.preventDefault();
        document.body.classList.add("dropping");
      }
    });
    addEventListener("dragleave", () => document.body.classList.remove("dropping"));
    addEventListener("drop", (event) => this.takeDrop(event));
  }

  /** @param {DragEvent} event */
  takeDrop(event) {
    const items = [...event.dataTransfer?.items ?? []].filter((item) => item.kind === "file");
    const folders = items.map((item) => item.webkitGetAsEntry()).filter((entry) => entry?.isDirectory).map((entry) => entry?.name ?? "");
    if (items.length > 0) {
      event.preventDefault();
      document.body.classList.remove("dropping");
      this.take([...event.dataTransfer?.files ?? []].filter((file) => !folders.includes(file.name)), folders);
    }
  }

  /**
   * @param {File[]} files
   * @param {string[]} folders
   */
  take(files, folders = []) {
    this.turn = this.turn.then(() => this.takeNow(files, folders)).catch((error) => complain(`replay: ${messageOf(error)}`));
  }

  /**
   * @param {File[]} files
   * @param {string[]} folders
   */
  async takeNow(files, folders) {
    forgetTakenFiles();
    for (const name of folders) {
      tellOfFile(name, "It is a folder. Drop one of its files, or list them all with replay web FOLDER.", false);
    }
    const [level, ...otherLevels] = files.filter(({ name }) => /\.obj(\.gz)?$/i.test(name));
    const notes = files.filter(({ name }) => /(^|\.)notes( ?\(\d+\))?\.json$/i.test(name)); // a browser numbers a second download
    const recordings = files.filter((file) => file !== level && !otherLevels.includes(file) && !notes.includes(file));
    for (const other of otherLevels) {
      tellOfFile(other.name, "Not used, since a recording has one level.", false, { label: "Use it", act: () => this.take([other]) });
    }
    this.heldLevel = level ?? this.heldLevel;
    this.heldNotes.push(...notes);

    let opened = false;
    for (const file of recordings) {
      if (opened) {
        tellOfFile(file.name, "Not opened, since the page shows one recording at a time.", false, { label: "Open it", act: () => this.take([file]) });
      } else {
        opened = await this.attempt(file, () => this.app.openFile(file, this.heldLevel));
      }
    }
    const session = this.app.session;
    if (level && recordings.length === 0 && session) {
      await this.app.notesSaved(); // so that the new viewer finds them
      await this.attempt(level, () => this.app.addLevel(session, level));
    }
    if (this.heldLevel) {
      tellOfFile(this.heldLevel.name, "Kept as the level of the next recording that you drop or choose.", false);
    }
    await this.giveNotes();
  }

  /**
   * Opens something with any level that is held, and reports whether it could.
   * @param {File} file the one to blame if it cannot
   * @param {() => Promise<string | undefined>} open gives any problem of the level
   */
  async attempt(file, open) {
    const level = this.heldLevel;
    let levelProblem;
    try {
      levelProblem = await open();
    } catch (error) {
      tellOfFile(file.name, "Not opened: " + messageOf(error).replace(`${file.name}: `, ""), false);
      return false;
    }
    tellOfFile(file.name, "Opened.", true);
    if (level) {
      this.heldLevel = undefined;
      tellOfFile(level.name, levelProblem ? `Not used: ${levelProblem}` : `Used as the level of ${this.app.session?.source.name}.`, !levelProblem);
    }
    return true;
  }

  /** Gives the recording on show the notes files that are named after it. Another match's are only added on request. */
  async giveNotes() {
    const session = this.app.session;
    const name = session?.source.name.split("/").at(-1);
    for (const file of this.heldNotes.splice(0)) {
      const give = async () => {
        this.heldNotes = this.heldNotes.filter((other) => other !== file);
        await this.app.session?.addNotes(file);
      };
      if (session && file.name.startsWith(`${name}.`)) {
        await give();
      } else {
        this.heldNotes.push(file);
        tellOfFile(file.name, "Kept until the recording that it is named after is open.", false, session && { label: `Add to ${name}`, act: give });
      }
    }
  }
}
