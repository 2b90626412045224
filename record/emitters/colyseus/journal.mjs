// The room's trace. A room wakes for each step with cold caches, and to encode events then costs twice as much as to
// encode many at once. So a step only copies the values, and the journal writes a batch five times a second.

/** @import { Fields } from "../hindsight.mjs" */
/** @import { MatchFolder } from "./folder.mjs" */
/** @import { Guard } from "./guard.mjs" */
import { Recorder } from "../hindsight.mjs";

const BATCH_SECONDS = 0.2;

export class Journal {
  /** Writes at once, and after whatever is waiting. */
  recorder;

  #files;
  #guard;
  /** @type {((recorder: Recorder) => void)[]} */
  #waiting = [];
  #lines = "";
  #lastFlush = -Infinity;

  /**
   * @param {MatchFolder} files @param {Fields} session @param {Guard} guard
   * @param {{ clock: () => number, onError?: (problem: string) => void }} options
   */
  constructor(files, session, guard, options) {
    this.#files = files;
    this.#guard = guard;
    const keep = (/** @type {string} */ line) => {
      this.#encodeWaiting(); // so that an event of the game's own comes after those that happened before it
      this.#lines += line;
    };
    this.recorder = new Recorder(keep, 1000, session, options);
  }

  /**
   * Adds an event, or a gap if its values cannot be had.
   * @param {string} what @param {number} t
   * @param {() => (recorder: Recorder) => void} copy Takes the values now, and returns the call that writes them later.
   */
  add(what, t, copy) {
    const write = this.#guard.attempt(what, copy);
    this.#waiting.push(write ?? ((recorder) => recorder.event("gap", { t, end: t, events: 1, reason: `cannot ${what}` })));
  }

  /** @param {number} now */
  flushIfDue(now) {
    if (now - this.#lastFlush < BATCH_SECONDS) return;
    this.#lastFlush = now;
    this.flush();
  }

  flush() {
    this.#encodeWaiting();
    const lines = this.#lines;
    this.#lines = "";
    if (lines === "") return;
    const isWritten = this.#guard.attempt("write the room's trace, which ends here", () => this.#files.extendServerFile(lines));
    if (!isWritten) this.recorder.close();
  }

  #encodeWaiting() {
    if (this.#waiting.length === 0) return;
    for (const write of this.#waiting.splice(0)) this.#guard.attempt("write an event", () => write(this.recorder));
  }
}
