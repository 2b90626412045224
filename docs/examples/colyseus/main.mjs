#!/usr/bin/env node
// Serves the example on this machine, and fills each match with bots.

import { createRequire } from "node:module";
import { dirname, join as joinPath, resolve } from "node:path";
import { parseArgs } from "node:util";
import { Server, matchMaker } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Arena } from "./arena.mjs";
import { bot } from "./bot.mjs";
import { join } from "./player.mjs";
import { FAULTS } from "./rules.mjs";

const USAGE = `usage: hindsight-example [--fault NAME] [--bots 2] [--latency 100] [--port 2567] [--folder recordings] [--seconds N]

It serves a small shooter to play in a browser. With --seconds, the bots play one match alone, and it exits.
--latency is the round trip in ms. The page has a switch for each fault:

${Object.entries(FAULTS).map(([name, { about }]) => `  ${name.padEnd(15)}${about}`).join("\n")}`;

function readOptions() {
  const text = (/** @type {string} */ value) => ({ type: /** @type {const} */ ("string"), default: value });
  const { values } = parseArgs({
    options: {
      fault: text("none"), folder: text("recordings"), bots: text("2"), latency: text("100"), port: text("2567"), seconds: text("0"),
      help: { type: "boolean", short: "h" },
    },
  });
  if (!Object.hasOwn(FAULTS, values.fault)) throw new Error(`there is no fault ${values.fault}`);
  const count = (/** @type {"bots" | "latency" | "port" | "seconds"} */ name) => {
    if (!/^\d+$/.test(values[name])) throw new Error(`--${name} must be a whole number`);
    return Number(values[name]);
  };
  return { ...values, bots: count("bots"), latency: count("latency"), port: count("port"), seconds: count("seconds") };
}

let options;
try {
  options = readOptions();
} catch (error) {
  console.error(`${/** @type {Error} */ (error).message}\n\n${USAGE}`);
  process.exit(2);
}
if (options.help) {
  console.log(USAGE);
  process.exit(0);
}
const { fault: firstFault, folder, bots, latency, port, seconds } = options;

/** @type {Map<string, () => Promise<string | undefined>>} For each match in play, a function that ends it and returns its folder. */
const matches = new Map();

/** @param {string} fault @returns {Promise<string>} The room's ID. */
async function startMatch(fault) {
  const { roomId } = await matchMaker.createRoom("arena", { fault });
  const room = /** @type {Arena} */ (matchMaker.getLocalRoomById(roomId));
  const players = await Promise.all(Array.from({ length: bots }, (_, seed) => join(address, roomId, fault, bot(seed))));
  const frames = setInterval(() => players.forEach((player) => player.frame(performance.now())), 16);
  const handOver = () => Promise.all(players.map((player) => player.handOver()));
  const handOvers = setInterval(handOver, 5000);

  matches.set(roomId, async () => {
    matches.delete(roomId);
    clearInterval(frames);
    clearInterval(handOvers);
    await handOver();
    await Promise.all(players.map((player) => player.room.leave()));
    const path = room.hindsight?.folder && resolve(room.hindsight.folder);
    if (path) console.log(`The match with the fault "${fault}" is recorded. Open it with:\n\n    replay ${path}\n`);
    return path;
  });
  return roomId;
}

/** @param {import("express").Application} app */
function servePage(app) {
  const require = createRequire(import.meta.url);
  const folders = {
    "/example": import.meta.dirname,
    "/hindsight": dirname(require.resolve("hindsight-netcode")),
    "/sdk": joinPath(dirname(require.resolve("@colyseus/sdk/package.json")), "dist"),
  };
  for (const [route, root] of Object.entries(folders)) {
    app.get(`${route}/*file`, (request, response) => response.sendFile(request.path.slice(route.length), { root }));
  }
  app.get("/", (_, response) => response.sendFile("index.html", { root: import.meta.dirname }));
  app.post("/match/start", async (request, response) => {
    const asked = String(request.query.fault);
    const fault = Object.hasOwn(FAULTS, asked) ? asked : firstFault;
    response.json({ fault, roomId: await startMatch(fault) });
  });
  app.post("/match/end", async (request, response) => {
    response.json({ folder: await matches.get(String(request.query.room))?.() });
  });
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, express: servePage });
server.define("arena", Arena, { folder });
if (latency > 0) server.simulateLatency(latency);
await server.listen(port, "127.0.0.1");
const listening = /** @type {import("node:net").AddressInfo} */ (transport.server?.address());
const address = `http://127.0.0.1:${listening.port}`;

if (seconds > 0) {
  const roomId = await startMatch(firstFault);
  await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  await matches.get(roomId)?.();
  await server.gracefullyShutdown();
} else {
  console.log(`Play at ${address}, and stop with Ctrl+C.`);
}
