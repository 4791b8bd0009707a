// The line to the relay, over which a script asks for its steps.

/** @typedef {Record<string, any>} Options */

/** @type {Map<number, {resolve: (value: any) => void, reject: (error: Error) => void}>} */
const waiting = new Map();
let lastStep = 0;
/** What page.setDefaultTimeout has set. @type {{timeout?: number}} */
export const defaults = {};

/** @param {Options} message */
export const post = message => native.send(JSON.stringify(message));

/** @param {string} name @param {Options} [value] @returns {Promise<any>} */
export function ask(name, value = {}) {
  return new Promise((resolve, reject) => {
    waiting.set(++lastStep, { resolve, reject });
    post({ type: 'step', id: lastStep, name, value: { ...value, timeout: value.timeout ?? defaults.timeout } });
  });
}

/** @param {Options} answer */
export function takeAnswer({ id, value, error, errorName }) {
  const step = waiting.get(id);
  waiting.delete(id);
  if (error) step?.reject(Object.assign(new Error(error), errorName && { name: errorName }));
  else step?.resolve(value);
}

/** @param {unknown} error */
export const fail = error => post({ type: 'done', error: String(error) || 'The script threw.' });
