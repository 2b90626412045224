/* exported listenToControls, listenToKeys */
// Turns the use of the page's controls, and the keys that are not theirs, into the viewer's input.

/**
 * A control carries its command in data-command and data-value, and a form in data-submit.
 * @param {(input: Input) => void} send
 */
function listenToControls(send) {
  /** @type {(key: string | undefined, value: string | undefined) => void} */
  const command = (key, value) => send({ action: "command", key, value });
  document.addEventListener("click", ({ target }) => {
    const control = target instanceof Element && target.closest("button[data-command], tr[data-command], .inert");
    const selectedText = control instanceof HTMLTableRowElement && getSelection()?.type === "Range" && getSelection()?.containsNode(control, true);
    if (control instanceof HTMLElement && control.dataset.command && !selectedText) {
      command(control.dataset.command, control.dataset.value);
    }
  });
  document.addEventListener("input", ({ target }) => {
    if (target instanceof HTMLInputElement && target.dataset.command) {
      command(target.dataset.command, target.value);
    }
  });
  document.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLSelectElement && target.dataset.command) {
      command(target.dataset.command, target.selectedOptions[0].dataset.value);
    }
  });
  document.addEventListener("submit", (event) => {
    event.preventDefault();
    if (event.target instanceof HTMLFormElement && event.target.dataset.submit) {
      command(event.target.dataset.submit, String(new FormData(event.target).get("value") ?? ""));
      document.getElementById("search")?.blur();
    }
  });
  part("dialog").addEventListener("cancel", (event) => {
    event.preventDefault(); // the viewer closes it
    command("cancel", "");
  });
}

/** @type {Record<string, string | undefined>} */
const keyNames = {
  ArrowLeft: "Left", ArrowRight: "Right", ArrowUp: "Up", ArrowDown: "Down", Home: "Home", End: "End",
  Enter: "Enter", Escape: "Escape", Delete: "Delete", " ": "Space",
};

/**
 * Tab, Page Up and Down, the function keys and every shortcut stay the browser's.
 * @param {(input: Input) => void} send
 */
function listenToKeys(send) {
  // A control that was only clicked must not keep the keys, as one that was reached with Tab does.
  let reachedByTab = false;
  addEventListener("pointerdown", () => { reachedByTab = false; }, true);
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    reachedByTab ||= key === "Tab";
    const pans = event.ctrlKey && key.startsWith("Arrow");
    const shortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    const name = keyNames[key];
    const character = [...key].length === 1;
    if (part("viewer").hidden || !(target instanceof HTMLElement) || event.isComposing || shortcut && !pans || !name && !character) {
      return;
    }
    if (target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement) {
      takeKeyInField(event, target, send);
      return;
    }
    if (element("#dialog", HTMLDialogElement).open) {
      if (!name && document.querySelector("#dialog .help")) {
        send({ action: "command", key: "from-help", value: key });
      }
      return;
    }
    if (reachedByTab && controlTakes(target, key)) {
      return;
    }
    event.preventDefault();
    if (!reachedByTab) {
      target.blur();
    }
    if (name) {
      send({ action: "key", key: name, shift: event.shiftKey, ctrl: pans });
    }
    if (character) { // a space too, for a question that the viewer has asked and the page has yet to show
      send({ action: "type", key });
    }
    if (key === "/") {
      focusSearch();
    }
  });
}

/**
 * Reports whether a key has a meaning of its own in a control.
 * @param {HTMLElement} control
 * @param {string} key
 */
function controlTakes(control, key) {
  const presses = key === "Enter" || key === " ";
  const moves = key.startsWith("Arrow") || key === "Home" || key === "End";
  return presses && control.matches("button, a, summary, select") || moves && control.matches("select, .scrolled, #reading");
}

/**
 * @param {KeyboardEvent} event
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {(input: Input) => void} send
 */
function takeKeyInField(event, field, send) {
  const searching = field.id === "search";
  if (event.key === "Enter" && field instanceof HTMLTextAreaElement) { // a note is one paragraph
    field.form?.requestSubmit();
  } else if (searching && event.key === "Escape") {
    field.blur();
    field.value = "";
    send({ action: "command", key: "search", value: "" });
  } else if (searching && (event.key === "ArrowUp" || event.key === "ArrowDown")) {
    send({ action: "key", key: keyNames[event.key] });
  } else {
    return;
  }
  event.preventDefault();
}

/** The findings and the notes have no field, so it may come only with the viewer's answer. */
function focusSearch() {
  const focus = () => {
    const field = document.getElementById("search");
    field?.focus();
    return field;
  };
  if (!focus()) {
    const watch = new MutationObserver(() => focus() && watch.disconnect());
    watch.observe(part("lists"), { childList: true, subtree: true });
    setTimeout(() => watch.disconnect(), 2000);
  }
}
