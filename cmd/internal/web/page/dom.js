/* exported element, messageOf, bytesIn, tightBytesIn, copyText, download, idle, painted, storedUnder, store */
// Small things that the browser does.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function element(selector, type) {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) {
    throw new Error(`the page has no ${selector}`);
  }
  return found;
}

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Takes the bytes that an element holds in base64.
 * @param {Element} holder
 */
function bytesIn(holder) {
  const text = atob(holder.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) {
    bytes[i] = text.charCodeAt(i);
  }
  return bytes;
}

/**
 * Takes the bytes that an element holds in the Ascii85 of ../page.go.
 * @param {Element} holder
 */
function tightBytesIn(holder) {
  const text = (holder.textContent ?? "").replaceAll("v", "<").replaceAll("w", "&");
  const groups = Math.ceil(text.length / 5);
  const words = new DataView(new ArrayBuffer(4 * groups));
  for (let group = 0; group < groups; group++) {
    let word = 0;
    for (let i = 5 * group; i < 5 * group + 5; i++) {
      word = 85 * word + (i < text.length ? text.charCodeAt(i) - 33 : 84);
    }
    words.setUint32(4 * group, word);
  }
  return new Uint8Array(words.buffer, 0, text.length - groups);
}

/** @param {string} text */
async function copyText(text) {
  if (navigator.clipboard) {
    return navigator.clipboard.writeText(text);
  }
  // A page from another machine, without TLS, has only the old way.
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!copied) {
    throw new Error("the browser refused");
  }
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
function download(name, bytes) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * A message comes back sooner than a timer, which a tab in the background also slows to one a second.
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

/** @returns {Promise<void>} */
function painted() {
  return new Promise((resolve) => setTimeout(resolve, 50));
}

/** @type {Page["storedUnder"]} */
const storedUnder = async (prefix) => JSON.stringify(Object.fromEntries(Object.entries(localStorage).filter(([key]) => key.startsWith(prefix))));

/** @type {Page["store"]} */
const store = async (key, value) => {
  if (value === "") {
    localStorage.removeItem(key);
  } else {
    localStorage.setItem(key, value);
  }
};
