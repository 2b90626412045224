// Writes a Hindsight trace, in Node or a browser. Copy this file into your game: it imports nothing.
// The types are JSDoc, which editors read as it is and TypeScript reads with "allowJs".
//
//     const rec = new Recorder("match.jsonl", 60, { units: "m" });
//     rec.tick(tick, [{ id: 7, pos: player.position, radius: 0.5 }]);
//
// The last argument of a call holds its other fields, your own included; null and undefined are left out.
//
// No call throws. An event with a bad value is replaced by a "gap", and a failed write ends
// the trace; each is reported once. Events are not buffered, so a crash loses none.

/** @typedef {number | bigint | string} Id */
/** @typedef {ArrayLike<number> | { x: number, y: number, z?: number }} Vector */
/** @typedef {ArrayLike<number> | { x: number, y: number, z: number, w: number }} Quaternion */
/** @typedef {"hit" | "miss" | "refused"} Outcome */
/** @typedef {Record<string, unknown>} Fields */
/**
 * One object, or with `part` one of its hitboxes. Give it `radius`, `radius` and `capsule`, or `box` (half extents).
 * @typedef {{ id: Id, pos: Vector, part?: string, radius?: number, capsule?: Vector, box?: Vector,
 *   rot?: number | Quaternion, vel?: Vector, life?: number, tick?: number,
 *   blocks?: boolean, ignored?: boolean, predicted?: boolean } & Fields} Entity
 */
/**
 * @typedef {{ shooter?: Id, weapon?: string, wall?: number, pellet?: number, range?: number, radius?: number,
 *   pierce?: boolean, projectile?: boolean, leg?: number, effect?: Fields } & Fields} ShotFields
 * @typedef {{ target?: Id, part?: string, hits?: { target: Id, part?: string }[], pellet?: number,
 *   blast?: number, effect?: Fields } & Fields} ImpactFields
 * @typedef {{ rewind_tick?: number, rewound?: Iterable<Entity>, reason?: string, wall?: number,
 *   path?: number[][], leg?: number, range?: number } & ImpactFields} VerdictFields
 * @typedef {{ predicted?: Iterable<Id>, entities?: Iterable<Entity>, hash?: Id } & Fields} StepFields
 */
/**
 * @typedef {object} Options
 * @property {() => number} [clock] Gives the time of an event, in seconds.
 * @property {(problem: string) => void} [onError] Is told of each problem, in place of the console.
 */

/** One trace. */
export class Recorder {
  /** @type {string | undefined} The file's name, which has a number in it if the one asked for was taken. */
  path;
  /** @type {() => number} Gives the time of an event, in seconds. */
  now;
  /** @type {{ write(line: string): void, close?(): void } | undefined} Is undefined once the trace has ended. */
  #out;
  /** @type {string[]} */
  #kept = [];
  #keptLength = 0;
  #reported = new Set();
  #onError;
  #time = 0; // of the last event
  #frame = ""; // the line of the last frame

  /**
   * @param {string | number | ((line: string) => void)} out A file's name; a descriptor, such as 1 for stdout; or a
   *   function that takes each line. If match.jsonl exists, the trace goes to match-2.jsonl, and so on.
   *   A browser has no files, so there the trace is kept in memory for `download`.
   * @param {number} tickRate
   * @param {Fields} [session]
   * @param {Options} [options]
   */
  constructor(out, tickRate, session, options) {
    const start = performance.now();
    this.now = options?.clock ?? (() => (performance.now() - start) / 1000);
    this.#onError = options?.onError ?? console.error;

    const head = { type: "session", version: 1 };
    let line;
    try {
      line = encode(head, "session", { tick_rate: tickRate });
      this.#out = this.#open(out);
    } catch (error) {
      this.#report(`nothing is recorded: ${describe(error)}`);
      return;
    }
    try {
      line = encode(head, "session", { tick_rate: tickRate, ...session });
    } catch (error) {
      this.#report(`the session has only its tick_rate: ${describe(error)}`);
    }
    this.#write(line);
  }

  /**
   * Call on the server after each step, with the truth.
   * @param {number} tick @param {Iterable<Entity>} entities @param {Fields} [more]
   */
  tick(tick, entities, more) {
    this.#event("tick", { tick, entities }, more);
  }

  /**
   * Call on the client when state arrives. Give `dropped: "stale"` if it is not used.
   * @param {Id} client @param {number} tick @param {Iterable<Entity>} entities @param {Fields} [more]
   */
  snapshot(client, tick, entities, more) {
    this.#event("snapshot", { client, tick, entities }, more);
  }

  /**
   * Call on the client after drawing, with the poses exactly as drawn.
   * In a rollback game, give `confirmed`, the newest tick for which this peer has every input.
   * @param {Id} client @param {number} renderTick @param {Iterable<Entity>} entities @param {Fields} [more]
   */
  frame(client, renderTick, entities, more) {
    this.#event("frame", { client, render_tick: renderTick, entities }, more);
  }

  /**
   * For a game whose frames have only the roots of its characters. Call it just before `shot`, with their parts
   * as the last frame drew them. It writes that frame again, with those added.
   * @param {Iterable<Entity>} parts
   */
  limbs(parts) {
    this.#event("limbs", { entities: parts });
  }

  /**
   * Call on the client when it fires, with a point on the ray and the tick that it claims to the server.
   * @param {Id} client @param {Id} shot @param {Vector} origin @param {Vector} aim @param {number} renderTick
   * @param {ShotFields} [more]
   */
  shot(client, shot, origin, aim, renderTick, more) {
    this.#event("shot", { client, shot, origin, aim, render_tick: renderTick }, more);
  }

  /**
   * Call on the server after judging, with the tick and the poses that it really tested.
   * @param {Id} client @param {Id} shot @param {number} tick @param {Outcome} verdict @param {VerdictFields} [more]
   */
  verdict(client, shot, tick, verdict, more) {
    this.#event("verdict", { client, shot, tick, verdict }, more);
  }

  /**
   * Call on the client when a projectile that it predicted ends. Each point of the path is [tick, x, y, z].
   * @param {Id} client @param {Id} shot @param {Outcome} verdict @param {number[][]} path @param {ImpactFields} [more]
   */
  impact(client, shot, verdict, path, more) {
    this.#event("impact", { client, shot, verdict, path }, more);
  }

  /**
   * Call when the client first predicts an input, when it replays one, and when the server applies it.
   * @param {Id} client @param {"client" | "replay" | "server"} side @param {number} input @param {Vector} pos
   * @param {Fields} [more] Such as `controls`, `state`, `outside`, `tied` (a list of IDs) and `received` (a time).
   */
  move(client, side, input, pos, more) {
    this.#event("move", { client, side, input, pos }, more);
  }

  /**
   * Call on the client when reconciling has moved the player. The input is the newest that the server applied.
   * @param {Id} client @param {number} input @param {Vector} from @param {Vector} to @param {Fields} [more]
   */
  correction(client, input, from, to, more) {
    this.#event("correction", { client, input, from, to }, more);
  }

  /**
   * Call in a rollback game after a peer simulates a tick, for the first time or again. `inputs` has each player's,
   * and `state` the game's live values, not a copy of what it saves. Their numbers keep every bit.
   * @param {Id} client @param {number} tick @param {object} inputs @param {object} state @param {StepFields} [more]
   */
  step(client, tick, inputs, state, more) {
    this.#event("step", { client, tick, inputs, state }, more);
  }

  /**
   * Call in a rollback game after a peer restores the state that followed a tick, with the live values as they now are.
   * @param {Id} client @param {number} tick @param {object} state
   * @param {{ resync?: boolean } & Fields} [more] `resync` says that the state came from another peer.
   */
  load(client, tick, state, more) {
    this.#event("load", { client, tick, state }, more);
  }

  /**
   * Call before the first shot with the level: x, y and z for each vertex, and three indices for each triangle.
   * @param {ArrayLike<number>} vertices @param {ArrayLike<number>} triangles
   */
  mesh(vertices, triangles) {
    this.#event("mesh", { vertices, triangles });
  }

  /**
   * Marks a moment worth finding again.
   * @param {string} text
   */
  mark(text) {
    this.#event("mark", { text });
  }

  /**
   * Writes an event of your own type.
   * @param {string} type @param {Fields} [fields]
   */
  event(type, fields) {
    const core = typeof type === "string" ? type.trim().toLowerCase() : "";
    this.#event(type, {}, fields, CORE.includes(core) ? core : "own");
  }

  /** In a browser, returns the trace so far. */
  blob() {
    return new Blob(this.#kept, { type: "application/x-ndjson" });
  }

  /** In a browser, saves the trace so far among the user's downloads. */
  download() {
    try {
      const link = document.createElement("a");
      link.href = URL.createObjectURL(this.blob());
      link.download = this.path ?? "match.jsonl";
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    } catch (error) {
      this.#report(`cannot download: ${describe(error)}`);
    }
  }

  /** Finishes the trace. Later events are ignored. */
  close() {
    const out = this.#out;
    this.#out = undefined;
    try {
      out?.close?.();
    } catch (error) {
      this.#report(`cannot close the trace: ${describe(error)}`);
    }
  }

  /** @param {string | number | ((line: string) => void)} out */
  #open(out) {
    if (typeof out === "function") return { write: out };
    // Unlike an import, this does not trouble a bundler.
    const node = /** @type {any} */ (globalThis).process;
    const fs = node?.getBuiltinModule?.("fs");
    if (!fs && node?.versions?.node) throw new Error("files need Node 22.3 or later, or Node 20 from 20.16; give a function instead");
    if (!fs) {
      this.path = String(out);
      return { write: (/** @type {string} */ line) => this.#keep(line) };
    }
    if (typeof out === "number") return { write: (/** @type {string} */ line) => writeAll(fs, out, line) };
    const { fd, path } = create(fs, out);
    this.path = path;
    return { write: (/** @type {string} */ line) => writeAll(fs, fd, line), close: () => fs.closeSync(fd) };
  }

  /** @param {string} line */
  #keep(line) {
    this.#keptLength += line.length;
    if (this.#keptLength > 256 << 20) throw new Error("256 MiB are kept in memory; give a function to record more");
    this.#kept.push(line);
  }

  /** @param {string} type @param {Fields} fields @param {Fields} [more] @param {string} [shape] */
  #event(type, fields, more, shape = type) {
    if (!this.#out) return;
    if (shape === "frame") this.#frame = "";
    let line;
    try {
      this.#time = seconds(this.now());
      if (shape === "session") fail("a trace has only one");
      line = encode({ type: text(type), t: this.#time }, shape, Object.assign(fields, more));
      if (shape === "frame") this.#frame = line;
      if (shape === "limbs") line = withLimbs(this.#frame, line);
    } catch (error) {
      const reason = `${typeof type === "string" ? type : "event"}: ${describe(error)}`;
      this.#report(`left out a bad ${reason}`);
      line = JSON.stringify({ type: "gap", t: this.#time, end: this.#time, events: 1, reason });
    }
    this.#write(line);
  }

  /** @param {string} line */
  #write(line) {
    try {
      this.#out?.write(line + "\n");
    } catch (error) {
      this.close();
      this.#report(`the trace ends here: ${describe(error)}`);
    }
  }

  /** @param {string} problem */
  #report(problem) {
    if (this.#reported.has(problem) || this.#reported.size >= 100) return;
    this.#reported.add(problem);
    try {
      this.#onError(`hindsight: ${problem}`);
    } catch {
      // There is nobody left to tell.
    }
  }
}

/**
 * Opens the first free one of match.jsonl, match-2.jsonl and so on.
 * @param {any} fs @param {string} wanted @returns {{ fd: number, path: string }}
 */
function create(fs, wanted) {
  for (let run = 1; ; run++) {
    const path = run === 1 ? wanted : wanted.replace(/(\.[^./\\]*)?$/, `-${run}$1`);
    try {
      return { fd: fs.openSync(path, /^\/dev\/[^/]+$/.test(path) ? "a" : "wx"), path };
    } catch (error) {
      if (/** @type {any} */ (error).code !== "EEXIST") throw error;
    }
  }
}

/** @param {any} fs @param {number} fd @param {string} line */
function writeAll(fs, fd, line) {
  const { Buffer } = /** @type {any} */ (globalThis);
  const size = Buffer.byteLength(line);
  for (let done = 0; done < size; ) {
    try {
      done += done === 0 ? fs.writeSync(fd, line) : fs.writeSync(fd, Buffer.from(line), done);
    } catch (error) {
      if (/** @type {any} */ (error).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1); // the pipe is full, so sleep for 1 ms
    }
  }
}

/** @param {unknown} error */
const describe = (error) => (error instanceof Error ? error.message : "something was thrown");

// The rest turns the game's values into the forms that replay reads, or throws.

/** @typedef {(value: any) => unknown} Form */

/** @param {string} problem @returns {never} */
function fail(problem) {
  throw new Error(problem);
}

/** @param {Fields} head The first fields. The rest are added to it. @param {string} shape @param {Fields} fields */
function encode(head, shape, fields) {
  const event = object(shape, fields, head);
  const line = shape === "step" || shape === "load" ? printExactly(event) : JSON.stringify(event);
  // A character is at most three bytes.
  if (line.length * 3 >= 16 << 20 && new Blob([line]).size >= 16 << 20) fail("it is longer than 16 MiB");
  return line;
}

/**
 * Returns the line of a frame, with the entities of another line before its own.
 * @param {string} frame @param {string} limbs
 */
function withLimbs(frame, limbs) {
  const start = '"entities":[';
  if (!frame) fail("there is no frame to add them to");
  const parts = limbs.slice(limbs.indexOf(start) + start.length, -2);
  const at = frame.indexOf(start) + start.length;
  return frame.slice(0, at) + parts + (parts && frame[at] !== "]" ? "," : "") + frame.slice(at);
}

/** @param {string} shape @param {Fields} fields @param {Fields} [result] */
function object(shape, fields, result = {}) {
  const { known, required } = SHAPES[shape];
  for (const key of Object.keys(fields ?? {})) {
    const value = fields[key];
    if (value === undefined || value === null) continue;
    // replay takes renderTick and Render-Tick for render_tick, so they must have its form.
    const { name, form } = known.get(key) ?? known.get(key.toLowerCase().replace(/[- ]/g, "_")) ?? { name: key, form: plain };
    if (value === false && form !== flag && form !== plain) continue; // as in target: hit && 7
    if (typeof value === "function") continue;
    try {
      result[name] = form(value);
    } catch (error) {
      fail(`${name}: ${describe(error)}`);
    }
  }
  for (const name of required) {
    if (result[name] === undefined) fail(`${name}: is missing`);
  }
  return result;
}

/**
 * Turns any value into what JSON.stringify writes faithfully.
 * @param {any} value @returns {unknown}
 */
function plain(value, depth = 0) {
  if (typeof value === "number") return number(value);
  if (typeof value === "bigint") return id(value);
  if (typeof value === "function") return undefined;
  if (typeof value !== "object" || value === null) return value;
  if (depth > 32) fail("is nested too deeply, or holds itself");
  if (value instanceof Map) value = Object.fromEntries(value);
  if (Symbol.iterator in value) return Array.from(value, (item) => plain(item, depth + 1));
  if (typeof value.toJSON === "function") return plain(value.toJSON(), depth + 1);
  // An engine's vector, which may keep its numbers behind getters.
  if (value.constructor !== Object && typeof value.x === "number" && typeof value.y === "number") return components(value);
  const copy = { ...value };
  for (const key of Object.keys(copy)) copy[key] = plain(copy[key], depth + 1);
  return copy;
}

/**
 * Returns a copy of a game's live values, as `step` and `load` would write them, for an event that must wait.
 * An instance of a class becomes its own fields. It throws if the value holds itself.
 * @param {any} value @returns {any}
 */
export function copyState(value, depth = 0) {
  if (typeof value === "function") return undefined;
  if (typeof value === "symbol") return value.description;
  if (typeof value !== "object" || value === null) return value;
  if (depth > 32) fail("is nested too deeply, or holds itself");
  const copy = (/** @type {unknown} */ item) => copyState(item, depth + 1);
  if (value instanceof ArrayBuffer) return [...new Uint8Array(value)];
  if (value instanceof DataView) return [...new Uint8Array(value.buffer, value.byteOffset, value.byteLength)];
  // Two peers may have filled equal sets in different orders.
  if (value instanceof Set) return Array.from(value, copy).sort((a, b) => (printExactly(a) < printExactly(b) ? -1 : 1));
  if (value instanceof Map && [...value.keys()].every((key) => typeof key !== "object")) value = Object.fromEntries(value);
  if (Symbol.iterator in value) return Array.from(value, copy);
  let keys = Object.keys(value);
  if (keys.length === 0 && typeof value.toJSON === "function") return copy(value.toJSON());
  // An engine's vector may keep its numbers behind getters.
  if (keys.length === 0) keys = ["x", "y", "z", "w"].filter((axis) => typeof value[axis] === "number");
  return Object.fromEntries(keys.map((key) => [key, copy(value[key])]));
}

/**
 * Is JSON.stringify, but for the numbers that it would spoil: -0, NaN, the infinities and a bigint.
 * @param {any} value @returns {string}
 */
function printExactly(value) {
  if (typeof value === "number" || typeof value === "bigint") return Object.is(value, -0) ? "-0" : String(value);
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null";
  if (Array.isArray(value)) return `[${value.map(printExactly).join(",")}]`;
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  return `{${keys.map((key) => `${JSON.stringify(key)}:${printExactly(value[key])}`).join(",")}}`;
}

/** @type {Form} */
function liveValues(value) {
  const copy = copyState(value);
  return typeof copy === "object" && !Array.isArray(copy) ? copy : fail("must be an object, with a name for each value");
}

/**
 * JSON.stringify would write NaN as null, but replay reads it in quotes.
 * @param {unknown} value
 */
function number(value) {
  if (typeof value === "bigint") return Number(value);
  if (typeof value !== "number") fail("must be a number");
  return Number.isFinite(value) ? value : String(value);
}

/**
 * An integer too large for a double becomes text.
 * @param {unknown} value
 */
function id(value) {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return typeof value === "string" || Number.isSafeInteger(value) ? value : fail("must be a whole number or text");
}

/** @type {Form} */
const whole = (value) => (Number.isSafeInteger(number(value)) ? Number(value) : fail("must be a whole number"));
/** @type {(value: any) => number} */
const seconds = (value) => (Math.abs(Number(number(value))) < 9.2e9 ? Number(value) : fail("the time must be in seconds, below 9.2e9"));
/** @type {Form} */
const rate = (value) => (Number.isFinite(value) && value > 0 ? value : fail("must be above 0"));
/** @type {Form} */
const flag = (value) => ([true, false, 1, 0].includes(value) ? Boolean(value) : fail("must be true or false"));
/** @type {Form} */
const text = (value) => String(value);
/** @type {Form} */
const taken = () => fail("is the format's own field, so give yours another name");

/** @type {Form} */
function outcome(value) {
  const word = String(value).toLowerCase();
  return ["hit", "miss", "refused"].includes(word) ? word : fail("must be hit, miss or refused");
}

/**
 * The numbers of a vector or quaternion. Names win over order, as some libraries put w first.
 * @param {any} value
 */
function components(value) {
  if (Array.isArray(value)) return [...value].map(number);
  if (value.x === undefined) return Array.from(value, number);
  const numbers = [number(value.x), number(value.y)];
  if (value.z !== undefined) numbers.push(number(value.z));
  if (value.z !== undefined && value.w !== undefined) numbers.push(number(value.w));
  return numbers;
}

/**
 * Drops the w of a DOMPoint, which is how WebXR gives positions. Any other value stays as it is.
 * @param {any} value
 */
function withoutW(value) {
  return value.w === 1 && value.z !== undefined ? [value.x, value.y, value.z] : value;
}

/** @type {Form} */
function vector(value) {
  const numbers = components(withoutW(value));
  return numbers.length === 2 || numbers.length === 3 ? numbers : fail("must be two or three numbers");
}

/** @type {Form} */
function rotation(value) {
  if (typeof value === "number") return number(value);
  const numbers = components(value);
  return numbers.length === 4 ? numbers : fail("must be radians, or a quaternion x, y, z, w");
}

/**
 * A camera in another form is the game's own field.
 * @type {Form}
 */
function camera(value) {
  if (!value.pos || !value.aim) return plain(value);
  return plain({ ...value, pos: withoutW(value.pos), aim: withoutW(value.aim) });
}

/** @type {Form} */
const corners = (value) => (value.length === 2 ? [vector(value[0]), vector(value[1])] : fail("must be two corners"));

/** @type {Form} */
function entities(value) {
  if (!value[Symbol.iterator]) fail("must be a list");
  const rows = [...value].map((row) => (isReady(row) ? row : object("entity", row)));
  return rows.length <= 16384 ? rows : fail("must be at most 16384");
}

/**
 * Tells whether an entity can be printed as it is. Most can, and to copy them would take as long as to print them.
 * @param {any} row
 */
function isReady(row) {
  if (row?.constructor !== Object || row.id === undefined || row.pos === undefined) return false;
  for (const key in row) {
    if (!isReadyField(key, row[key])) return false;
  }
  return true;
}

/** @param {string} key @param {any} value */
function isReadyField(key, value) {
  switch (key) {
    case "id":
      return Number.isSafeInteger(value) || typeof value === "string";
    case "pos": case "vel": case "capsule": case "box":
      return areNumbers(value, 2, 3);
    case "rot":
      return Number.isFinite(value) || areNumbers(value, 4, 4);
    case "radius": case "tick":
      return Number.isFinite(value);
    case "life":
      return Number.isSafeInteger(value);
    case "blocks": case "ignored": case "predicted":
      return typeof value === "boolean";
    case "part": case "kind": case "name":
      return typeof value === "string";
    default:
      return (Number.isFinite(value) || typeof value === "string" || typeof value === "boolean") && !SHAPES.entity.known.has(key.toLowerCase());
  }
}

/** @param {any} value @param {number} fewest @param {number} most */
function areNumbers(value, fewest, most) {
  if (value?.constructor !== Array || value.length < fewest || value.length > most) return false;
  for (let i = 0; i < value.length; i++) {
    if (!Number.isFinite(value[i])) return false;
  }
  return true;
}

/**
 * @param {string} required @param {Record<string, Form>} forms
 * @returns {{ required: string[], known: Map<string, { name: string, form: Form }> }}
 */
function shape(required, forms) {
  const known = new Map();
  for (const [name, form] of Object.entries(forms)) {
    known.set(name, { name, form }).set(name.replaceAll("_", ""), { name, form });
  }
  return { required: required.split(" ").filter(Boolean), known };
}

const EVENT = { type: taken, t: seconds };
const CORE = ["session", "tick", "snapshot", "frame", "shot", "verdict", "mark"];

/**
 * For each kind of object, the fields that it must have, and the form of each that replay knows.
 * @type {Record<string, ReturnType<typeof shape>>}
 */
const SHAPES = {
  entity: shape("id pos", {
    id, pos: vector, vel: vector, rot: rotation, radius: number, capsule: vector, box: vector, life: whole, tick: number,
    blocks: flag, ignored: flag, predicted: flag, part: plain, kind: plain, name: plain, scale: plain,
  }),
  session: shape("tick_rate", {
    type: taken, version: taken, tick_rate: rate, interp_ticks: number, max_rewind_ticks: number, range: number,
    bounds: corners, scenery: entities, match: id, game: plain, units: plain, side: plain, build: plain, rules: plain, clip: plain,
  }),
  tick: shape("tick entities", { ...EVENT, tick: whole, entities }),
  snapshot: shape("client tick entities", { ...EVENT, client: id, tick: whole, entities, dropped: text, partial: flag }),
  frame: shape("client render_tick entities", { ...EVENT, client: id, render_tick: number, entities, camera }),
  limbs: shape("entities", { entities }),
  shot: shape("client shot origin aim render_tick", {
    ...EVENT, client: id, shot: id, origin: vector, aim: vector, render_tick: number, shooter: id, range: number,
  }),
  verdict: shape("client shot tick verdict", {
    ...EVENT, client: id, shot: id, tick: whole, verdict: outcome, reason: plain, target: id, rewind_tick: number,
    rewound: entities, received: seconds, origin: vector, aim: vector, render_tick: number,
  }),
  impact: shape("client shot verdict path", { ...EVENT, client: id, shot: id, verdict: outcome, target: id }),
  move: shape("client side input pos", {
    ...EVENT, client: id, side: text, input: whole, pos: vector, controls: plain, received: plain,
  }),
  correction: shape("client input from to", { ...EVENT, client: id, input: whole, from: vector, to: vector }),
  step: shape("client tick inputs state", { ...EVENT, client: id, tick: whole, inputs: liveValues, state: liveValues, entities, hash: id }),
  load: shape("client tick state", { ...EVENT, client: id, tick: whole, state: liveValues, resync: flag }),
  mesh: shape("vertices triangles", EVENT),
  mark: shape("text", { ...EVENT, text }),
  own: shape("", { ...EVENT, client: id }),
};
