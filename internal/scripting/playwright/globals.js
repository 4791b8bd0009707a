// What scripts expect to find and goja lacks.
import { Buffer, bytesOf } from './buffer.js';
import { post } from './channel.js';
import { expect } from './expect.js';
import { refusingTheRest } from './kinds.js';
import { installLocales } from './locales.js';
import { likenesses } from './matchers.js';
import { secret, secrets } from './secrets.js';
import { after, clear, every } from './timers.js';
import { Address, SearchParams } from './url.js';

class Signal {
  aborted = false;
  /** @type {unknown} */
  reason;
  /** @type {Set<() => void>} */
  listeners = new Set();
  throwIfAborted() {
    if (this.aborted) throw this.reason;
  }
  /** @param {string} _ @param {() => void} listener */
  addEventListener(_, listener) {
    this.listeners.add(listener);
  }
  /** @param {string} _ @param {() => void} listener */
  removeEventListener(_, listener) {
    this.listeners.delete(listener);
  }
  /** @param {number} ms */
  static timeout(ms) {
    const controller = new Controller();
    after(() => controller.abort(Object.assign(new Error('The operation timed out'), { name: 'TimeoutError' })), ms);
    return controller.signal;
  }
}

class Controller {
  signal = new Signal();
  abort(reason = Object.assign(new Error('The operation was aborted'), { name: 'AbortError' })) {
    if (this.signal.aborted) return;
    Object.assign(this.signal, { aborted: true, reason });
    for (const listener of this.signal.listeners) listener();
  }
}

/** @param {unknown} value */
const shown = value => (typeof value === 'object' && !(value instanceof Error) ? JSON.stringify(value) : String(value));

/** @param {unknown[]} values */
const log = (...values) => post({ type: 'log', name: values.map(shown).join(' ').slice(0, 1000) });

export function installGlobals() {
  installLocales();
  Object.assign(globalThis, {
    setTimeout: after,
    setInterval: every,
    clearTimeout: clear,
    clearInterval: clear,
    console: { log, info: log, warn: log, error: log, debug: log },
    URL: Address,
    URLSearchParams: SearchParams,
    AbortController: Controller,
    AbortSignal: Signal,
    Buffer,
    atob: (/** @type {string} */ text) => bytesOf(text, 'base64').toString('latin1'),
    btoa: (/** @type {string} */ text) => bytesOf(text, 'latin1').toString('base64'),
    process: { env: secrets },
    expect: refusingTheRest('expect', Object.assign(expect, likenesses)),
    secret,
  });
}
