// What scripts expect to find and goja lacks: timers, console and URL.
import { post } from './channel.js';

/** @type {Map<number, () => void>} */
export const timers = new Map();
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

/** @param {number} ms @returns {Promise<void>} */
export const sleep = ms => new Promise(resolve => timerFunction(false)(resolve, ms));

/** @param {string} text */
const decodeQuery = text => decodeURIComponent(text.replace(/\+/g, ' '));

class SearchParams {
  /** @param {string | Record<string, string> | string[][]} [init] @param {() => void} [changed] */
  constructor(init = '', changed = () => {}) {
    /** @type {string[][]} */
    this.pairs =
      typeof init === 'string'
        ? init
            .replace(/^\?/, '')
            .split('&')
            .filter(Boolean)
            .map(pair => [pair.replace(/=.*/s, ''), pair.replace(/^[^=]*=?/, '')].map(decodeQuery))
        : Array.isArray(init)
          ? init
          : Object.entries(init);
    this.changed = changed;
  }
  /** @param {string} name */
  getAll(name) {
    return this.pairs.filter(([key]) => key === name).map(([, value]) => value);
  }
  /** @param {string} name */
  get(name) {
    return this.getAll(name)[0] ?? null;
  }
  /** @param {string} name */
  has(name) {
    return this.getAll(name).length > 0;
  }
  /** @param {string} name @param {unknown} value */
  append(name, value) {
    this.pairs.push([name, String(value)]);
    this.changed();
  }
  /** @param {string} name */
  delete(name) {
    this.pairs = this.pairs.filter(([key]) => key !== name);
    this.changed();
  }
  /** @param {string} name @param {unknown} value */
  set(name, value) {
    const at = this.pairs.findIndex(([key]) => key === name);
    this.delete(name);
    this.pairs.splice(at < 0 ? this.pairs.length : at, 0, [name, String(value)]);
    this.changed();
  }
  entries() {
    return this.pairs[Symbol.iterator]();
  }
  [Symbol.iterator]() {
    return this.entries();
  }
  toString() {
    return this.pairs.map(pair => pair.map(part => encodeURIComponent(part).replace(/%20/g, '+')).join('=')).join('&');
  }
}

export class Address {
  /** @param {unknown} text @param {unknown} [base] */
  constructor(text, base = '') {
    const parts = JSON.parse(native.parseURL(String(text), String(base)));
    Object.assign(this, parts);
    this.stem = parts.href.replace(/[?#].*/s, '');
    this.search = parts.search;
    this.hash = parts.hash;
    this.hostname = parts.hostname;
    this.pathname = parts.pathname;
    this.port = parts.host.slice(parts.hostname.length + 1);
    /** @type {SearchParams} */
    this.searchParams = new SearchParams(this.search, () => {
      this.search = `?${this.searchParams}`.replace(/^\?$/, '');
    });
  }
  get href() {
    return this.stem + this.search + this.hash;
  }
  set href(_) {}
  toString() {
    return this.href;
  }
  toJSON() {
    return this.href;
  }
}

export function installGlobals() {
  /** @param {unknown[]} values */
  const log = (...values) =>
    post({
      type: 'log',
      name: values
        .map(value => (typeof value === 'object' && !(value instanceof Error) ? JSON.stringify(value) : String(value)))
        .join(' ')
        .slice(0, 1000),
    });
  /** @param {number} id */
  const clear = id => timers.delete(id);
  Object.assign(globalThis, {
    setTimeout: timerFunction(false),
    setInterval: timerFunction(true),
    clearTimeout: clear,
    clearInterval: clear,
    console: { log, info: log, warn: log, error: log, debug: log },
    URL: Address,
    URLSearchParams: SearchParams,
  });
}
