// What the relay calls in each document while the user teaches it. It has a world of its own, and is sent only then.
import { locatorFor } from '../helper/codegen.js';
import { hideSign, showSign } from './sign.js';
import { watchUser } from './steps.js';

const BEAT_MS = 1000;
/** After this many beats with no call the relay is gone, or the user has the tab to themselves. */
const MAX_SILENT_BEATS = 3;

/** @typedef {import('./steps.js').Step} Step */

/** The relay keeps several calls waiting, since none gets through once the page is leaving. @type {((steps: Step[]) => void)[]} */
const waiting = [];
/** @type {Step[]} */
const unsent = [];
/** @type {AbortController | undefined} */
let running;
let silentBeats = 0;
/** The relay has been here since the document was last shown. */
let known = false;
let hasRun = false;
addEventListener('pagehide', () => (known = false));

function send() {
  waiting.shift()?.(unsent.splice(0));
}

function beat() {
  if (++silentBeats > MAX_SILENT_BEATS) return stop();
  showSign();
  send();
}

/** @param {string} testIdAttribute */
function start(testIdAttribute) {
  running = new AbortController();
  const timer = setInterval(beat, BEAT_MS);
  running.signal.onabort = () => clearInterval(timer);
  addEventListener('DOMContentLoaded', showSign, { signal: running.signal });
  showSign();
  watchUser(testIdAttribute, running.signal, step => {
    unsent.push(step);
    send();
  });
}

function stop() {
  running?.abort();
  running = undefined;
  hideSign();
  while (waiting.length) send();
  return unsent.splice(0);
}

/** @type {Record<string, (...args: any[]) => unknown>} */
const methods = {
  /** Begins afresh, and says how the document was reached. @param {string} testIdAttribute */
  begin(testIdAttribute) {
    stop();
    start(testIdAttribute);
    const [entry] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
    const linked = Boolean(document.referrer) && entry?.type === 'navigate' && !hasRun; // Back may have restored it.
    const byUser = !known && !linked;
    known = hasRun = true;
    return { url: location.href, byUser };
  },
  /** @param {string} testIdAttribute */
  next(testIdAttribute) {
    if (!running) start(testIdAttribute);
    silentBeats = 0;
    return new Promise(resolve => {
      waiting.push(resolve);
      if (unsent.length) send();
    });
  },
  stop,
  /** @param {string} testIdAttribute @param {Element} frame */
  locatorFor: (testIdAttribute, frame) => locatorFor(frame, testIdAttribute),
};

export const recorder = {
  /** @param {string} method @param {unknown[]} args */
  call: async (method, ...args) => ({ value: await methods[method](...args) }),
};
