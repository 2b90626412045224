/* exported ask, askPromptly, sourceOfBlob, levelOfFile, servedSource */
// Where recordings come from: a file in the browser, or the server that ../server.go describes.

/** @param {Blob} blob */
async function bytesOf(blob) {
  try {
    return new Uint8Array(await blob.arrayBuffer());
  } catch {
    throw new Error("the browser can no longer read it, as happens once a file has changed: open it again");
  }
}

/**
 * @param {string} name
 * @param {Blob} blob
 * @returns {Omit<Source, "query">}
 */
function sourceOfBlob(name, blob) {
  return { name, follow: false, byDesign: "", size: async () => blob.size, read: (offset, length) => bytesOf(blob.slice(offset, offset + length)) };
}

/**
 * @param {File} file
 * @returns {Source["level"]}
 */
function levelOfFile(file) {
  return { name: file.name, read: () => bytesOf(file) };
}

/**
 * Asks the server, and throws what it says if it refuses.
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function ask(path, options) {
  let response;
  let body;
  try {
    response = await fetch(path, options);
    body = await response.blob(); // since a server may also stall half way
  } catch {
    throw new Error(noAnswer);
  }
  if (!response.ok) {
    throw new Error((await body.text()).trim());
  }
  return new Response(body);
}

const noAnswer = "the server does not answer: see whether replay web is still running";

/** How many requests have waited for over a second, and how many of those have been given up but are still open. */
const requests = { slow: 0, abandoned: 0 };

/**
 * Asks for something that the viewer cannot go on without. The page says so if that is slow. After ten seconds the
 * request fails, and so does each further one until the server stirs, so that the viewer goes on with what it has.
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<Response>}
 */
function askPromptly(path, options) {
  if (requests.abandoned > 0) {
    return Promise.reject(new Error(noAnswer));
  }
  const request = ask(path, options);
  const over = request.catch(() => {});
  /** @type {(state: keyof typeof requests, wait: number, then?: () => void) => void} */
  const becomes = (state, wait, then) => {
    /** @param {number} change */
    const count = (change) => {
      requests[state] += change;
      part("waiting").hidden = requests.slow === 0;
    };
    const timer = setTimeout(() => {
      count(1);
      over.then(() => count(-1));
      then?.();
    }, wait);
    over.then(() => clearTimeout(timer));
  };
  return new Promise((resolve, reject) => {
    request.then(resolve, reject);
    becomes("slow", 1000);
    becomes("abandoned", 10_000, () => reject(new Error(noAnswer)));
  });
}

/**
 * @param {string} name
 * @param {About} about
 * @returns {Promise<Omit<Source, "query">>}
 */
async function servedSource(name, about) {
  /** @param {Response} response */
  const bytes = async (response) => new Uint8Array(await response.arrayBuffer());
  const query = String(new URLSearchParams({ file: name }));
  const tab = "tabs/" + await (await askPromptly("open?" + query, { method: "POST" })).json();
  return {
    name,
    follow: about.follow,
    byDesign: about.byDesign,
    level: about.level ? { name: "the level", read: async () => bytes(await ask("level")) } : undefined,
    size: async () => (await askPromptly(tab + "/size")).json(),
    read: async (offset, length) => bytes(await askPromptly(`${tab}/bytes?offset=${offset}&length=${length}`)),
    notes: async (saved) => (await askPromptly(tab + "/notes", saved ? { method: "POST", body: saved } : {})).text(),
  };
}
