// Tells the game of an adapter's problems, and keeps what an adapter throws from reaching it.

export class Reporter {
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
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : "something was thrown";
}
