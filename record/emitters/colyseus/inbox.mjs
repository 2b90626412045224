// The room's end of a hand-over. Nothing that a client sends is trusted: not its size, its pace or its content.

/** @import { MatchFolder } from "./folder.mjs" */
/** @import { Guard } from "./guard.mjs" */
/** @import { Cover } from "./protocol.mjs" */
import { SESSION_BYTES, builtin } from "./folder.mjs";
import { messageOf } from "../reporter.mjs";
import { BEGIN, END, PIECE, PIECE_BYTES } from "./protocol.mjs";

/**
 * @typedef {object} Limits
 * @property {number} bytesPerSecond How fast one client may send.
 * @property {number} parcelBytes The most in one hand-over, as it is sent.
 * @property {number} clientBytes The most from one client in a match, unpacked. What is refused counts too.
 * @property {number} matchBytes The same for all clients together.
 */
/** @type {Limits} */
const DEFAULT_LIMITS = { bytesPerSecond: 96 << 10, parcelBytes: 4 << 20, clientBytes: 256 << 20, matchBytes: 1 << 30 };

/** These two bound the memory that a parcel can take, and the time for which one line can hold up the room. */
const MOST_UNPACKED = 32 << 20;
const LONGEST_LINE = 256 << 10;
/** A client may be this many seconds ahead of its rate, since a network that stalls delivers in a burst. */
const BURST_SECONDS = 5;
const CLIENT_EVENTS = ["snapshot", "frame", "shot", "impact", "move", "correction", "mark", "gap"];

/**
 * What the room keeps of one client.
 * @typedef {object} Sender
 * @property {{ size: number, missing: number, pieces: Uint8Array[] }} [parcel] The one that is on its way.
 * @property {boolean} isWriting
 * @property {number} paidUntil The time by which its rate will have paid for all that it has sent.
 * @property {number} unpacked
 * @property {string} [file]
 * @property {number} [lastTime] That of the last event in the file.
 */

export class Inbox {
  #room;
  #files;
  #match;
  #limits;
  /** @type {Map<string, Sender>} */
  #senders = new Map();
  #unpacked = 0;

  /** @param {any} room @param {MatchFolder} files @param {unknown} match @param {Guard} guard @param {Partial<Limits>} [limits] */
  constructor(room, files, match, guard, limits) {
    this.#room = room;
    this.#files = files;
    this.#match = match;
    this.#limits = { ...DEFAULT_LIMITS, ...limits };

    /** @param {string} type @param {(sender: Sender, message: any, client: string) => unknown} handle */
    const answer = (type, handle) =>
      room.onMessage(type, async (/** @type {{ sessionId: string }} */ { sessionId }, /** @type {unknown} */ message) => {
        const sender = this.#senders.get(sessionId) ?? { isWriting: false, paidUntil: -Infinity, unpacked: 0 };
        this.#senders.set(sessionId, sender);
        try {
          this.#charge(sender);
          return { answer: await handle(sender, message, sessionId) };
        } catch (error) {
          sender.parcel = undefined;
          const isOfServer = error instanceof Error && "syscall" in error; // its message has the server's paths
          guard.say(`refused a client's recording: ${messageOf(error)}`);
          return { refused: isOfServer ? "the room cannot write it" : messageOf(error) };
        }
      });
    answer(BEGIN, (sender, size) => this.#begin(sender, size));
    answer(PIECE, (sender, bytes) => this.#add(sender, bytes));
    answer(END, (sender, _, client) => this.#end(sender, client));
  }

  /** @param {string} client One that has left for good. */
  forget(client) {
    this.#senders.delete(client);
  }

  /** The time that one message costs a client. A small one costs as much as a whole piece. */
  get #pieceMs() {
    return (1000 * PIECE_BYTES) / this.#limits.bytesPerSecond;
  }

  /** @param {Sender} sender */
  #charge(sender) {
    if (this.#limits.bytesPerSecond <= 0) throw new Error("the room takes none");
    const now = performance.now();
    if (sender.paidUntil > now + 1000 * BURST_SECONDS) throw new Error("it came faster than limits.bytesPerSecond");
    sender.paidUntil = Math.max(sender.paidUntil, now) + this.#pieceMs;
  }

  /** @param {Sender} sender @param {any} size @returns {number} The milliseconds to leave between pieces. */
  #begin(sender, size) {
    if (!Number.isInteger(size) || size <= 0) throw new Error("it has no size");
    if (size > this.#limits.parcelBytes) throw new Error("it is larger than limits.parcelBytes");
    if (sender.isWriting) throw new Error("the one before is still being written");
    this.#count(sender, 0);
    // The library disconnects a client that passes maxMessagesPerSecond. Pieces get half of what inputs leave of that.
    const spare = (this.#room.maxMessagesPerSecond - (this.#room._inputController.options.tickRate ?? 60)) / 2;
    if (spare < 2) throw new Error("maxMessagesPerSecond leaves no room for it");
    sender.parcel = { size, missing: size, pieces: [] };
    return Math.max(this.#pieceMs, 1000 / spare);
  }

  /** @param {Sender} sender @param {unknown} bytes */
  #add({ parcel }, bytes) {
    if (!parcel) throw new Error("a piece came without a beginning");
    if (!(bytes instanceof Uint8Array) || bytes.length !== Math.min(PIECE_BYTES, parcel.missing) || bytes.length === 0) {
      throw new Error("a piece has the wrong size");
    }
    parcel.pieces.push(Uint8Array.from(bytes)); // the transport may reuse its memory
    parcel.missing -= bytes.length;
  }

  /** @param {Sender} sender @param {string} client */
  async #end(sender, client) {
    const { parcel } = sender;
    if (!parcel || parcel.missing > 0) throw new Error("it is incomplete");
    sender.parcel = undefined;
    sender.isWriting = true;
    try {
      const { cover, texts, from, to } = await this.#unpack(sender, parcel.pieces, client);
      if (sender.lastTime !== undefined && cover.continues !== true) {
        const gap = { type: "gap", t: sender.lastTime, end: Math.max(from, sender.lastTime), reason: "the client did not hand these over" };
        texts.unshift(JSON.stringify(gap) + "\n");
      }
      const session = this.#sessionOf(cover);
      if (!sender.file) this.#count(sender, SESSION_BYTES);
      sender.file ??= this.#files.nameClientFile();
      await this.#files.extendClientFile(sender.file, session, texts);
      sender.lastTime = to;
    } finally {
      sender.isWriting = false;
    }
  }

  /** @param {Sender} sender @param {number} bytes */
  #count(sender, bytes) {
    sender.unpacked += bytes;
    this.#unpacked += bytes;
    if (sender.unpacked >= this.#limits.clientBytes) throw new Error("the client has reached limits.clientBytes");
    if (this.#unpacked >= this.#limits.matchBytes) throw new Error("the match has reached limits.matchBytes");
  }

  /**
   * Checks a parcel in small parts, between which the room goes on with its steps.
   * @param {Sender} sender @param {Uint8Array[]} pieces @param {string} client
   */
  async #unpack(sender, pieces, client) {
    const unzip = builtin("zlib").createGunzip();
    unzip.setEncoding("utf8").end(builtin("buffer").Buffer.concat(pieces));
    const limit = sender.unpacked + MOST_UNPACKED;
    const texts = [];
    let cover, from, to;
    let rest = "";
    for await (const part of unzip) {
      this.#count(sender, builtin("buffer").Buffer.byteLength(part));
      if (sender.unpacked > limit) throw new Error("it unpacks to more than 32 MiB");
      const lines = (rest + part).split("\n");
      rest = /** @type {string} */ (lines.pop());
      if (rest.length > LONGEST_LINE) throw new Error("it has a line of more than 256 KiB");
      if (!cover && lines.length > 0) cover = objectIn(/** @type {string} */ (lines.shift()));
      for (const line of lines) {
        to = timeOfEvent(line, client);
        from ??= to;
      }
      if (lines.length > 0) texts.push(lines.join("\n") + "\n");
    }
    if (from === undefined || to === undefined || rest !== "") throw new Error("it has no events, or ends within a line");
    return { cover: /** @type {Cover} */ (cover), texts, from, to };
  }

  /**
   * The room writes a client's session itself, so that a client cannot change how the match is judged.
   * @param {Cover} cover
   */
  #sessionOf({ delay, settings }) {
    const session = JSON.stringify({
      type: "session",
      version: 1,
      tick_rate: 1000,
      match: this.#match,
      side: "client",
      interp_ticks: Number.isFinite(delay) ? delay : undefined,
      netcode_settings: Array.isArray(settings) ? settings : undefined,
    });
    if (new TextEncoder().encode(session).length >= SESSION_BYTES) throw new Error("its settings take more than 4 KiB");
    return session;
  }
}

/** @param {string} line @returns {any} */
function objectIn(line) {
  try {
    if (line.startsWith("{")) return JSON.parse(line);
  } catch {
    // The parser's own message would quote the client's text in the server's log.
  }
  throw new Error("it has a line that is no JSON object");
}

/**
 * Returns the time of an event, and throws unless a client may say such a thing: of itself, and never for the server.
 * @param {string} line @param {string} client @returns {number}
 */
function timeOfEvent(line, client) {
  const event = objectIn(line);
  const isServersMove = event.type === "move" && event.side !== "client" && event.side !== "replay";
  if (!CLIENT_EVENTS.includes(event.type) || isServersMove) throw new Error("it has an event that is not a client's");
  // A gap holds for the whole match, so a client may have only the Recorder's, which stands for one bad event.
  const isOfNobody = event.client === undefined && (event.type === "mark" || (event.type === "gap" && event.end === event.t));
  if ((event.client !== client || event.type === "gap") && !isOfNobody) throw new Error("it has an event of another client");
  if (!Number.isFinite(event.t)) throw new Error("it has an event without a time");
  return event.t;
}
