// Measures a room of 16 players on the real clock. The bots are another process, so this one's CPU time is the room's alone.
// usage: bench.mjs plain|recorded|handed SECONDS, where "handed" also has every client hand over all that it records.
// It prints the microseconds of CPU time, on all threads, for each of the 60 steps a second.

import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Server, matchMaker } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Arena } from "./node_modules/hindsight-netcode/example/arena.mjs";
import { bot } from "./node_modules/hindsight-netcode/example/bot.mjs";
import { join } from "./node_modules/hindsight-netcode/example/player.mjs";

const [mode, seconds, address, roomId] = process.argv.slice(2);

if (address) {
  console.info = () => {}; // the SDK tells of reconnecting when the room has gone
  const players = await Promise.all(Array.from({ length: 16 }, (_, seed) => join(address, roomId, "none", bot(seed))));
  setInterval(() => players.forEach((player) => player.frame(performance.now())), 16);
  if (mode === "handed") setInterval(() => players.forEach((player) => player.handOver()), 5000);
  process.on("disconnect", () => process.exit());
  process.send("playing");
} else {
  class Unrecorded extends Arena {
    record() {}
  }
  const transport = new WebSocketTransport();
  const server = new Server({ transport, greet: false });
  server.define("arena", mode === "plain" ? Unrecorded : Arena);
  await server.listen(0, "127.0.0.1");
  const room = await matchMaker.createRoom("arena", { fault: "none", folder: "bench" });
  const bots = fork(import.meta.filename, [mode, seconds, `http://127.0.0.1:${transport.server.address().port}`, room.roomId]);
  await once(bots, "message");
  await sleep(10_000); // for the compiler

  const before = process.cpuUsage();
  await sleep(1000 * seconds);
  const { user, system } = process.cpuUsage(before);
  console.log((user + system) / (60 * seconds));
  process.exit();
}
