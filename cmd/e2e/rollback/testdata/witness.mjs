// usage: witness.mjs SETTINGS
// Plays a match of Orchard, and prints what its games know of it. It looks at the games themselves, and never at a trace.

import process from "node:process";
import { Match } from "./match.mjs";

/** Keeps each tick's last result by the game's own count, and the rollbacks that the library reports. */
function watch({ game, session }) {
  const seen = { player: session.localPlayerId, results: [], rollbacks: [], resyncs: 0, hashesDiffered: false };
  const step = game.step.bind(game);
  game.step = (inputs) => {
    step(inputs);
    seen.results[game.state.tick] = structuredClone(game.state);
  };
  let isTicking = false;
  const deserialize = game.deserialize.bind(game);
  game.deserialize = (bytes) => {
    deserialize(bytes);
    if (!isTicking && game.state.tick >= 0) seen.resyncs++;
  };
  const tick = session.tick;
  session.tick = (input) => {
    isTicking = true;
    const result = tick(input);
    isTicking = false;
    if (result.rolledBack) seen.rollbacks.push({ client: seen.player, tick: result.tick - result.rollbackTicks, depth: result.rollbackTicks });
    return result;
  };
  session.on("desync", () => (seen.hashesDiffered = true));
  return seen;
}

/** Returns the path of the first value in which some of the states differ, or undefined. */
function firstDifference(states, path = []) {
  if (!states.every((state) => typeof state === "object")) return states.every((state) => state === states[0]) ? undefined : path;
  for (const key of new Set(states.flatMap(Object.keys))) {
    const found = firstDifference(states.map((state) => state[key]), [...path, key]);
    if (found) return found;
  }
  return undefined;
}

function firstDesync(peers, lastTick) {
  for (let tick = 0; tick <= lastTick; tick++) {
    const path = firstDifference(peers.map(({ results }) => results[tick]));
    if (!path) continue;
    const values = peers.map(({ player, results }) => [player, path.reduce((value, key) => value[key], results[tick])]);
    return { tick, field: path.join("."), values: Object.fromEntries(values) };
  }
  return null;
}

const match = new Match(JSON.parse(process.argv[2]));
const peers = match.peers.map(watch);
await match.play();
const confirmed = Math.min(...match.peers.map(({ session }) => session.confirmedTick));
match.close();
console.log(JSON.stringify({
  confirmed,
  desync: firstDesync(peers, confirmed),
  endsAlike: !firstDifference(peers.map(({ results }) => results[confirmed])),
  rollbacks: peers.flatMap((peer) => peer.rollbacks),
  resyncs: peers.reduce((sum, peer) => sum + peer.resyncs, 0),
  hashesDiffered: peers.some((peer) => peer.hashesDiffered),
}));
