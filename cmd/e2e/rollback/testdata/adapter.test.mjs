// Tests the adapter in the corners of the library. The environment's ADAPTER names the module.

import assert from "node:assert/strict";
import process from "node:process";
import { test } from "node:test";
import { createLocalTransportGroup, createSession, DesyncAuthority, Topology } from "rollback-netcode";
import { encodeInput, Orchard } from "./orchard.mjs";

const { recordSession } = await import(process.env.ADAPTER);
const PLAYERS = ["red", "green"];

/** Returns an input that changes often, so that guesses are wrong. */
const wobble = (tick, seat) => encodeInput({ x: (Math.floor(tick / (5 + seat)) % 3) - 1, y: 1, dash: tick % 17 === 0 });

/** Returns two peers in a match that has started. `recording` is null for one without the adapter. */
async function start({ recording = {}, library = createSession, options = {}, fault = "none", latency = 50 } = {}) {
  const network = createLocalTransportGroup(PLAYERS, { latency, deterministic: true });
  const peers = PLAYERS.map((player) => {
    const peer = { game: new Orchard(PLAYERS, player, fault), transport: network.get(player), events: [], problems: [] };
    const sessionOptions = { game: peer.game, transport: peer.transport, ...options };
    peer.session = recording === null ? library(sessionOptions) : recordSession(library, sessionOptions, {
      state: () => peer.game.state,
      entities: () => peer.game.entities(),
      out: (line) => peer.events.push(JSON.parse(line)),
      onError: (problem) => peer.problems.push(problem),
      ...recording,
    }).session;
    return peer;
  });
  const [host, guest] = peers;
  await guest.session.joinRoom(await host.session.createRoom(), "red");
  guest.transport.flush();
  host.transport.flush();
  host.session.start();
  host.transport.flush();
  return peers;
}

function play(peers, frames) {
  for (let frame = 0; frame < frames; frame++) {
    for (const { transport } of peers) transport.tick(1000 / 60);
    for (const [seat, { session }] of peers.entries()) session.tick(wobble(session.currentTick, seat));
  }
  return peers;
}

const ofType = (peer, type) => peer.events.filter((event) => event.type === type);
const resyncs = (peer) => ofType(peer, "load").filter((load) => load.resync).map((load) => load.tick);
const states = (peers) => peers.map(({ game }) => game.state);

/** The game counts its own ticks, so each event shows whether the adapter numbered it right, and copied it in time. */
function assertNumbered(peer) {
  const events = [...ofType(peer, "step"), ...ofType(peer, "load")];
  assert(events.length > 0);
  assert.deepEqual(events.map((event) => event.tick), events.map((event) => event.state.tick));
  for (const step of ofType(peer, "step")) assert.deepEqual(step.entities[0].pos, step.state.carts.red.pos);
}

function assertSaid(peer, ...patterns) {
  assert.equal(peer.problems.length, patterns.length, peer.problems.join("\n"));
  patterns.forEach((pattern, i) => assert.match(peer.problems[i], pattern));
}

const unrecorded = states(play(await start({ recording: null }), 100));

for (const syncTest of [false, true]) {
  test(`a match goes as it would unrecorded, with syncTest ${syncTest}`, async () => {
    const peers = play(await start({ recording: { syncTest } }), 100);
    assert.deepEqual(states(peers), unrecorded);
    for (const peer of peers) {
      assertNumbered(peer);
      assertSaid(peer);
      const last = ofType(peer, "step").at(-1);
      assert.equal(last.hash, peer.game.hash());
      assert.deepEqual(last.predicted, PLAYERS.filter((player) => player !== last.client));
      assert.equal(ofType(peer, "frame").at(-1).confirmed, peer.session.confirmedTick);
      assert.equal(ofType(peer, "step").filter((step) => step.tick === 99).length, syncTest ? 2 : 1);
    }
    assert.deepEqual(peers.map(resyncs), [[], [-1]]);
  });
}

test("the game's own predictor makes the guesses", async () => {
  const [host] = play(await start({ options: { inputPredictor: { predict: () => Uint8Array.of(2, 0, 0) } } }), 20);
  assert.deepEqual(ofType(host, "step").at(-1).inputs.green, [2, 0, 0]);
});

test("each of two resyncs between ticks has its own tick, even if the guest then leaves", async () => {
  const [host, guest] = play(await start(), 30);
  for (let i = 0; i < 2; i++) {
    guest.session.requestSync();
    guest.transport.flush();
    host.session.tick(wobble(host.session.currentTick, 0));
    host.transport.tick(1); // or the two might arrive in either order
  }
  host.transport.flush();
  guest.session.leaveRoom();
  assert.deepEqual([resyncs(host), resyncs(guest)], [[29, 30], [-1, 29, 30]]);
  [host, guest].forEach(assertNumbered);
});

test("a host that resyncs from inside tick() records that it has accepted its guesses", async () => {
  const config = { topology: Topology.Mesh, desyncAuthority: DesyncAuthority.Host, hashInterval: 20 };
  const [host, guest] = await start({ options: { config }, fault: "start" });
  // With a head start, the host has the guest's hash before it has made its own, and so compares them in tick().
  play([host], 6);
  play([host, guest], 40);
  const at = host.events.findIndex((event) => event.resync);
  const [step, load, frame] = host.events.slice(at - 1);
  assert.deepEqual([step.type, step.predicted, frame.type], ["step", ["green"], "frame"]);
  assert.deepEqual([load.tick, frame.confirmed, resyncs(guest)[1]], [step.tick, step.tick, step.tick]);
  [host, guest].forEach(assertNumbered);
});

test("a stalled match and a changed input are each told once", async () => {
  const [host] = await start();
  play([host], 300);
  host.session.tick(Uint8Array.of(9));
  host.session.tick(Uint8Array.of(8));
  assertSaid(host, /stalled at tick 59/, /two different inputs for tick 59/);
  assertNumbered(host);
  assert.deepEqual([ofType(host, "step").length, ofType(host, "frame").length, ofType(host, "mark").length], [59, 302, 2]);
});

test("a pause is no stall", async () => {
  const peers = play(await start(), 10);
  peers[0].session.pause();
  play(peers, 300);
  peers.forEach((peer) => assertSaid(peer));
});

test("what the game throws in a rollback reaches its caller, and leaves a gap", async () => {
  const peers = play(await start(), 30);
  const [host] = peers;
  const step = host.game.step;
  host.game.step = function (inputs) {
    if (this.state.tick < host.session.currentTick - 1) throw new Error("the game's own");
    step.call(this, inputs);
  };
  assert.throws(() => play(peers, 30), /the game's own/);
  assert.equal(host.events.at(-1).type, "gap");
  assertNumbered(host);
});

const broken = () => {
  throw new Error("broken");
};
const stepsUncounted = (options) => {
  const session = createSession(options);
  const tick = session.tick.bind(session);
  session.tick = (input) => ({ ...tick(input), rollbackTicks: undefined });
  return session;
};
const renamed = (options) => Object.defineProperty(createSession(options), "confirmedTick", { value: undefined });

for (const [name, settings, ...said] of [
  ["state throws", { recording: { state: broken } }, /cannot read the state: broken/, /bad step: state: is missing/, /bad load/],
  ["entities throws", { recording: { entities: broken } }, /cannot read the entities: broken/],
  ["input throws", { recording: { input: broken } }, /cannot read an input: broken/],
  ["the trace cannot be written", { recording: { out: broken } }, /the trace ends here: broken/],
  ["there is no state", { recording: { state: undefined } }, /state must be a function/],
  ["the session lacks a member", { library: renamed }, /no confirmedTick, so this is not the rollback-netcode 0.0.6/],
  ["the steps do not add up", { library: stepsUncounted }, /made \d+ steps and not 1, so this is not the rollback-netcode 0.0.6/],
]) {
  test(`the match goes on if ${name}`, async () => {
    const peers = play(await start(settings), 100);
    assert.deepEqual(states(peers), unrecorded);
    assertSaid(peers[0], ...said);
  });
}

test("a sync test that cannot load is given up, and no tick is stepped twice", async () => {
  const [host] = await start({ recording: { syncTest: true } });
  host.game.deserialize = broken;
  play([host], 5);
  assertSaid(host, /cannot run the sync test: broken/);
  assert.equal(host.game.state.tick, 4);
  assertNumbered(host);
});
