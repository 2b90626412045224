/* exported Folder */
// The list of the server's recordings.

/**
 * @typedef {object} FolderColumn
 * @property {string} heading
 * @property {(listed: Listed) => string | number} key what it sorts by
 * @property {(listed: Listed) => (Node | string)[]} cell
 */

/**
 * A column of counts, each with its rate below it.
 * @param {string} heading
 * @param {"faults" | "disputes" | "corrections" | "glitches"} field
 * @returns {FolderColumn}
 */
function rateColumn(heading, field) {
  const ofShots = field === "disputes";
  /** @param {Listed} listed */
  const rate = ({ summary: s }) => s ? s[field] / (ofShots ? s.shots / 100 : s.seconds / 60) || 0 : -1;
  return {
    heading,
    key: rate,
    cell: (listed) => {
      const count = listed.summary?.[field];
      const figure = Number.isFinite(rate(listed)) ? rate(listed).toFixed(rate(listed) < 10 ? 1 : 0) : "–";
      const below = ofShots ? `${figure}% of ${listed.summary?.shots}` : `${figure} a minute`;
      const tone = field === "faults" ? "fault" : "";
      return count ? [make("span", { className: tone }, String(count)), " ", make("small", {}, below)] : [count === 0 ? "0" : ""];
    },
  };
}

/** @type {FolderColumn[]} */
const folderColumns = [
  {
    heading: "Recording",
    key: ({ name }) => name,
    cell: ({ name }) => [make("a", { href: "#" + new URLSearchParams({ file: name }) }, name)],
  },
  {
    heading: "Date",
    key: ({ modified }) => Date.parse(modified),
    cell: ({ modified }) => [make("time", { dateTime: modified }, new Date(modified).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }))],
  },
  { heading: "Length", key: ({ summary }) => summary?.seconds ?? -1, cell: ({ summary }) => [summary?.length.replace(/\.\d+$/, "") ?? ""] },
  rateColumn("Faults", "faults"),
  rateColumn("Disputed shots", "disputes"),
  rateColumn("Corrections", "corrections"),
  rateColumn("Glitches", "glitches"),
  {
    heading: "Worst finding",
    key: ({ summary }) => summary ? summary.harm / Math.max(1, summary.seconds) : -1,
    cell: ({ summary, problem }) => {
      const warning = problem ?? (summary?.warning && "Warning: " + summary.warning);
      const finding = summary ? summary.finding || "None." : "Reading…";
      return [problem ? "" : finding, warning ? make("div", { className: "warning" }, warning) : ""];
    },
  },
];

class Folder {
  /** @param {string} name */
  constructor(name) {
    /** @type {Listed[]} */
    this.listed = [];
    this.sortBy = folderColumns[folderColumns.length - 1];
    this.descending = true;
    this.reading = new AbortController();
    this.redrawing = 0;
    this.filter = element("#folder-filter", HTMLInputElement);
    this.only = element("#folder-only", HTMLSelectElement);
    this.headings = folderColumns.map((column) => make("th", { scope: "col" }, make("button", { type: "button", onclick: () => this.sort(column) }, column.heading)));
    element("#folder thead", HTMLTableSectionElement).append(make("tr", {}, ...this.headings));
    part("folder-name").textContent = `Recordings in ${name}`;
    this.filter.addEventListener("input", () => this.draw());
    this.only.addEventListener("change", () => this.draw());
  }

  /** Lists the folder as it is now, and then sums up each recording until stop is called. */
  async read() {
    this.stop();
    this.reading = new AbortController();
    const { signal } = this.reading;
    part("folder").hidden = false;
    /** @param {Listed} listed */
    const identity = ({ name, size, modified }) => [name, size, modified].join();
    const known = new Map(this.listed.filter(({ summary }) => summary).map((listed) => [identity(listed), listed]));
    /** @type {Listed[]} */
    const files = await (await askPromptly("list")).json();
    this.listed = files.map((file) => known.get(identity(file)) ?? file); // so that the rows stay where they were
    this.draw();
    for (const listed of this.listed.filter(({ summary }) => !summary)) {
      try {
        listed.summary = await (await ask("summary?" + new URLSearchParams({ file: listed.name }), { signal })).json();
      } catch (error) {
        if (signal.aborted) {
          return;
        }
        listed.problem = messageOf(error);
      }
      this.redrawing ||= setTimeout(() => this.draw(), 300); // not at each one, which would keep the rows moving
    }
    this.draw();
  }

  stop() {
    this.reading.abort();
  }

  /** @param {FolderColumn} column */
  sort(column) {
    this.descending = column === this.sortBy ? !this.descending : column !== folderColumns[0];
    this.sortBy = column;
    this.draw();
  }

  /** Returns those that pass the filters, in order. Of two that are level, the one with more findings comes first. */
  shown() {
    const words = this.filter.value.toLowerCase().split(/\s+/);
    const passing = this.listed.filter(({ name, summary }) => {
      const text = [name, summary?.game, summary?.finding].join(" ").toLowerCase();
      return words.every((word) => text.includes(word)) && (this.only.value === "" || summary?.findings);
    });
    return passing.sort((a, b) => {
      const [x, y] = [this.sortBy.key(a), this.sortBy.key(b)];
      const order = typeof x === "string" ? x.localeCompare(String(y), undefined, { numeric: true }) : x - Number(y);
      return (this.descending ? -order : order) || (b.summary?.findings ?? 0) - (a.summary?.findings ?? 0);
    });
  }

  draw() {
    const mostRows = 200; // more would hold up the page, and the filter reaches them
    clearTimeout(this.redrawing);
    this.redrawing = 0;
    for (const [i, heading] of this.headings.entries()) {
      const order = this.descending ? "descending" : "ascending";
      heading.ariaSort = folderColumns[i] === this.sortBy ? order : null;
    }
    const shown = this.shown();
    const rows = make("tbody", {});
    for (const listed of shown.slice(0, mostRows)) {
      const row = rows.insertRow();
      for (const column of folderColumns) {
        const cell = row.insertCell();
        cell.dataset.heading = column.heading;
        cell.append(...column.cell(listed));
      }
    }
    morphChildren(element("#folder tbody", HTMLTableSectionElement), rows);
    const unread = this.listed.filter(({ summary, problem }) => !summary && !problem).length;
    const count = `Showing ${Math.min(shown.length, mostRows)} of ${this.listed.length}.` + (unread ? ` Still to be read: ${unread}.` : "");
    part("folder-count").textContent = this.listed.length ? count : "The folder has no recordings.";
  }
}
