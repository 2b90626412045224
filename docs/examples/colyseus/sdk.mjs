// Stands in for "@colyseus/sdk" in the page.
export const { Client, Predict } = /** @type {any} */ (globalThis).Colyseus;
