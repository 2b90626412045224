// The page: the keyboard, the mouse, the picture, and the switch that starts another match.

/** @import { Pilot } from "./player.mjs" */
/** @import { Point } from "./rules.mjs" */
import { join } from "./player.mjs";
import { ARENA, FAULTS, RADIUS } from "./rules.mjs";

const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("arena"));
const faults = /** @type {HTMLSelectElement} */ (document.getElementById("fault"));
const end = /** @type {HTMLButtonElement} */ (document.getElementById("end"));
const status = /** @type {HTMLElement} */ (document.getElementById("status"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @type {Set<string>} */
const held = new Set();
/** @type {Point | undefined} */
let clicked;
addEventListener("keydown", (event) => held.add(event.code));
addEventListener("keyup", (event) => held.delete(event.code));
addEventListener("blur", () => held.clear());
canvas.addEventListener("pointerdown", ({ offsetX, offsetY }) => {
  clicked = { x: (offsetX / canvas.clientWidth) * ARENA.width, y: (offsetY / canvas.clientHeight) * ARENA.height };
});

/** @type {Pilot} */
function person() {
  const push = (/** @type {string[]} */ ...keys) => (keys.some((key) => held.has(key)) ? 100 : 0);
  const fireAt = clicked;
  clicked = undefined;
  return {
    right: push("KeyD", "ArrowRight") - push("KeyA", "ArrowLeft"),
    down: push("KeyS", "ArrowDown") - push("KeyW", "ArrowUp"),
    fireAt,
  };
}

/** @param {Point} centre @param {string} colour */
function paintPlayer({ x, y }, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, RADIUS, 0, 2 * Math.PI);
  pen.fill();
}

/** @param {ReturnType<typeof player.frame>} picture @param {number} now */
function paint({ me, others, lastShot, hitsOnScreen, hitsOnServer }, now) {
  pen.reset();
  pen.fillStyle = "#dde3ea";
  pen.font = "16px system-ui, sans-serif";
  pen.fillText(`Your hits: ${hitsOnScreen} on this screen, ${hitsOnServer} on the server`, 16, 28);

  pen.scale(canvas.width / ARENA.width, canvas.height / ARENA.height);
  const shot = lastShot && now - lastShot.time < 150 ? lastShot : undefined;
  if (shot) {
    pen.strokeStyle = shot.hit ? "#ffe08a" : "#66707d";
    pen.lineWidth = 0.05;
    pen.moveTo(shot.origin.x, shot.origin.y);
    pen.lineTo(shot.aim.x, shot.aim.y);
    pen.stroke();
  }
  for (const [id, other] of others) paintPlayer(other, id === shot?.hit ? "#ffe08a" : "#f2766b");
  paintPlayer(me, "#5cb8ff");
}

/** @param {string} path */
async function post(path) {
  const response = await fetch(path, { method: "POST", keepalive: true });
  return response.json();
}

const { fault, roomId } = await post(`/match/start${location.search}`);
for (const [name, { about }] of Object.entries(FAULTS)) faults.add(new Option(`${name}: ${about}`, name, false, name === fault));
faults.addEventListener("change", () => location.assign(`/?fault=${faults.value}`));
addEventListener("pagehide", () => post(`/match/end?room=${roomId}`));

const player = await join(location.origin, roomId, fault, person);
const handOvers = setInterval(player.handOver, 5000);
let animation = requestAnimationFrame(function onFrame(now) {
  paint(player.frame(now), now);
  animation = requestAnimationFrame(onFrame);
});
status.textContent = "Recording. Play for ten seconds or more, and then end the match.";

end.disabled = false;
end.addEventListener("click", async () => {
  end.disabled = true;
  status.textContent = "Handing the recording to the room…";
  cancelAnimationFrame(animation);
  clearInterval(handOvers);
  const [, { folder }] = await Promise.all([player.handOver(), post(`/match/end?room=${roomId}`)]);
  await player.room.leave();
  const command = document.createElement("code");
  command.textContent = `replay ${folder}`;
  status.replaceChildren("To see what went wrong, run ", command);
});
