// A player of Orchard, who drives to the ripest apple.

import { encodeInput, PLAYERS, REACH } from "./orchard.mjs";
/** @import { State } from "./orchard.mjs" */

/** For how many ticks a bot holds its keys. */
const REACTION = 10;

export class Bot {
  #player;
  /** @type {Uint8Array[]} By tick. The library may ask for a tick again, and must then get the same input. */
  #inputs = [];
  #keys = encodeInput({ x: 0, y: 0, dash: false });

  /** @param {string} player */
  constructor(player) {
    this.#player = player;
  }

  /** @param {number} tick @param {State} state */
  input(tick, state) {
    const looks = tick % REACTION === 3 * (PLAYERS.indexOf(this.#player) + 1);
    if (looks) this.#keys = this.#choose(state);
    this.#inputs[tick] ??= this.#keys;
    return this.#inputs[tick];
  }

  /** @param {State} state */
  #choose({ carts, apples }) {
    const ripest = apples.reduce((best, apple) => (apple.ripeness > best.ripeness ? apple : best));
    const offset = ripest.pos.map((x, axis) => x - carts[this.#player].pos[axis]);
    const [x, y] = offset.map((length) => (Math.abs(length) < REACH * 0.6 ? 0 : Math.sign(length)));
    return encodeInput({ x, y, dash: offset.some((length) => Math.abs(length) > 4) });
  }
}
