/* exported morph, morphChildren */
// Brings a part of the page up to date in place, so that the focus, the selected text and the scrolling stay.

/**
 * @param {Element} region
 * @param {string} html from package markup, which has escaped every text
 */
function morph(region, html) {
  const wanted = document.createElement("template");
  wanted.innerHTML = html;
  morphChildren(region, wanted.content);
  for (const menu of region.querySelectorAll("select")) {
    menu.selectedIndex = [...menu.options].findIndex((option) => option.dataset.value === menu.dataset.value);
  }
  for (const field of region.querySelectorAll("input")) {
    if (field !== document.activeElement && field.dataset.command) { // what is being typed is newer than the viewer's copy
      field.value = field.defaultValue;
    }
  }
}

/**
 * @param {Node} parent
 * @param {Node} wanted
 */
function morphChildren(parent, wanted) {
  const children = [...parent.childNodes];
  const wantedChildren = [...wanted.childNodes];
  for (const [i, want] of wantedChildren.entries()) {
    // A field is found wherever it is, since to replace it would take the keyboard from it.
    const field = want instanceof HTMLInputElement && children.findIndex((child, j) => j > i && child instanceof HTMLInputElement);
    if (typeof field === "number" && field > 0) {
      children.splice(i, field - i).forEach((extra) => extra.remove());
    }
    const child = children[i];
    if (!child || child instanceof HTMLInputElement && !(want instanceof HTMLInputElement)) {
      children.splice(i, 0, parent.insertBefore(want, child ?? null));
    } else if (child.nodeName !== want.nodeName) {
      child.replaceWith(want);
    } else if (!child.isEqualNode(want)) {
      morphNode(child, want);
    }
  }
  children.slice(wantedChildren.length).forEach((extra) => extra.remove());
}

/**
 * @param {Node} node
 * @param {Node} wanted of the same type
 */
function morphNode(node, wanted) {
  if (!(node instanceof Element && wanted instanceof Element)) {
    node.nodeValue = wanted.nodeValue;
    return;
  }
  for (const name of node.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) {
      node.removeAttribute(name);
    }
  }
  for (const { name, value } of wanted.attributes) {
    if (node.getAttribute(name) !== value) {
      node.setAttribute(name, value);
    }
  }
  morphChildren(node, wanted);
}
