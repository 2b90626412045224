// What the room and its clients agree on. Distances are in metres, and times in milliseconds.

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ right: number, down: number, fire: boolean, angle: number }} Controls Each direction is -100 to 100. */

export const ARENA = { width: 24, height: 14 };
export const RADIUS = 0.5;
export const RANGE = 30;

/** How Hindsight sees the state: each of its players is a circle. */
export const entities = {
  players: (/** @type {Point} */ player) => ({ pos: [player.x, player.y], radius: RADIUS }),
};

const HEALTHY = {
  delay: 100,
  smoothMs: 0,
  renderDelay: /** @type {number | undefined} */ (undefined),
  sendsFirst: false,
  speed: 6,
  predictedSpeed: 6,
  maxRewindMs: 500,
  fields: /** @type {("x" | "y")[]} */ (["x", "y"]),
  mode: /** @type {"snapshot" | "reckon"} */ ("snapshot"),
};

/** @type {Record<string, { about: string, change: Partial<typeof HEALTHY> }>} */
export const FAULTS = {
  "none": { about: "nothing is wrong", change: {} },
  "sdk-order": { about: "the client sends its input before it reads the poses", change: { sendsFirst: true } },
  "smooth": { about: "the client draws others with smoothMs: 65", change: { smoothMs: 65 } },
  "render-delay": { about: "the client's input has renderDelay: 0", change: { renderDelay: 0 } },
  "max-rewind": { about: "the room has maxRewindMs: 150", change: { maxRewindMs: 150 } },
  "missing-field": { about: "the rewind's fields lack y", change: { fields: ["x"] } },
  "reckon": { about: "the room rewinds with mode: reckon, and the client does not reckon", change: { mode: "reckon" } },
  "speed": { about: "the client predicts 6.5 m/s, and the room moves it at 6", change: { predictedSpeed: 6.5 } },
};

/** @param {string} fault */
export function settingsWith(fault) {
  return { ...HEALTHY, ...FAULTS[fault].change };
}

/** @param {Point} player @param {Controls} controls @param {number} seconds @param {number} speed */
export function move(player, controls, seconds, speed) {
  const within = (/** @type {number} */ value, /** @type {number} */ size) => Math.max(RADIUS, Math.min(size - RADIUS, value));
  player.x = within(player.x + (controls.right / 100) * speed * seconds, ARENA.width);
  player.y = within(player.y + (controls.down / 100) * speed * seconds, ARENA.height);
}

/** @param {Point} from @param {number} angle */
export function rayFrom({ x, y }, angle) {
  return { origin: { x, y }, aim: { x: x + RANGE * Math.cos(angle), y: y + RANGE * Math.sin(angle) } };
}

/**
 * Returns the ID of the first player that a ray meets, if any.
 * @param {Point} from @param {number} angle @param {Iterable<[string, Point]>} targets
 */
export function firstHit(from, angle, targets) {
  let nearest = RANGE;
  let hit;
  for (const [id, { x, y }] of targets) {
    const along = (x - from.x) * Math.cos(angle) + (y - from.y) * Math.sin(angle);
    const aside = (y - from.y) * Math.cos(angle) - (x - from.x) * Math.sin(angle);
    if (Math.abs(aside) > RADIUS) continue;
    const halfChord = Math.sqrt(RADIUS ** 2 - aside ** 2);
    const entry = Math.max(0, along - halfChord);
    if (along + halfChord >= 0 && entry < nearest) {
      nearest = entry;
      hit = id;
    }
  }
  return hit;
}
