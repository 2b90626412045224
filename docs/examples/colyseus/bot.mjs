// A pilot that circles about its starting place, and fires near the closest other player.

/** @import { Pilot } from "./player.mjs" */
/** @import { Point } from "./rules.mjs" */
import { RADIUS } from "./rules.mjs";

const STEPS_A_SHOT = 15;
const ROAMING = 3;

/** @param {number} seed @returns {Pilot} */
export function bot(seed) {
  let state = 1 + seed * 7919;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  /** @type {Point | undefined} */
  let home;
  let heading = 2 * Math.PI * random();
  let turn = 0;
  let steps = seed;

  return (me, others) => {
    home ??= { x: me.x, y: me.y };
    steps++;
    if (steps % 30 === 0) turn = 0.12 * (random() - 0.5);
    const homeward = Math.sign(Math.sin(Math.atan2(home.y - me.y, home.x - me.x) - heading));
    heading += distance(me, home) > ROAMING ? 0.08 * homeward : turn;
    const walk = { right: Math.round(100 * Math.cos(heading)), down: Math.round(100 * Math.sin(heading)) };

    if (steps % STEPS_A_SHOT !== 0 || others.size === 0) return walk;
    const closest = [...others.values()].reduce((a, b) => (distance(me, a) <= distance(me, b) ? a : b));
    const error = () => 3 * RADIUS * (random() - 0.5);
    return { ...walk, fireAt: { x: closest.x + error(), y: closest.y + error() } };
  };
}

/** @param {Point} a @param {Point} b */
function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
