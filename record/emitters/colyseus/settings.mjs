// Reads the library's settings, and ties each to the findings that it can cause. Hindsight names a setting only in the
// advice for such a finding, as "`name` is value, and note". A value that can do no harm is recorded with no causes.

/** @typedef {{ name: string, value: unknown, causes?: string[], note?: string }} Setting */
/**
 * How Predict draws one collection.
 * @typedef {{ mode: string, delay: number, smoothMs: number, label?: string, isDefault: boolean }} Profile
 */

/**
 * @param {string} name @param {unknown} value
 * @param {boolean} [isSuspect] @param {string[]} [causes] @param {string} [note]
 * @returns {Setting}
 */
function setting(name, value, isSuspect, causes, note) {
  return isSuspect ? { name, value, causes, note } : { name, value };
}

/** @param {any} room @param {any} rewind It is undefined if the room does not rewind. */
export function settingsOfRoom(room, rewind) {
  const settings = [
    setting("tickRate", room._inputController.options.tickRate ?? null),
    setting("patchRate", room.patchRate, true, ["buffer"], "the client's `delay` must cover that many ms and the jitter"),
  ];
  if (!rewind) return settings;

  settings.push(setting("maxRewindMs", rewind.maxRewindMs, true, ["clamped"],
    "it must cover the round trip plus the client's `delay`"));
  for (const group of rewind.groups) {
    if (Array.isArray(group.fields)) {
      settings.push(setting("fields", group.fields, true, ["history/axis"],
        "the rewind reads any field that is not listed there from the present"));
    }
    settings.push(setting("mode", group.reckoned ? "reckon" : "snapshot", group.reckoned, ["rewind_time"],
      "that rewinds to the client's present, which is right only for what the client reckons too"));
    if (group.interpolate === "step") {
      settings.push(setting("interpolate", "step", true, ["history"], "the rewind does not blend between patches"));
    }
  }
  return settings;
}

/** @param {Profile[]} profiles Those of the collections that are recorded. @param {any} input */
export function settingsOfClient(profiles, input) {
  const stampedDelay = input._resolveRenderDelay();
  return profiles.flatMap(({ mode, delay, smoothMs }) => {
    if (mode === "reckon") {
      return [
        setting("mode", mode, true, ["shot_stamp", "rewind_time"], "the room must attach those entities with that mode too"),
        setting("smoothMs", smoothMs, smoothMs > 0, ["client_view"], "the rewind does not know of it"),
      ];
    }
    if (mode !== "lerp") {
      return [setting("mode", mode, true, ["client_view", "glitch/blend"], "the rewind can reproduce only lerp and reckon")];
    }
    return [
      setting("mode", mode),
      setting("delay", delay, true, ["buffer"], "it must cover the time between patches and the jitter"),
      setting("smoothMs", smoothMs, smoothMs > 0, ["client_view", "glitch/blend"], "the rewind does not know of it"),
      setting("renderDelay", stampedDelay, stampedDelay !== delay, ["shot_stamp"],
        `inputs are stamped with that, while others are drawn with a \`delay\` of ${delay}`),
    ];
  });
}

/** The order of the game's loop is no option of the library's, but it acts like one. */
export const LATE_SEND = setting("input.send()", "not called right after the frame's poses are read", true, ["shot_stamp"],
  "it stamps a shot with the time of the call, which is later than the frame on screen");
