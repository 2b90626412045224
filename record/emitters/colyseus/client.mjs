// The client's side: snapshots, frames, shots, moves and corrections. It follows these things in the library.
//
//     room.onStateChange               A patch has arrived: a snapshot.
//     predict.value(), predict.read()  The game reads poses to draw them: a frame.
//     input.send()                     The library stamps the input, and that stamp is a shot's claim.
//     a reconciler's steps             It predicts or replays an input: a move. Reconciling may end elsewhere: a correction.

/** @import { Entity, ShotFields, Vector } from "../hindsight.mjs" */
/** @import { Entities, Reader } from "./entities.mjs" */
/** @import { Entry } from "./outbox.mjs" */
/** @import { Profile, Setting } from "./settings.mjs" */
import { Recorder } from "../hindsight.mjs";
import { Scene, samePlace } from "./entities.mjs";
import { messageOf } from "../reporter.mjs";
import { Guard, needs } from "./guard.mjs";
import { Outbox } from "./outbox.mjs";
import { LATE_SEND, settingsOfClient } from "./settings.mjs";

/**
 * @typedef {object} ClientOptions
 * @property {object} predict What Predict.get(room) returned.
 * @property {object} input What room.input() returned.
 * @property {Entities} entities
 * @property {Setting[]} [settings] The game's own, to be named in advice as the library's are.
 * @property {(problem: string) => void} [onError] Is told of each problem, in place of the console.
 */
/**
 * What the game has read of one schema instance in this frame. `serverNow` is the library's clock at the first read.
 * @typedef {{ serverNow: number, values: Map<string, number> }} Pose
 */

/**
 * Starts to keep a client's last minute. Call it once the room is joined.
 * @param {object} room @param {ClientOptions} options
 */
export function recordClient(room, options) {
  return new ClientRecording(room, options);
}

export class ClientRecording {
  /** @type {Recorder | undefined} For marks and impacts. It is undefined if nothing can be recorded. */
  recorder;

  /** @type {any} */
  #room;
  /** @type {any} */
  #predict;
  /** @type {any} */
  #input;
  #guard;
  #outbox;
  #scene = /** @type {Scene} */ (/** @type {unknown} */ (undefined));
  /** @type {() => Profile[]} */
  #allProfiles = () => [];
  /** @type {Reader} Predict's own value(), which the adapter can call without seeing itself. */
  #valueOf = () => NaN;
  /** @type {Map<object, any>} The reconciler of each instance that this client predicts. */
  #reconcilers = new Map();
  /** @type {WeakSet<object>} */
  #followed = new WeakSet();
  #isReplaying = false;

  /** @type {Map<object, Pose>} What the game has read since predict.tick(). */
  #poses = new Map();
  /** @type {"waiting" | "reading" | "written"} How far this frame has come. */
  #frame = "written";
  /** @type {Entry | undefined} Where the Recorder's next line goes, if that is not at the end. */
  #reserved;
  #renderTime = 0; // of the last frame
  #firstTick = Infinity; // of the snapshots that are recorded
  /** @type {{ number: number, serverNow: number, behind: number } | undefined} The library's stamp on an input. */
  #stamp;

  /** @type {Setting[]} */
  #ownSettings = [];
  /** @type {Map<string, Setting>} The library's, as of the last frame. */
  #settings = new Map();
  /** @type {Set<string>} The names of those that have changed during play. */
  #changed = new Set();
  #shots = 0;
  #lateShots = 0;
  /** @type {Promise<unknown>} Hand-overs go one after the other. */
  #handing = Promise.resolve();

  /** @param {object} room @param {ClientOptions} options */
  constructor(room, options) {
    this.#room = room;
    this.#guard = new Guard(options?.onError);
    this.#outbox = new Outbox(room);
    this.#guard.attempt("record this client", () => this.#start(options));
  }

  /**
   * Call right after the input.send() that fires, with the ray as the player saw it. `aim` is any point on the ray.
   * @param {{ origin: Vector, aim: Vector } & ShotFields} fired
   */
  shot(fired) {
    this.#guard.attempt("record a shot", () => {
      if (!this.recorder || this.#isReplaying || !this.#room.connection.isOpen) return;
      const { origin, aim, ...fields } = fired;
      const { sessionId } = this.#room;
      this.#shots++;
      if (this.#frame !== "reading") this.#lateShots++;
      const player = this.#scene.player(sessionId);
      const shooter = player && this.#scene.describe(player)[0]?.id;
      this.recorder.shot(sessionId, this.#input.sentCount, origin, aim, this.#claim(), { shooter, ...fields });
    });
  }

  /**
   * Sends the room what it does not have yet of the last minute, while the game goes on. Wait for it before leaving the room.
   * @returns {Promise<boolean>} Whether the room has written it. It never rejects.
   */
  handOver() {
    const handed = this.#handing.then(async () => {
      if (!this.recorder) return false;
      try {
        await this.#outbox.send(this.#cover());
        return true;
      } catch (error) {
        this.#guard.say(`cannot hand the recording over: ${messageOf(error)}`);
        return false;
      }
    });
    this.#handing = handed;
    return handed;
  }

  /** @param {ClientOptions} options */
  #start({ predict, input, entities, settings, onError }) {
    if (!predict || !input) throw new Error("it needs the options predict and input");
    needs(this.#room, "request", "onStateChange", "clock");
    needs(this.#room.clock, "serverNow", "smoothedRtt", "lastServerTime");
    needs(predict, "tick", "value", "read", "driven", "makeCoreHandle");
    needs(input, "sentCount", "_sampleStamp", "_stampReckon", "_resolveRenderDelay");
    this.#predict = predict;
    this.#input = input;
    this.#scene = new Scene(this.#room, entities);
    this.#ownSettings = [...(settings ?? [])];
    this.#allProfiles = this.#predict.makeCoreHandle().profiles;
    this.#valueOf = this.#predict.value.bind(predict);

    // The clock counts from 1970, so that it does not start again when a player reloads the page and reconnects.
    const clock = () => this.#reserved?.time ?? Math.round((performance.timeOrigin + performance.now()) * 1000) / 1e6;
    const keep = (/** @type {string} */ line) => {
      if (this.recorder) this.#outbox.fill(this.#reserved ?? this.#outbox.reserve(clock()), line); // but not the session
    };
    this.recorder = new Recorder(keep, 1000, {}, { clock, onError });

    this.#followSnapshots();
    this.#followFrames();
    this.#followStamps();
    this.#findReconcilers();
  }

  #followSnapshots() {
    let newest = -1;
    this.#room.onStateChange(() => this.#guard.attempt("record a snapshot", () => {
      const tick = this.#room.clock.lastServerTime();
      if (tick === newest) return; // two patches can fall between two steps
      newest = tick;
      this.#firstTick = Math.min(this.#firstTick, tick);
      this.recorder?.snapshot(this.#room.sessionId, tick, this.#scene.all());
    }));
  }

  #followFrames() {
    this.#guard.watch(this.#predict, "tick", {
      before: () => {
        this.#findReconcilers();
        if (this.#frame === "reading") return; // a second tick() in one task
        this.#frame = "waiting";
        this.#poses.clear();
      },
    });
    this.#guard.watch(this.#predict, "value", { after: (value, [instance, field]) => this.#onRead(instance, field, value) });
    this.#guard.watch(this.#predict, "read", {
      after: (values, [instance, fields]) => {
        for (const field of fields) this.#onRead(instance, field, values[field]);
      },
    });
  }

  /**
   * A frame has its place among the events from when the game first reads another entity, and is complete when the game's task ends.
   * So a shot that is sent before the poses are read belongs to the frame before, which is the one that the player saw.
   * @param {object} instance @param {string} field @param {number} value
   */
  #onRead(instance, field, value) {
    if (this.#frame === "written") return;
    const pose = this.#poses.get(instance) ?? { serverNow: this.#room.clock.serverNow(), values: new Map() };
    this.#poses.set(instance, pose);
    if (!pose.values.has(field)) pose.values.set(field, value);
    if (this.#frame === "reading" || this.#reconcilers.has(instance) || !this.recorder) return;

    this.#frame = "reading";
    const entry = this.#outbox.reserve(this.recorder.now());
    queueMicrotask(() => {
      this.#reserved = entry;
      this.#guard.attempt("record a frame", () => this.#writeFrame(pose.serverNow));
      this.#reserved = undefined;
      this.#frame = "written";
    });
  }

  /** @param {number} serverNow When the frame began. */
  #writeFrame(serverNow) {
    const profiles = this.#profiles();
    const [main] = profiles.values();
    this.#noteSettings([...profiles.values()]);
    this.#renderTime = this.#timeDrawn(main, serverNow);
    if (this.#renderTime < this.#firstTick) return; // just after joining, the library has nothing to blend, and holds each pose
    const mode = { extrapolate: "extrapolate", reckon: "extrapolate", raw: "snap" }[main.mode];
    this.recorder?.frame(this.#room.sessionId, this.#renderTime, this.#drawn(profiles, serverNow), { mode });
  }

  /** @param {Map<string, Profile>} profiles @param {number} serverNow @returns {Generator<Entity>} */
  *#drawn(profiles, serverNow) {
    for (const member of this.#scene.members()) {
      let predicted = false;
      let readAt = serverNow;
      const rows = this.#scene.describe(member, (instance, field) => {
        const pose = this.#poses.get(instance);
        const reconciler = this.#reconcilers.get(instance);
        predicted ||= reconciler !== undefined;
        readAt = pose?.serverNow ?? readAt;
        // What the game did not read is taken as it would have been drawn.
        return pose?.values.get(field) ?? reconciler?.state?.[field] ?? this.#valueOf(instance, field);
      });
      // Each value() reads the clock anew, so in a slow frame the later entities stand for a later time.
      const tick = this.#timeDrawn(/** @type {Profile} */ (profiles.get(member.collection)), readAt);
      const more = predicted ? { predicted } : Math.abs(tick - this.#renderTime) > 0.25 && { tick };
      for (const row of rows) yield { ...row, ...more };
    }
  }

  /**
   * Returns the server's time that a pose stands for. The library works this out for each value(), and does not give it.
   * @param {Profile} profile @param {number} serverNow
   */
  #timeDrawn({ mode, delay }, serverNow) {
    const { clock } = this.#room;
    // Reckoning follows a steadier clock, which a call of renderNow() would move on.
    const present = (this.#predict.useRenderClock && clock._renderSn) || serverNow;
    const time = mode === "reckon" ? present : serverNow - delay - clock.smoothedRtt() / 2;
    return Math.round(time * 1000) / 1000;
  }

  /** Returns how each collection is drawn, in the order of the option `entities`. */
  #profiles() {
    const all = this.#allProfiles();
    return new Map(this.#scene.collections.map((path) => {
      const labelled = (/** @type {string | undefined} */ name) => all.find(({ label }) => label?.split(":")[0] === name);
      return [path, labelled(path.split(".").at(-1)) ?? labelled("(attach)") ?? all[0]];
    }));
  }

  #followStamps() {
    this.#guard.watch(this.#input, "_sampleStamp", {
      after: ({ stamp, renderDelta }) => {
        const serverNow = this.#input._stampReckon ? stamp : stamp + renderDelta;
        this.#stamp = { number: this.#input.sentCount + 1, serverNow, behind: renderDelta };
      },
    });
  }

  /** Returns the time that the last input claims for what this client draws. One that has no stamp claims the last frame. */
  #claim() {
    const stamp = this.#stamp;
    if (!stamp || stamp.number !== this.#input.sentCount) return this.#renderTime;
    const [main] = this.#profiles().values();
    return main.mode === "reckon" ? stamp.serverNow : stamp.serverNow - stamp.behind;
  }

  /** A game makes its reconciler when its player appears, and may make another at each respawn. */
  #findReconcilers() {
    for (const [instance, reconciler] of this.#reconcilers) {
      if (reconciler.dead) this.#reconcilers.delete(instance);
    }
    for (const reconciler of this.#predict.driven) {
      if (reconciler.dead || !reconciler.boundRegistrations || this.#followed.has(reconciler)) continue;
      this.#followed.add(reconciler);
      for (const { source } of reconciler.boundRegistrations) this.#reconcilers.set(source, reconciler);
      if (reconciler.state) this.#followMoves(reconciler);
      else this.#guard.say("moves and corrections are recorded for predict.reconciler(), but not for predict.sim()");
    }
  }

  /** @param {any} reconciler */
  #followMoves(reconciler) {
    const [{ source }] = reconciler.boundRegistrations;
    const client = this.#room.sessionId;
    /** Returns where the player is predicted to be, or nothing if this reconciler does not move the player. */
    const place = () => {
      let movesPlayer = false;
      const player = this.#scene.player(client);
      const found = player && this.#scene.describe(player, (instance, field) => {
        movesPlayer ||= instance === source;
        return (instance === source ? reconciler.state[field] : undefined) ?? instance[field];
      });
      return movesPlayer ? found?.[0] : undefined;
    };

    this.#guard.watch(reconciler, "value", { after: (value, [field]) => this.#onRead(source, field, value) });
    this.#guard.watch(reconciler, "runStep", {
      after: (_, [number, input]) => {
        const end = place();
        const side = reconciler.stepCtx.isReplay ? "replay" : "client";
        if (end) this.recorder?.move(client, side, number, end.pos, { vel: end.vel, life: end.life, controls: input.toJSON() });
      },
    });
    this.#guard.watch(reconciler, "reconcile", {
      before: () => {
        this.#isReplaying = true;
        return place();
      },
      after: (_, [acknowledged], from) => {
        this.#isReplaying = false;
        const to = place();
        if (from && to && !samePlace(from, to)) this.recorder?.correction(client, acknowledged, from.pos, to.pos);
      },
    });
  }

  /**
   * A session has one value for each setting, so one that changes during play is left out.
   * @param {Profile[]} profiles
   */
  #noteSettings(profiles) {
    const current = new Map(settingsOfClient(profiles, this.#input).map((setting) => [`${setting.name} ${setting.value} ${setting.note}`, setting]));
    for (const [key, { name }] of this.#settings) {
      if (!current.has(key)) this.#changed.add(name);
    }
    this.#settings = current;
  }

  #cover() {
    const settings = [...this.#settings.values()].filter(({ name }) => !this.#changed.has(name));
    if (this.#lateShots > this.#shots / 2) settings.push(LATE_SEND);
    const delay = /** @type {number | undefined} */ (settings.find(({ name }) => name === "delay")?.value);
    return { delay, settings: [...settings, ...this.#ownSettings] };
  }
}
