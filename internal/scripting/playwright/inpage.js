// Runs in the page's own world, afresh for each call: a script's code, its handles and its exposed functions.
import { pack, unpack } from './values.js';

/**
 * @typedef {{id: string, self?: string, all?: boolean, noArg?: boolean, handle?: boolean, each?: boolean, keep?: boolean,
 *   truthy?: boolean, failed?: boolean}} Options
 * @typedef {{held: Map<string, unknown>, results: Map<string, unknown>, exposed: Map<string, Function>, calls: unknown[],
 *   waiting: Map<string, ((value: unknown) => void)[]>, lastCall: number}} Kept
 */

/** @param {unknown} value */
const packed = value =>
  pack(value, object =>
    object === window ? '<window>' : object instanceof Node ? `<${object.nodeName.toLowerCase()}>` : undefined,
  );

/** @param {string} name Of the script. What it keeps is behind a symbol, and only once there is something to keep. */
export function runtime(name) {
  const key = Symbol.for(name);
  /** @returns {Kept} */
  function kept() {
    if (!(key in window)) {
      const value = { held: new Map(), results: new Map(), exposed: new Map(), waiting: new Map(), calls: [], lastCall: 0 };
      Object.defineProperty(window, key, { configurable: true, value });
    }
    return Reflect.get(window, key);
  }

  /** @param {string} id */
  function held(id) {
    if (!kept().held.has(id))
      throw new Error('a handle can be used only in the document that it was made in, until it is disposed');
    return kept().held.get(id);
  }

  /** @param {unknown} value @param {string} id */
  function hold(value, id) {
    kept().held.set(id, value);
    const plain = Object(value) !== value;
    return { id, node: value instanceof Node, preview: plain ? String(value).slice(0, 200) : `JSHandle@${typeof value}` };
  }

  /** @param {any} value @param {Options} options */
  function describe(value, { id, handle, each, truthy }) {
    if (truthy && !value) return {};
    if (!handle) return { packed: packed(value) };
    return { handles: (each ? [...value] : [value]).map((one, index) => hold(one, `${id}.${index}`)) };
  }

  /** @param {string} called */
  function expose(called) {
    /** @param {unknown[]} args */
    const call = (...args) =>
      new Promise((...settle) => {
        const id = String(++kept().lastCall);
        kept().calls.push({ id, name: called, args: packed(args) });
        kept().waiting.set(id, settle);
      });
    kept().exposed.set(called, call);
    Reflect.set(window, called, call);
  }

  /** Each takes the target's elements, the script's code, and two pieces of data. */
  return {
    /** @param {Element[]} elements @param {() => unknown} code @param {Options} options @param {unknown} arg */
    async run(elements, code, options, arg) {
      const first = options.self ? [held(options.self)] : options.all ? [elements] : elements;
      const args = options.noArg ? first : [...first, unpack(arg, held)];
      /** @type {any} */
      let value;
      try {
        value = code();
        if (typeof value === 'function') value = value(...args);
      } catch (error) {
        if (options.keep) kept().results.set(options.id, () => Promise.reject(error));
        throw error;
      }
      // A dialog may have made the relay stop waiting, and it then comes back for the result.
      if (options.keep) kept().results.set(options.id, () => value);
      if (!options.keep || typeof value?.then !== 'function') return describe(await value, options);
      value.then(undefined, () => {});
      return { pending: true };
    },
    /** @param {Element[]} _ @param {null} __ @param {Options} options */
    async collect(_, __, options) {
      return describe(await /** @type {Function} */ (kept().results.get(options.id))(), options);
    },
    /** @param {Element[]} elements @param {null} _ @param {Options} options */
    hold: (elements, _, options) => describe(elements, options),
    /** @param {Element[]} _ @param {null} __ @param {Options} options */
    dispose: (_, __, { id }) => void kept().held.delete(id),
    /** @param {Element[]} _ @param {null} __ @param {Options} options @param {string} event */
    offer(_, __, { id }, event) {
      const node = /** @type {Node} */ (held(id));
      const element = node instanceof Document ? node.documentElement : node instanceof Element ? node : node.parentElement;
      element?.dispatchEvent(new Event(event, { composed: true }));
      return Boolean(element?.isConnected);
    },
    /** @param {Element[]} _ @param {null} __ @param {string[]} names @param {boolean} [take] */
    exchange(_, __, names, take) {
      for (const called of names) if (!kept().exposed.has(called)) expose(called);
      return take ? kept().calls.splice(0) : [];
    },
    /** @param {Element[]} _ @param {null} __ @param {Options} options @param {unknown} result */
    answer(_, __, { id, failed }, result) {
      kept().waiting.get(id)?.[failed ? 1 : 0](unpack(result, held));
      kept().waiting.delete(id);
    },
    leave() {
      for (const [called, call] of kept().exposed)
        if (Reflect.get(window, called) === call) Reflect.deleteProperty(window, called);
      for (const [, reject] of kept().waiting.values()) reject(new Error('The script that exposed this function has ended'));
      Reflect.deleteProperty(window, key);
    },
  };
}
