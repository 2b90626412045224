// The server's side: ticks, moves and verdicts. It follows three things in the library.
//
//     room.broadcastPatch()    The state is sent and put into the rewind's history, so that is the truth: a tick.
//     each client's buffer     An input arrives, and later the game takes it: a move.
//     rewind.lastSeenBy()      The game asks for the past, which a verdict then reads too.

/** @import { Entity, Fields, Id, Outcome, Recorder, Vector, VerdictFields } from "../hindsight.mjs" */
/** @import { Entities, Member } from "./entities.mjs" */
/** @import { Limits } from "./inbox.mjs" */
/** @import { Setting } from "./settings.mjs" */
import { Scene, copyVectors, samePlace } from "./entities.mjs";
import { MatchFolder, builtin } from "./folder.mjs";
import { Guard, KNOWN_VERSION, needs } from "./guard.mjs";
import { Inbox } from "./inbox.mjs";
import { Journal } from "./journal.mjs";
import { settingsOfRoom } from "./settings.mjs";

/**
 * @typedef {object} RoomOptions
 * @property {Entities} entities
 * @property {string} [folder] Where each match gets its own folder. That is "recordings" unless given.
 * @property {Fields} [session] More fields of the session, such as `units`, `range` and `build`.
 * @property {Setting[]} [settings] The game's own, to be named in advice as the library's are.
 * @property {Partial<Limits>} [limits] On what clients may hand over.
 * @property {(problem: string) => void} [onError] Is told of each problem, in place of the console.
 */
/**
 * The ray that the server tested, and whom it hit. Without a `target` it missed, unless `verdict` says "refused".
 * @typedef {{ origin: Vector, aim: Vector, target?: Id, verdict?: Outcome } & VerdictFields} Judged
 */
/**
 * What is known of an input from the moment that it arrives.
 * @typedef {{ client: string, number: number, renderTime: number, received: number }} Arrival
 */
/**
 * What is followed of one client's player.
 * @typedef {object} Mover
 * @property {string} client
 * @property {any} [input] One that the game has taken, and may still be applying.
 * @property {boolean} [wasPushed] Something else had moved the player before that input.
 * @property {Entity} [ended] Where its last move ended.
 */

/** An input keeps its Arrival under this key, which the schema does not see. A WeakMap costs several times as much. */
const ARRIVAL = Symbol("hindsight");

/**
 * Starts to record a room. Call it in onCreate.
 * @param {object} room @param {RoomOptions} options
 */
export function recordRoom(room, options) {
  return new RoomRecording(room, options);
}

export class RoomRecording {
  /** @type {string | undefined} The match's folder, from the room's first patch on. */
  folder;
  /** @type {Recorder | undefined} For marks, a mesh and events of your own, from the first patch on. */
  recorder;

  /** @type {any} */
  #room;
  /** @type {any} Is undefined if the room does not rewind. */
  #rewind;
  #guard;
  #scene = /** @type {Scene} */ (/** @type {unknown} */ (undefined));
  /** @type {Journal | undefined} */
  #journal;
  #began = performance.now();
  #lastTick = -1;
  /** @type {Mover[]} Those that have taken an input in this step. */
  #moving = [];
  /** @type {{ view: any, client?: string, tick: number } | undefined} The last view that the game asked for. */
  #asked;

  /** @param {object} room @param {RoomOptions} options */
  constructor(room, options) {
    this.#room = room;
    this.#guard = new Guard(options?.onError);
    this.#guard.attempt("record this room", () => {
      this.#scene = new Scene(this.#room, options.entities);
      this.#checkVersion();
      // By the first patch, onCreate has defined the inputs and the rewind, in whatever order.
      let hasStarted = false;
      this.#guard.watch(room, "broadcastPatch", {
        before: () => this.#now(),
        after: (_result, _args, time) => {
          if (!hasStarted && this.#room._internalState === 0) return; // an async onCreate is still running
          if (!hasStarted) this.#guard.attempt("record this room", () => this.#start(options));
          hasStarted = true;
          this.#tick(time);
        },
      });
    });
  }

  /**
   * Call when a shot has been judged, and before it does its damage.
   * @param {object} input The one that fired it, as the room's inputs gave it. @param {Judged} judged
   */
  verdict(input, judged) {
    const t = this.#now();
    this.#journal?.add("record a verdict", t, () => {
      /** @type {Arrival | undefined} */
      const arrival = /** @type {any} */ (input)?.[ARRIVAL];
      if (!arrival) throw new Error("its first argument must be an input that a client sent");
      const { client, number, renderTime, received } = arrival;
      const tick = this.#room.clock.elapsedTime;
      const { verdict, ...fields } = judged;
      const outcome = verdict ?? (judged.target || judged.target === 0 ? "hit" : "miss");
      const more = {
        t,
        received,
        render_tick: renderTime || undefined, // a room that only reckons is sent none
        ...this.#tested(client),
        ...copyVectors(fields),
      };
      return (recorder) => recorder.verdict(client, number, tick, outcome, more);
    });
  }

  #now() {
    return Math.round((performance.now() - this.#began) * 1000) / 1e6;
  }

  #checkVersion() {
    let version;
    try {
      const main = builtin("path").resolve(builtin("process").argv[1] ?? "index.js");
      version = builtin("module").createRequire(main)("@colyseus/core/package.json").version;
    } catch {
      return; // a bundled server has no such file, and the members that the adapter needs are checked anyway
    }
    if (!version.startsWith(`${KNOWN_VERSION}.`)) {
      this.#guard.say(`the adapter knows Colyseus ${KNOWN_VERSION}, and this is ${version}, so the recording may be wrong`);
    }
  }

  /** @param {RoomOptions} options */
  #start(options) {
    const room = this.#room;
    needs(room, "_timelineMode", "_events");
    if (!room._inputController) throw new Error("it does not call defineInput(), so its clients are never told its time");
    // Called again, allowRewindState returns the rewind that the game made.
    this.#rewind = room._timelineMode() && room.allowRewindState();
    if (this.#rewind) this.#followRewind();
    this.#guard.watch(room._inputController, "allocate", { after: (_, [client]) => this.#followInputs(client) });
    for (const client of room.clients) this.#followInputs(client);

    const session = {
      game: room.roomName,
      match: room.roomId,
      side: "server",
      max_rewind_ticks: this.#rewind?.maxRewindMs ?? 0,
      netcode_settings: [...settingsOfRoom(room, this.#rewind), ...(options.settings ?? [])],
      ...options.session,
    };
    const files = new MatchFolder(options.folder ?? "recordings", room.roomId);
    const journal = new Journal(files, session, this.#guard, { clock: () => this.#now(), onError: options.onError });
    this.#journal = journal;
    this.folder = files.path;
    this.recorder = journal.recorder;

    const inbox = new Inbox(room, files, session.match, this.#guard, options.limits);
    room._events.on("leave", (/** @type {any} */ client) => inbox.forget(client.sessionId));
    room._events.once("dispose", () => {
      journal.flush();
      journal.recorder.close();
    });
  }

  /** @param {number} t When the patch began, which is before any client can have had it. */
  #tick(t) {
    const tick = this.#room.clock.elapsedTime;
    if (tick === this.#lastTick) return; // two patches can fall between two steps
    this.#lastTick = tick;
    this.#journal?.add("record a tick", t, () => {
      const entities = [...this.#scene.all()];
      return (recorder) => recorder.tick(tick, entities, { t });
    });
    this.#journal?.flushIfDue(t);
  }

  /** @param {any} connection */
  #followInputs(connection) {
    const { sessionId: client, _inputBuffer: buffer } = connection;
    if (!buffer) throw new Error("the room's inputs have no buffer");
    this.#guard.watch(buffer, "push", {
      after: (_, [input, renderTime, , sequence]) => {
        const number = sequence ?? buffer.consumedCount + buffer.size; // only unreliable inputs carry their number
        input[ARRIVAL] = { client, number, renderTime, received: this.#now() };
      },
    });

    // Where the player was between the inputs of a batch is unknown, and to leave those out would show them as lost.
    let takesBatches = false;
    const onBatch = () => {
      takesBatches = true;
      this.#guard.say("the server's moves are not recorded after drain() or take(): use for...of or next()");
    };
    this.#guard.watch(buffer, "drain", { before: onBatch });
    this.#guard.watch(buffer, "take", { before: onBatch });

    /** @type {Mover} */
    const mover = { client };
    this.#guard.watch(buffer, "idleFrame", { before: () => this.#endMove(mover) });
    this.#guard.watch(buffer, "stepHead", {
      after: (input) => {
        if (!takesBatches) this.#beginMove(mover, input);
      },
    });
  }

  /**
   * The library does not say when an input has been applied. That is so by the client's next input, or else by the end of the step.
   * @param {Mover} mover @param {object} input
   */
  #beginMove(mover, input) {
    if (this.#moving.push(mover) === 1) {
      queueMicrotask(() => this.#moving.splice(0).forEach((moved) => this.#endMove(moved)));
    }
    this.#endMove(mover);
    mover.input = input;
    const starts = this.#playerOf(mover);
    mover.wasPushed = starts && mover.ended && !samePlace(starts, mover.ended);
  }

  /** @param {Mover} mover */
  #endMove(mover) {
    const { client, input, wasPushed } = mover;
    mover.input = undefined;
    if (!input?.[ARRIVAL]) return;
    const t = this.#now();
    this.#journal?.add("record a move", t, () => {
      const end = this.#playerOf(mover);
      mover.ended = end;
      const { number, received } = input[ARRIVAL];
      const outside = wasPushed ? "the room" : undefined;
      return (recorder) => end && recorder.move(client, "server", number, end.pos, {
        t, vel: end.vel, life: end.life, controls: input.toJSON(), received, outside,
      });
    });
  }

  /** @param {Mover} mover @returns {Entity | undefined} */
  #playerOf({ client }) {
    const player = this.#scene.player(client);
    return player && this.#scene.describe(player)[0];
  }

  #followRewind() {
    needs(this.#rewind, "groups");
    const clock = this.#room.clock;
    this.#guard.watch(this.#rewind, "lastSeenBy", { after: (view, [client]) => (this.#asked = { view, client, tick: clock.elapsedTime }) });
    this.#guard.watch(this.#rewind, "at", { after: (view) => (this.#asked = { view, tick: clock.elapsedTime }) });
  }

  /**
   * Returns the poses against which a client's shot was tested, and their time, as far as those are known.
   * @param {string} client @returns {VerdictFields}
   */
  #tested(client) {
    // Without a rewind the game tests the middle of a step, when only some have moved. That would look like a wrong history.
    if (!this.#rewind) return {};

    const asked = this.#asked;
    if (!asked || asked.tick !== this.#room.clock.elapsedTime || (asked.client ?? client) !== client) {
      this.#guard.say("a verdict came without a call of lastSeenBy() or at(), so the poses that it tested are not recorded");
      return {};
    }
    const { view } = asked;
    const others = [...this.#scene.members()].filter(({ key }) => key !== client);
    return {
      rewind_tick: this.#timeOf(view, others),
      rewound: others.flatMap((other) => this.#scene.describe(other, (instance, field) => view.value(instance, field))),
    };
  }

  /**
   * A view has two times, and each attached group reads at one of them.
   * @param {any} view @param {Member[]} targets @returns {number | undefined}
   */
  #timeOf(view, targets) {
    let { reckon, snapshot } = this.#rewind.timelineMode();
    if (reckon && snapshot) {
      const items = new Set(targets.map(({ item }) => item));
      const groups = /** @type {any[]} */ (this.#rewind.groups).filter((group) => [...group.entities()].some((item) => items.has(item)));
      reckon = groups.some((group) => group.reckoned);
      snapshot = groups.some((group) => !group.reckoned);
    }
    if (reckon && snapshot) {
      this.#guard.say("some targets are reckoned and others are not, so a verdict has no one time that it rewound to");
      return undefined;
    }
    return reckon ? view.reckonTime : view.time;
  }
}
