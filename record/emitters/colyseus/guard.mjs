// Everything that the adapter does runs under a guard, so that nothing it throws can reach the game.

import { Reporter } from "../reporter.mjs";

/** The releases of Colyseus whose private parts the adapter was written against. */
export const KNOWN_VERSION = "0.18";

export class Guard extends Reporter {
  /**
   * Observes the calls of one object's method. Its arguments, its result and its exceptions stay as they are.
   * @template T
   * @param {any} object @param {string} method
   * @param {{ before?: () => T, after?: (result: any, args: any[], before: T) => void }} observer
   */
  watch(object, method, { before, after }) {
    needs(object, method);
    const original = object[method];
    const what = `follow ${method}()`;
    object[method] = (/** @type {any[]} */ ...args) => {
      const noted = /** @type {T} */ (before && this.attempt(what, before));
      const result = original.apply(object, args);
      if (after) this.attempt(what, () => after(result, args, noted));
      return result;
    };
  }
}

/**
 * Throws unless an object of the library has the members that the adapter relies on.
 * @param {any} object @param {...string} members
 */
export function needs(object, ...members) {
  const missing = members.find((member) => object?.[member] === undefined);
  if (missing) {
    const name = object?.constructor?.name ?? object;
    throw new Error(`${name} has no ${missing}, so this is not the Colyseus ${KNOWN_VERSION} that the adapter knows`);
  }
}
