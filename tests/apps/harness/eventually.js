import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Polls for something that gives no signal of its own. Returns the first result of `attempt`, or throws its last error.
 * @template T
 * @param {() => T | Promise<T>} attempt
 * @returns {Promise<T>}
 */
export async function eventually(attempt, patience = 10_000) {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(200);
    }
  }
}
