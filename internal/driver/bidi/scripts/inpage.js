// Runs among the page's own scripts.

/**
 * Turns what a function throws into a result, so that an exception can only mean that it did not compile.
 * @param {(...args: unknown[]) => unknown} run
 */
export const catching =
  run =>
  async (/** @type {unknown[]} */ ...args) => {
    try {
      return { result: await run(...args) };
    } catch (error) {
      return { thrown: describe(error) };
    }
  };

/** @param {unknown} error */
function describe(error) {
  try {
    return String(error);
  } catch {
    return 'an object that has no description';
  }
}
