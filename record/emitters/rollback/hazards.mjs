// Warns of two ways in which a game can break its match on this library, of which the library itself says nothing.

/** @import { Recorder } from "../hindsight.mjs" */
/** @import { Reporter } from "../reporter.mjs" */

/** For how many ticks an input is remembered. A resync goes back by far fewer. */
const REMEMBERED_INPUTS = 256;
/** After how many calls of tick() without a step the match counts as stalled. */
const STALLED_CALLS = 180;

export class Hazards {
  #recorder;
  #reporter;
  /** @type {({ tick: number, bytes: string } | undefined)[]} The local player's, in a ring. */
  #sent = [];
  #hasChangedInput = false;
  #callsWithoutStep = 0;

  /** @param {Recorder} recorder @param {Reporter} reporter */
  constructor(recorder, reporter) {
    this.#recorder = recorder;
    this.#reporter = reporter;
  }

  /** Starts afresh, for another match. */
  reset() {
    this.#sent = [];
    this.#hasChangedInput = false;
    this.#callsWithoutStep = 0;
  }

  /**
   * After a resync, or a call that did not step, tick() sends an input for a tick that has had one.
   * A peer that has confirmed the first never steps with the second.
   * @param {number} tick @param {Uint8Array | undefined} input
   */
  noteInput(tick, input) {
    const bytes = String(input);
    const earlier = this.#sent[tick % REMEMBERED_INPUTS];
    this.#sent[tick % REMEMBERED_INPUTS] = { tick, bytes };
    if (this.#hasChangedInput || earlier?.tick !== tick || earlier.bytes === bytes) return;
    this.#hasChangedInput = true;
    this.#warn(`the game sent two different inputs for tick ${tick}, which can start a desync: keep each input by session.currentTick, and repeat it`);
  }

  /** @param {number} tick @param {boolean} hasStepped */
  noteProgress(tick, hasStepped) {
    this.#callsWithoutStep = hasStepped ? 0 : this.#callsWithoutStep + 1;
    if (this.#callsWithoutStep !== STALLED_CALLS) return;
    this.#warn(`the match has stalled at tick ${tick}: a peer has stopped, or an input was lost for good, which a higher inputRedundancy makes rarer`);
  }

  /** @param {string} problem */
  #warn(problem) {
    this.#reporter.say(problem);
    this.#recorder.mark(problem);
  }
}
