// One match's folder on the server. Every name in it is made here, and none from what a client has sent.

/**
 * Returns one of Node's modules. Unlike an import, this does not trouble the bundler of a client.
 * @param {string} name @returns {any}
 */
export function builtin(name) {
  return /** @type {any} */ (globalThis).process.getBuiltinModule(name);
}

/** A client's session is padded to this many bytes, so that a later one can be written over it. */
export const SESSION_BYTES = 4096;

export class MatchFolder {
  #fs = builtin("fs");
  #join = builtin("path").join;
  #clients = 0;

  /** @param {string} parent @param {string} roomId */
  constructor(parent, roomId) {
    const time = new Date().toISOString().slice(0, 19).replaceAll(":", "");
    const room = roomId.replace(/[^\w-]/g, "_").slice(0, 64); // a game may take its room's ID from a player
    /** @type {string} */
    this.path = this.#join(parent, `${time}-${room}`);
    this.#fs.mkdirSync(parent, { recursive: true });
    this.#fs.mkdirSync(this.path); // it fails rather than mix two matches
  }

  /** @param {string} lines @returns {true} Unless it throws. */
  extendServerFile(lines) {
    this.#fs.appendFileSync(this.#join(this.path, "server.jsonl"), lines);
    return true;
  }

  /** @returns {string} */
  nameClientFile() {
    return this.#join(this.path, `client-${++this.#clients}.jsonl`);
  }

  /**
   * Adds events to a client's file and replaces its session, without holding up the room.
   * @param {string} path @param {string} session @param {string[]} texts Each is whole lines.
   */
  async extendClientFile(path, session, texts) {
    const { O_CREAT, O_WRONLY } = this.#fs.constants;
    const head = new Uint8Array(SESSION_BYTES).fill(" ".charCodeAt(0));
    new TextEncoder().encodeInto(session, head);
    head[SESSION_BYTES - 1] = "\n".charCodeAt(0);
    await this.#fs.promises.writeFile(path, head, { flag: O_CREAT | O_WRONLY });
    await this.#fs.promises.appendFile(path, texts);
  }
}
