// The client's end of a hand-over: the last minute of its events, and their way to the room.

/** @import { Cover } from "./protocol.mjs" */
import { BEGIN, END, PIECE, PIECE_BYTES } from "./protocol.mjs";

const KEPT_SECONDS = 60;
/** With very many entities, less than a minute is kept. */
const KEPT_CHARACTERS = 10 << 20;
const ANSWER_MS = 60_000;

/** @typedef {{ time: number, line: string }} Entry */

export class Outbox {
  #room;
  /** @type {Entry[]} What has not been handed over, the oldest first. */
  #entries = [];
  #characters = 0;
  /** The room has every event before the first of the entries. */
  #continues = false;

  /** @param {any} room */
  constructor(room) {
    this.#room = room;
  }

  /**
   * Takes the next place in the order of events. Its line can be filled in later in the same task.
   * @param {number} time
   */
  reserve(time) {
    // Old entries go a second's worth at a time, since each removal moves all the others.
    if (time - this.#entries[0]?.time > KEPT_SECONDS + 1 || this.#characters > KEPT_CHARACTERS) this.#dropOldest(time);
    const entry = { time, line: "" };
    this.#entries.push(entry);
    return entry;
  }

  /** @param {Entry} entry @param {string} line */
  fill(entry, line) {
    entry.line = line;
    this.#characters += line.length;
  }

  /** @param {number} now */
  #dropOldest(now) {
    const from = Math.max(now - KEPT_SECONDS, this.#entries[0].time + 1);
    const firstKept = this.#entries.findIndex(({ time }) => time >= from);
    this.#take(firstKept < 0 ? this.#entries.length : firstKept);
    this.#continues = false;
  }

  /** @param {number} count */
  #take(count) {
    const taken = this.#entries.splice(0, count);
    for (const { line } of taken) this.#characters -= line.length;
    return taken;
  }

  /**
   * Sends all that is kept. If that fails it throws, and keeps the events for another try.
   * @param {Omit<Cover, "continues">} cover
   */
  async send(cover) {
    await pause(0); // a frame that is being drawn has its place, and gets its line when the task ends
    if (this.#characters === 0) return;
    const entries = this.#take(this.#entries.length);
    const continues = this.#continues;
    this.#continues = true;
    let mayBeWritten = false;
    try {
      await this.#sendPieces(await pack([JSON.stringify({ ...cover, continues }) + "\n", ...entries.map(({ line }) => line)]));
      mayBeWritten = true;
      await this.#ask(END);
    } catch (error) {
      // Without an answer to END the room may have the events, and to have them twice would look like a fault of the game.
      if (this.#continues && (!mayBeWritten || error instanceof Refusal)) this.#putBack(entries, continues);
      else this.#continues = false;
      throw error;
    }
  }

  /** @param {Entry[]} entries @param {boolean} continues */
  #putBack(entries, continues) {
    this.#entries = entries.concat(this.#entries);
    for (const { line } of entries) this.#characters += line.length;
    this.#continues = continues;
  }

  /** @param {Uint8Array} parcel */
  async #sendPieces(parcel) {
    const pauseMs = await this.#ask(BEGIN, parcel.length);
    // A piece does not wait for the answer to the one before, or a far player would take minutes.
    const answers = [];
    /** @type {unknown} */
    let failure;
    for (let at = 0; at < parcel.length && !failure; at += PIECE_BYTES) {
      answers.push(this.#ask(PIECE, parcel.subarray(at, at + PIECE_BYTES)).catch((error) => (failure ??= error)));
      await pause(pauseMs);
    }
    await Promise.all(answers);
    if (failure) throw failure;
  }

  /** @param {string} type @param {unknown} [message] */
  async #ask(type, message) {
    const { answer, refused } = await this.#room.request(type, message, { timeout: ANSWER_MS });
    if (refused) throw new Refusal(`the room refused it: ${refused}`);
    return answer;
  }
}

class Refusal extends Error {}

/** @param {number} ms */
function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** @param {string[]} lines */
async function pack(lines) {
  const packed = new Blob([lines.join("")]).stream().pipeThrough(new CompressionStream("gzip"));
  return new Uint8Array(await new Response(packed).arrayBuffer());
}
