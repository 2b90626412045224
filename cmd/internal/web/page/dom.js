/* exported element, part, make, messageOf, bytesIn, tightBytesIn, copyText, download */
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

/** @param {string} id */
function part(id) {
  return element("#" + id, HTMLElement);
}

/**
 * Makes an element. Strings among its children are only ever text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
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
 * Takes the bytes that an element holds at seven bits a byte, as Encode in page.go writes them.
 * @param {Element} holder
 */
function tightBytesIn(holder) {
  const text = holder.textContent ?? "";
  const unsafeInHTML = [0, 13, 60];
  const bytes = new Uint8Array(2 * text.length);
  let [bits, count, written] = [0, 0, 0];
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code >> 8) {
      bits = bits << 7 | unsafeInHTML[(code >> 8) - 1];
      count += 7;
    }
    bits = bits << 7 | code & 0x7f;
    count += 7;
    while (count >= 8) {
      count -= 8;
      bytes[written++] = bits >> count;
    }
  }
  return bytes.slice(0, written);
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
