// Page events and the waits built on them. They are found by comparing polls of the page's state.
import { ask, fail } from './channel.js';
import { sleep } from './globals.js';
import { strict } from './strict.js';

/** @typedef {import('./channel.js').Options} Options */

const POLL_MS = 30;
const EVENTS = [
  'console',
  'dialog',
  'filechooser',
  'framenavigated',
  'pageerror',
  'request',
  'requestfailed',
  'requestfinished',
  'response',
];

/** @type {{url: string, width: number, height: number, moves: number, timeout: number, frames: Options[], document?: Options}} */
export const known = { url: 'about:blank', width: 0, height: 0, moves: -1, timeout: 30_000, frames: [] };
/** @type {Map<string, Set<Function>>} */
const listeners = new Map();
/** The events told so far about each request that has not ended. @type {Map<number, Set<string>>} */
const openRequests = new Map();
const seen = { request: 0, message: -1, dialog: 0, choosing: false };
let watching = false;

/** @param {string} event */
const heard = event => Boolean(listeners.get(event)?.size);

/** @param {string} event @param {unknown} value */
const emit = (event, value) => Promise.all([...(listeners.get(event) ?? [])].map(listener => listener(value)));

/** @param {string} event @param {Function} listener */
export function listen(event, listener) {
  if (!EVENTS.includes(event))
    throw new Error(`The event "${event}" is not supported by mcp-extension; these are: ${EVENTS.join(', ')}`);
  listeners.set(event, (listeners.get(event) ?? new Set()).add(listener));
  if (!watching) watch().catch(fail);
}

/** @param {string} event @param {Function} listener */
export const unlisten = (event, listener) => listeners.get(event)?.delete(listener);

async function watch() {
  for (watching = true; EVENTS.some(heard); await sleep(POLL_MS)) await poll();
  watching = false;
}

/** A step that may change the page: its events are delivered before it resolves. @param {string} name @param {Options} [value] */
export async function act(name, value) {
  const result = await ask(name, value);
  await poll();
  return result;
}

export async function poll() {
  const flag = seen.message < 0 || heard('console') || heard('pageerror');
  const { about, moves, frames, dialog, choosing, requests, console } = await ask('poll', {
    flag,
    number: Math.min(seen.request + 1, ...openRequests.keys()),
  });
  const moved = known.moves >= 0 && moves !== known.moves;
  Object.assign(known, about, { moves, frames: frames ?? [] });
  for (const request of requests ?? []) tellOfRequest(request);
  const [before, last] = [
    seen.message,
    Math.max(0, seen.message, ...(console ?? []).map((/** @type {Options} */ message) => message.Number)),
  ];
  seen.message = last;
  for (const message of before < 0 ? [] : (console ?? [])) if (message.Number > before) tellOfMessage(message);
  if (moved) emit('framenavigated', { url: () => known.url }).catch(fail);
  const [newDialog, newChooser] = [dialog?.Number > seen.dialog, choosing && !seen.choosing];
  Object.assign(seen, { dialog: dialog?.Number ?? seen.dialog, choosing });
  if (newChooser)
    await emit(
      'filechooser',
      strict('fileChooser', {
        setFiles: (/** @type {string | string[]} */ paths, /** @type {Options} */ options) =>
          act('upload', { ...options, locator: 'html', flag: true, paths: [paths].flat() }),
      }),
    );
  if (newDialog) await emit('dialog', dialogOf(dialog));
}

/** @param {Options} dialog */
function dialogOf({ Type, Message, Default }) {
  /** @param {boolean} flag @param {string} [value] */
  const answer = (flag, value) => act('dialog', { flag, value });
  return strict('dialog', {
    type: () => Type,
    message: () => Message,
    defaultValue: () => Default,
    accept: answer.bind(null, true),
    dismiss: () => answer(false),
  });
}

/** @param {Options} message */
function tellOfMessage({ Type, Text, Uncaught }) {
  const error = new Error(Text.split('\n')[0].replace(/^\w*Error: /, ''));
  (Uncaught ? emit('pageerror', error) : emit('console', strict('message', { type: () => Type, text: () => Text }))).catch(fail);
}

/** @param {Options} logged */
function tellOfRequest(logged) {
  const { Index, Status, Failure, Ended } = logged;
  const told = openRequests.get(Index) ?? (Index > seen.request ? new Set() : undefined);
  if (!told) return;
  seen.request = Math.max(seen.request, Index);
  if (Ended) openRequests.delete(Index);
  else openRequests.set(Index, told);
  if (logged.Type === 'Document' && Status) known.document = responseOf(logged);
  const due = { request: true, response: Status, requestfailed: Failure, requestfinished: Ended && !Failure };
  for (const [event, happened] of Object.entries(due)) {
    if (!happened || told.has(event)) continue;
    told.add(event);
    emit(event, event === 'response' ? responseOf(logged) : requestOf(logged)).catch(fail);
  }
}

/** @param {Options} logged */
const requestOf = ({ URL, Method, Type, RequestHeaders, Failure }) =>
  strict('request', {
    url: () => URL,
    method: () => Method,
    resourceType: () => Type.toLowerCase(),
    headers: () => RequestHeaders ?? {},
    failure: () => (Failure ? { errorText: Failure } : null),
  });

/** @param {Options} logged */
function responseOf(logged) {
  const text = () => ask('body', { number: logged.Index });
  return strict('response', {
    url: () => logged.URL,
    status: () => logged.Status,
    statusText: () => logged.StatusText,
    ok: () => logged.Status >= 200 && logged.Status < 300,
    headers: () => logged.ResponseHeaders ?? {},
    request: () => requestOf(logged),
    text,
    json: () => text().then(JSON.parse),
  });
}

/**
 * Polls until `probe` gives something truthy, and returns that.
 * @param {string} what
 * @param {Options | undefined} options
 * @param {() => unknown} probe
 */
export async function until(what, options, probe) {
  const timeout = options?.timeout ?? known.timeout;
  for (const start = Date.now(); ; await sleep(Number(options?.polling) || POLL_MS)) {
    const found = await probe();
    if (found) return found;
    if (timeout && Date.now() - start > timeout)
      throw Object.assign(new Error(`Timeout ${timeout}ms exceeded while waiting for ${what}`), { name: 'TimeoutError' });
  }
}

/** @param {string} event @param {(value: any) => unknown} matches @param {Options} [options] */
export async function nextEvent(event, matches, options) {
  /** @type {unknown[]} */
  const arrived = [];
  const listener = (/** @type {unknown} */ value) => arrived.push(value);
  listen(event, listener);
  return until(`the event "${event}"`, options, async () => {
    for (const value of arrived.splice(0)) if (await matches(value)) return value;
  }).finally(() => unlisten(event, listener));
}
