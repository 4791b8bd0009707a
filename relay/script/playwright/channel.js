// The line to the relay: running the script, and asking for its steps.
import { known, poll } from './events.js';
import { installGlobals, timers } from './globals.js';
import { checkOptions } from './options.js';
import { makePage } from './page.js';
import { handleRequest } from './routes.js';

/** @typedef {Record<string, any>} Options */

/** @type {Map<number, {resolve: (value: any) => void, reject: (error: Error) => void}>} */
const waiting = new Map();
let lastStep = 0;

/** @param {Options} message */
export const post = message => native.send(JSON.stringify(message));

/** @param {string} name @param {Options} [value] @returns {Promise<any>} */
export function ask(name, value = {}) {
  return new Promise((resolve, reject) => {
    waiting.set(++lastStep, { resolve, reject });
    post({ type: 'step', id: lastStep, name, value: { ...value, timeout: value.timeout ?? known.stepTimeout } });
  });
}

/** A step that may change the page: its events are delivered before it resolves. @param {string} name @param {Options} [value] */
export async function act(name, value) {
  const result = await ask(name, value);
  await poll();
  return result;
}

/** Makes a missing method or option fail by its name. @template {object} T @param {string} kind @param {T} object @returns {T} */
export function strict(kind, object) {
  return new Proxy(object, {
    get(target, name, self) {
      const member = Reflect.get(target, name, self);
      if (typeof name === 'symbol' || name === 'then' || name === 'toJSON') return member;
      if (!(name in target)) throw new Error(`${kind}.${name} is not supported by mcp-extension; docs/scripts.md lists what is`);
      if (typeof member !== 'function' || !Object.hasOwn(target, name)) return member;
      return (/** @type {unknown[]} */ ...args) => {
        checkOptions(kind, name, member, args);
        return Reflect.apply(member, target, args);
      };
    },
  });
}

/** @param {unknown} error */
export const fail = error => post({ type: 'done', error: String(error) || 'The script threw.' });

/** @param {string} code */
async function run(code) {
  installGlobals();
  const main = new Function(`return (${code.replace(/[;\s]+$/, '')}\n)`)();
  if (typeof main !== 'function') throw new Error('The code must be a function, such as async (page) => { … }');
  await poll();
  const result = await main(makePage());
  post({ type: 'done', value: result });
}

/** @param {string} line */
export function receive(line) {
  const { type, id, value, error } = JSON.parse(line);
  if (type === 'run') run(value).catch(fail);
  else if (type === 'request') handleRequest(value).then(verdict => post({ type: 'verdict', id, value: verdict }), fail);
  else {
    const step = waiting.get(id);
    waiting.delete(id);
    if (error) step?.reject(Object.assign(new Error(error), /waited \d+ ms/.test(error) && { name: 'TimeoutError' }));
    else step?.resolve(value);
  }
}

/** @param {number} id */
export const fireTimer = id => timers.get(id)?.();
