// Loaded before the example, this replaces the process's clock with one that a busy machine cannot disturb. Time moves on
// by a millisecond with each turn of the event loop, and each turn reads the sockets, so a stall of the process costs no time.
//
// With SHARE_CLOCK set, a page can connect to share this clock. See visitor.js.

import { once } from "node:events";
import { mock } from "node:test";
import { WebSocketServer } from "ws";

/** The page gets the time this often, and the clock waits for its answer. */
const BEAT_MS = 8;

const realTimeout = setTimeout;
const pause = (ms) => new Promise((resolve) => realTimeout(resolve, ms));
const epoch = Date.now();
mock.timers.enable({ apis: ["setInterval", "setTimeout", "Date"], now: epoch });
performance.now = () => Date.now() - epoch;

let page;
if (process.env.SHARE_CLOCK) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(server, "listening");
  console.log(`The clock is at ws://127.0.0.1:${server.address().port}`);
  server.once("connection", (socket) => (page = socket));
}

// Matchmaking takes real time, in which a seat must not expire.
let fetches = 0;
const realFetch = fetch;
globalThis.fetch = (...args) => {
  fetches++;
  return realFetch(...args).finally(() => fetches--);
};

async function run() {
  for (;;) {
    if (fetches === 0) mock.timers.tick(1);
    const isBeat = performance.now() % BEAT_MS === 0;
    if (page && isBeat) {
      page.send(String(performance.now()));
      await Promise.all([once(page, "message"), pause(BEAT_MS)]); // the browser's other processes keep real time
    } else {
      await (isBeat ? pause(1) : new Promise(setImmediate)); // the pause is for other threads, such as zlib's
    }
  }
}
run();
