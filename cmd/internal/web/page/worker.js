/* exported idle */
// Runs the viewer off the page's thread, and carries the calls between the two. Go's loader comes before it.

/** @type {Map<number, {resolve: (value: unknown) => void, reject: (error: Error) => void}>} */
const unanswered = new Map();
let callsMade = 0;

/**
 * Calls a method of the Page.
 * @param {string} name
 * @param {unknown[]} args
 */
function callPage(name, args) {
  const id = callsMade++;
  // Pixels are handed over, and not copied.
  const frame = name === "show" ? /** @type {Frame} */ (args[0]) : undefined;
  const transfer = frame?.scene.bitmaps.flatMap((bitmap) => bitmap ? [bitmap.pixels.buffer] : []);
  postMessage({ id, name, args }, { transfer });
  return new Promise((resolve, reject) => unanswered.set(id, { resolve, reject }));
}

/**
 * Settles after the worker has taken its messages. A message comes back sooner than a timer, which a tab in the background also slows.
 * @returns {Promise<void>}
 */
function idle() {
  return new Promise((resolve) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => {
      channel.port1.close();
      resolve();
    };
    channel.port2.postMessage(null);
  });
}

/**
 * @param {WebAssembly.Module} module
 * @param {Opening} opening
 */
async function runViewer(module, opening) {
  globalThis.hindsightSource = opening;
  globalThis.hindsightPage = new Proxy({}, { get: (_, name) => (/** @type {unknown[]} */ ...args) => callPage(String(name), args) });
  try {
    const go = new Go();
    await go.run(await WebAssembly.instantiate(module, go.importObject));
    await callPage("failed", ["the viewer has stopped, perhaps for lack of memory: reload the page"]);
  } catch (error) {
    await callPage("failed", [`the viewer cannot run in this browser: ${error}`]);
  }
}

addEventListener("message", (/** @type {MessageEvent<ToWorker>} */ { data }) => {
  if ("module" in data) {
    runViewer(data.module, data.opening);
  } else if ("call" in data) {
    hindsightViewer[data.call](data.argument);
  } else {
    const call = unanswered.get(data.id);
    unanswered.delete(data.id);
    if (data.error === undefined) {
      call?.resolve(data.value);
    } else {
      call?.reject(new Error(data.error));
    }
  }
});
