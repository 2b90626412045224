/* exported ask, sourceOfBlob, servedSource, fillList */
// Where recordings come from: a file in the browser, or the server that ../server.go describes.

/**
 * @param {string} name
 * @param {Blob} blob
 * @returns {Source}
 */
function sourceOfBlob(name, blob) {
  return {
    name,
    follow: false,
    size: async () => blob.size,
    read: async (offset, length) => {
      try {
        return new Uint8Array(await blob.slice(offset, offset + length).arrayBuffer());
      } catch {
        throw new Error("the browser can no longer read it, as happens once a file has changed: open it again");
      }
    },
  };
}

/**
 * Asks the server, and throws what it says if it refuses.
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function ask(path, options) {
  let response;
  try {
    response = await fetch(path, options);
  } catch {
    throw new Error("the server does not answer: see whether replay web is still running");
  }
  if (!response.ok) {
    throw new Error((await response.text()).trim());
  }
  return response;
}

/**
 * @param {string} name
 * @param {{follow: boolean, level: boolean, byDesign: string}} about
 * @returns {Promise<Source>}
 */
async function servedSource(name, about) {
  /** @param {string} path */
  const bytes = async (path) => new Uint8Array(await (await ask(path)).arrayBuffer());
  const tab = "tabs/" + await (await ask("open?" + new URLSearchParams({ file: name }), { method: "POST" })).json();
  return {
    name,
    follow: about.follow,
    byDesign: about.byDesign,
    level: about.level ? { name: "the level", bytes: await bytes("level") } : undefined,
    size: async () => (await ask(tab + "/size")).json(),
    read: (offset, length) => bytes(`${tab}/bytes?offset=${offset}&length=${length}`),
    notes: async (saved) => (await ask(tab + "/notes", saved ? { method: "POST", body: saved } : {})).text(),
  };
}

/**
 * Lists the server's folder, and then sums up each recording for as long as the list is on show.
 * @param {AbortSignal} signal
 */
async function fillList(signal) {
  const body = element("#list tbody", HTMLTableSectionElement);
  /** @type {{name: string}[]} */
  const entries = await (await ask("list")).json();
  body.replaceChildren();
  const rows = entries.map(({ name }) => {
    const row = body.insertRow();
    const link = Object.assign(document.createElement("a"), { textContent: name, href: "#" + new URLSearchParams({ file: name }) });
    row.insertCell().append(link);
    Object.assign(row.insertCell(), { colSpan: 5, textContent: "Reading…" });
    return { name, row };
  });
  if (rows.length === 0) {
    Object.assign(body.insertRow().insertCell(), { colSpan: 6, textContent: "The folder has no recordings." });
  }
  element("#list", HTMLElement).hidden = false;
  for (const { name, row } of rows) {
    if (!signal.aborted) {
      await fillRow(row, name, signal);
    }
  }
}

/**
 * @param {HTMLTableRowElement} row
 * @param {string} name
 * @param {AbortSignal} signal
 */
async function fillRow(row, name, signal) {
  try {
    const summary = await (await ask("summary?" + new URLSearchParams({ file: name }), { signal })).json();
    row.deleteCell(1);
    for (const value of [summary.length, summary.shots, summary.disputes, summary.corrections, summary.finding || "None."]) {
      row.insertCell().textContent = String(value);
    }
    row.cells[3].classList.toggle("disputed", summary.disputes > 0);
    if (summary.warning) {
      row.cells[5].append(Object.assign(document.createElement("div"), { className: "warning", textContent: "Warning: " + summary.warning }));
    }
  } catch (error) {
    Object.assign(row.cells[1], { className: "warning", textContent: messageOf(error) });
  }
}
