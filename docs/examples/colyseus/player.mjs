// A client, for a person or a bot. Three of its lines are for Hindsight: recordClient, shot and handOver.

/** @import { InputHandle } from "@colyseus/sdk" */
/** @import { Controls, Point } from "./rules.mjs" */
import { Client, Predict } from "@colyseus/sdk";
import { recordClient } from "hindsight-netcode/colyseus";
import { entities, firstHit, move, rayFrom, settingsWith } from "./rules.mjs";

/**
 * Chooses the controls for one step, from where the player is and where the others are on the screen.
 * @typedef {(me: Point, others: Map<string, Point>) => { right: number, down: number, fireAt?: Point }} Pilot
 */

/** @param {string} address @param {string} roomId @param {string} fault @param {Pilot} pilot */
export async function join(address, roomId, fault, pilot) {
  const { delay, smoothMs, renderDelay, sendsFirst, predictedSpeed } = settingsWith(fault);
  const room = await new Client(address).joinById(roomId);
  while (!room.state?.players?.has(room.sessionId)) await new Promise((resolve) => room.onStateChange.once(resolve));
  const own = room.state.players.get(room.sessionId);

  const predict = Predict.get(room, { mode: "lerp", delay });
  predict.attachAll("players", { fields: ["x", "y"], smoothMs });
  /** @type {InputHandle<Controls>} */
  const input = room.input({ renderDelay });
  const me = predict.reconciler(own, {
    input,
    fields: ["x", "y"],
    step: ({ dt }, player, controls) => move(player, controls, dt, predictedSpeed),
  });

  const settings = [{ name: "predictedSpeed", value: predictedSpeed, causes: ["movement"], note: "the room must move a player just as fast" }];
  const hindsight = recordClient(room, { predict, input, entities, settings });

  /** @type {Map<string, Point>} */
  let others = new Map();
  /** @type {{ origin: Point, aim: Point, hit?: string, time: number } | undefined} */
  let lastShot;
  let hitsOnScreen = 0;

  function readOthers() {
    others = new Map();
    for (const [id, player] of room.state.players) {
      if (player !== own) others.set(id, predict.read(player, ["x", "y"]));
    }
  }

  /** @param {number} now */
  function send(now) {
    const { right, down, fireAt } = pilot(me.state, others);
    Object.assign(input.data, { right, down, fire: fireAt !== undefined });
    if (fireAt) {
      const muzzle = { x: me.state.x, y: me.state.y };
      move(muzzle, input.data, input.stepSeconds ?? 0, predictedSpeed); // the room moves a player, and then fires
      input.data.angle = Math.atan2(fireAt.y - muzzle.y, fireAt.x - muzzle.x);
    }
    input.send();
    if (!fireAt) return;

    const ray = rayFrom(me.state, input.data.angle);
    hindsight.shot(ray);
    lastShot = { ...ray, hit: firstHit(me.state, input.data.angle, others), time: now };
    if (lastShot.hit) hitsOnScreen++;
  }

  return {
    room,
    handOver: () => hindsight.handOver(),

    /**
     * Plays one frame, and returns what to paint.
     * @param {number} now
     */
    frame(now) {
      const steps = predict.tick(now);
      // send() stamps an input with the present time, so a shot is judged against these very poses only if they are read first.
      if (!sendsFirst) readOthers();
      for (let step = 0; step < steps; step++) send(now);
      if (sendsFirst) readOthers();
      return { me: predict.read(own, ["x", "y"]), others, lastShot, hitsOnScreen, hitsOnServer: Number(own.hits) };
    },
  };
}
