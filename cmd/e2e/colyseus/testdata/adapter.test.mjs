// Tests the adapter against the real library, on the clock of clock.mjs. ADAPTER names the module to test.
// A test leaves its match in cases/NAME, where the Go test diagnoses it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Room, Server, matchMaker } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { Client, Predict } from "@colyseus/sdk";
import { WebSocketTransport } from "@colyseus/ws-transport";

const adapter = import.meta.resolve(process.env.ADAPTER);
const { recordClient, recordRoom } = await import(adapter);
const cases = process.env.CASES;

// The position is a schema of its own, which the example's is not.
const Place = schema({ x: t.float64(), y: t.float64(), down: t.int8() }, "Place");
const Runner = schema({ place: Place }, "Runner");
const State = schema({ runners: t.map(Runner) }, "State");
const Input = schema({ down: t.int8(), fire: t.boolean(), y: t.float64() }, "Input");
const entities = { runners: ({ place }) => ({ pos: [place.x, place.y], radius: 0.5 }) };
const run = (place, { down }, seconds) => Object.assign(place, { down, y: place.y + down * 5 * seconds });
const rayOf = ({ x }, y) => ({ origin: [x, y], aim: [10 - x, y] });
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Two runners face each other, and fire level shots at the height that their input names. */
class Duel extends Room {
  state = new State();
  inputs = this.defineInput(Input);
  problems = [];
  verdicts = 0;

  onCreate({ name, record = {}, rewinds = true, drains = false }) {
    const onError = (problem) => this.problems.push(problem);
    if (record) this.hindsight = recordRoom(this, { entities, folder: `${cases}/${name}`, onError, ...record }); // before the rewind exists
    const places = { values: () => [...this.state.runners.values()].map(({ place }) => place) };
    if (rewinds) this.rewind = this.allowRewindState().attachAll(places, { fields: ["x", "y"] });
    this.setFixedTimestep(({ dt }) => {
      for (const [id, { place }] of this.state.runners) {
        for (const input of drains ? this.inputs.get(id).drain() : this.inputs.get(id)) {
          run(place, input, dt);
          if (input.fire) this.judge(id, place, input);
        }
      }
    }, 60);
  }

  judge(id, place, input) {
    const seen = this.rewind?.lastSeenBy(id);
    const isHit = ([other, runner]) => other !== id && Math.abs((seen?.value(runner.place, "y") ?? runner.place.y) - input.y) <= 0.5;
    this.hindsight?.verdict(input, { ...rayOf(place, input.y), target: [...this.state.runners].find(isHit)?.[0] });
    this.verdicts++;
  }

  onDrop(client, code) {
    if (code === 4010) this.allowReconnection(client, 10).catch(() => {});
  }

  onJoin({ sessionId }) {
    this.state.runners.set(sessionId, new Runner({ place: new Place({ x: 10 * this.state.runners.size, y: 0, down: 0 }) }));
  }
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("duel", Duel);
server.simulateLatency(80);
await server.listen(0, "127.0.0.1");
const address = `http://127.0.0.1:${transport.server.address().port}`;

async function play(roomId, { drawing, ...options }) {
  const room = await new Client(address).joinById(roomId);
  while (!room.state?.runners?.has(room.sessionId)) await sleep(10);
  const own = room.state.runners.get(room.sessionId).place;
  const predict = Predict.get(room);
  const input = room.input();
  const problems = [];
  const hindsight = recordClient(room, { predict, input, entities, onError: (problem) => problems.push(problem), ...options });
  const me = predict.reconciler(own, { input, step: ({ dt }, place, controls) => run(place, controls, dt) }); // after recordClient

  const attached = new Set([own]);
  let steps = 0;
  const loop = setInterval(() => {
    const due = predict.tick(performance.now());
    let y = 0;
    for (const { place } of room.state.runners.values()) {
      if (!attached.has(place)) predict.attach(place, { fields: ["x", "y"], ...drawing });
      attached.add(place);
      if (place !== own) y = predict.value(place, "y");
    }
    for (let i = 0; i < due; i++) {
      steps++;
      Object.assign(input.data, { down: Math.floor(steps / 50) % 2 ? -1 : 1, fire: steps % 20 === 0, y: y + (steps % 3) * 0.4 });
      input.send();
      if (input.data.fire) hindsight.shot(rayOf(me.state, input.data.y));
    }
    me.value("y");
  }, 16);
  return { room, predict, hindsight, problems, stop: () => clearInterval(loop) };
}

/** Starts a match, which ends with its test. */
async function match(context, name, ofRoom = {}, ofClients = {}) {
  const { roomId } = await matchMaker.createRoom("duel", { name, ...ofRoom });
  const room = matchMaker.getLocalRoomById(roomId);
  const players = [await play(roomId, ofClients), await play(roomId, ofClients)];
  context.after(async () => {
    players.forEach((player) => player.stop());
    await room.disconnect();
  });
  const eventsIn = (file) => fs.readFileSync(`${room.hindsight.folder}/${file}`, "utf8").trim().split("\n").map((line) => JSON.parse(line));
  return {
    room,
    players,
    files: () => fs.readdirSync(room.hindsight.folder),
    events: (file, type) => eventsIn(file).filter((event) => !type || event.type === type),
    async handOver() {
      for (const player of players) assert.equal(await player.hindsight.handOver(), true, player.problems.join());
    },
  };
}

/** Hands over as a client of someone else's making could. It returns why the room refused, if it did. */
async function handOverBytes({ room }, parcel, { size = parcel.length, pauseMs = 40 } = {}) {
  const answers = [room.request("hindsight:begin", size)];
  for (let at = 0; at < parcel.length; at += 3800) {
    answers.push(room.request("hindsight:piece", parcel.subarray(at, at + 3800)));
    if (pauseMs) await sleep(pauseMs);
  }
  answers.push(room.request("hindsight:end", undefined, { timeout: 600_000 }));
  return (await Promise.all(answers)).find(({ refused }) => refused)?.refused;
}

const parcelOf = (...lines) => gzipSync(lines.map((line) => (typeof line === "string" ? line : JSON.stringify(line)) + "\n").join(""));

test("a healthy match has every event once, in one folder", async (context) => {
  const { room, players, files, events, handOver } = await match(context, "healthy");
  await sleep(2000);
  await Promise.all([handOver(), handOver()]);
  await sleep(2000);
  await handOver();
  assert.deepEqual(files(), ["client-1.jsonl", "client-2.jsonl", "server.jsonl"]);
  const inputs = events("client-1.jsonl", "move").map(({ input }) => input);
  assert.ok(inputs.length > 200);
  assert.deepEqual(inputs, inputs.map((_, i) => i + 1));
  assert.deepEqual(events("client-1.jsonl", "gap"), []);
  assert.deepEqual([...room.problems, ...players[0].problems], []);
});

test("a hand-over that is asked for in the middle of a frame has that frame", async (context) => {
  const { players: [player, other], events } = await match(context, "midframe");
  await sleep(1000);
  player.stop();
  await sleep(100);
  player.predict.tick(performance.now());
  const handed = player.hindsight.handOver();
  const y = player.predict.value(player.room.state.runners.get(other.room.sessionId).place, "y");
  assert.equal(await handed, true);
  assert.equal(events("client-1.jsonl", "frame").at(-1).entities[1].pos[1], y);
});

test("a client keeps only its last minute, and what it dropped is a gap", async (context) => {
  const { events, handOver } = await match(context, "minute");
  await sleep(2000);
  await handOver();
  await sleep(66_000);
  await handOver();
  const [gap, ...more] = events("client-1.jsonl", "gap");
  const kept = events("client-1.jsonl").at(-1).t - gap.end;
  assert.ok(kept >= 60 && kept <= 61.1, `${kept} s are kept`);
  assert.ok(gap.end - gap.t > 4);
  assert.deepEqual(more, []);
});

test("a push by the room is named, and the client's replay is recorded", async (context) => {
  const { room, players, events, handOver } = await match(context, "pushed");
  for (let push = 0; push < 4; push++) {
    await sleep(1000);
    room.state.runners.get(players[0].room.sessionId).place.y += 1;
  }
  await sleep(1500);
  await handOver();
  assert.equal(events("server.jsonl", "move").filter(({ outside }) => outside).length, 4);
  assert.deepEqual(events("client-1.jsonl", "correction").map(({ from, to }) => Math.round(to[1] - from[1])), [1, 1, 1, 1]);
  assert.ok(events("client-1.jsonl", "move").filter(({ side }) => side === "replay").length >= 16);
});

test("a room that drains its inputs has verdicts, and no moves that would look lost", async (context) => {
  const { room, events, handOver } = await match(context, "drains", { drains: true });
  await sleep(3000);
  await handOver();
  assert.deepEqual(events("server.jsonl", "move"), []);
  assert.match(room.problems.join(), /not recorded after drain/);
});

test("a room without a rewind says so", async (context) => {
  const { events, handOver } = await match(context, "present", { rewinds: false });
  await sleep(6000);
  await handOver();
  assert.equal(events("server.jsonl", "session")[0].max_rewind_ticks, 0);
});

test("a client that reconnects keeps its file", async (context) => {
  const { players: [player], files, events, handOver } = await match(context, "reconnects");
  await sleep(5500); // the SDK does not reconnect sooner
  await handOver();
  player.room.connection.close(4010);
  await sleep(4000);
  await handOver();
  assert.equal(files().length, 3);
  assert.equal(events("client-1.jsonl", "move").filter(({ input, side }) => input === 1 && side === "client").length, 2);
});

const reckoning = { mode: "reckon", smoothMs: 0, step: (place, seconds) => run(place, place, seconds) };
for (const [name, drawing] of [
  ["damped", { mode: "damped" }],
  ["extrapolate", { mode: "extrapolate" }],
  ["reckoned-on-screen", reckoning],
]) {
  test(`the mode of drawing is recorded: ${name}`, async (context) => {
    const { events, handOver } = await match(context, name, {}, { drawing });
    await sleep(6000);
    await handOver();
    assert.equal(events("client-1.jsonl", "session")[0].netcode_settings[0].value, drawing.mode);
  });
}

test("a setting that changes during play is not named", async (context) => {
  const { players, events, handOver } = await match(context, "tuned");
  const names = () => events("client-1.jsonl", "session")[0].netcode_settings.map(({ name }) => name);
  await sleep(500);
  await handOver();
  assert.deepEqual(names(), ["mode", "delay", "smoothMs", "renderDelay"]);
  players[0].predict.setDefaults({ delay: 120 }); // which the stamps follow, and what is already attached does not
  await sleep(500);
  await handOver();
  assert.deepEqual(names(), ["mode", "delay", "smoothMs"]);
});

test("the room refuses what a client may not say, and writes none of it", async (context) => {
  const { players: [player, other], files } = await match(context, "refused");
  const client = player.room.sessionId;
  const mark = { type: "mark", t: 1, text: "" };
  const refusals = [
    [/not a client's/, parcelOf({}, mark, { type: "tick", t: 1, tick: 1, entities: [] })],
    [/not a client's/, parcelOf({}, { type: "verdict", t: 1, client })],
    [/not a client's/, parcelOf({}, { type: "move", t: 1, client, side: "server" })],
    [/not a client's/, parcelOf({}, { type: "move", t: 1, client, side: "Server" })],
    [/not a client's/, parcelOf({}, { type: "session", t: 1, client })],
    [/another client/, parcelOf({}, { type: "frame", t: 1, client: other.room.sessionId })],
    [/another client/, parcelOf({}, { type: "gap", t: 1, end: 1000, client })],
    [/without a time/, parcelOf({}, { type: "frame", client })],
    [/no JSON object/, parcelOf({}, "\u001b[2J")],
    [/no JSON object/, parcelOf("null", mark)],
    [/no events/, parcelOf({})],
    [/settings take more/, parcelOf({ settings: ["x".repeat(5000)] }, mark)],
    [/line of more than/, parcelOf({}, { ...mark, text: "x".repeat(1 << 20) })],
    [/more than 32 MiB/, parcelOf({}, ...Array(330).fill({ ...mark, text: "x".repeat(100 << 10) }))],
    [/header/, Buffer.from("not gzip")],
    [/parcelBytes/, parcelOf({}, mark), { size: 5 << 20 }],
    [/no size/, parcelOf({}, mark), { size: "../server.jsonl" }],
    [/wrong size/, parcelOf({}, mark), { size: 3 }],
    [/faster than/, Buffer.alloc(200 * 3800), { pauseMs: 0 }],
  ];
  for (const [why, parcel, options] of refusals) assert.match(await handOverBytes(player, parcel, options), why);
  assert.deepEqual(files(), ["server.jsonl"]);
});

test("a client names no file, and does not write its own session", async (context) => {
  const { room, players, files, events } = await match(context, "unnamed");
  const cover = { file: "../x", path: "../x", match: "other", max_rewind_ticks: 1 };
  assert.equal(await handOverBytes(players[1], parcelOf(cover, { type: "mark", t: 1, text: "" })), undefined);
  assert.deepEqual(files(), ["client-1.jsonl", "server.jsonl"]);
  assert.deepEqual(events("client-1.jsonl", "session"), [{ type: "session", version: 1, tick_rate: 1000, match: room.roomId, side: "client" }]);
});

for (const limit of ["clientBytes", "matchBytes"]) {
  test(`the room stops taking at ${limit}`, async (context) => {
    const { players: [player, other] } = await match(context, limit, { record: { limits: { [limit]: 150_000 } } });
    const parcel = parcelOf({}, { type: "mark", t: 1, text: "x".repeat(100_000) });
    assert.equal(await handOverBytes(player, parcel), undefined);
    assert.match(await handOverBytes(player, parcel), new RegExp(limit));
    assert.equal((await handOverBytes(other, parcel)) === undefined, limit === "clientBytes");
  });
}

test("a hand-over stays under maxMessagesPerSecond, and one that fails loses nothing", async (context) => {
  const { room, players: [player], events } = await match(context, "paced");
  await sleep(8000);
  room.maxMessagesPerSecond = 63;
  assert.equal(await player.hindsight.handOver(), false);
  assert.match(player.problems.join(), /maxMessagesPerSecond/);
  room.maxMessagesPerSecond = 68; // which leaves four pieces a second
  const began = performance.now();
  assert.equal(await player.hindsight.handOver(), true);
  assert.ok(performance.now() - began > 1200, `it took ${performance.now() - began} ms`);
  assert.equal(room.clients.length, 2);
  assert.equal(events("client-1.jsonl", "move")[0].input, 1);
});

test("a room that does not record keeps a client that hands over", async (context) => {
  const { room, players: [player] } = await match(context, "unrecorded", { record: false });
  await sleep(500);
  assert.equal(await player.hindsight.handOver(), false);
  await sleep(500);
  assert.equal(room.clients.length, 2);
});

test("the game goes on whatever fails", async (context) => {
  const fail = () => assert.fail("the game's own mistake");
  const broken = { entities: { runners: fail } };
  fs.writeFileSync(`${cases}/file`, "");
  for (const [ofRoom, ofClients, said] of [
    [broken, broken, /the game's own mistake/],
    [{ entities: { nobody: fail } }, { entities: { nobody: fail } }, /no collection "nobody"/],
    [{ entities: undefined }, { entities: undefined }, /entities must have a function/],
    [{ folder: `${cases}/file/below` }, { predict: {} }, /ENOTDIR.*has no tick, so this is not the Colyseus 0.18/],
    [{ ...broken, onError: fail }, { ...broken, onError: fail }, /^$/],
  ]) {
    const { room, players } = await match(context, "broken", { record: ofRoom }, ofClients);
    await sleep(1500);
    room.hindsight.verdict();
    players[0].hindsight.shot();
    await players[0].hindsight.handOver();
    assert.ok(room.verdicts >= 6);
    assert.match([...room.problems, ...players[0].problems].join(""), said);
  }
});

test("a trace that cannot be written ends, and the game goes on", async (context) => {
  const { room } = await match(context, "removed");
  fs.rmSync(room.hindsight.folder, { recursive: true });
  await sleep(1500);
  assert.ok(room.verdicts >= 6);
  assert.match(room.problems.join(), /^hindsight: cannot write the room's trace, which ends here: ENOENT[^,]*, open [^,]*$/);
});

test("another version of Colyseus is named", () => {
  const game = `${cases}/newer`;
  fs.mkdirSync(`${game}/node_modules/@colyseus/core`, { recursive: true });
  fs.writeFileSync(`${game}/node_modules/@colyseus/core/package.json`, `{"version":"0.19.2"}`);
  fs.writeFileSync(`${game}/game.mjs`, `
    import { recordRoom } from ${JSON.stringify(adapter)};
    recordRoom(new (class Room {})(), { entities: { players() {} }, onError: console.log }).verdict({}, {});`);
  const said = execFileSync(process.execPath, [`${game}/game.mjs`], { encoding: "utf8" });
  assert.match(said, /knows Colyseus 0.18, and this is 0.19.2/);
  assert.match(said, /Room has no broadcastPatch/);
});
