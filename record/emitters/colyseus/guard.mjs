// Everything that the adapter does runs under a guard, so that nothing it throws can reach the game.

/** The releases of Colyseus whose private parts the adapter was written against. */
export const KNOWN_VERSION = "0.18";

export class Guard {
  #onError;
  #said = new Set();

  /** @param {(problem: string) => void} [onError] */
  constructor(onError) {
    this.#onError = onError ?? console.error;
  }

  /**
   * Reports a problem, once. It stops after 100, since some come from what clients send.
   * @param {string} problem
   */
  say(problem) {
    if (this.#said.has(problem) || this.#said.size >= 100) return;
    this.#said.add(problem);
    try {
      this.#onError(`hindsight: ${problem}`);
    } catch {
      // There is nobody left to tell.
    }
  }

  /**
   * Returns the result of some work, or undefined if it throws.
   * @template T @param {string} what @param {() => T} work
   */
  attempt(what, work) {
    try {
      return work();
    } catch (error) {
      this.say(`cannot ${what}: ${messageOf(error)}`);
      return undefined;
    }
  }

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

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : "something was thrown";
}
