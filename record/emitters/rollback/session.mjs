// Puts a PeerRecording between the game and the library, through the library's public API alone.

import { Recorder } from "../hindsight.mjs";
import { Reporter } from "../reporter.mjs";
import { PeerRecording, UNKNOWN_LIBRARY } from "./peer.mjs";
/** @import { Entity } from "../hindsight.mjs" */

/**
 * @typedef {object} RollbackOptions
 * @property {() => object} state Gives the game's live values. It must not go through `serialize`, or what that forgets cannot show.
 * @property {() => Iterable<Entity>} [entities] Gives what the game would draw of its present state.
 * @property {(bytes: Uint8Array) => unknown} [input] Makes one player's input readable. Without it, an input is a list of bytes.
 * @property {boolean} [syncTest] Steps each tick twice, with a load between, so that one peer shows a step that cannot be repeated.
 * @property {string | number | ((line: string) => void)} [out] As for a Recorder. The default is PLAYER.jsonl.
 * @property {Record<string, unknown>} [details] More fields of the trace's session, such as `game`, `build` and `match`.
 * @property {() => number} [clock] Gives the time of an event, in seconds.
 * @property {(problem: string) => void} [onError] Is told of each problem, in place of the console.
 */

/** The library's, for a config without one. */
const DEFAULT_TICK_RATE = 60;

/**
 * Creates a session that records itself. `session.destroy()` closes the recorder.
 * @template Options, Session
 * @param {(options: Options) => Session} createSession The library's.
 * @param {NoInfer<Options>} options What `createSession` takes.
 * @param {RollbackOptions} recording
 * @returns {{ session: Session, recorder: Recorder }}
 */
export function recordSession(createSession, options, recording) {
  const given = /** @type {any} */ (options);
  const reporter = new Reporter(recording?.onError);
  const canRecord = reporter.attempt("record", () => checkArguments(given, recording));
  const recorder = (canRecord && reporter.attempt("record", () => openTrace(given, recording))) || closedRecorder();
  if (!canRecord) return { session: createSession(options), recorder };

  const peer = new PeerRecording(given.game, recorder, reporter, recording);
  const session = createSession({ ...given, game: watchedGame(given.game, peer), inputPredictor: watchedPredictor(given.inputPredictor, peer) });
  reporter.attempt("record", () => watchSession(session, peer));
  return { session, recorder };
}

/** @param {any} options @param {RollbackOptions} recording */
function checkArguments(options, recording) {
  if (typeof recording?.state !== "function") throw new Error("state must be a function that gives the game's live values");
  const missing = ["step", "serialize", "deserialize", "hash"].find((method) => typeof options?.game?.[method] !== "function");
  if (missing) throw new Error(`the game has no ${missing}(), ${UNKNOWN_LIBRARY}`);
  return true;
}

/** @param {any} options @param {RollbackOptions} recording */
function openTrace(options, { out, details, clock, onError }) {
  const player = String(options.localPlayerId ?? options.transport.localPeerId);
  const file = `${player.replace(/[^\w-]/g, "_").slice(0, 64)}.jsonl`; // a player may have chosen the ID
  return new Recorder(out ?? file, options.config?.tickRate ?? DEFAULT_TICK_RATE, { side: player, ...details }, { clock, onError });
}

/** Returns one that ignores every call. */
function closedRecorder() {
  const recorder = new Recorder(() => {}, DEFAULT_TICK_RATE);
  recorder.close();
  return recorder;
}

/** @param {any} game @param {PeerRecording} peer */
function watchedGame(game, peer) {
  return {
    step: (/** @type {Map<string, Uint8Array>} */ inputs) => peer.step(inputs),
    deserialize: (/** @type {Uint8Array} */ bytes) => peer.deserialize(bytes),
    serialize() {
      peer.noteSave();
      return game.serialize();
    },
    hash() {
      const hash = game.hash();
      peer.noteHash(hash);
      return hash;
    },
  };
}

/** @param {any} predictor @param {PeerRecording} peer */
function watchedPredictor(predictor, peer) {
  return {
    /** @param {string} player @param {number} tick @param {Uint8Array | undefined} lastConfirmed */
    predict(player, tick, lastConfirmed) {
      peer.noteGuess(player);
      // Without a predictor, the library repeats the last input.
      return predictor ? predictor.predict(player, tick, lastConfirmed) : (lastConfirmed ?? new Uint8Array(0));
    },
  };
}

/** @param {any} session @param {PeerRecording} peer */
function watchSession(session, peer) {
  const types = { tick: "function", leaveRoom: "function", destroy: "function", currentTick: "number", confirmedTick: "number", localPlayerId: "string" };
  for (const [member, type] of Object.entries(types)) {
    if (typeof session?.[member] !== type) throw new Error(`the session has no ${member}, ${UNKNOWN_LIBRARY}`);
  }
  const { tick, leaveRoom, destroy } = session;
  session.tick = (/** @type {Uint8Array | undefined} */ input) => peer.tick(input, () => tick.call(session, input));
  session.leaveRoom = () => {
    peer.leave();
    return leaveRoom.call(session);
  };
  session.destroy = () => {
    peer.close();
    return destroy.call(session);
  };
  peer.start(session);
}
