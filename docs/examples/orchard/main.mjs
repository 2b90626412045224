// Plays a match of Orchard, a small game on rollback-netcode, and records each peer.
//
//     node main.mjs [--fault NAME] [--peers 3] [--seconds 5] [--loss 0.1] [--sync-test] [--resync] [--folder NAME]

import fs from "node:fs";
import process from "node:process";
import { parseArgs } from "node:util";
import { Match } from "./match.mjs";

const FAULTS = ["none", "start", "inputs", "unsaved", "unrepeatable", "peers", "rounding"];

const { values: flags } = parseArgs({
  options: {
    "fault": { type: "string", default: "none" },
    "peers": { type: "string", default: "2" },
    "seconds": { type: "string", default: "5" },
    "loss": { type: "string", default: "0" },
    "sync-test": { type: "boolean", default: false },
    "resync": { type: "boolean", default: false },
    "folder": { type: "string", default: `recordings/orchard-${new Date().toISOString().slice(0, 19).replaceAll(":", "")}` },
  },
});

function refuse(problem) {
  console.error(problem);
  process.exit(2);
}

if (!FAULTS.includes(flags.fault)) refuse(`--fault must be one of ${FAULTS.join(", ")}`);
if (!["2", "3"].includes(flags.peers)) refuse("--peers must be 2 or 3");
if (!(flags.seconds > 0)) refuse("--seconds must be above 0");
if (!(flags.loss >= 0 && flags.loss < 1)) refuse("--loss must be from 0 to below 1");
fs.mkdirSync(flags.folder, { recursive: true });
if (fs.readdirSync(flags.folder).length > 0) refuse(`${flags.folder} is not empty, so give another --folder`);

const match = new Match({
  folder: flags.folder,
  peers: Number(flags.peers),
  seconds: Number(flags.seconds),
  fault: flags.fault,
  loss: Number(flags.loss),
  syncTest: flags["sync-test"],
  resync: flags.resync,
});
await match.play();
match.close();
console.log(`Recorded ${flags.peers} peers. Join their files with: replay merge ${flags.folder}/*.jsonl -o orchard.hsr`);
