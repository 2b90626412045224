// usage: driver.mjs SCENE PATH. Every language's driver plays the same scenes, which drivers_test.go describes.

import fs from "node:fs";
import process from "node:process";
import { Recorder } from "../hindsight.mjs";

const ME = "alice";
const EYE = { x: 0, y: 1, z: 0 };
// The tick fired, shot, pellet, weapon, height aimed at, wall, part hit, and whether the server rewinds.
const RAYS = [
  [16, 1, null, "rifle", 1.75, 12, "head", true], [24, 2, 0, "shotgun", 1, 12, "torso", true],
  [24, 2, 1, "shotgun", 3, 12, null, true], [32, 3, null, "rifle", 1.75, 12, null, false],
  [40, 4, null, "rifle", 1.75, 4, null, true],
];

const enemyX = (tick) => tick / 16 - 2;
const player = (pushed) => new Float32Array([pushed ? 0.5 : 0, 1, 0]);
const world = (tick) => [
  { id: 1, pos: player(tick >= 72), radius: 0.5 },
  { id: 7, pos: [enemyX(tick), 0, 8], life: 1 },
  { id: 7, pos: [enemyX(tick), 1.75, 8], part: "head", radius: 0.25 },
  { id: 7n, pos: [enemyX(tick), 1, 8], part: "torso", radius: 0.25, capsule: [0, 0.25, 0] },
  { id: "crate", pos: [-6, 0.5, 8], box: [0.5, 0.5, 0.5], rot: { w: 0.5, x: 0.5, y: 0.5, z: 0.5 }, blocks: true },
];

function match(rec) {
  rec.mesh(new Float32Array([-16, 0, 12, 16, 0, 12, 0, 16, 12]), new Uint16Array([0, 1, 2]));
  const path = [[42, 0, 1, 0], [50, enemyX(50), 1, 7.875]];
  const effect = { damage: 30 };
  for (let tick = 0; tick <= 80; tick++) {
    rec.now = () => tick / 64;
    rec.tick(tick, world(tick));
    if (tick < 6) continue;
    rec.snapshot(ME, tick - 2, world(tick - 2));
    rec.frame(ME, tick - 6, world(tick - 6), { camera: { pos: [0, 1, 0], aim: [0, 1, 8], fov: 60 } });
    if (tick === 74) rec.correction(ME, 70, player(false), player(true));
    const controls = { forward: 0 };
    rec.move(ME, "client", tick, player(tick >= 74), { controls });
    if (tick >= 8) rec.move(ME, "server", tick - 2, player(tick >= 72), { controls, outside: tick === 72 ? "knockback" : null });
    if (tick === 78) {
      rec.move(ME, "replay", 77, player(true), { tied: new Set([7n, "crate"]) });
      rec.move("bob", "server", 1, EYE, { received: 1.125 });
    }
    if (tick === 64) rec.shot(ME, 6, [4, 1, 8], [0, 1, 8], 58, { shooter: 1, weapon: "laser", leg: 1, range: 6, effect });
    if (tick === 66) {
      rec.verdict(ME, 6, tick, "hit", { target: 7, part: "torso", rewind_tick: 58, rewound: world(58), leg: 1, range: 6, effect: { damage: 20 } });
    }
    for (const [fired, shot, pellet, weapon, height, wall, part, rewinds] of RAYS) {
      if (tick === fired) rec.shot(ME, shot, EYE, [enemyX(tick - 6), height, 8], tick - 6, { shooter: 1, weapon, pellet, wall });
      if (tick !== fired + 2) continue;
      const tested = rewinds ? fired - 6 : tick;
      rec.verdict(ME, shot, tick, part ? "hit" : "miss", { pellet, target: part && 7, part, rewindTick: tested, rewound: world(tested) });
    }
    if (tick === 48) rec.shot(ME, 5, EYE, [enemyX(50), 1, 7.875], 42, { shooter: 1, weapon: "rocket", radius: 0.125, projectile: true });
    if (tick === 56) rec.impact(ME, 5, "hit", path, { target: 7, blast: 1, effect });
    if (tick === 58) rec.verdict(ME, 5, tick, "hit", { target: 7, hits: [{ target: 7 }], path, blast: 1, effect, rewind_tick: 50, rewound: world(50) });
  }
  rec.mark('Zoë "\\\n\x01😀');
  rec.event("weather", { rain: 0.5 });
}

function mistakes(rec) {
  for (let i = 0; i < 3; i++) {
    rec.tick(1, [{ id: 1, pos: [1, 2, 3, 4] }]);
    rec.tick(1, [{ id: 1, pos: EYE, rot: [0, 90, 0] }]);
    rec.tick(1, Array(16385).fill({ id: 1, pos: EYE }));
    rec.shot(null, 1, EYE, EYE, 0);
    rec.verdict(ME, 1, 1, "grazed");
    rec.event(" Session", { tick_rate: 30 });
    rec.event("Shot", { power: 1 });
    rec.event("weather", { Type: "rain" });
  }
  rec.mark("x".repeat(16 << 20));
  rec.now = () => NaN;
  rec.mark("never");
  rec.now = () => 0;
  rec.mark("fine");
}

// Values that only JavaScript has.
function values(rec) {
  class Quaternion {
    #numbers = [0, 0.6, 0, 0.8];
    get x() { return this.#numbers[0]; }
    get y() { return this.#numbers[1]; }
    get z() { return this.#numbers[2]; }
    get w() { return this.#numbers[3]; }
  }
  const loop = {};
  loop.self = loop;
  rec.tick(1n, new Set([{ id: 2n ** 63n, pos: [NaN, -Infinity], rot: new Quaternion(), ignored: 1, update() {} }]));
  rec.event("own", { map: new Map([[1, 2n]]), turn: new Quaternion(), when: new Date(0), nothing: undefined });
  rec.event("own", { loop });
  rec.event("own", { get broken() { throw new Error("no"); } });
  rec.tick(1, [{ id: 1, pos: Array(2) }]);
  rec.tick(1, [null]);
  rec.tick(1, { 1: { id: 1, pos: EYE } });
}

function lean(rec) {
  const rows = world(1);
  rec.limbs(rows.slice(2, 3));
  rec.frame("alice", 1, rows.slice(0, 2), { camera: { pos: [0, 1, 0], aim: [0, 1, 8], fov: 60 } });
  rec.tick(2, []);
  rec.limbs(rows.slice(2, 4));
  rec.limbs([]);
  rec.frame("alice", 2, []);
  rec.limbs(rows.slice(2, 3));
}

function rollback(rec) {
  const state = {
    seed: 2n ** 53n + 1n, ships: [{ pos: [0.5, -2], alive: false, target: null }, { name: "Zoë" }], shots: [], odd: [NaN, -Infinity],
  };
  const inputs = new Map([["alice", { fire: true }], ["bob", 3]]);
  rec.load(ME, -1, state, { resync: true });
  rec.step(ME, 0, inputs, state, { predicted: ["bob"], entities: world(0).slice(0, 1), hash: 4000000000 });
  rec.load(ME, -1, state);
  rec.step(ME, 0, inputs, state);
  rec.frame(ME, 0, [], { confirmed: -1 });
  const loop = {};
  loop.left = loop.right = loop;
  for (const bad of [null, [1], loop]) rec.step(ME, 1, inputs, bad);
}

function ownState(rec) {
  class Ship {
    x = 0.1;
    y = 2;
    tags = new Set(["b", "a"]);
    onHit = () => {};
    toJSON() { return "what the game saves"; }
  }
  class Point {
    get x() { return 1; }
    get y() { return 2; }
  }
  const state = { ship: new Ship(), point: new Point(), bytes: new Uint8Array([7]).buffer, owners: new Map([[{ id: 1 }, "bob"]]) };
  rec.step(ME, 0, { alice: new Float32Array([0.1]) }, state);
}

function bits(rec) {
  for (const x of new Float64Array(new Uint8Array(fs.readFileSync(process.env.NUMBERS)).buffer)) rec.step(ME, 0, { x }, { x: [x] });
}

function bench(rec, path, count) {
  const bodies = Array.from({ length: 16 }, (_, i) => [((i + 1) * 1.1) / 3, (i + 1) / 7, ((i + 1) * -2.3) / 9]);
  const rows = () => bodies.map((pos, id) => ({ id, pos, radius: 0.4, vel: pos }));
  const batch = 100;
  const time = (write) => {
    const start = performance.now();
    for (let tick = 0; tick < batch; tick++) write(tick);
    return ((performance.now() - start) * 1000) / batch;
  };
  const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];
  const fd = fs.openSync(path + ".usual", "w");
  // The two take turns, so that a busy machine slows both alike. The medians leave out the compiler's warming up.
  const emitter = [];
  const usual = [];
  for (let done = 0; done < count; done += batch) {
    emitter.push(time((tick) => rec.tick(tick, rows())));
    usual.push(time((tick) => fs.writeSync(fd, JSON.stringify({ type: "tick", t: 0, tick, entities: rows() }) + "\n")));
  }
  console.log("result", median(emitter), median(usual));
}

const [scene, path, count] = process.argv.slice(2);
const session = { units: "m", up: "y", handed: "right", by_design: ["ray/offset", "clamped"] };
if (scene === "browser") {
  // A browser is a place with no process.
  delete globalThis.process;
  const rec = new Recorder(path, 64, session, { clock: () => 0 });
  match(rec);
  fs.writeFileSync(path, await rec.blob().text(), { flag: "wx" });
} else {
  const rec = new Recorder(path === "-" ? 1 : path, 64, session, { clock: () => 0 });
  if (scene === "match") {
    match(rec);
    rec.close();
    rec.mark("too late");
  }
  if (scene === "mistakes") mistakes(rec);
  if (scene === "lean") lean(rec);
  if (scene === "rollback") rollback(rec);
  if (scene === "state") ownState(rec);
  if (scene === "bits") bits(rec);
  if (scene === "values") values(rec);
  if (scene === "bench") bench(rec, path, Number(count));
  for (let tick = 0; scene === "flood" && tick < 500; tick++) rec.tick(tick, world(tick));
  if (scene === "crash") {
    rec.tick(1, world(1));
    process.kill(process.pid, 9);
  }
}
console.error("the game went on");
