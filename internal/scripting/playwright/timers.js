// Timers, which goja lacks.

/** @type {Map<number, () => void>} */
const timers = new Map();
let lastTimer = 0;

/** @param {boolean} repeats */
const timerFunction =
  repeats =>
  (/** @type {Function} */ callback, ms = 0, /** @type {unknown[]} */ ...args) => {
    const id = ++lastTimer;
    timers.set(id, () => {
      if (repeats) native.startTimer(id, Math.max(ms, 1));
      else timers.delete(id);
      callback(...args);
    });
    native.startTimer(id, ms);
    return id;
  };

export const after = timerFunction(false);
export const every = timerFunction(true);

/** @param {number} id */
export const clear = id => void timers.delete(id);

/** @param {number} id */
export const fire = id => timers.get(id)?.();

/** @param {number} ms @returns {Promise<void>} */
export const sleep = ms => new Promise(resolve => after(resolve, ms));
