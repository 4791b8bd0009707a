// Waiting for a state or an event, and the methods of whatever has events.
import { failure } from './channel.js';
import { forgetRecent, recent } from './emitter.js';
import { only, WAITING } from './kinds.js';
import { closedError, context, POLL_MS, progress, Tab, watch } from './tabs.js';
import { after, clear, sleep } from './timers.js';

/**
 * @typedef {import('./channel.js').Options} Options
 * @typedef {import('./tabs.js').Scope} Scope
 */

/** @param {Scope} scope @param {Options} options @returns {number} */
export const limitOf = (scope, { timeout }) => timeout ?? scope.timeout ?? context.timeout ?? 30_000;

/** @param {number} limit @param {string} what */
const timedOut = (limit, what) => failure(`Timeout ${limit}ms exceeded while waiting for ${what}`, 'TimeoutError');

/**
 * Polls until `probe` gives something truthy, and returns that.
 * @param {Scope} scope
 * @param {string} what
 * @param {Options} options
 * @param {() => any} probe
 */
export async function until(scope, what, options, probe) {
  const limit = limitOf(scope, options);
  for (const start = Date.now(); ; await sleep(Number(options.polling) || POLL_MS)) {
    options.signal?.throwIfAborted();
    const found = await probe();
    if (found) return found;
    if (scope instanceof Tab && scope.closed) throw closedError();
    if (limit && Date.now() - start > limit) throw timedOut(limit, what);
  }
}

/**
 * A wait with no step started beside it also takes what the last action set off.
 * @param {Scope} scope
 * @param {string} event
 * @param {(value: any) => unknown} matches
 * @param {Options} options
 * @returns {Promise<any>}
 */
export function nextEvent(scope, event, matches, options) {
  let tidy = () => {};
  const waited = new Promise((resolve, reject) => {
    options.signal?.throwIfAborted();
    if (scope instanceof Tab && scope.closed) throw closedError();
    const [limit, steps, earlier] = [limitOf(scope, options), progress.steps, [...recent]];
    let open = true;
    /** @param {unknown} value */
    async function consider(value) {
      if (!open || !(await matches(value)) || !open) return;
      open = false;
      forgetRecent(entry => entry.event === event && entry.value === value);
      resolve(value);
    }
    async function lookBack() {
      if (progress.steps !== steps) return;
      for (const entry of earlier) if (entry.emitter === scope && entry.event === event) await consider(entry.value);
    }
    const listener = (/** @type {unknown} */ value) => consider(value).catch(reject);
    const closed = () => event === 'close' || reject(closedError());
    scope.add(event, listener);
    scope.add('close', closed);
    options.signal?.addEventListener('abort', () => reject(options.signal.reason));
    const timers = [
      after(() => lookBack().catch(reject)),
      limit && after(() => reject(timedOut(limit, `the event "${event}"`)), limit),
    ];
    tidy = () => {
      scope.remove(event, listener);
      scope.remove('close', closed);
      timers.forEach(clear);
    };
    watch();
  });
  return waited.finally(() => tidy());
}

/** @param {{once?: boolean, first?: boolean}} how */
const adding = how => (/** @type {Scope} */ scope, /** @type {string} */ event, /** @type {Function} */ listener) => {
  scope.add(event, listener, how);
  watch();
  return scope.object;
};

/** @param {Scope} scope @param {string} event @param {Function} listener */
function off(scope, event, listener) {
  scope.remove(event, listener);
  return scope.object;
}

/** @type {import('./kinds.js').Methods<Scope>} */
export const eventMethods = {
  on: adding({}),
  addListener: adding({}),
  once: adding({ once: true }),
  prependListener: adding({ first: true }),
  off,
  removeListener: off,
  removeAllListeners(scope, event, options) {
    only(options, '');
    if (event) scope.listeners.delete(event);
    else scope.listeners.clear();
    return scope.object;
  },
  async waitForEvent(scope, event, given) {
    const options = only(typeof given === 'function' ? { predicate: given } : given, `${WAITING} predicate`);
    return nextEvent(scope, event, options.predicate ?? (() => true), options);
  },
  setDefaultTimeout(scope, timeout) {
    scope.timeout = timeout;
  },
  setDefaultNavigationTimeout(scope, timeout) {
    scope.navigationTimeout = timeout;
  },
};
