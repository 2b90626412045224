// Turns the library's calls to one peer's game into "step", "load" and "frame" events.
//
// The library does not tell the game which tick it is stepping or loading. So each event is held until
// the library has finished, and is then numbered back from the session's currentTick.

import { copyState } from "../hindsight.mjs";
import { Hazards } from "./hazards.mjs";
/** @import { Entity, Recorder } from "../hindsight.mjs" */
/** @import { Reporter } from "../reporter.mjs" */
/** @import { RollbackOptions } from "./session.mjs" */

export const UNKNOWN_LIBRARY = "so this is not the rollback-netcode 0.0.6 that the adapter knows";

/** The library's SessionState.Playing. */
const PLAYING = 3;

/**
 * @typedef {object} HeldEvent
 * @property {"step" | "load"} type
 * @property {number} offset Its tick, if the first step since the last write were tick 0.
 * @property {object | undefined} state It is undefined if the game could not give it.
 * @property {object} [inputs]
 * @property {Record<string, any>} more
 */

export class PeerRecording {
  #game;
  #recorder;
  #reporter;
  #options;
  #hazards;
  #syncTest;
  /** @type {any} The library's. While it is undefined, the game is called and nothing is recorded. */
  #session;
  /** @type {HeldEvent[]} */
  #held = [];
  /** How many steps the library has asked for since the last write. Those of a sync test do not count. */
  #steps = 0;
  /** @type {string[]} The players whose input for the coming step is a guess. */
  #guessed = [];
  /** @type {number | undefined} The tick that session.tick() was called for, while that call lasts. */
  #ticking;
  /** @type {number | undefined} What was confirmed when the library saved the game to send it to other peers. */
  #confirmedWhenSent;

  /** @param {any} game @param {Recorder} recorder @param {Reporter} reporter @param {RollbackOptions} options */
  constructor(game, recorder, reporter, options) {
    this.#game = game;
    this.#recorder = recorder;
    this.#reporter = reporter;
    this.#options = options;
    this.#hazards = new Hazards(recorder, reporter);
    this.#syncTest = Boolean(options.syncTest);
  }

  /** @param {any} session */
  start(session) {
    this.#session = session;
  }

  /** Is called before the library forgets its tick. */
  leave() {
    this.#reporter.attempt("record", () => this.#write());
    this.#hazards.reset();
  }

  close() {
    this.leave();
    this.#session = undefined;
    this.#recorder.close();
  }

  /**
   * Records one call of session.tick().
   * @param {Uint8Array | undefined} input @param {() => any} advance Is the library's.
   */
  tick(input, advance) {
    if (this.#session?.state !== PLAYING) return advance();
    const tick = this.#session.currentTick;
    this.#reporter.attempt("record", () => {
      this.#write();
      this.#hazards.noteInput(tick, input);
    });
    this.#ticking = tick;
    let result;
    try {
      result = advance();
    } catch (error) {
      this.#drop("session.tick() threw");
      throw error;
    } finally {
      this.#ticking = undefined;
    }
    this.#reporter.attempt("record", () => this.#finishTick(tick, result));
    return result;
  }

  /** @param {Map<string, Uint8Array>} inputs */
  step(inputs) {
    if (!this.#session) return this.#game.step(inputs);
    if (!this.#syncTest || this.#rehearse(inputs)) this.#stepOnce(inputs);
    this.#steps++;
    this.#guessed = [];
  }

  /** @param {Uint8Array} bytes */
  deserialize(bytes) {
    if (!this.#session) return this.#game.deserialize(bytes);
    // A rollback happens inside tick(), and a resync when the host's message arrives.
    const resync = !this.#isSimulating();
    if (resync) this.#reporter.attempt("record", () => this.#write());
    this.#game.deserialize(bytes);
    this.#holdLoad(resync);
  }

  /** @param {string} player */
  noteGuess(player) {
    if (this.#session) this.#guessed.push(player);
  }

  /**
   * The library asks for the hash after each step, so the adapter need not.
   * @param {number} hash
   */
  noteHash(hash) {
    const last = this.#held.at(-1);
    if (last?.type === "step") last.more.hash ??= Number.isSafeInteger(hash) ? hash : String(hash);
  }

  noteSave() {
    if (this.#session && !this.#isSimulating()) this.#confirmedWhenSent ??= this.#session.confirmedTick;
  }

  /** Tells whether tick() is running, and has not yet made its last step. */
  #isSimulating() {
    return this.#ticking === this.#session.currentTick;
  }

  /**
   * Is the first half of a sync test: it steps, and goes back. It returns whether the tick is still to be stepped.
   * @param {Map<string, Uint8Array>} inputs
   */
  #rehearse(inputs) {
    const before = this.#reporter.attempt("run the sync test", () => ({
      save: this.#game.serialize().slice(), // the game may use its buffer again
      inputs: new Map(Array.from(inputs, ([player, bytes]) => [player, bytes.slice()])),
    }));
    if (!before) {
      this.#syncTest = false;
      return true;
    }
    this.#stepOnce(before.inputs);
    const wentBack = this.#reporter.attempt("run the sync test", () => {
      this.#game.deserialize(before.save);
      return true;
    });
    if (!wentBack) {
      this.#syncTest = false;
      return false;
    }
    this.#holdLoad(false);
    return true;
  }

  /** @param {Map<string, Uint8Array>} inputs */
  #stepOnce(inputs) {
    const readable = this.#readInputs(inputs); // first, as a step may change them
    this.#game.step(inputs);
    const predicted = this.#guessed.length > 0 ? this.#guessed : undefined;
    const more = { predicted, entities: this.#readEntities() };
    this.#held.push({ type: "step", offset: this.#steps, inputs: readable, state: this.#readState(), more });
  }

  /** @param {boolean} resync */
  #holdLoad(resync) {
    this.#held.push({ type: "load", offset: this.#steps - 1, state: this.#readState(), more: resync ? { resync } : {} });
  }

  /** @param {Map<string, Uint8Array>} inputs */
  #readInputs(inputs) {
    const { input } = this.#options;
    /** @param {Uint8Array} bytes */
    const read = (bytes) => this.#reporter.attempt("read an input", () => copyState(input?.(bytes))) ?? [...bytes];
    return this.#reporter.attempt("read the inputs", () => Object.fromEntries(Array.from(inputs, ([player, bytes]) => [player, read(bytes)])));
  }

  #readState() {
    return this.#reporter.attempt("read the state", () => copyState(this.#options.state()));
  }

  /** @returns {Entity[] | undefined} */
  #readEntities() {
    return this.#reporter.attempt("read the entities", () => copyState(this.#options.entities?.()));
  }

  /** @param {number} tick @param {any} result What tick() returned. */
  #finishTick(tick, result) {
    if (!this.#session) return; // a handler of the game has destroyed it
    const { currentTick, confirmedTick, localPlayerId, state } = this.#session;
    if (state !== PLAYING) return this.#write();
    // At maxSpeculationTicks, tick() returns without stepping.
    const expected = currentTick - tick + (result?.rollbackTicks ?? 0);
    if (this.#steps !== expected) {
      this.#reporter.say(`the trace ends here: tick() made ${this.#steps} steps and not ${expected}, ${UNKNOWN_LIBRARY}`);
      this.#held = [];
      return this.close();
    }
    this.#hazards.noteProgress(tick, expected > 0);
    this.#write();
    this.#recorder.frame(localPlayerId, currentTick - 1, this.#readEntities() ?? [], { confirmed: confirmedTick });
  }

  /** Writes the events that are held. */
  #write() {
    if (!this.#session) return;
    const { currentTick, confirmedTick, localPlayerId } = this.#session;
    // A host that has sent a resync calls its own guesses confirmed, and loads nothing. Without this load, they would count as final.
    if (this.#confirmedWhenSent !== undefined && this.#confirmedWhenSent !== confirmedTick) this.#holdLoad(true);
    const firstTick = currentTick - this.#steps;
    for (const { type, offset, inputs, state, more } of this.#held) {
      // The recorder writes a gap in place of an event that lacks its inputs or its state.
      const values = /** @type {object} */ (state);
      if (type === "step") this.#recorder.step(localPlayerId, firstTick + offset, /** @type {object} */ (inputs), values, more);
      else this.#recorder.load(localPlayerId, firstTick + offset, values, more);
    }
    this.#forget();
  }

  /**
   * Writes a gap in place of events whose ticks cannot be known.
   * @param {string} reason
   */
  #drop(reason) {
    const events = this.#held.length;
    this.#forget();
    if (events === 0) return;
    this.#reporter.attempt("record", () => {
      const t = this.#recorder.now();
      this.#recorder.event("gap", { t, end: t, events, reason });
    });
  }

  #forget() {
    this.#held = [];
    this.#steps = 0;
    this.#guessed = [];
    this.#confirmedWhenSent = undefined;
  }
}
