// The room. Two of its lines are for Hindsight: recordRoom and verdict.

/** @import { Client } from "@colyseus/core" */
/** @import { RoomRecording } from "hindsight-netcode/colyseus" */
/** @import { Controls, Point } from "./rules.mjs" */
import { Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { recordRoom } from "hindsight-netcode/colyseus";
import { ARENA, RANGE, entities, firstHit, move, rayFrom, settingsWith } from "./rules.mjs";

const Player = schema({ x: t.float64(), y: t.float64(), hits: t.uint16() }, "Player");
const State = schema({ players: t.map(Player) }, "State");
const Input = schema({ right: t.int8(), down: t.int8(), fire: t.boolean(), angle: t.float64() }, "Input");

export class Arena extends Room {
  state = new State();
  inputs = this.defineInput(Input, { sanitize: { right: [-100, 100], down: [-100, 100] } });
  settings = settingsWith("none");
  joined = 0;
  /** @type {RoomRecording | undefined} */
  hindsight;

  /** @param {{ fault?: string, folder: string }} options */
  onCreate({ fault = "none", folder }) {
    this.settings = settingsWith(fault);
    const { maxRewindMs, fields, mode } = this.settings;
    const rewind = this.allowRewindState({ maxRewindMs });
    rewind.attachAll(this.state.players, { fields, mode });
    this.setFixedTimestep(({ dt }) => this.step(dt, rewind), 60);
    this.record(folder);
  }

  /** @param {string} folder */
  record(folder) {
    const bounds = [[0, 0], [ARENA.width, ARENA.height]];
    this.hindsight = recordRoom(this, { entities, folder, session: { units: "m", range: RANGE, bounds } });
  }

  /** @param {number} seconds @param {ReturnType<Room["allowRewindState"]>} rewind */
  step(seconds, rewind) {
    for (const [id, player] of this.state.players) {
      for (const input of this.inputs.get(id)) {
        move(player, input, seconds, this.settings.speed);
        if (input.fire) this.judge(id, player, input, rewind);
      }
    }
  }

  /** @param {string} id @param {Point & { hits: number }} shooter @param {Controls} input @param {ReturnType<Room["allowRewindState"]>} rewind */
  judge(id, shooter, input, rewind) {
    const seen = rewind.lastSeenBy(id);
    /** @type {Map<string, Point>} */
    const targets = new Map();
    for (const [other, player] of this.state.players) {
      if (other !== id) targets.set(other, seen.read(player, ["x", "y"]));
    }
    const target = firstHit(shooter, input.angle, targets);
    this.hindsight?.verdict(input, { ...rayFrom(shooter, input.angle), target });
    if (target) shooter.hits++;
  }

  /** @param {Client} client */
  onJoin({ sessionId }) {
    const around = 2.4 * this.joined++; // the golden angle, which spreads any number of players evenly
    const x = ARENA.width * (0.5 - 0.3 * Math.cos(around));
    const y = ARENA.height * (0.5 + 0.2 * Math.sin(around));
    this.state.players.set(sessionId, new Player({ x, y, hits: 0 }));
  }

  /** @param {Client} client */
  onLeave({ sessionId }) {
    this.state.players.delete(sessionId);
  }
}
