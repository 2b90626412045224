// The rules of Orchard. Apples ripen and fall, and each goes to a cart that stands under it.
// Every line that names a fault is a bug that can be switched on.

/** @typedef {"none" | "start" | "inputs" | "unsaved" | "unrepeatable" | "peers" | "rounding"} Fault */
/** @typedef {{ pos: number[], vel: number[], dashRest: number, basket: number[] }} Cart */
/** @typedef {{ pos: number[], ripeness: number, worth: number }} Apple */
/** @typedef {{ tick: number, seed: number, carts: Record<string, Cart>, apples: Apple[] }} State */

export const TICK_RATE = 60;
export const FIELD = [16, 10];
export const PLAYERS = ["red", "green", "blue"];
export const REACH = 1.5;

const PUSH = 0.75;
const DASH = 5;
const DASH_REST = 45;
const DRAG = 0.9;
const RIPENING = 1 / 128;

/** @param {{ x: number, y: number, dash: boolean }} controls Each direction is -1, 0 or 1. */
export function encodeInput({ x, y, dash }) {
  return Uint8Array.of(x + 1, y + 1, dash ? 1 : 0);
}

/** @param {Uint8Array} bytes They are empty while the library has nothing to base a guess on. */
export function decodeInput(bytes) {
  const [x = 1, y = 1, dash = 0] = bytes;
  return { x: x - 1, y: y - 1, dash: dash === 1 };
}

/** @param {number} seed @returns {number} The next one, which is below 2^32. */
export function nextSeed(seed) {
  return (Math.imul(seed, 69069) + 1) >>> 0;
}

export class Orchard {
  /** @type {State} */
  state;
  #me;
  #fault;
  /** Stands for Math.random, which each peer has to itself and no load resets. It is seeded so that a match can be repeated. */
  #ownSeed;

  /** @param {string[]} players @param {string} me @param {Fault} fault */
  constructor(players, me, fault) {
    this.#me = me;
    this.#fault = fault;
    this.#ownSeed = 1000003 * (players.indexOf(me) + 1);
    this.state = {
      tick: -1,
      seed: 7,
      carts: Object.fromEntries(players.map((player, i) => [player, { pos: [4 + 4 * i, 2], vel: [0, 0], dashRest: 0, basket: [] }])),
      apples: [{ pos: [7, 5], ripeness: 0.375, worth: 1 }, { pos: [11, 7], ripeness: 0, worth: 2 }],
    };
  }

  /** @param {Map<string, Uint8Array>} inputs */
  step(inputs) {
    this.state.tick++;
    for (const [player, cart] of Object.entries(this.state.carts)) {
      this.#drive(cart, decodeInput(inputs.get(player) ?? new Uint8Array(0)));
    }
    for (const apple of this.state.apples) {
      const hasOldSettings = this.#fault === "start" && this.#me === "green";
      apple.ripeness += hasOldSettings ? 1 / 100 : RIPENING;
      if (apple.ripeness >= 1) this.#fall(apple);
    }
  }

  serialize() {
    const isSaved = (/** @type {string} */ key) => this.#fault !== "unsaved" || key !== "dashRest";
    return new TextEncoder().encode(JSON.stringify(this.state, (key, value) => (isSaved(key) ? value : undefined)));
  }

  /** @param {Uint8Array} bytes */
  deserialize(bytes) {
    const { carts, ...rest } = JSON.parse(new TextDecoder().decode(bytes));
    Object.assign(this.state, rest);
    for (const [player, cart] of Object.entries(this.state.carts)) Object.assign(cart, carts[player]);
  }

  hash() {
    return this.serialize().reduce((hash, byte) => Math.imul(hash ^ byte, 16777619) >>> 0, 2166136261);
  }

  /** Returns what is on the screen. */
  entities() {
    const carts = Object.entries(this.state.carts).map(([id, cart]) => ({ id, pos: cart.pos, radius: 0.5 }));
    // An apple that has fallen grows again elsewhere, as another entity.
    const apples = this.state.apples.map((apple) => ({ id: `apple ${apple.worth}`, pos: apple.pos, radius: 0.25 }));
    return [...carts, ...apples];
  }

  /** @param {Cart} cart @param {ReturnType<typeof decodeInput>} controls */
  #drive(cart, controls) {
    const dashes = controls.dash && cart.dashRest === 0;
    cart.dashRest = dashes ? DASH_REST : Math.max(0, cart.dashRest - 1);
    for (const [axis, direction] of [controls.x, controls.y].entries()) {
      const push = direction * (dashes ? DASH : PUSH);
      const hasOtherCompiler = this.#fault === "rounding" && this.#me === "green";
      cart.vel[axis] = hasOtherCompiler ? cart.vel[axis] * DRAG + push * DRAG : (cart.vel[axis] + push) * DRAG;
      cart.pos[axis] = Math.min(Math.max(cart.pos[axis] + cart.vel[axis] / TICK_RATE, 0), FIELD[axis]);
    }
  }

  /** @param {Apple} apple */
  #fall(apple) {
    const { carts, apples } = this.state;
    const players = Object.keys(carts);
    if (this.#fault === "peers") players.unshift(this.#me); // each peer looks at its own cart first
    const catcher = players.find((player) => carts[player].pos.every((x, axis) => Math.abs(x - apple.pos[axis]) <= REACH));
    if (catcher) carts[catcher].basket.push(apple.worth);
    apple.pos = FIELD.map((size) => 2 + this.#roll(size - 3));
    apple.ripeness = 0;
    apple.worth += apples.length;
  }

  /** @param {number} sides @returns {number} From 0 to one below the sides. */
  #roll(sides) {
    if (this.#fault === "unrepeatable") {
      this.#ownSeed = nextSeed(this.#ownSeed);
      return (this.#ownSeed >>> 16) % sides;
    }
    this.state.seed = nextSeed(this.state.seed);
    return (this.state.seed >>> 16) % sides;
  }
}
