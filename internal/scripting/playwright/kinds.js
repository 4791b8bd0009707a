// The objects that scripts get. They keep their state out of sight, and refuse by name what they lack.
import { failure, ownErrors } from './channel.js';
import { noteCall } from './pausing.js';

/** @typedef {import('./channel.js').Options} Options */
/** @template State @typedef {Record<string, (self: State, ...args: any[]) => unknown>} Methods */

const [STATE, KIND] = [Symbol('state'), Symbol('kind')];

/** @param {any} object @returns {any} */
export const stateOf = object => object?.[STATE];

/** @param {any} object @returns {string | undefined} */
export const kindOf = object => object?.[KIND];

/** @param {string} what */
export const unsupported = what => failure(`${what} is not supported by mcp-extension; docs/scripts.md lists what is not`);

/** @param {string} method @param {any} error @returns {never} */
function rethrowFrom(method, error) {
  if (ownErrors.has(error)) error.message = `${method}: ${ownErrors.get(error)}`;
  throw error;
}

/** @param {string} name @param {object} known */
export const refusingTheRest = (name, known) =>
  new Proxy(known, {
    get(target, key) {
      if (typeof key === 'symbol' || key in target || key === 'then' || key === 'toJSON') return Reflect.get(target, key);
      throw unsupported(`${name}.${key}`);
    },
  });

/**
 * Gives a function that makes objects of a kind. Each method gets the object's state before its arguments.
 * @template State
 * @param {string} name
 * @param {Methods<State>} methods
 * @returns {(state: State, properties?: Options) => any}
 */
export function kind(name, methods) {
  const prototype = Object.create(refusingTheRest(name, {}), { [KIND]: { value: name } });
  for (const [key, method] of Object.entries(methods)) {
    /** @this {any} @param {unknown[]} args */
    function value(...args) {
      noteCall();
      try {
        const result = method(this[STATE], ...args);
        return result instanceof Promise ? result.catch(error => rethrowFrom(`${name}.${key}`, error)) : result;
      } catch (error) {
        rethrowFrom(`${name}.${key}`, error);
      }
    }
    Object.defineProperty(prototype, key, { value, writable: true });
  }
  return (state, properties) => Object.assign(Object.create(prototype, { [STATE]: { value: state } }), properties);
}

/** What route(), addInitScript() and their kin give back. @type {(undo: () => unknown) => any} */
export const makeDisposable = kind('disposable', { dispose: async (/** @type {() => unknown} */ undo) => void (await undo()) });

/** The values that an option may take, where there are few. @type {Record<string, unknown[]>} */
const CHOICES = {
  animations: ['allow', 'disabled'],
  button: ['left', 'right', 'middle'],
  errorCode:
    `aborted accessdenied addressunreachable blockedbyclient blockedbyresponse connectionaborted connectionclosed connectionfailed
    connectionrefused connectionreset internetdisconnected namenotresolved timedout failed`.split(/\s+/),
  scale: ['css', 'device'],
  scroll: ['auto', 'none'],
  state: ['attached', 'detached', 'visible', 'hidden'],
  waitUntil: ['commit', 'domcontentloaded', 'load', 'networkidle'],
};

/** Playwright itself no longer does anything with noWaitAfter. */
export const WAITING = 'timeout signal noWaitAfter';

/**
 * Refuses any option but the known ones by its name, before anything is done.
 * @param {Options | undefined} options
 * @param {string} known
 * @returns {Options}
 */
export function only(options, known = WAITING) {
  const given = Object.entries(options ?? {}).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    if (!known.split(' ').includes(name))
      throw failure(`the option "${name}" is not supported by mcp-extension; it takes ${known.replaceAll(' ', ', ') || 'none'}`);
    if (CHOICES[name]?.includes(value) === false) throw failure(`${name} must be one of ${CHOICES[name].join(', ')}`);
  }
  return Object.fromEntries(given);
}
