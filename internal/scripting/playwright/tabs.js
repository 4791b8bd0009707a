// What a script knows of its tabs, and how it asks for a step in one.
import { failure, kindOfError, send } from './channel.js';
import { Emitter, recent } from './emitter.js';
import { holdUp } from './pausing.js';
import { sleep } from './timers.js';

/**
 * @typedef {import('./channel.js').Options} Options
 * @typedef {{tab: Tab, id: string, parent?: string, name: string, url: string, documents: number, moves: number, pending: boolean,
 *   parsed: boolean, loaded: boolean, detached: boolean, object: any}} FrameState The main frame's id is empty.
 * @typedef {{number: number, heard: boolean, answer?: Promise<unknown>, object: any}} OpenDialog
 */

export const POLL_MS = 30;
const DIALOG_PATIENCE_MS = 30_000;
const TRAFFIC = ['request', 'response', 'requestfailed', 'requestfinished'];
const SHARED = `console dialog dialogclosed download frameattached framedetached framenavigated ${TRAFFIC.join(' ')}`;

/** A page or the context: what listeners, routes and timeouts belong to. */
export class Scope extends Emitter {
  /** @type {any} */
  object;
  /** @type {number | undefined} */
  timeout;
  /** @type {number | undefined} */
  navigationTimeout;
  /** @type {import('./routes.js').Handler[]} */
  routes = [];
  /** @type {Record<string, string>} */
  headers = {};
  /** @type {Map<number, import('./preloads.js').Preload>} */
  preloads = new Map();
}

export const context = new Scope(`${SHARED} close page pageclose pageload weberror`);

export class Tab extends Scope {
  closed = false;
  /** The relay tells of it only once a step has been made there. */
  followed = false;
  /** @type {Map<string, FrameState>} */
  frames = new Map();
  /** @type {Map<number, import('./network.js').Exchange>} */
  requests = new Map();
  /** @type {OpenDialog | undefined} */
  dialog;
  choosers = 0;
  /** The announcement of the latest. @type {Promise<void> | undefined} */
  choosing;
  /** @type {{width: number, height: number} | null} */
  viewport = null;
  /** @type {import('./targets.js').Overlay[]} */
  overlays = [];
  clearingOverlays = false;
  /** The number of the last message and page error that have been cleared. */
  cleared = { messages: 0, errors: 0 };

  /** @param {string} name @param {Tab | undefined} opener */
  constructor(name, opener) {
    super(`${SHARED} close domcontentloaded filechooser load pageerror popup`);
    this.name = name;
    this.opener = opener;
  }

  get main() {
    return /** @type {FrameState} */ (this.frames.get(''));
  }

  /** Whether it or the context has a listener. @param {string[]} events */
  isHeard(...events) {
    return this.hears(...events) || context.hears(...events);
  }

  /** Emits an event that the context has too. @param {string} event @param {unknown} value */
  announce(event, value) {
    this.emit(event, value);
    context.emit(event, value);
  }
}

/** @type {Map<string, Tab>} */
export const tabs = new Map();
/** Counts what the script has begun, so that a wait can tell whether anything was started beside it. */
export const progress = { steps: 0 };

export const closedError = () => failure('Target page, context or browser has been closed');

/** A tab for a step that any will do for. @param {Scope} scope */
export function tabOf(scope) {
  const tab = scope instanceof Tab ? scope : [...tabs.values()].find(({ followed }) => followed);
  if (!tab) throw closedError();
  return tab;
}

/** Waits for a dialog that a listener has been told of to be answered. @param {Tab} tab */
export async function dialogGoes(tab) {
  const { dialog } = tab;
  const limit = Date.now() + (tab.timeout || DIALOG_PATIENCE_MS);
  while (dialog?.heard && tab.dialog === dialog && !tab.closed && Date.now() < limit) await (dialog.answer ?? sleep(POLL_MS));
  return !dialog || tab.dialog !== dialog;
}

/** @param {Tab} tab @param {string} name @param {Options} [value] @returns {Promise<any>} */
export async function ask(tab, name, { signal, ...value } = {}) {
  if (name !== 'poll') progress.steps++;
  const held = name !== 'poll' && holdUp();
  if (held) await held;
  for (tab.followed = true; !tab.closed; ) {
    const hears = { console: tab.isHeard('console', 'pageerror', 'weberror'), bodies: tab.isHeard(...TRAFFIC) };
    try {
      return await send(
        name,
        { ...value, tab: tab.name, timeout: value.timeout ?? tab.timeout ?? context.timeout, hears },
        signal,
      );
    } catch (error) {
      if (kindOfError(error) !== 'Blocked' || !(await dialogGoes(tab))) throw error;
    }
  }
  throw closedError();
}

/** A step that may set something off. @param {Tab} tab @param {string} name @param {Options} [value] */
export async function act(tab, name, value) {
  recent.length = 0;
  const result = await ask(tab, name, value);
  while (tab.dialog?.answer) await tab.dialog.answer;
  if (!tab.dialog) await tab.choosing;
  return result;
}

/** Fetches the news of a tab. If that fails, the script's next step says why. @param {Tab} tab */
export const poll = tab => ask(tab, 'poll').catch(() => {});

/** @param {Scope} scope */
const expectsNews = scope => scope.listeners.size > 0 || [...scope.preloads.values()].some(({ callback }) => callback);

let watching = false;

/** Polls for as long as anything listens. */
export async function watch() {
  if (watching) return;
  watching = true;
  const watched = () => [...tabs.values()].filter(tab => expectsNews(tab) || (tab.followed && expectsNews(context)));
  for (let now = watched(); now.length; now = watched()) {
    await Promise.all(now.map(poll));
    await sleep(POLL_MS);
  }
  watching = false;
}
